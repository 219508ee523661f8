//! Each move's open-card value, averaged over worlds.

use super::Solver;
use crate::game::{Move, MoveSet, State};

/// A number for each move.
#[derive(Clone, Copy, Default)]
pub struct ByMove([f64; 32]);

impl std::ops::Index<Move> for ByMove {
    type Output = f64;

    fn index(&self, action: Move) -> &f64 {
        &self.0[action.index()]
    }
}

impl std::ops::IndexMut<Move> for ByMove {
    fn index_mut(&mut self, action: Move) -> &mut f64 {
        &mut self.0[action.index()]
    }
}

impl ByMove {
    /// The `value` of each of the moves, and 0 for all others.
    pub fn new(moves: MoveSet, mut value: impl FnMut(Move) -> f64) -> Self {
        let mut values = Self::default();
        for action in moves.iter() {
            values[action] = value(action);
        }
        values
    }

    /// The highest number among the moves.
    pub fn highest(&self, moves: MoveSet) -> f64 {
        moves.iter().map(|action| self[action]).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The moves within `margin` of the best.
    pub fn near_best(&self, moves: MoveSet, margin: f64) -> MoveSet {
        let least = self.highest(moves) - margin;
        moves.iter().filter(|&action| self[action] >= least).collect()
    }

    /// The best moves, allowing for rounding.
    pub fn best(&self, moves: MoveSet) -> MoveSet {
        self.near_best(moves, 1e-9)
    }
}

/// The weighted mean of what `worth` makes of each move's game points.
pub fn solved<'a>(
    solver: &mut Solver,
    worlds: impl Iterator<Item = (&'a State, f64)>,
    moves: MoveSet,
    worth: impl Fn(i8) -> f64,
) -> ByMove {
    let mut sums = ByMove::default();
    let mut total = 0.0;
    for (world, weight) in crate::interrupt::while_wanted(worlds) {
        for action in moves.iter() {
            sums[action] += weight * worth(solver.move_value(world, action));
        }
        total += weight;
    }
    ByMove::new(moves, |action| sums[action] / total)
}
