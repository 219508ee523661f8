//! What the label of a game's rows holds, and what a model's answer is then worth to its player.

use crate::game::{Outcome, Seat};
use crate::input::names::named;
use crate::tables::{Column, LABEL};

/// The game points that a deal can end with for one player.
const GAME_POINTS: [i8; 6] = [-3, -2, -1, 1, 2, 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Won,
    /// Those won, or less than 0 for those lost.
    GamePoints,
}

named!(Target, "target", { Won => "won", GamePoints => "game_points" });

impl Target {
    pub fn is_usual(&self) -> bool {
        *self == Self::Won
    }

    pub fn column(self) -> Column {
        match self {
            Self::Won => Column::binary(LABEL),
            Self::GamePoints => Column {
                name: self.name().into(),
                levels: GAME_POINTS.map(|points| points.to_string()).into(),
            },
        }
    }

    /// The place of a player's result among the levels of [`Self::column`].
    pub fn class(self, outcome: Outcome, seat: Seat) -> f64 {
        match self {
            Self::Won => (outcome.winner == seat).into(),
            Self::GamePoints => {
                GAME_POINTS.partition_point(|&points| points < outcome.value_for(seat)) as f64
            }
        }
    }

    /// What a label holds, if a bot can play by it. A table need not have every number of game points.
    pub fn of_label(label: &Column) -> Option<Self> {
        let points = Self::GamePoints.column();
        if label.name.eq_ignore_ascii_case(&points.name) {
            return label
                .levels
                .iter()
                .all(|level| points.levels.contains(level))
                .then_some(Self::GamePoints);
        }
        (label.levels == ["0", "1"]).then_some(Self::Won)
    }
}

/// Game points on the scale of a chance to win: 0 for the worst, and 1 for the best.
pub fn worth_of(game_points: f64) -> f64 {
    ((game_points + 3.0) / 6.0).clamp(0.0, 1.0)
}
