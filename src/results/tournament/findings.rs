//! The parts of a summary that come from comparing deal by deal.
//!
//! Rates and their differences are fractions. Intervals and each `p_value` are not corrected for
//! their number. Verdicts go by `p_holm`, which is.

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

/// By how many game points a bot is ahead in the average game, tested against 0.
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

/// One bot's win rate less another's, tested against 0.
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
    /// The bot's margin less the baseline's.
    pub game_point_margin: Margin,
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
    pub adjusted: Option<Adjusted<TestedRate>>,
}

/// What the first bot's win rate gains from one value of an option to the next larger one.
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

/// What one option of a sweep does. In a grid, this is the mean over the other option's values.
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
    /// Whether that of the cards is. With one fixed deal or a start in phase two it is not.
    pub cards: bool,
    /// The bots whose dice were rolled again.
    pub dice_of: Vec<String>,
    /// How often such a bot was asked again for a move.
    pub rolls: u32,
}
