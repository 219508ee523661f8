//! Takes known luck out of scores, by the method of control variates.
//!
//! Each kind of luck is a number for each deal whose true mean is 0. So subtracting any multiple of
//! it keeps the true mean of the scores, and the best multiple removes much of their spread.

use ndarray::Array2;

use super::Mean;
use super::matrix::{dot, invert, times};

/// The multiples are pulled toward 0 as if so many more deals had shown that luck tells nothing.
/// Otherwise a few deals could give wild ones.
const DOUBTING_DEALS: f64 = 3.0;
/// A kind of luck with a smaller sum of squares than this is only rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// The sums over some deals from which least squares finds the multiples.
#[derive(Clone)]
struct Sums {
    deals: f64,
    score: f64,
    luck: Vec<f64>,
    luck_by_score: Vec<f64>,
    luck_by_luck: Array2<f64>,
}

impl Sums {
    fn new(kinds: usize) -> Self {
        Self {
            deals: 0.0,
            score: 0.0,
            luck: vec![0.0; kinds],
            luck_by_score: vec![0.0; kinds],
            luck_by_luck: Array2::zeros((kinds, kinds)),
        }
    }

    /// A weight of -1 takes a deal out again.
    fn add(&mut self, weight: f64, score: f64, luck: &[f64]) {
        self.deals += weight;
        self.score += weight * score;
        for (kind, amount) in luck.iter().enumerate() {
            self.luck[kind] += weight * amount;
            self.luck_by_score[kind] += weight * amount * score;
            for (other_kind, other) in luck.iter().enumerate() {
                self.luck_by_luck[(kind, other_kind)] += weight * amount * other;
            }
        }
    }

    fn best_multiples(mut self) -> Vec<f64> {
        let kinds = self.luck.len();
        let mut varying = Vec::new();
        let mut covariances = vec![0.0; kinds];
        for (kind, covariance) in covariances.iter_mut().enumerate() {
            if self.luck_by_luck[(kind, kind)] > NEGLIGIBLE {
                varying.push(kind);
                self.luck_by_luck[(kind, kind)] *= 1.0 + DOUBTING_DEALS / self.deals;
                *covariance = self.luck_by_score[kind] - self.luck[kind] * self.score / self.deals;
            }
        }

        // One kind may have been far larger in the deal that was left out than in all others. Its
        // multiple would then be a wild guess, so luck counts at most twice, and never backward.
        let multiples = times(&invert(self.luck_by_luck, &varying), &covariances);
        multiples.into_iter().map(|multiple| multiple.clamp(0.0, 2.0)).collect()
    }
}

/// Each deal's score less its luck. `luck` has a row for each deal, with an amount for each kind
/// in the unit of the scores.
///
/// A deal's multiples are fitted on all other deals. They then do not depend on its own luck, and
/// so the true mean stays exactly what it was.
pub fn without_luck<const KINDS: usize>(scores: &[f64], luck: &[[f64; KINDS]]) -> Vec<f64> {
    let mut all = Sums::new(KINDS);
    for (&score, amounts) in scores.iter().zip(luck) {
        all.add(1.0, score, amounts);
    }

    let mut adjusted = Vec::with_capacity(scores.len());
    for (&score, amounts) in scores.iter().zip(luck) {
        let mut others = all.clone();
        others.add(-1.0, score, amounts);
        adjusted.push(score - dot(&others.best_multiples(), amounts));
    }
    adjusted
}

/// The mean of adjusted scores. Its step shrinks as much as the spread has, so that both intervals
/// are equally careful.
pub fn adjusted_mean(plain: Mean, adjusted: &[f64]) -> Mean {
    let mut mean = Mean::of(adjusted, plain.step);
    if mean.squares < plain.squares {
        mean.step *= (mean.squares / plain.squares).sqrt();
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::{assert_covers, sample};

    /// Games that are won with the chance `rate`, plus `reach` times two kinds of luck. A third
    /// kind tells nothing.
    fn simulate(rate: f64, reach: f64, deals: usize, rng: &mut GameRng) -> [Mean; 2] {
        let mut scores = Vec::new();
        let mut luck = Vec::new();
        for _ in 0..deals {
            // The second kind is lopsided, which would show a bias from fitting on the deal itself.
            let cards = 0.6 * (rng.fraction() - 0.5);
            let dice = if rng.below(4) == 0 { 0.18 } else { -0.06 };
            let chance = rate + reach * (cards + dice);
            let wins = (0..2).filter(|_| rng.fraction() < chance).count();
            scores.push(wins as f64 / 2.0);
            luck.push([cards, dice, rng.fraction() - 0.5]);
        }
        let plain = Mean::of(&scores, 0.5);
        [plain, adjusted_mean(plain, &without_luck(&scores, &luck))]
    }

    #[test]
    fn the_true_mean_stays_even_with_a_few_deals() {
        let mut rng = GameRng::new(1);
        let means: Vec<f64> = (0..8000).map(|_| simulate(0.5, 1.0, 5, &mut rng)[1].value).collect();
        assert!(Mean::of(&means, 0.0).p_value(0.5) > 0.01, "{}", sample::mean(&means));
    }

    #[test]
    fn intervals_cover_93_to_97_percent() {
        let mut rng = GameRng::new(1);
        for (rate, reach) in [(0.5, 1.0), (0.15, 0.3)] {
            assert_covers(rate, || simulate(rate, reach, 60, &mut rng)[1].interval([0.0, 1.0]));
        }
    }

    #[test]
    fn luck_that_tells_cuts_the_spread_and_luck_that_does_not_does_no_harm() {
        let mut rng = GameRng::new(1);
        let [plain, adjusted] = simulate(0.5, 1.0, 2000, &mut rng);
        assert!(adjusted.variance() < 0.8 * plain.variance());
        let [plain, adjusted] = simulate(0.1, 0.0, 2000, &mut rng);
        assert!(adjusted.variance() < 1.003 * plain.variance());
    }

    #[test]
    fn scores_without_spread_or_without_luck_stay_as_they_are() {
        assert_eq!(without_luck(&[1.0; 3], &[[0.5], [-0.25], [0.125]]), [1.0; 3]);
        assert_eq!(without_luck(&[1.0, 0.0], &[[0.0], [0.0]]), [1.0, 0.0]);
        assert_eq!(without_luck(&[1.0], &[[0.3]]), [1.0]);
    }
}
