//! The parts of a summary that come from comparing deal by deal.
//!
//! Rates and their differences are fractions. Intervals and each `p_value` are not corrected for
//! their number. Verdicts go by `p_holm`, which is.

use crate::stats::{Estimate, Measure};
use serde::{Deserialize, Serialize};

use crate::input::names::named;
use crate::stats::RepeatedAnova;

/// What one row of `games.csv` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameUnit {
    Deal,
    Match,
}

named!(GameUnit, "unit", { Deal => "deal", Match => "match" });

/// By how many game points or card points a bot is ahead in the average game, tested against 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    pub per: GameUnit,
    pub mean: f64,
    pub ci95: [f64; 2],
    pub p_value: f64,
    pub p_holm: f64,
}

/// How sure a win rate is, or a difference of two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Significance {
    pub ci95: [f64; 2],
    pub p_value: f64,
    pub p_holm: f64,
    pub verdict: String,
    /// How many more games a pairing would need for a verdict, if the measured figure is the true
    /// one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_games: Option<u64>,
}

/// A win rate, tested against 50%.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestedRate {
    pub win_rate: f64,
    #[serde(flatten)]
    pub test: Significance,
}

/// One bot's result less another's, in the tournament's measure, tested against 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub difference: f64,
    #[serde(flatten)]
    pub test: Significance,
}

/// A result with the luck taken out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjusted<T> {
    #[serde(flatten)]
    pub result: T,
    /// How many times as many games the plain result needs to be as exact.
    pub factor: f64,
}

/// A bot beside the baseline, on the same deals against the same opponents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub bot: String,
    pub baseline: String,
    pub against: Vec<String>,
    /// The deals that both played. With `--matches`, the pairs of matches.
    pub deals: u64,
    #[serde(flatten)]
    pub plain: Gap,
    /// The bot's margins less the baseline's.
    pub game_point_margin: Margin,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_point_margin: Option<Margin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Adjusted<Gap>>,
    /// The same against each opponent alone, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_opponent: Vec<Difference>,
}

/// A bot against all its opponents, each counting the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Together {
    pub bot: String,
    pub against: Vec<String>,
    pub games: u64,
    #[serde(flatten)]
    pub plain: TestedRate,
    pub game_point_margin: Margin,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_point_margin: Option<Margin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<Adjusted<TestedRate>>,
}

impl Together {
    pub fn measured(&self, measure: Measure) -> Measured {
        let margins = [Some(&self.game_point_margin), self.card_point_margin.as_ref()];
        Measured::new(measure, self.plain.win_rate, &self.plain.test, margins)
    }
}

/// The variant of a sweep that did best, with its result on deals that did not pick it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// Its value of each option.
    pub settings: serde_json::Map<String, serde_json::Value>,
    #[serde(flatten)]
    pub result: Together,
    /// The deals of that result which it forfeited, and those which its opponents did.
    pub forfeits: [u64; 2],
}

/// A bot's result in the measure that the verdict goes by.
pub struct Measured {
    pub value: f64,
    pub test: Significance,
}

impl Measured {
    /// `test` is that of the win rate, and holds the verdict. `margins` are those of game points and of card points.
    pub fn new(
        measure: Measure,
        win_rate: f64,
        test: &Significance,
        margins: [Option<&Margin>; 2],
    ) -> Self {
        let margin = match measure {
            Measure::Wins => None,
            Measure::GamePoints => margins[0],
            Measure::CardPoints => margins[1],
        };
        match margin {
            None => Self { value: win_rate, test: test.clone() },
            Some(&Margin { mean, ci95, p_value, p_holm, .. }) => {
                Self { value: mean, test: Significance { ci95, p_value, p_holm, ..test.clone() } }
            }
        }
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::within(self.value, self.test.ci95)
    }
}

/// A bot's games in one seat. Each is of another deal, so the interval is Wilson's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SideRecord {
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
    pub ci95: [f64; 2],
}

impl SideRecord {
    pub fn new(wins: u64, games: u64) -> Self {
        let rate = Estimate::of_hits(wins, games);
        Self { games, wins, win_rate: rate.value, ci95: rate.ends() }
    }
}

/// How a bot did on deals that were chosen for one of the hands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BySide {
    pub bot: String,
    pub with_hand: SideRecord,
    pub against_hand: SideRecord,
}

/// What the first bot's result gains from one value of an option to the next larger one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    pub slope: f64,
    pub ci95: [f64; 2],
    pub p_value: f64,
    /// Corrected for the number of options.
    pub p_holm: f64,
}

/// Whether an option matters, and in which direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectTests {
    /// Whether any value differs from any other.
    pub overall: RepeatedAnova,
    /// Its p-value, corrected for the number of options. The verdict goes by it.
    pub p_holm: f64,
    /// Absent unless all values are numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trend: Option<Trend>,
    pub verdict: String,
}

/// What one option of a sweep does. In a grid, this is the mean over the other options' values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub option: String,
    #[serde(flatten)]
    pub plain: EffectTests,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<EffectTests>,
}

/// Which luck is taken out of the adjusted results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LuckSources {
    /// Whether that of the cards is. With chosen deals or a start in phase two it is not.
    pub cards: bool,
    /// The bots whose dice were rolled again.
    pub dice_of: Vec<String>,
    /// How often such a bot was asked again for a move.
    pub rolls: u32,
}
