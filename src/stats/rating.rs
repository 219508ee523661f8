//! Bradley-Terry strengths on the Elo scale, with a mean of 0.
//!
//! All pairings play the same deals, so the intervals come from a sandwich estimate over batches of deals.
//! Each pairing also counts one drawn game, which keeps the figures finite at 0% and 100%.

use ndarray::Array2;

use super::matrix::{invert, times};
use super::sample::t95;

pub const BATCHES: usize = 32;
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The first player's wins and the games played, in each batch of deals.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Batches(pub [[u64; 2]; BATCHES]);

impl Default for Batches {
    fn default() -> Self {
        Self([[0; 2]; BATCHES])
    }
}

impl Batches {
    #[inline]
    pub fn add(&mut self, deal: u64, wins: u64) {
        let batch = &mut self.0[deal as usize % BATCHES];
        *batch = [batch[0] + wins, batch[1] + 2];
    }

    fn total(&self, part: usize) -> f64 {
        self.0.iter().map(|batch| batch[part]).sum::<u64>() as f64
    }
}

pub struct Rating {
    pub elo: f64,
    pub ci95: [f64; 2],
}

fn chance(strengths: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + libm::exp(strengths[b] - strengths[a]))
}

/// The strengths of greatest likelihood, and the inverse of the information matrix there.
fn fit(players: usize, pairings: &[([usize; 2], &Batches)]) -> (Vec<f64>, Array2<f64>) {
    let everyone: Vec<usize> = (0..players).collect();
    let (mut strengths, mut inverse) = (vec![0.0; players], Array2::zeros((0, 0)));
    for _ in 0..100 {
        // The ones tie the mean to 0, which the games alone leave open.
        let (mut information, mut slope) =
            (Array2::<f64>::ones((players, players)), vec![0.0; players]);
        for &([a, b], batches) in pairings {
            let (expected, games) = (chance(&strengths, [a, b]), batches.total(1) + 1.0);
            let (excess, weight) =
                (batches.total(0) + 0.5 - games * expected, games * expected * (1.0 - expected));
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                slope[own] += sign * excess;
                information[(own, own)] += weight;
                information[(own, other)] -= weight;
            }
        }
        inverse = invert(information, &everyone);
        let step = times(&inverse, &slope);
        let largest = step.iter().fold(0.0, |largest: f64, change| largest.max(change.abs()));
        strengths
            .iter_mut()
            .zip(step)
            .for_each(|(strength, change)| *strength += change / largest.max(1.0));
        if largest < 1e-10 {
            break;
        }
    }
    (strengths, inverse)
}

/// Rates players whom the pairings connect.
pub fn rate(players: usize, pairings: &[([usize; 2], &Batches)]) -> Vec<Rating> {
    let (strengths, inverse) = fit(players, pairings);
    let used = (0..BATCHES)
        .filter(|&batch| pairings.iter().any(|(_, batches)| batches.0[batch][1] > 0))
        .count()
        .max(2) as f64;
    let mut variances = vec![0.0; players];
    for batch in 0..BATCHES {
        let mut slope = vec![0.0; players];
        for &([a, b], batches) in pairings {
            let excess = batches.0[batch][0] as f64
                - batches.0[batch][1] as f64 * batches.total(0) / batches.total(1);
            slope[a] += excess;
            slope[b] -= excess;
        }
        variances
            .iter_mut()
            .zip(times(&inverse, &slope))
            .for_each(|(sum, shift)| *sum += shift * shift * used / (used - 1.0));
    }
    for &([a, b], _) in pairings {
        let expected = chance(&strengths, [a, b]);
        let drawn_game = 0.5 - expected * (1.0 - expected);
        (0..players).for_each(|player| {
            variances[player] += drawn_game * (inverse[(player, a)] - inverse[(player, b)]).powi(2)
        });
    }
    let reach = t95(used - 1.0);
    let rating = |(strength, variance): (f64, f64)| {
        let (elo, margin) = (ELO_PER_LOGIT * strength, ELO_PER_LOGIT * reach * variance.sqrt());
        Rating { elo, ci95: [elo - margin, elo + margin] }
    };
    strengths.into_iter().zip(variances).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::assert_close;

    const ROUND_ROBIN: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

    fn winning(wins: u64) -> Batches {
        let mut batches = Batches::default();
        (0..50).for_each(|deal| batches.add(deal, wins.saturating_sub(2 * deal).min(2)));
        batches
    }

    #[test]
    fn agrees_with_a_statsmodels_binomial_glm() {
        let results = [60, 80, 55].map(winning);
        let ratings = rate(3, &ROUND_ROBIN.into_iter().zip(&results).collect::<Vec<_>>());
        ratings
            .iter()
            .zip([98.0646509, -12.29718806, -85.76746283])
            .for_each(|(found, known)| assert_close(found.elo, known));
    }

    #[test]
    fn a_clean_sweep_has_a_finite_interval_with_width() {
        let [low, high] = rate(2, &[([0, 1], &winning(100))])[0].ci95;
        assert!(100.0 < low && low + 100.0 < high && high < 1000.0, "{low} to {high}");
    }

    #[test]
    fn intervals_cover_93_to_97_percent_when_all_pairings_share_their_luck() {
        let (truth, mut rng) = ([0.7, -0.1, -0.6], GameRng::new(1));
        let mut covers = || {
            let mut results = [(); 3].map(|()| Batches::default());
            for deal in 0..250 {
                let luck = rng.fraction();
                for (batches, pairing) in results.iter_mut().zip(ROUND_ROBIN) {
                    batches.add(
                        deal,
                        [luck, rng.fraction()]
                            .iter()
                            .filter(|&&draw| draw < chance(&truth, pairing))
                            .count() as u64,
                    );
                }
            }
            let [low, high] =
                rate(3, &ROUND_ROBIN.into_iter().zip(&results).collect::<Vec<_>>())[0].ci95;
            (low..=high).contains(&(ELO_PER_LOGIT * truth[0]))
        };
        let covered = (0..2000).filter(|_| covers()).count();
        assert!((1860..=1940).contains(&covered), "{covered} of 2000");
    }
}
