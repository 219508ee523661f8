//! Summaries of repeated measurements.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::bisect;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation; 0 for a single value.
pub fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre) * (value - centre)).sum();
    (squares / (values.len() - 1).max(1) as f64).sqrt()
}

/// The chance that Student's t is at least as far from 0 as `t`.
pub fn t_two_sided_p(t: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(1.0, |student| (2.0 * student.sf(t.abs())).max(super::normal::SMALLEST_P))
}

/// The 97.5% quantile of Student's t.
pub fn t95(freedom: f64) -> f64 {
    bisect(1.0, 20.0, |t| t_two_sided_p(t, freedom) < super::ALPHA)
}

/// The 95% t-interval of the mean. A single value has none.
pub fn interval(values: &[f64]) -> Option<[f64; 2]> {
    let count = values.len() as f64;
    let margin = (values.len() > 1).then(|| t95(count - 1.0) * deviation(values) / count.sqrt())?;
    Some([mean(values) - margin, mean(values) + margin])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn interval_agrees_with_scipy() {
        let [low, high] = interval(&[0.547, 0.498, 0.54, 0.526]).unwrap();
        assert_close(low, 0.4932683987);
        assert_close(high, 0.5622316013);
        assert_eq!(interval(&[1.0]), None);
    }
}
