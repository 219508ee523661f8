//! The critic: a network that sees all cards and says who is likely to win. It never plays.

use std::sync::{Arc, LazyLock};

use crate::features::all_cards;
use crate::game::{Seat, State};
use crate::learn::{Layer, Network, Pass, Score};
use crate::search::Solver;
use crate::tables::SparseRows;

static BUILT_IN: LazyLock<Arc<Network>> =
    LazyLock::new(|| unpack(include_bytes!("critic.net")).expect("the built-in critic is whole"));

/// The critic for all rule sets that `schnap critic` makes with its defaults.
pub fn built_in() -> Arc<Network> {
    Arc::clone(&BUILT_IN)
}

/// `None` unless the bytes are a critic's file.
pub fn unpack(bytes: &[u8]) -> Option<Arc<Network>> {
    Network::unpack_sound(bytes, all_cards::COLUMNS, 1).map(Arc::new)
}

/// The buffers for asking a critic. Keep one for many positions.
#[derive(Default)]
pub struct Appraiser {
    solver: Solver,
    pass: Pass,
    rows: SparseRows<f32>,
}

impl Appraiser {
    /// The chance that `seat` wins the deal from each position.
    pub fn chances(&mut self, critic: &Network, states: &[State], seat: Seat) -> Vec<f64> {
        self.rows.clear();
        for state in states.iter().filter(|state| state.outcome().is_none()) {
            self.rows.push_with(|cells| all_cards::write(state, &mut self.solver, cells));
        }
        self.pass.forward(critic, &self.rows.iter().collect::<Vec<_>>());

        let mut chances = Vec::with_capacity(states.len());
        let mut row = 0;
        for state in states {
            if let Some(outcome) = state.outcome() {
                chances.push(f64::from(outcome.winner == seat));
                continue;
            }
            let log_odds = self.pass.outputs(critic, row)[0];
            row += 1;
            let movers_chance = f64::from(1.0 / (1.0 + libm::expf(-log_odds)));
            // Only an overflow in a user's own critic gives no number.
            let movers_chance = if movers_chance.is_nan() { 0.5 } else { movers_chance };
            chances.push(if state.to_move() == seat { movers_chance } else { 1.0 - movers_chance });
        }
        chances
    }

    /// Adds the gradient that moves the critic toward `targets`: the mover's chance in each of the
    /// unfinished positions that were last appraised.
    pub fn add_gradient(&mut self, critic: &Network, targets: &[f32], gradient: &mut [Layer]) {
        let batch: Vec<_> = self.rows.iter().collect();
        self.pass.judge(critic, &batch, targets, &mut Score::default());
        self.pass.add_gradient(critic, &batch, gradient);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::game::{Card, Deal, Rules, Stock};
    use crate::search::face_down;

    #[test]
    fn it_does_not_see_the_order_of_the_stock() {
        let mut appraiser = Appraiser::default();
        for state in random_states(12) {
            let sorted: Vec<Card> = face_down(&state).iter().collect();
            let reordered = State { stock: Stock::top_first(&sorted), ..state };
            let chances = appraiser.chances(&built_in(), &[state, reordered], Seat::P1);
            assert_eq!(chances[0], chances[1]);
        }
    }

    #[test]
    fn it_favours_a_hand_of_trumps_under_every_rule_set() {
        let deal: Deal =
            "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH".parse().unwrap();
        for &rules in Rules::ALL {
            let state = [State::new(rules, &deal)];
            assert!(Appraiser::default().chances(&built_in(), &state, Seat::P1)[0] > 0.9);
        }
    }
}
