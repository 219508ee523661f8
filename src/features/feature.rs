//! What a feature is: a name, its columns, and a function that fills them.

use crate::game::{Move, Seat, View};
use crate::tables::sparse::Cell;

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
    pub fn columns(&self) -> Vec<String> {
        self.columns_as(self.name)
    }

    /// The names of its columns when the feature goes by `name`.
    pub(super) fn columns_as(&self, name: &str) -> Vec<String> {
        match self.reading {
            Reading::Number(_) => vec![name.into()],
            Reading::Group { items, .. } | Reading::MoveGroup { items, .. } => {
                items().iter().map(|item| format!("{name}.{item}")).collect()
            }
        }
    }

    /// Whether, for a player who follows, it tells the opponent's move rather than their own.
    pub(super) fn shows_the_lead(&self) -> bool {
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
