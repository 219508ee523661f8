//! `[agreement.NAME]`: minimax against alpha-beta on the same positions.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::arena::{Dealer, Stopwatch};
use crate::error::Result;
use crate::game::{Move, State};
use crate::input::{limits, within};
use crate::random::Purpose;
use crate::render::{Cell, Sheet, row};
use crate::results::Figure;
use crate::search::Search;
use crate::stats::Estimate;
use crate::study::{Findings, Job, Outline, Step};

/// The positions are searched in so many parts, whose spread gives the ratios their intervals.
const TIMED_PARTS: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct SearchComparison {
    /// Starts of phase two.
    positions: u64,
}

impl Default for SearchComparison {
    fn default() -> Self {
        Self { positions: 1000 }
    }
}

/// What one search chose in all positions, and what that cost.
struct Effort {
    moves: Vec<Option<Move>>,
    nodes: u64,
    /// The nodes and the CPU seconds for each part of the positions.
    parts: Vec<[f64; 2]>,
}

/// The first of the best moves.
fn best_move(search: &mut Search, state: &State) -> Option<Move> {
    let mut best = None;
    let mut best_value = f64::NEG_INFINITY;
    for action in state.legal_moves().iter() {
        let value = search.move_value(state, action, Search::TO_THE_END, best_value);
        if value > best_value {
            best = Some(action);
            best_value = value;
        }
    }
    best
}

fn search_all(states: &[State], pruning: bool) -> Effort {
    let mut search = Search::new(pruning, &|_, _| 0.0);
    let mut stopwatch = Stopwatch::start();
    let mut moves = Vec::new();
    let mut parts = Vec::new();
    for part in states.chunks(states.len().div_ceil(TIMED_PARTS)) {
        let nodes_before = search.nodes;
        let started = Instant::now();
        moves.extend(part.iter().map(|state| best_move(&mut search, state)));
        let seconds = stopwatch.since(started).as_secs_f64().max(1e-9);
        parts.push([(search.nodes - nodes_before) as f64, seconds]);
    }
    Effort { moves, nodes: search.nodes, parts }
}

impl Step for SearchComparison {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("positions", within("positions", self.positions, 1, limits::DATASET_GAMES))?;
        Ok(Outline::new(format!("{} positions", self.positions))
            .measuring([""], &["same_move", "node_ratio", "time_ratio"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let dealer = Dealer {
            starts_in_phase_two: true,
            ..Dealer::new(job.context.rules(), job.context.seed(), Purpose::Tournament)
        };
        let states: Vec<State> =
            (0..self.positions).map(|number| dealer.deal(number).game.state).collect();
        let plain = search_all(&states, false);
        let pruned = search_all(&states, true);

        let count = states.len() as f64;
        let agreed = plain.moves.iter().zip(&pruned.moves).filter(|(a, b)| a == b).count();
        let rows = [("minimax", &plain), ("alphabeta", &pruned)].map(|(name, effort)| {
            let nodes = effort.nodes as f64 / count;
            let microseconds =
                1e6 * effort.parts.iter().map(|[_, seconds]| seconds).sum::<f64>() / count;
            row![name, Cell::Number(nodes, 0), Cell::Number(microseconds, 1)]
        });
        let caption =
            format!("Means for a position. The two chose the same move in {agreed} of {count}.");
        findings.section.table("search", caption, Sheet::new(["search", "nodes", "µs"], rows));
        findings.add("same_move", Figure::rate(Estimate::of_hits(agreed as u64, self.positions)));
        let [node_ratio, time_ratio] = [0, 1].map(|cost| {
            let parts = plain.parts.iter().zip(&pruned.parts);
            Estimate::of_ratio(&Vec::from_iter(
                parts.map(|(plain, pruned)| [plain[cost], pruned[cost]]),
            ))
        });
        findings.add("node_ratio", Figure::number(node_ratio));
        findings.add("time_ratio", Figure::timed(time_ratio));
        Ok(())
    }
}
