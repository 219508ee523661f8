//! `expert`: the network names the candidates, and search in likely worlds decides between them.
//!
//! Solving a world assumes that both players see every card. So while much is hidden, the network
//! plays on in each world instead, and sees only each player's view. The solver takes over for the
//! last two cards of the stock.

mod inference;

use std::sync::Arc;

use self::inference::Evidence;
use super::bot::{factory, first_best};
use super::net::{self, NETWORK};
use super::options::{BotType, CLOSES, FLAG, NUMBER, idle_if_all_cards_are_known};
use super::policy::worth;
use super::rand::allowed;
use super::{Bot, Forfeit, Policy, traps};
use crate::game::{Move, MoveSet, Seat, State, Turn, View};
use crate::input::limits;
use crate::learn::Network;
use crate::random::GameRng;
use crate::search::averages::solved;
use crate::search::{ByMove, Solver, Worlds};

pub const EXPERT: BotType = BotType {
    name: "expert",
    meaning: "the network of `net`, play-outs in likely worlds, and exact endings",
    options: &[
        NUMBER
            .option("worlds", "200", "worlds to play out for each decision; 0 trusts the network")
            .idle(|_, duty| {
                (!duty.plays_phase_one).then_some("this bot plays only phase two, which it solves")
            }),
        FLAG.option("infer", "yes", "whether to weigh worlds by the opponent's moves")
            .idle(idle_if_all_cards_are_known),
        FLAG.option(
            "traps",
            "yes",
            "whether to prefer, of equal endings, the one easiest to get wrong",
        )
        .idle(|_, duty| {
            (!duty.plays_phase_two).then_some("traps are for phase two, which another bot plays")
        }),
        NETWORK,
        CLOSES,
    ],
    build: |options, resources| {
        let network = net::network(options, resources)?;
        let method = Manner {
            worlds: options.number("worlds", 0, limits::SAMPLES)?,
            infers: options.flag("infer")?,
            sets_traps: options.flag("traps")?,
            closes: options.flag("close")?,
        };
        Ok(factory(move || Expert {
            method,
            network: network.clone(),
            policy: Policy::default(),
            solver: Solver::new(),
        }))
    },
};

/// Which steps of the search are taken, as the options say.
#[derive(Clone, Copy)]
struct Manner {
    worlds: u32,
    infers: bool,
    sets_traps: bool,
    closes: bool,
}

/// A world, and how many times it was drawn.
struct DrawnWorld {
    state: State,
    copies: f64,
}

struct Expert {
    method: Manner,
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
/// We sample this many times the wanted number of worlds, and keep the likelier ones.
const OVERSAMPLING: usize = 2;
/// Endings with more worlds than this are sampled.
const FEW_WORLDS: u64 = 500;

impl Expert {
    /// Each world's weight: its likelihood, summed over some orders of the opponent's draws.
    fn weights(
        &mut self,
        turn: &Turn,
        worlds: &[State],
        orders: usize,
        rng: &mut GameRng,
    ) -> Vec<f64> {
        if !self.method.infers || worlds.len() <= 1 {
            return vec![1.0; worlds.len()];
        }
        let evidence = Evidence::new(turn);
        let view = turn.view();
        let mut weights = vec![0.0; worlds.len()];
        for (weight, world) in weights.iter_mut().zip(worlds) {
            for _ in 0..orders {
                *weight += evidence.likelihood(world, &view, &self.network, &mut self.policy, rng);
            }
        }
        weights
    }

    /// Draws worlds so that each is as frequent as it is likely (systematic resampling).
    fn likely_worlds(&mut self, turn: &Turn, rng: &mut GameRng) -> Vec<DrawnWorld> {
        let worlds = Worlds::new(&turn.view());
        let wanted = self.method.worlds as usize;
        let candidates: Vec<State> =
            (0..OVERSAMPLING * wanted).map(|_| worlds.sample(rng)).collect();
        let weights = self.weights(turn, &candidates, 1, rng);

        // Lay the weights end to end, and take a world at every `stride` from a random start.
        let stride = weights.iter().sum::<f64>() / wanted as f64;
        let mut strides_passed = rng.fraction();
        let mut drawn = Vec::new();
        for (state, weight) in candidates.into_iter().zip(weights) {
            let before = strides_passed.floor();
            strides_passed += weight / stride;
            let copies = strides_passed.floor() - before;
            if copies > 0.0 {
                drawn.push(DrawnWorld { state, copies });
            }
        }
        drawn
    }

    /// Lets the network play on until `seat` decides again, and returns its rating there. Late in
    /// a deal it plays until all cards are known, and solves the rest.
    fn play_out(&mut self, mut state: State, seat: Seat) -> f64 {
        let mut has_moved_on = false;
        while state.outcome().is_none() && state.board.stock_size > 0 {
            let may_close = self.method.closes || state.to_move() != seat;
            let mut moves =
                if may_close { state.legal_moves() } else { state.legal_moves().without_closing() };
            if moves.len() > 1 {
                let values = self.policy.rate(&self.network, &state.view(state.to_move()), moves);
                if has_moved_on && state.to_move() == seat && state.board.stock_size > LATE_STOCK {
                    return values.highest(moves);
                }
                moves = values.best(moves);
            }
            if let Some(action) = moves.first() {
                state.play_unchecked(action);
            }
            has_moved_on = true;
        }
        worth(self.solver.value(&state, seat))
    }

    /// Each move's mean over play-outs in likely worlds, blended with the network's `prior`.
    fn early_values(
        &mut self,
        turn: &Turn,
        moves: MoveSet,
        prior: &ByMove,
        rng: &mut GameRng,
    ) -> ByMove {
        let worlds = self.likely_worlds(turn, rng);
        let seat = turn.view().seat();
        let total: f64 = worlds.iter().map(|world| world.copies).sum();
        ByMove::new(moves, |action| {
            let mut played = 0.0;
            for world in crate::interrupt::while_wanted(&worlds) {
                played += world.copies * self.play_out(world.state.after(action), seat);
            }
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
            [world] if self.method.sets_traps => traps::best(world, best),
            _ => best,
        }
    }
}

impl Bot for Expert {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let view = turn.view();
        let mut moves = allowed(turn, self.method.closes);
        let mut values = self.policy.rate(&self.network, &view, moves);
        if moves.len() > 1 && (!view.is_stock_open() || view.stock_size() <= LATE_STOCK) {
            moves = self.late_moves(turn, &view, moves, rng);
        } else {
            moves = values.near_best(moves, MARGIN);
            if moves.len() > 1 && self.method.worlds > 0 {
                values = self.early_values(turn, moves, &values, rng);
            }
        }
        first_best(moves.iter(), |action| values[action])
    }
}
