//! A self-play network's opinion of every move in a view, at the cost of little more than one.

use crate::features::{Relative, SITUATION_COLUMNS};
use crate::game::{MoveSet, View};
use crate::learn::{Network, Pass};
use crate::search::ByMove;
use crate::tables::{Cell, SparseRows};

/// What self-play maximises, from 0 to 1: mostly the win, but its game points too.
pub fn worth(game_points: i8) -> f64 {
    0.5 + f64::from(game_points.signum()) * f64::from(3 + game_points.abs()) / 12.0
}

/// The buffers for rating moves. All moves of a view share its situation, which is summed once.
#[derive(Default)]
pub struct Policy {
    pass: Pass,
    situation: Vec<Cell<f32>>,
    options: SparseRows<f32>,
}

impl Policy {
    /// The expected [`worth`] of each move.
    pub fn rate(&mut self, network: &Network, view: &View, moves: MoveSet) -> ByMove {
        let relative = Relative::new(view);
        self.situation.clear();
        relative.situation(|column| self.situation.push((column as u32, 1.0)));

        self.options.clear();
        for action in moves.iter() {
            self.options.push_with(|cells| {
                relative.option(action, |item| cells.push(((SITUATION_COLUMNS + item) as u32, 1.0)))
            });
        }

        // An array of fixed size spares an allocation for each decision.
        let rows: [&[Cell<f32>]; MoveSet::MOST_LEGAL] =
            std::array::from_fn(|row| if row < moves.len() { self.options.row(row) } else { &[] });
        self.pass.forward_sharing(network, &self.situation, &rows[..moves.len()]);

        let mut row = 0;
        ByMove::new(moves, |_| {
            let log_odds = self.pass.outputs(network, row)[0];
            row += 1;
            f64::from(1.0 / (1.0 + libm::expf(-log_odds)))
        })
    }

    /// The whole row of the `nth` move that was last rated.
    pub fn row(&self, nth: usize) -> impl Iterator<Item = Cell<f32>> {
        self.situation.iter().chain(self.options.row(nth)).copied()
    }
}
