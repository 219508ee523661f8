//! What a feature is: a name, its columns, and a function that fills them.

use super::{FeatureSide, Scene};
use crate::game::{CardSet, Move, Seat, View};
use crate::tables::Cell;

/// What a row stands for, and so what its label means and how a model of such rows plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A position. The label is whether seat 0 won.
    Position,
    /// A position and a move made in it. The label is whether the mover won.
    Action,
    /// The same, with columns that can express every move.
    Choice,
    /// The position after a move, as the mover sees it. The label is whether the mover won.
    AfterMove,
}

impl Layout {
    /// The seat whose win is label 1 in a row that `observer` sees.
    pub fn labelled_seat(self, observer: Seat) -> Seat {
        if self == Self::Position { Seat::P1 } else { observer }
    }
}

/// Where a feature writes its non-zero values.
pub struct Cells<'a> {
    /// The table's column for each of the feature's items, if the table has it.
    pub(super) slots: &'a [Option<u32>],
    pub(super) row: &'a mut Vec<Cell>,
}

impl Cells<'_> {
    /// Gives one of the feature's columns its value. Rows are sparse, so a zero is left out.
    #[inline]
    pub fn set(&mut self, item: usize, value: f64) {
        if let Some(column) = self.slots[item]
            && value != 0.0
        {
            self.row.push((column, value));
        }
    }

    /// Sets the 1 of a one-hot group.
    #[inline]
    pub fn mark(&mut self, item: impl Into<usize>) {
        self.set(item.into(), 1.0);
    }
}

/// How a feature computes its columns, whose names `items` gives.
pub enum Reading {
    /// One column, from the view.
    Number(fn(&View) -> f64),
    /// Several columns, from the view.
    Group { items: fn() -> Vec<String>, fill: fn(&View, &mut Cells) },
    /// One column: the share of the hand that is among these cards.
    HandShare(fn(&View) -> CardSet),
    /// The columns `no` and `yes`, from the view and the hand.
    HandFact(fn(&View, CardSet) -> bool),
    /// Several columns about suits or cards, whose names depend on the side.
    CardGroup { items: fn(FeatureSide) -> Vec<String>, fill: fn(&View, FeatureSide, &mut Cells) },
    /// Several columns, from the view and the move.
    MoveGroup { items: fn() -> Vec<String>, fill: fn(&View, Move, &mut Cells) },
}

/// A built-in feature.
pub struct Feature {
    pub name: &'static str,
    pub meaning: &'static str,
    pub layout: Layout,
    pub reading: Reading,
}

impl Feature {
    /// The names of its columns: `feature`, or `feature.item` for each item of a group.
    pub fn columns(&self, side: FeatureSide) -> Vec<String> {
        self.columns_as(self.name, side)
    }

    /// The names of its columns when the feature goes by `name`.
    pub(super) fn columns_as(&self, name: &str, side: FeatureSide) -> Vec<String> {
        let ending = if self.has_two_sides() { side.column_ending() } else { "" };
        let items = match self.reading {
            Reading::Number(_) | Reading::HandShare(_) => return vec![format!("{name}{ending}")],
            Reading::HandFact(_) => names(["no", "yes"]),
            Reading::Group { items, .. } | Reading::MoveGroup { items, .. } => items(),
            Reading::CardGroup { items, .. } => items(side),
        };
        items.iter().map(|item| format!("{name}.{item}{ending}")).collect()
    }

    /// Whether it is one of the twenty. All others are always taken from the mover's side.
    pub fn has_two_sides(&self) -> bool {
        self.layout == Layout::Position
    }

    /// Writes its values. `action` is absent if the player has not chosen a move yet.
    #[inline]
    pub(super) fn fill(
        &self,
        Scene { view, me }: Scene,
        side: FeatureSide,
        action: Option<Move>,
        cells: &mut Cells,
    ) {
        let hand = view.known_hand(me);
        match self.reading {
            Reading::Number(value) => cells.set(0, value(view)),
            Reading::Group { fill, .. } => fill(view, cells),
            Reading::HandShare(kind) => {
                cells.set(0, (hand & kind(view)).len() as f64 / hand.len().max(1) as f64);
            }
            Reading::HandFact(holds) => cells.mark(holds(view, hand)),
            Reading::CardGroup { fill, .. } => fill(view, side, cells),
            Reading::MoveGroup { fill, .. } => {
                // The opponent's lead is known before the player chooses a move.
                let known = || view.board.lead_move().filter(|_| self.shows_the_lead());
                if let Some(action) = action.or_else(known) {
                    fill(view, action, cells);
                }
            }
        }
    }

    /// Whether, for a player who follows, it tells the opponent's move rather than their own.
    fn shows_the_lead(&self) -> bool {
        self.name == "lead"
    }

    /// Whether it depends on who won which cards.
    pub(super) fn needs_tricks(&self) -> bool {
        matches!(self.name, "perspective" | "cards")
    }
}

/// Each item as text.
pub fn names<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Each of `firsts` joined to each of `seconds`, as in `AC_unknown`.
pub fn crossed(firsts: Vec<String>, seconds: &[&str]) -> Vec<String> {
    firsts
        .iter()
        .flat_map(|first| seconds.iter().map(move |second| format!("{first}_{second}")))
        .collect()
}
