//! Games of a network against itself, turned into a gradient.
//!
//! The network learns the worth of each move that it makes. The target of a move is a blend of
//! the final result and the network's own ratings at that player's later turns (Watkins's Q(λ)).
//! The blend stops at a move that was made at random, so that exploring does not spoil the values.

use std::ops::Range;

use super::dealer::Dealer;
use crate::bots::policy::{Policy, worth};
use crate::game::{BySeat, Seat};
use crate::learn::network::{Layer, Network, Pass, Score};
use crate::tables::sparse::SparseRows;

/// How much of a target comes from further on in the game, and not from the next rating.
const LAMBDA: f64 = 0.6;

struct OwnMove {
    seat: Seat,
    /// The network's value of its best move.
    highest: f64,
    /// Whether it played one of its best moves.
    was_greedy: bool,
}

/// One share of a batch: its buffers and its summed gradient.
pub struct BatchShare {
    policy: Policy,
    pass: Pass,
    rows: SparseRows<f32>,
    targets: Vec<f32>,
    pub gradient: Vec<Layer>,
}

impl BatchShare {
    pub fn new(network: &Network) -> Self {
        Self {
            policy: Policy::default(),
            pass: Pass::default(),
            rows: SparseRows::default(),
            targets: Vec::new(),
            gradient: network.zeros(),
        }
    }

    /// The moves in the last games.
    pub fn rows(&self) -> usize {
        self.targets.len()
    }

    fn play(&mut self, network: &Network, dealer: &Dealer, number: u64, exploration: f64) {
        let dealt = dealer.deal(number);
        let mut state = dealt.game.state;
        let [mut rng, _] = dealt.generators(Seat::P1);
        let mut steps = Vec::with_capacity(24);
        let outcome = loop {
            if let Some(outcome) = state.outcome() {
                break outcome;
            }
            let seat = state.to_move();
            let moves = state.legal_moves();
            let values = self.policy.rate(network, &state.view(seat), moves);
            let best = values.best(moves);
            let explores = rng.fraction() < exploration;
            let candidates = if explores { moves } else { best.or(moves) };
            let action = candidates.choose(&mut rng);

            let nth = moves.iter().take_while(|&other| other != action).count();
            self.rows.push(self.policy.row(nth));
            steps.push(OwnMove {
                seat,
                highest: values.highest(moves),
                was_greedy: best.contains(action),
            });
            state.play_unchecked(action);
        };

        // The targets are worked out from the last move back to the first.
        let mut returns = BySeat(Seat::BOTH.map(|seat| worth(outcome.value_for(seat))));
        let first = self.targets.len();
        for OwnMove { seat, highest, was_greedy } in steps.into_iter().rev() {
            self.targets.push(returns[seat] as f32);
            returns[seat] = if was_greedy {
                LAMBDA * returns[seat] + (1.0 - LAMBDA) * highest
            } else {
                highest
            };
        }
        self.targets[first..].reverse();
    }

    /// Plays the games and adds their gradient.
    pub fn learn_from(
        &mut self,
        network: &Network,
        dealer: &Dealer,
        games: Range<u64>,
        exploration: f64,
    ) {
        self.rows.clear();
        self.targets.clear();
        for number in games {
            self.play(network, dealer, number, exploration);
        }

        let rows: Vec<_> = self.rows.iter().collect();
        // In small batches the units' values stay in the cache.
        for (batch, targets) in rows.chunks(32).zip(self.targets.chunks(32)) {
            self.pass.judge(network, batch, targets, &mut Score::default());
            self.pass.add_gradient(network, batch, &mut self.gradient);
        }
    }
}
