//! How a critic learns from finished games, by temporal differences (Sutton's TD(λ)).

use super::critic::Appraiser;
use crate::error::Result;
use crate::features::all_cards;
use crate::game::{Game, Seat, State};
use crate::learn::network::{Layer, Network, Shape};
use crate::search::chance::{after_move, awaits_draw};

/// An untrained critic with these hidden layers.
pub fn untrained(hidden: &[usize], seed: u64) -> Result<Network> {
    let shape = Shape { hidden: hidden.to_vec(), ..Shape::default() };
    shape.validate()?;
    Network::random(all_cards::COLUMNS, &shape, 2, seed)
}

/// Every position of a game before its end, those that wait for a draw too.
fn positions(game: &Game) -> Vec<State> {
    let mut positions = Vec::new();
    for (state, action) in game.steps() {
        positions.push(state);
        let after = after_move(&state, action);
        if after.outcome().is_none() && awaits_draw(&after) {
            positions.push(after);
        }
    }
    positions
}

/// What one thread has learned from its games since the last step.
pub struct Lessons {
    appraiser: Appraiser,
    pub gradient: Vec<Layer>,
    pub positions: usize,
    /// The sum over the positions of the squared distance between the critic and the result.
    pub squared_error: f64,
}

impl Lessons {
    pub fn new(critic: &Network) -> Self {
        let appraiser = Appraiser::default();
        Self { appraiser, gradient: critic.zeros(), positions: 0, squared_error: 0.0 }
    }

    /// Adds another thread's lessons, and clears those.
    pub fn absorb(&mut self, other: &mut Self) {
        Layer::absorb_each(&mut self.gradient, &mut other.gradient);
        self.positions += std::mem::take(&mut other.positions);
        self.squared_error += std::mem::take(&mut other.squared_error);
    }

    /// A position's target mixes the critic's opinion of the next position with that position's own
    /// target, which has the share `lambda`. That is far less noisy than the game's result alone.
    pub fn learn_from(&mut self, critic: &Network, game: &Game, lambda: f64) {
        let Some(outcome) = game.state.outcome() else { return };
        let positions = positions(game);
        let chances = self.appraiser.chances(critic, &positions, Seat::P1);

        let result = f64::from(outcome.winner == Seat::P1);
        let mut target = result;
        let mut targets = vec![0.0; positions.len()];
        for (index, position) in positions.iter().enumerate().rev() {
            let movers = if position.to_move() == Seat::P1 { target } else { 1.0 - target };
            targets[index] = movers as f32;
            target = lambda * target + (1.0 - lambda) * chances[index];
            self.squared_error += (chances[index] - result).powi(2);
        }
        self.appraiser.add_gradient(critic, &targets, &mut self.gradient);
        self.positions += positions.len();
    }
}
