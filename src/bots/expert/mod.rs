//! `expert`: the network names the candidates, and search in likely worlds decides between them.
//!
//! Solving a world credits both players with seeing every card. So while much is hidden, the network plays on in
//! each world instead, seeing only each player's view; the solver takes over for the last two cards of the stock.

mod inference;
mod traps;

use std::sync::Arc;

use self::inference::Evidence;
use super::bot::{Bot, Forfeit, factory, first_best};
use super::net::{self, NETWORK};
use super::options::{BotOption, BotType, CLOSES, FLAG, NUMBER, idle_if_all_cards_are_known};
use super::policy::{Policy, worth};
use super::rand::allowed;
use crate::game::{Move, MoveSet, Seat, State, Turn, View};
use crate::input::limits;
use crate::learn::network::Network;
use crate::random::GameRng;
use crate::search::averages::{ByMove, solved};
use crate::search::solver::Solver;
use crate::search::worlds::Worlds;

pub const EXPERT: BotType = BotType {
    name: "expert",
    meaning: "the strongest: the network, play-outs in likely worlds, and exact endings",
    options: &[
        BotOption {
            key: "worlds",
            default: "200",
            meaning: "worlds to play out for each decision; 0 trusts the network",
            why_idle: |_, duty| {
                (!duty.plays_phase_one).then_some("this bot plays only phase two, which it solves")
            },
            ..NUMBER
        },
        BotOption {
            key: "infer",
            default: "yes",
            meaning: "whether to weigh worlds by the opponent's moves",
            why_idle: idle_if_all_cards_are_known,
            ..FLAG
        },
        BotOption {
            key: "traps",
            default: "yes",
            meaning: "whether to prefer, of equal endings, the one easiest to get wrong",
            why_idle: |_, duty| {
                (!duty.plays_phase_two)
                    .then_some("traps are for phase two, which another bot plays")
            },
            ..FLAG
        },
        NETWORK,
        CLOSES,
    ],
    build: |options, resources| {
        let network = net::network(options, resources)?;
        let style = Style {
            worlds: options.number("worlds", 0, limits::SAMPLES)?,
            infers: options.flag("infer")?,
            sets_traps: options.flag("traps")?,
            closes: options.flag("close")?,
        };
        Ok(factory(move || Expert {
            style,
            network: network.clone(),
            policy: Policy::default(),
            solver: Solver::new(),
        }))
    },
};

#[derive(Clone, Copy)]
struct Style {
    worlds: u32,
    infers: bool,
    sets_traps: bool,
    closes: bool,
}

struct Expert {
    style: Style,
    network: Arc<Network>,
    policy: Policy,
    solver: Solver,
}

/// Only moves that the network rates this close to its best are searched.
const MARGIN: f64 = 0.08;
/// The weight of the network's own rating beside the search's.
const PRIOR: f64 = 0.4;
/// From this size of the stock on, every world is solved.
const LATE_STOCK: u8 = 2;
/// Worlds are drawn from this many times as many, by their likelihood.
const OVERSAMPLING: usize = 2;
/// Endings with more worlds than this are sampled.
const FEW_WORLDS: u64 = 500;

impl Expert {
    /// Each world's weight: the mean likelihood over some orders of the opponent's draws.
    fn weights(
        &mut self,
        turn: &Turn,
        worlds: &[State],
        orders: usize,
        rng: &mut GameRng,
    ) -> Vec<f64> {
        let (evidence, view) = (Evidence::new(turn), turn.view());
        let mut weight = |world| {
            (0..orders)
                .map(|_| evidence.likelihood(world, &view, &self.network, &mut self.policy, rng))
                .sum()
        };
        worlds
            .iter()
            .map(|world| if self.style.infers && worlds.len() > 1 { weight(world) } else { 1.0 })
            .collect()
    }

    /// Worlds that are each as frequent as they are likely, by systematic resampling.
    fn likely_worlds(&mut self, turn: &Turn, rng: &mut GameRng) -> Vec<(State, f64)> {
        let (worlds, wanted) = (Worlds::new(&turn.view()), self.style.worlds as usize);
        let candidates: Vec<State> =
            (0..OVERSAMPLING * wanted).map(|_| worlds.sample(rng)).collect();
        let weights = self.weights(turn, &candidates, 1, rng);
        let (stride, mut passed) = (weights.iter().sum::<f64>() / wanted as f64, rng.fraction());
        let copies = |(world, weight): (State, f64)| {
            let before = passed.floor();
            passed += weight / stride;
            Some((world, passed.floor() - before)).filter(|(_, copies)| *copies > 0.0)
        };
        candidates.into_iter().zip(weights).filter_map(copies).collect()
    }

    /// What `seat` expects at a decision after the next move, with the network playing until then. Late in a deal it plays on
    /// until all cards are known.
    fn play_out(&mut self, mut state: State, seat: Seat) -> f64 {
        let mut has_moved_on = false;
        while state.outcome().is_none() && state.board.stock_size > 0 {
            let may_close = self.style.closes || state.to_move() != seat;
            let mut moves =
                if may_close { state.legal_moves() } else { state.legal_moves().without_closing() };
            if moves.len() > 1 {
                let values = self.policy.rate(&self.network, &state.view(state.to_move()), moves);
                if has_moved_on && state.to_move() == seat && state.board.stock_size > LATE_STOCK {
                    return values.highest(moves);
                }
                moves = values.best(moves);
            }
            moves.first().into_iter().for_each(|action| state.play_unchecked(action));
            has_moved_on = true;
        }
        worth(self.solver.value(&state, seat))
    }

    fn early_values(
        &mut self,
        turn: &Turn,
        moves: MoveSet,
        prior: &ByMove,
        rng: &mut GameRng,
    ) -> ByMove {
        let (worlds, seat) = (self.likely_worlds(turn, rng), turn.view().seat());
        let total: f64 = worlds.iter().map(|(_, weight)| weight).sum();
        ByMove::new(moves, |action| {
            let played = worlds
                .iter()
                .map(|(world, weight)| weight * self.play_out(world.after(action), seat))
                .sum::<f64>();
            PRIOR * prior[action] + (1.0 - PRIOR) * played / total
        })
    }

    /// The moves with the most game points over all worlds, and among those the best traps.
    fn late_moves(
        &mut self,
        turn: &Turn,
        view: &View,
        moves: MoveSet,
        rng: &mut GameRng,
    ) -> MoveSet {
        let worlds = Worlds::new(view).all_or_sample(FEW_WORLDS, FEW_WORLDS as u32 / 2, rng);
        let weights = self.weights(turn, &worlds, (100 / worlds.len()).clamp(1, 8), rng);
        let best =
            solved(&mut self.solver, worlds.iter().zip(weights), moves, f64::from).best(moves);
        match &worlds[..] {
            [world] if self.style.sets_traps && best.len() > 1 => {
                ByMove::new(best, |action| traps::expected_worth(&world.after(action), view.seat()))
                    .best(best)
            }
            _ => best,
        }
    }
}

impl Bot for Expert {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let (view, mut moves) = (turn.view(), allowed(turn, self.style.closes));
        let mut values = self.policy.rate(&self.network, &view, moves);
        if moves.len() > 1 && (!view.is_stock_open() || view.stock_size() <= LATE_STOCK) {
            moves = self.late_moves(turn, &view, moves, rng);
        } else {
            moves = values.near_best(moves, MARGIN);
            if moves.len() > 1 && self.style.worlds > 0 {
                values = self.early_values(turn, moves, &values, rng);
            }
        }
        first_best(moves.iter(), |action| values[action])
    }
}
