//! The champion's critic: a network that is shown every card of a world, and says how the deal
//! will end if both players follow the actor. In play it is shown only made-up worlds.

use super::chances::softmax;
use super::critic_inputs;
use super::networks::ROWS_AT_ONCE;
use super::prospects::ENDS;
use crate::bots::Prospects;
use crate::game::{Seat, State};
use crate::learn::{Layer, Network, Pass};
use crate::search::Solver;
use crate::tables::SparseRows;

pub const OUTPUTS: usize = ENDS.len();

/// Whether the result is known: the deal is over, or both players know all cards.
pub fn is_settled(state: &State) -> bool {
    state.outcome().is_some() || state.board.stock_size == 0
}

/// The buffers for asking a critic.
#[derive(Default)]
pub struct Critic {
    pub solver: Solver,
    pass: Pass,
    rows: SparseRows<f32>,
}

impl Critic {
    /// The prospects of `P1` if both players saw all cards and played perfectly.
    pub fn solve(&mut self, world: &State) -> Prospects {
        Prospects::certain(self.solver.value(world, Seat::P1))
    }

    /// The prospects of `P1` in each world. Those of a settled world are exact.
    pub fn judge(&mut self, network: &Network, worlds: &[State]) -> Vec<Prospects> {
        let mut all = Vec::with_capacity(worlds.len());
        for some in worlds.chunks(ROWS_AT_ONCE) {
            self.forward(network, some);
            let mut row = 0;
            for world in some {
                if is_settled(world) {
                    all.push(self.solve(world));
                } else {
                    all.push(self.answer(network, row).turned_if(world.to_move() != Seat::P1));
                    row += 1;
                }
            }
        }
        all
    }

    /// Adds the gradient that moves the prospects of `P1` toward the targets. No world may be
    /// settled.
    pub fn learn(
        &mut self,
        network: &Network,
        worlds: &[State],
        targets: &[Prospects],
        gradient: &mut [Layer],
    ) {
        for (worlds, targets) in worlds.chunks(ROWS_AT_ONCE).zip(targets.chunks(ROWS_AT_ONCE)) {
            self.forward(network, worlds);
            self.pass.clear_errors(network, worlds.len());
            for (row, (world, target)) in worlds.iter().zip(targets).enumerate() {
                let mut miss = self.answer(network, row);
                miss.add(-1.0, target.turned_if(world.to_move() != Seat::P1));
                self.pass.errors_mut(network, row).copy_from_slice(&miss.0);
            }
            self.pass.add_gradient(network, &self.rows.iter().collect::<Vec<_>>(), gradient);
        }
    }

    /// Runs the worlds that are not settled through the network.
    fn forward(&mut self, network: &Network, worlds: &[State]) {
        self.rows.clear();
        for world in worlds.iter().filter(|world| !is_settled(world)) {
            self.rows.push_with(|cells| critic_inputs::write(world, &mut self.solver, cells));
        }
        self.pass.forward(network, &self.rows.iter().collect::<Vec<_>>());
    }

    /// The prospects of the player to move in a row of the last pass.
    fn answer(&self, network: &Network, row: usize) -> Prospects {
        let mut prospects = Prospects::default();
        prospects.0.copy_from_slice(self.pass.outputs(network, row));
        softmax(&mut prospects.0, 1.0);
        prospects
    }
}
