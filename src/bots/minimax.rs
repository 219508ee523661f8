//! `minimax` and `alphabeta`: search in phase two, chance in phase one.

use super::bot::{factory, first_best};
use super::heuristic::{HEURISTIC, Heuristic};
use super::options::{BotOption, BotType, Duty, NUMBER};
use super::{Bot, Factory, Forfeit, Options, Resources};
use crate::error::Result;
use crate::game::{Move, Turn};
use crate::random::GameRng;
use crate::search::{Search, Worlds};

const OPTIONS: &[BotOption] = &[
    NUMBER
        .option("depth", "", "moves to look ahead (default: to the end, which is exact)")
        .idle(idle_in_phase_one),
    BotOption { why_idle: idle_if_no_search_stops_early, ..HEURISTIC },
];

/// Phase two lasts no longer than this.
const MOST_MOVES: u32 = 10;

fn idle_in_phase_one(_: &Options, duty: Duty) -> Option<&'static str> {
    (!duty.plays_phase_two).then_some("this bot searches only in phase two, so put it after the +")
}

fn idle_if_no_search_stops_early(options: &Options, duty: Duty) -> Option<&'static str> {
    let depth = options.text("depth").and_then(|text| text.parse::<u32>().ok());
    if depth.is_none_or(|depth| depth >= MOST_MOVES) {
        return Some("the search goes on to the end of the deal; give it a depth below 10");
    }
    idle_in_phase_one(options, duty)
}

pub const MINIMAX: BotType = BotType {
    name: "minimax",
    meaning: "searches every line in phase two; plays as rand in phase one",
    options: OPTIONS,
    build: |options, resources| build(options, resources, false),
};

pub const ALPHABETA: BotType = BotType {
    name: "alphabeta",
    meaning: "minimax with pruning: the same moves, sooner",
    options: OPTIONS,
    build: |options, resources| build(options, resources, true),
};

fn build(options: &Options, resources: &dyn Resources, pruning: bool) -> Result<Factory> {
    let depth = if options.text("depth").is_some() {
        options.number("depth", 1, 1_000)?
    } else {
        Search::TO_THE_END
    };
    let heuristic = Heuristic::new(options, resources)?;
    Ok(factory(move || Minimax { pruning, depth, heuristic: heuristic.clone() }))
}

struct Minimax {
    pruning: bool,
    depth: u32,
    heuristic: Heuristic,
}

impl Bot for Minimax {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let view = turn.view();
        let moves = turn.legal_moves().without_closing();
        if view.is_stock_open() || moves.len() == 1 {
            return Ok(moves.choose(rng));
        }

        // The search wants values from -1 to 1, and a function that it may share.
        let heuristic = std::cell::RefCell::new(&mut self.heuristic);
        let evaluate = |state: &_, seat| 2.0 * heuristic.borrow_mut().standing(state, seat) - 1.0;
        let mut search = Search::new(self.pruning, &evaluate);
        let worlds = Worlds::new(&view);
        let mut floor = f64::NEG_INFINITY;
        first_best(moves.iter(), |action| {
            let mut total = 0.0;
            worlds.for_each(|world| total += search.move_value(world, action, self.depth, floor));
            // A sum over several worlds needs the exact value in each.
            if view.unseen().is_empty() {
                floor = floor.max(total);
            }
            total
        })
    }
}
