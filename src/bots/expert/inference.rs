//! How well a world explains the opponent's moves so far.

use crate::bots::Policy;
use crate::game::{CardSet, Move, State, Turn, View};
use crate::learn::Network;
use crate::random::GameRng;

/// We assume that the opponent prefers the moves that the network does. The lower this number,
/// the more surely they pick the best.
const TEMPERATURE: f64 = 0.04;
/// We also assume that this share of their moves is random, so that no surprise rules a world out.
const WHIM: f64 = 0.2;

/// The deal so far.
pub struct Evidence {
    /// Each move with our player's view before it, the latest first.
    steps: Vec<(View, Move)>,
}

impl Evidence {
    pub fn new(turn: &Turn) -> Self {
        let mut steps: Vec<_> = turn.history().iter().flat_map(|history| history.steps()).collect();
        steps.reverse();
        Self { steps }
    }

    /// The chance of the opponent's moves in this world, for one random order in which they drew
    /// their cards. It walks back through the deal, and rebuilds their hand before each move.
    pub fn likelihood(
        &self,
        world: &State,
        now: &View,
        network: &Network,
        policy: &mut Policy,
        rng: &mut GameRng,
    ) -> f64 {
        let opponent = now.seat().other();
        let mut hand = world.hand(opponent);
        let mut later = now;
        let mut chance = 1.0;
        for (view, action) in &self.steps {
            if later.stock_size() < view.stock_size() {
                // They drew a card since. Any that we did not know of may have been the one.
                let drawn = (hand - view.opponent_known()).or(hand).choose(rng);
                hand -= CardSet::only(drawn);
            }
            later = view;
            if view.to_move() != opponent {
                continue;
            }

            if let Some(card) = action.card() {
                hand |= CardSet::only(card);
            }
            if *action == Move::EXCHANGE {
                hand = (hand - CardSet::only(view.board.trump_card))
                    | CardSet::only(view.board.trump_jack());
            }

            let theirs = View {
                board: view.board,
                seat: opponent,
                hand,
                opponent_known: view.board.known_hand(view.seat()),
            };
            let moves = theirs.legal_moves();
            if moves.len() > 1 {
                let values = policy.rate(network, &theirs, moves);
                let total: f64 = moves
                    .iter()
                    .map(|other| libm::exp((values[other] - values[*action]) / TEMPERATURE))
                    .sum();
                chance *= (1.0 - WHIM) / total + WHIM / moves.len() as f64;
            }
        }
        chance
    }
}
