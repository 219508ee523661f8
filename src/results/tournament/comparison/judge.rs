//! Tests means in families, with Holm's correction within each.

use crate::game::match_chances::MATCH_POINTS;
use crate::results::tournament::findings::GameUnit;
use crate::results::{Adjusted, Gap, Margin, Significance, TestedRate};
use crate::stats::Measure;
use crate::stats::{ALPHA, Blend, Mean, holm};

/// The most game points that the adapter takes from a project's own engine.
const MOST_OF_OWN_ENGINE: f64 = 1e6;

/// The most game points that one deal gives.
const MOST_POINTS: u8 = 3;

/// No hand can count more card points: all cards, and a marriage in each suit.
const MOST_CARD_POINTS: u8 = 220;

/// How a tournament's results are judged.
#[derive(Clone, Copy)]
pub struct Standards {
    pub measure: Measure,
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

    /// The largest result that a game can have in a measure.
    pub fn most(self, measure: Measure) -> f64 {
        match (measure, self.unit) {
            (Measure::Wins, _) => 1.0,
            _ if self.has_own_engine => MOST_OF_OWN_ENGINE,
            (Measure::CardPoints, _) => MOST_CARD_POINTS.into(),
            (Measure::GamePoints, GameUnit::Deal) => MOST_POINTS.into(),
            (Measure::GamePoints, GameUnit::Match) => (MATCH_POINTS - 1 + MOST_POINTS).into(),
        }
    }

    /// The margins of game points and those of card points, which a match does not have. `sides` is 1
    /// for a bot's own margin, and 2 for the difference of two margins.
    pub fn margins(
        self,
        means: impl Fn(Measure) -> Vec<Mean>,
        sides: u8,
    ) -> Vec<(Margin, Option<Margin>)> {
        let of = |measure| {
            let most = self.most(measure) * f64::from(sides);
            self.test(means(measure), 0.0, [-most, most]).map(
                move |(mean, Significance { ci95, p_value, p_holm, .. })| Margin {
                    per: self.unit,
                    mean,
                    ci95,
                    p_value,
                    p_holm,
                },
            )
        };
        let of_cards =
            of(Measure::CardPoints).map(|margin| (self.unit == GameUnit::Deal).then_some(margin));
        of(Measure::GamePoints).zip(of_cards).collect()
    }

    /// For each result in the tournament's measure, the games that it still needs for a verdict.
    pub fn games_needed(self, means: Vec<Mean>) -> impl Iterator<Item = Option<u64>> {
        self.test(means, self.measure.even(), [f64::MIN, f64::MAX]).map(|(_, test)| test.more_games)
    }

    pub fn rates(self, means: Vec<Mean>) -> Vec<TestedRate> {
        self.test(means, 0.5, [0.0, 1.0])
            .map(|(win_rate, test)| TestedRate { win_rate, test })
            .collect()
    }

    pub fn gaps(self, means: Vec<Mean>) -> Vec<Gap> {
        let most = self.most(self.measure) * if self.measure.is_wins() { 1.0 } else { 2.0 };
        self.test(means, 0.0, [-most, most])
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
