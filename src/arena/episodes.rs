//! Games of a network against itself or against a bot, turned into a gradient.
//!
//! The network learns the worth of each move that it makes. The target of a move is a blend of
//! the final result and the network's own ratings at that player's later turns (Watkins's Q(λ)).
//! The blend stops at a move that was made at random, so that exploring does not spoil the values.

use super::dealer::Dealt;
use super::referee::{self, Refereed, Seated};
use crate::bots::policy::{Policy, worth};
use crate::bots::{Bot, Forfeit};
use crate::game::{BySeat, Move, Outcome, Seat, Turn, View};
use crate::learn::network::{Layer, Network, Pass, Score};
use crate::random::GameRng;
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
    /// The share of the moves that are random.
    exploration: f64,
    /// The moves of the game under way.
    steps: Vec<OwnMove>,
    rows: SparseRows<f32>,
    targets: Vec<f32>,
    pub gradient: Vec<Layer>,
}

/// The network in a seat, noting its moves in a share.
struct Apprentice<'a> {
    network: &'a Network,
    share: &'a mut BatchShare,
}

impl Bot for Apprentice<'_> {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        Ok(self.share.choose(self.network, &turn.view(), rng))
    }
}

impl BatchShare {
    pub fn new(network: &Network, exploration: f64) -> Self {
        Self {
            policy: Policy::default(),
            pass: Pass::default(),
            exploration,
            steps: Vec::new(),
            rows: SparseRows::default(),
            targets: Vec::new(),
            gradient: network.zeros(),
        }
    }

    /// The network's moves in the games since [`Self::forget_games`].
    pub fn rows(&self) -> usize {
        self.targets.len()
    }

    pub fn forget_games(&mut self) {
        self.rows.clear();
        self.targets.clear();
    }

    fn choose(&mut self, network: &Network, view: &View, rng: &mut GameRng) -> Move {
        let moves = view.legal_moves();
        let values = self.policy.rate(network, view, moves);
        let best = values.best(moves);
        let explores = rng.fraction() < self.exploration;
        let candidates = if explores { moves } else { best.or(moves) };
        let action = candidates.choose(rng);

        self.rows.push(self.policy.row(moves.place_of(action)));
        self.steps.push(OwnMove {
            seat: view.seat(),
            highest: values.highest(moves),
            was_greedy: best.contains(action),
        });
        action
    }

    /// Works out the targets of the game's moves, from the last back to the first.
    fn finish_game(&mut self, outcome: Outcome) {
        let mut returns = BySeat(Seat::BOTH.map(|seat| worth(outcome.value_for(seat))));
        let first = self.targets.len();
        while let Some(OwnMove { seat, highest, was_greedy }) = self.steps.pop() {
            self.targets.push(returns[seat] as f32);
            returns[seat] = if was_greedy {
                LAMBDA * returns[seat] + (1.0 - LAMBDA) * highest
            } else {
                highest
            };
        }
        self.targets[first..].reverse();
    }

    pub fn play_itself(&mut self, network: &Network, dealt: &Dealt) {
        let mut state = dealt.game.state;
        let [mut rng, _] = dealt.generators(Seat::P1);
        loop {
            if let Some(outcome) = state.outcome() {
                return self.finish_game(outcome);
            }
            let action = self.choose(network, &state.view(state.to_move()), &mut rng);
            state.play_unchecked(action);
        }
    }

    /// Plays a game with the network in `seat`.
    pub fn play_against(
        &mut self,
        rival: &mut dyn Bot,
        network: &Network,
        dealt: &Dealt,
        seat: Seat,
    ) -> Refereed {
        let [own_rng, rival_rng] = dealt.generators(seat);
        let mut apprentice = Apprentice { network, share: self };
        let own = Seated::for_a_deal(&mut apprentice, own_rng);
        let mut players = BySeat::new(seat, own, Seated::for_a_deal(rival, rival_rng));
        let mut game = dealt.game;
        let verdict = referee::play(&mut game, &mut players);

        self.finish_game(verdict.outcome);
        verdict
    }

    /// Adds the gradient of the games that were played.
    pub fn learn(&mut self, network: &Network) {
        let rows: Vec<_> = self.rows.iter().collect();
        // In small batches the units' values stay in the cache.
        for (batch, targets) in rows.chunks(32).zip(self.targets.chunks(32)) {
            self.pass.judge(network, batch, targets, &mut Score::default());
            self.pass.add_gradient(network, batch, &mut self.gradient);
        }
    }
}
