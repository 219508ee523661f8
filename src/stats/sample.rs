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
    StudentsT::new(0.0, 1.0, freedom)
        .map_or(1.0, |student| (2.0 * student.sf(t.abs())).max(super::normal::SMALLEST_P))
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

/// The two-sided p-value of a one-sample t-test for a true mean of `expected`.
pub fn p_value(values: &[f64], expected: f64) -> f64 {
    let (count, excess) = (values.len() as f64, mean(values) - expected);
    if excess == 0.0 {
        1.0
    } else {
        t_two_sided_p(excess * count.sqrt() / deviation(values), count - 1.0)
    }
}

/// Pearson's correlation; 0 if either side is constant.
pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let (a_mean, b_mean, spread) = (mean(a), mean(b), deviation(a) * deviation(b));
    let products: f64 = a.iter().zip(b).map(|(a, b)| (a - a_mean) * (b - b_mean)).sum();
    if spread > 0.0 { products / (a.len() - 1) as f64 / spread } else { 0.0 }
}

/// Each value's place from 1, the smallest first. Equal values share the mean of their places.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let count =
        |holds: &dyn Fn(f64) -> bool| values.iter().filter(|&&other| holds(other)).count() as f64;
    values
        .iter()
        .map(|&value| count(&|other| other < value) + (count(&|other| other == value) + 1.0) / 2.0)
        .collect()
}

/// The share of the values' variance that predictions with this mean squared error explain; 0 if there is none.
pub fn explained(squared_error: f64, values: &[f64]) -> f64 {
    let variance = deviation(values).powi(2) * (values.len() - 1) as f64 / values.len() as f64;
    if variance > 0.0 { 1.0 - squared_error / variance } else { 0.0 }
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

    #[test]
    fn the_t_test_and_correlations_agree_with_scipy() {
        assert_close(p_value(&[0.547, 0.498, 0.54, 0.526], 0.5), 0.08313012351);
        let (a, b) = ([1.0, 2.0, 2.0, 4.0, 7.0], [3.0, 1.0, 4.0, 4.0, 9.0]);
        assert_close(correlation(&a, &b), 0.8804296005);
        assert_close(correlation(&ranks(&a), &ranks(&b)), 0.7631578947);
    }
}
