//! Tests over the values of an option, where every value was tried on the same deals.
//!
//! A level is one value of the option. It has a score for each deal, and all levels list the deals
//! in the same order.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::normal::SMALLEST_P;
use super::{MOST_FREEDOM, portable, sample};

/// The test of whether any level differs from any other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepeatedAnova {
    pub f: f64,
    /// With the correction, so they need not be whole.
    pub degrees_of_freedom: [f64; 2],
    pub p_value: f64,
}

/// The sums of products of what is left of the scores without each level's and each deal's mean.
fn residual_products(levels: &[Vec<f64>], means: &[f64], step: f64) -> Array2<f64> {
    let count = levels.len();
    // As in `Mean`, the spread starts at a step for each level.
    let mut products = (Array2::eye(count) - 1.0 / count as f64) * (step * step);
    let mut residuals = vec![0.0; count];
    for deal in 0..levels[0].len() {
        for (level, scores) in levels.iter().enumerate() {
            residuals[level] = scores[deal] - means[level];
        }
        let deal_mean = sample::mean(&residuals);
        for residual in &mut residuals {
            *residual -= deal_mean;
        }
        for (mut row, first) in products.rows_mut().into_iter().zip(&residuals) {
            for (product, second) in row.iter_mut().zip(&residuals) {
                *product += first * second;
            }
        }
    }
    products
}

/// The repeated-measures analysis of variance. `step` is that of [`super::mean::Mean`], and for
/// two levels both give the same p-value. `None` for fewer than two levels or deals, or if nothing
/// varies.
///
/// Neighbouring values play more alike than distant ones, which would make the plain test find too
/// much. Huynh and Feldt's correction allows for that, by lowering the degrees of freedom.
pub fn repeated_anova(levels: &[Vec<f64>], step: f64) -> Option<RepeatedAnova> {
    if levels.len() < 2 || levels[0].len() < 2 {
        return None;
    }
    let deals = levels[0].len() as f64;
    let means: Vec<f64> = levels.iter().map(|scores| sample::mean(scores)).collect();
    let grand_mean = sample::mean(&means);
    let between: f64 = means.iter().map(|mean| deals * (mean - grand_mean).powi(2)).sum();

    let products = residual_products(levels, &means, step);
    let within: f64 = products.diag().iter().sum();
    if within <= 0.0 {
        return None;
    }
    let f = between / within * (deals - 1.0);

    // In how many independent ways the levels vary: first as measured, then without its bias.
    let most_ways = levels.len() as f64 - 1.0;
    let measured = within * within / products.iter().map(|product| product * product).sum::<f64>();
    let unbiased = (deals * measured - 2.0) / (deals - 1.0 - measured).max(1e-9);
    let ways = unbiased.clamp(1.0, most_ways);

    let freedom_within = ways * (deals - 1.0);
    let distribution = FisherSnedecor::new(ways, freedom_within.min(MOST_FREEDOM)).ok()?;
    let p_value = portable(distribution.sf(f)).clamp(SMALLEST_P, 1.0);
    Some(RepeatedAnova { f, degrees_of_freedom: [ways, freedom_within], p_value })
}

/// A weight for each level, so that the weighted sum of a deal's scores is their slope: the gain
/// from one value to the next larger one. `None` if the values are all the same.
///
/// Only the order of the values counts, so 1, 2, 4, 8 are three equal steps.
pub fn trend_weights(values: &[f64]) -> Option<Vec<f64>> {
    let places = sample::ranks(values);
    let middle = sample::mean(&places);
    let squares: f64 = places.iter().map(|place| (place - middle).powi(2)).sum();
    if squares == 0.0 {
        return None;
    }
    Some(places.iter().map(|place| (place - middle) / squares).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::{ALPHA, Mean, assert_close};

    #[test]
    fn f_is_that_of_the_textbook_formula() {
        // The levels' sum of squares is 32 / 3 on 2 degrees of freedom, the rest's 10 / 3 on 6.
        let levels = [[1.0, 2.0, 3.0, 4.0], [2.0, 2.0, 4.0, 2.0], [3.0, 4.0, 6.0, 5.0]];
        assert_close(repeated_anova(&levels.map(Vec::from), 0.0).unwrap().f, 9.6);
        assert_eq!(repeated_anova(&[vec![1.0, 2.0], vec![1.0, 2.0]], 0.0), None);
    }

    #[test]
    fn for_two_levels_it_is_the_paired_test() {
        let first = vec![0.0, 0.5, 0.5, 1.0, 0.0, 0.5, 0.0];
        let second = vec![0.5, 0.5, 1.0, 1.0, 1.0, 0.0, 0.5];
        let differences: Vec<f64> = first.iter().zip(&second).map(|(a, b)| a - b).collect();
        let found = repeated_anova(&[first, second], 0.5).unwrap();
        assert_close(found.p_value, Mean::of(&differences, 0.5).p_value(0.0));
    }

    #[test]
    fn equally_good_levels_differ_in_3_to_7_percent_of_runs() {
        let mut rng = GameRng::new(1);
        // The chance that a level's result in a deal is not that of the level before.
        for changes in [[1.0; 5], [1.0, 0.05, 0.05, 1.0, 0.05], [1.0, 0.2, 0.2, 0.2, 0.2]] {
            let mut findings = 0;
            for _ in 0..2000 {
                let mut levels = vec![Vec::new(); changes.len()];
                for _ in 0..100 {
                    let mut score = 0.0;
                    for (scores, change) in levels.iter_mut().zip(changes) {
                        if rng.fraction() < change {
                            score = f64::from(rng.below(2) + rng.below(2)) / 2.0;
                        }
                        scores.push(score);
                    }
                }
                findings += usize::from(repeated_anova(&levels, 0.5).unwrap().p_value < ALPHA);
            }
            assert!((60..=140).contains(&findings), "{findings} of 2000 for {changes:?}");
        }
    }

    #[test]
    fn a_trend_goes_by_the_order_of_the_values() {
        assert_eq!(trend_weights(&[8.0, 1.0, 2.0]), Some(vec![0.5, -0.5, 0.0]));
        assert_eq!(trend_weights(&[3.0]), None);
    }
}
