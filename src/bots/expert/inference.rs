//! How well a world explains the opponent's moves so far.

use crate::bots::policy::Policy;
use crate::game::{CardSet, Move, State, Turn, View};
use crate::learn::network::Network;
use crate::random::GameRng;

/// The opponent is taken to prefer moves as the network does, this sharply, ...
const TEMPERATURE: f64 = 0.04;
/// ... but for this share of moves made at random, so that no surprise rules a world out.
const WHIM: f64 = 0.2;

/// The deal so far: each move with the player's view before it, the latest first.
pub struct Evidence(Vec<(View, Move)>);

impl Evidence {
    pub fn new(turn: &Turn) -> Self {
        let mut steps: Vec<_> = turn.history().iter().flat_map(|history| history.steps()).collect();
        steps.reverse();
        Self(steps)
    }

    /// The chance of the opponent's moves in this world, for one random order in which they drew their cards.
    pub fn likelihood(
        &self,
        world: &State,
        now: &View,
        network: &Network,
        policy: &mut Policy,
        rng: &mut GameRng,
    ) -> f64 {
        let opponent = now.seat().other();
        let (mut hand, mut later, mut chance) = (world.hand(opponent), now, 1.0);
        for (view, action) in &self.0 {
            if later.stock_size() < view.stock_size() {
                hand -= CardSet::only((hand - view.opponent_known()).or(hand).choose(rng));
            }
            later = view;
            if view.to_move() != opponent {
                continue;
            }
            hand |= action.card().into_iter().collect();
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
