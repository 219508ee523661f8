//! Games of a network against itself or against a bot, turned into a gradient.
//!
//! The network learns the worth of each move that it makes. The target of a move is a blend of
//! the final result and the network's own ratings at that player's later turns (Watkins's Q(λ)).
//! The blend stops at a move that was made at random, so that exploring does not spoil the values.

use std::ops::Range;

use super::trainer::Lessons;
use super::{Exercise, Learning};
use crate::arena::{Dealer, Dealt, Refereed, Seated, referee};
use crate::bots::policy::worth;
use crate::bots::{Bot, Forfeit, Player, Policy};
use crate::error::{Result, failed};
use crate::game::{BySeat, Move, Outcome, Seat, Turn, View};
use crate::interrupt;
use crate::learn::{Gradient, Network, Pass, Score};
use crate::random::GameRng;
use crate::tables::SparseRows;

/// How much of a target comes from further on in the game, and not from the next rating.
const LAMBDA: f64 = 0.6;

struct OwnMove {
    seat: Seat,
    /// The network's value of its best move.
    highest: f64,
    /// Whether it played one of its best moves.
    was_greedy: bool,
}

/// The network's moves in some games, and their targets.
#[derive(Default)]
pub struct Episodes {
    policy: Policy,
    pass: Pass,
    /// The share of the moves that are random.
    exploration: f64,
    /// The moves of the game under way.
    steps: Vec<OwnMove>,
    rows: SparseRows<f32>,
    targets: Vec<f32>,
}

/// The network in a seat, noting its moves.
struct Apprentice<'a> {
    network: &'a Network,
    episodes: &'a mut Episodes,
}

impl Bot for Apprentice<'_> {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        Ok(self.episodes.choose(self.network, &turn.view(), rng))
    }
}

impl Episodes {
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

    fn play_itself(&mut self, network: &Network, dealt: &Dealt) {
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
    fn play_against(
        &mut self,
        rival: &mut dyn Bot,
        network: &Network,
        dealt: &Dealt,
        seat: Seat,
    ) -> Refereed {
        let [own_rng, rival_rng] = dealt.generators(seat);
        let mut apprentice = Apprentice { network, episodes: self };
        let own = Seated::for_a_deal(&mut apprentice, own_rng);
        let mut players = BySeat::new(seat, own, Seated::for_a_deal(rival, rival_rng));
        let mut game = dealt.game;
        let verdict = referee::play(&mut game, &mut players);

        self.finish_game(verdict.outcome);
        verdict
    }

    /// Adds the gradient of the games that were played.
    fn learn(&mut self, network: &Network, gradient: &mut Gradient) {
        let rows: Vec<_> = self.rows.iter().collect();
        // In small batches the units' values stay in the cache.
        for (batch, targets) in rows.chunks(32).zip(self.targets.chunks(32)) {
            self.pass.judge(network, batch, targets, &mut Score::default());
            self.pass.add_gradient(network, batch, &mut gradient.layers);
        }
        gradient.rows += self.targets.len();
        self.rows.clear();
        self.targets.clear();
    }
}

/// The exercise of a network like that of the bot `net`.
pub struct PolicyExercise<'a> {
    pub dealer: Dealer,
    /// The share of the moves that are random.
    pub exploration: f64,
    /// Absent if the network plays itself.
    pub rival: Option<&'a Player>,
}

impl Exercise for PolicyExercise<'_> {
    type Worker = (Episodes, Option<Box<dyn Bot>>);

    const SHARES: usize = 8;
    const SHARE_GAMES: u64 = 16;

    fn worker(&self) -> Result<Self::Worker> {
        let episodes = Episodes { exploration: self.exploration, ..Episodes::default() };
        Ok((episodes, self.rival.map(Player::bot).transpose()?))
    }

    fn play(
        &self,
        (episodes, rival): &mut Self::Worker,
        networks: &[Network],
        games: Range<u64>,
        lessons: &mut Lessons,
    ) -> Result<()> {
        for number in games {
            let dealt = self.dealer.deal(number);
            let Some(rival) = rival else {
                episodes.play_itself(&networks[0], &dealt);
                continue;
            };
            interrupt::check()?;
            // The first leader changes with each number, so the seat changes with every second.
            let seat = Seat::P1.flipped_if(number % 4 >= 2);
            lessons
                .forfeits
                .extend(episodes.play_against(rival.as_mut(), &networks[0], &dealt, seat).forfeit);
            // What it printed would otherwise pile up.
            rival.take_output();
        }
        episodes.learn(&networks[0], &mut lessons.gradients[0]);
        Ok(())
    }

    fn require_sound(&self, now: &Learning, forfeit: Option<&Forfeit>) -> Result<()> {
        let Some(rival) = self.rival else { return Ok(()) };
        rival.require_sound()?;
        match forfeit {
            Some(first) if 2 * now.forfeits > now.games => Err(failed!(
                "`{}` forfeited {} of {} games, so there is no play to learn from. Mend it first; \
                 `schnap bots --check` helps. The first fault: {first}",
                rival.name(),
                now.forfeits,
                now.games
            )),
            _ => Ok(()),
        }
    }
}
