//! Tests means in families, with Holm's correction within each.

use crate::game::match_chances::MATCH_POINTS;
use crate::results::tournament::findings::GameUnit;
use crate::results::{Adjusted, Gap, Margin, Significance, TestedRate};
use crate::stats::{ALPHA, Blend, Mean, holm};

/// The most game points that the adapter takes from a project's own engine.
const MOST_OF_OWN_ENGINE: f64 = 1e6;

/// The most game points that one deal gives.
const MOST_POINTS: u8 = 3;

/// How a tournament's results are judged.
#[derive(Clone, Copy)]
pub struct Standards {
    pub unit: GameUnit,
    pub is_sequential: bool,
    pub has_luck: bool,
    /// Whether a project's engine refereed, which may give any number of game points.
    pub has_own_engine: bool,
}

/// The games that a pairing still needs to tell a mean from `expected`. `open` counts the tests of
/// its family that have no verdict yet, since Holm's correction is at most for that many.
pub fn more_games(mean: Mean, expected: f64, open: usize) -> Option<u64> {
    let deals = mean.count_needed(expected, open)?;
    Some(deals.saturating_sub(mean.count).max(1).saturating_mul(2))
}

impl Standards {
    /// Each mean with its test against `expected`. It lies within the `possible` values.
    fn test(
        self,
        means: Vec<Mean>,
        expected: f64,
        possible: [f64; 2],
    ) -> impl Iterator<Item = (f64, Significance)> {
        let p_values: Vec<f64> = means.iter().map(|mean| mean.p_value(expected)).collect();
        let corrected = holm::adjust(&p_values);
        let open = corrected.iter().filter(|&&p_holm| p_holm >= ALPHA).count();
        means.into_iter().zip(p_values).zip(corrected).map(move |((mean, p_value), p_holm)| {
            let is_open = p_holm >= ALPHA && !self.is_sequential;
            let more_games = if is_open { more_games(mean, expected, open) } else { None };
            let test = Significance {
                ci95: mean.interval(possible),
                p_value,
                p_holm,
                verdict: String::new(),
                more_games,
            };
            // Taking out luck can carry a mean just past what is possible.
            (mean.value.clamp(possible[0], possible[1]), test)
        })
    }

    /// `sides` is 1 for a bot's own margin, and 2 for the difference of two margins.
    pub fn margins(self, means: Vec<Mean>, sides: u8) -> Vec<Margin> {
        let most_in_a_game = match self.unit {
            GameUnit::Deal => MOST_POINTS,
            GameUnit::Match => MATCH_POINTS - 1 + MOST_POINTS,
        };
        let most = if self.has_own_engine { MOST_OF_OWN_ENGINE } else { f64::from(most_in_a_game) };
        let most = most * f64::from(sides);
        let margin = |(mean, Significance { ci95, p_value, p_holm, .. })| Margin {
            per: self.unit,
            mean,
            ci95,
            p_value,
            p_holm,
        };
        self.test(means, 0.0, [-most, most]).map(margin).collect()
    }

    pub fn rates(self, means: Vec<Mean>) -> Vec<TestedRate> {
        self.test(means, 0.5, [0.0, 1.0])
            .map(|(win_rate, test)| TestedRate { win_rate, test })
            .collect()
    }

    pub fn gaps(self, means: Vec<Mean>) -> Vec<Gap> {
        self.test(means, 0.0, [-1.0, 1.0])
            .map(|(difference, test)| Gap { difference, test })
            .collect()
    }

    /// What `judge` makes of each blend without the luck, or `None` for each if no luck was
    /// measured.
    pub fn adjusted<T>(
        self,
        blends: &[Blend],
        judge: fn(Self, Vec<Mean>) -> Vec<T>,
    ) -> Vec<Option<Adjusted<T>>> {
        if !self.has_luck {
            return blends.iter().map(|_| None).collect();
        }
        let means: Vec<Mean> = blends.iter().map(Blend::adjusted_wins).collect();
        let mut adjusted = Vec::new();
        for (index, result) in judge(self, means.clone()).into_iter().enumerate() {
            let factor = blends[index].wins().variance() / means[index].variance();
            adjusted.push(Some(Adjusted { result, factor }));
        }
        adjusted
    }
}
