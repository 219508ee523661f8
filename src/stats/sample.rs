//! Summaries of repeated measurements.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::normal::SMALLEST_P;
use super::{ALPHA, bisect};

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
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) => (2.0 * student.sf(t.abs())).max(SMALLEST_P),
        // Without a degree of freedom, nothing can be concluded.
        Err(_) => 1.0,
    }
}

/// The 97.5% quantile of Student's t.
pub fn t95(freedom: f64) -> f64 {
    bisect(1.0, 20.0, |t| t_two_sided_p(t, freedom) < ALPHA)
}

/// By what factor a 95% t-interval grows if so many tests share its 5% (Bonferroni's correction).
pub fn growth_for_tests(tests: usize, freedom: f64) -> f64 {
    let reach = |alpha: f64| bisect(1.0, 1e7, |t| t_two_sided_p(t, freedom) < alpha);
    reach(ALPHA / tests as f64) / reach(ALPHA)
}

/// Pearson's correlation; 0 if either side is constant.
pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let a_mean = mean(a);
    let b_mean = mean(b);
    let spread = deviation(a) * deviation(b);
    let products: f64 = a.iter().zip(b).map(|(a, b)| (a - a_mean) * (b - b_mean)).sum();
    if spread > 0.0 { products / (a.len() - 1) as f64 / spread } else { 0.0 }
}

/// Each value's place from 1, the smallest first. Equal values share the mean of their places.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let rank = |&value: &f64| {
        let smaller = values.iter().filter(|&&other| other < value).count();
        let equal = values.iter().filter(|&&other| other == value).count();
        smaller as f64 + (equal as f64 + 1.0) / 2.0
    };
    values.iter().map(rank).collect()
}

/// R²: the share of the values' variance that predictions with this mean squared error explain.
/// It is 0 if the values are all the same.
pub fn explained(squared_error: f64, values: &[f64]) -> f64 {
    let variance = deviation(values).powi(2) * (values.len() - 1) as f64 / values.len() as f64;
    if variance > 0.0 { 1.0 - squared_error / variance } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Estimate, Mean, assert_close};

    #[test]
    fn interval_agrees_with_scipy() {
        let [low, high] = Estimate::of_repeats(&[0.547, 0.498, 0.54, 0.526]).ends();
        assert_close(low, 0.4932683987);
        assert_close(high, 0.5622316013);
        assert_eq!(Estimate::of_repeats(&[1.0]).ci95, None);
    }

    #[test]
    fn the_t_test_and_correlations_agree_with_scipy() {
        assert_close(Mean::of(&[0.547, 0.498, 0.54, 0.526], 0.0).p_value(0.5), 0.08313012351);
        let a = [1.0, 2.0, 2.0, 4.0, 7.0];
        let b = [3.0, 1.0, 4.0, 4.0, 9.0];
        assert_close(correlation(&a, &b), 0.8804296005);
        assert_close(correlation(&ranks(&a), &ranks(&b)), 0.7631578947);
    }
}
