//! Bradley-Terry strengths on the Elo scale, with a mean of 0.
//!
//! All pairings play the same deals, so their results are not independent. The intervals therefore
//! come from how much batches of deals differ (a sandwich estimate). Each pairing also counts one
//! drawn game, which keeps the figures finite at 0% and 100%.

use super::sample::t_two_sided_p;
use super::{ALPHA, holm};
use ndarray::Array2;

use super::largest_size;
use super::matrix::{invert, times};
use super::sample::t95;

pub const BATCHES: usize = 32;
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const MOST_STEPS: usize = 100;

/// The first player's wins and the games played, in each batch of deals.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Batches(pub [[u64; 2]; BATCHES]);

impl Default for Batches {
    fn default() -> Self {
        Self([[0; 2]; BATCHES])
    }
}

impl Batches {
    /// Counts both games of a deal.
    #[inline]
    pub fn add(&mut self, deal: u64, wins: u64) {
        let [batch_wins, batch_games] = &mut self.0[deal as usize % BATCHES];
        *batch_wins += wins;
        *batch_games += 2;
    }

    fn wins(&self) -> f64 {
        self.0.iter().map(|[wins, _]| wins).sum::<u64>() as f64
    }

    fn games(&self) -> f64 {
        self.0.iter().map(|[_, games]| games).sum::<u64>() as f64
    }

    fn has_games_in(&self, batch: usize) -> bool {
        let [_, games] = self.0[batch];
        games > 0
    }

    /// How many more wins one batch has than the win rate over all batches would give it.
    fn excess_wins(&self, batch: usize) -> f64 {
        let [wins, games] = self.0[batch];
        wins as f64 - games as f64 * self.wins() / self.games()
    }
}

pub struct Rating {
    pub elo: f64,
    pub ci95: [f64; 2],
}

/// Two players, by number, and their results.
type PairingResult<'a> = ([usize; 2], &'a Batches);

/// The chance that `a` beats `b`.
fn chance(strengths: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + libm::exp(strengths[b] - strengths[a]))
}

/// The likeliest strengths, by Newton's method, and the inverse of the information matrix there.
fn fit(players: usize, pairings: &[PairingResult]) -> (Vec<f64>, Array2<f64>) {
    let everyone: Vec<usize> = (0..players).collect();
    let mut strengths = vec![0.0; players];
    let mut inverse = Array2::zeros((0, 0));

    for _ in 0..MOST_STEPS {
        // Games tell only differences in strength. Starting from ones ties the mean to 0.
        let mut information = Array2::<f64>::ones((players, players));
        let mut slope = vec![0.0; players];
        for &([a, b], batches) in pairings {
            let expected = chance(&strengths, [a, b]);
            // The extra game is the drawn one.
            let games = batches.games() + 1.0;
            let excess = batches.wins() + 0.5 - games * expected;
            let weight = games * expected * (1.0 - expected);
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                slope[own] += sign * excess;
                information[(own, own)] += weight;
                information[(own, other)] -= weight;
            }
        }

        inverse = invert(information, &everyone);
        let step = times(&inverse, &slope);
        let largest = largest_size(&step);
        // A long step can overshoot, so no strength moves by more than 1.
        for (strength, change) in strengths.iter_mut().zip(step) {
            *strength += change / largest.max(1.0);
        }
        if largest < 1e-10 {
            break;
        }
    }
    (strengths, inverse)
}

/// What one more win in each pairing adds to a player's rating.
pub fn worth_of_a_win(players: usize, pairings: &[PairingResult], player: usize) -> Vec<f64> {
    let (_, inverse) = fit(players, pairings);
    let worth = |&([a, b], _): &PairingResult| inverse[(player, a)] - inverse[(player, b)];
    pairings.iter().map(|pairing| ELO_PER_LOGIT * worth(pairing)).collect()
}

/// The strengths of players whom the pairings connect, and how sure they are.
struct Fitted {
    strengths: Vec<f64>,
    inverse: Array2<f64>,
    /// How far the luck of each batch of deals moved each strength.
    shifts: Vec<Vec<f64>>,
    used_batches: f64,
}

impl Fitted {
    fn new(players: usize, pairings: &[PairingResult]) -> Self {
        let (strengths, inverse) = fit(players, pairings);
        let is_used =
            |&batch: &usize| pairings.iter().any(|(_, batches)| batches.has_games_in(batch));
        let used_batches = (0..BATCHES).filter(is_used).count().max(2) as f64;

        let mut shifts = Vec::new();
        for batch in 0..BATCHES {
            let mut slope = vec![0.0; players];
            for &([a, b], batches) in pairings {
                let excess = batches.excess_wins(batch);
                slope[a] += excess;
                slope[b] -= excess;
            }
            shifts.push(times(&inverse, &slope));
        }
        Self { strengths, inverse, shifts, used_batches }
    }

    /// The variance that the batches give to `figure`, which is a sum of strengths.
    fn variance(&self, figure: impl Fn(&[f64]) -> f64) -> f64 {
        let batches = self.used_batches;
        let shifts = self.shifts.iter().map(|shifts| figure(shifts));
        shifts.map(|shift| shift * shift * batches / (batches - 1.0)).sum()
    }

    /// The drawn game adds a little variance, so that there is some even after a clean sweep.
    fn variance_of_drawn_game(&self, players: [usize; 2]) -> f64 {
        let expected = chance(&self.strengths, players);
        0.5 - expected * (1.0 - expected)
    }
}

/// Rates players whom the pairings connect.
pub fn rate(players: usize, pairings: &[PairingResult]) -> Vec<Rating> {
    let fitted = Fitted::new(players, pairings);
    let inverse = &fitted.inverse;
    let mut variances: Vec<f64> =
        (0..players).map(|player| fitted.variance(|shifts| shifts[player])).collect();
    for &([a, b], _) in pairings {
        let drawn_game = fitted.variance_of_drawn_game([a, b]);
        for (player, variance) in variances.iter_mut().enumerate() {
            *variance += drawn_game * (inverse[(player, a)] - inverse[(player, b)]).powi(2);
        }
    }

    let reach = t95(fitted.used_batches - 1.0);
    let mut ratings = Vec::new();
    for (strength, variance) in fitted.strengths.iter().zip(variances) {
        let elo = ELO_PER_LOGIT * strength;
        let margin = ELO_PER_LOGIT * reach * variance.sqrt();
        ratings.push(Rating { elo, ci95: [elo - margin, elo + margin] });
    }
    ratings
}

/// The pairs of players whose ratings do not clearly differ, with Holm's correction for all pairs.
pub fn level_pairs(players: usize, pairings: &[PairingResult]) -> Vec<[usize; 2]> {
    let fitted = Fitted::new(players, pairings);
    let mut drawn_games = Array2::<f64>::zeros((players, players));
    for &([a, b], _) in pairings {
        for (own, other) in [(a, b), (b, a)] {
            drawn_games[(own, own)] += fitted.variance_of_drawn_game([a, b]);
            drawn_games[(own, other)] -= fitted.variance_of_drawn_game([a, b]);
        }
    }
    // The covariances that those give to the strengths. The inverse is symmetric.
    let covariances: Vec<Vec<f64>> = (fitted.inverse.rows().into_iter())
        .map(|row| times(&fitted.inverse, &times(&drawn_games, &row.to_vec())))
        .collect();

    let pairs: Vec<[usize; 2]> =
        (0..players).flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect();
    let p_value = |&[a, b]: &[usize; 2]| {
        let of_drawn_games = covariances[a][a] + covariances[b][b] - 2.0 * covariances[a][b];
        let variance = fitted.variance(|shifts| shifts[a] - shifts[b]) + of_drawn_games;
        let gap = fitted.strengths[a] - fitted.strengths[b];
        t_two_sided_p(gap / variance.sqrt(), fitted.used_batches - 1.0)
    };
    let corrected = holm::adjust(&pairs.iter().map(p_value).collect::<Vec<_>>());
    let tested = pairs.into_iter().zip(corrected);
    tested.filter_map(|(pair, p_holm)| (p_holm >= ALPHA).then_some(pair)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::assert_close;

    const ROUND_ROBIN: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

    fn winning(wins: u64) -> Batches {
        let mut batches = Batches::default();
        for deal in 0..50 {
            batches.add(deal, wins.saturating_sub(2 * deal).min(2));
        }
        batches
    }

    #[test]
    fn agrees_with_a_statsmodels_binomial_glm() {
        let results = [60, 80, 55].map(winning);
        let ratings = rate(3, &ROUND_ROBIN.into_iter().zip(&results).collect::<Vec<_>>());
        for (found, known) in ratings.iter().zip([98.0646509, -12.29718806, -85.76746283]) {
            assert_close(found.elo, known);
        }
    }

    #[test]
    fn a_clean_sweep_has_a_finite_interval_with_width() {
        let [low, high] = rate(2, &[([0, 1], &winning(100))])[0].ci95;
        assert!(100.0 < low && low + 100.0 < high && high < 1000.0, "{low} to {high}");
    }

    #[test]
    fn intervals_cover_93_to_97_percent_when_all_pairings_share_their_luck() {
        let truth = [0.7, -0.1, -0.6];
        let mut rng = GameRng::new(1);
        let mut covers = || {
            let mut results = vec![Batches::default(); 3];
            for deal in 0..250 {
                let luck = rng.fraction();
                for (batches, pairing) in results.iter_mut().zip(ROUND_ROBIN) {
                    let chance = chance(&truth, pairing);
                    let wins = u64::from(luck < chance) + u64::from(rng.fraction() < chance);
                    batches.add(deal, wins);
                }
            }
            let [low, high] =
                rate(3, &ROUND_ROBIN.into_iter().zip(&results).collect::<Vec<_>>())[0].ci95;
            (low..=high).contains(&(ELO_PER_LOGIT * truth[0]))
        };
        let covered = (0..2000).filter(|_| covers()).count();
        assert!((1860..=1940).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn equal_players_are_seldom_told_apart() {
        let mut rng = crate::random::GameRng::new(1);
        let pairs: Vec<[usize; 2]> = (0..5).flat_map(|a| (a + 1..5).map(move |b| [a, b])).collect();
        let mut findings = 0;
        for _ in 0..1000 {
            let mut batches = vec![Batches::default(); pairs.len()];
            for deal in 0..50 {
                // Each player is better at some deals, in all its pairings.
                let skills: [f64; 5] = std::array::from_fn(|_| 2.0 * rng.fraction());
                for (batches, &pair) in batches.iter_mut().zip(&pairs) {
                    let wins = (0..2).filter(|_| rng.fraction() < chance(&skills, pair)).count();
                    batches.add(deal, wins as u64);
                }
            }
            let results = Vec::from_iter(pairs.iter().copied().zip(&batches));
            findings += usize::from(level_pairs(5, &results).len() < pairs.len());
        }
        assert!((15..=55).contains(&findings), "{findings}");
    }
}
