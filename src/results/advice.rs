//! What `schnap advise` found.

use serde::{Deserialize, Serialize};

use super::Gap;
use crate::analysis::decisions::lines::Line;
use crate::game::{Card, Move, Rules, Suit};

/// A position from the bot's own games in which a rule changes its move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub hand: Vec<Card>,
    pub trump: Suit,
    pub stock: u8,
    /// The bot's own first.
    pub points: [u8; 2],
    pub led: Option<Card>,
    pub played: Move,
    pub advised: Move,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdvisedRule {
    pub sentence: String,
    /// Its line in the file.
    pub rule: String,
    /// What it adds to the rules above it.
    pub gain: Gap,
    /// In the average game: how often it decides the move, and how often that is not the bot's own.
    pub applies: f64,
    pub changes: f64,
    pub example: Option<Example>,
}

/// What `alphabeta` would gain by taking over in phase two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExactEnding {
    pub alone: Gap,
    /// Absent without rules.
    pub after_advice: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdviceRecord {
    pub bot: String,
    pub against: Vec<String>,
    pub rule_set: Rules,
    pub seed: u64,
    /// The games that picked the rules.
    pub search_games: u64,
    /// The games of each version on deals that picked nothing. All figures come from these.
    pub test_games: u64,
    /// Without the advice, and with it.
    pub win_rates: [f64; 2],
    pub gain: Gap,
    pub rules: Vec<AdvisedRule>,
    pub exact_phase_two: ExactEnding,
    /// Empty unless the bot tells what chose its moves.
    pub lines: Vec<Line>,
    /// In all games, by the bot or an opponent.
    pub forfeits: u64,
}
