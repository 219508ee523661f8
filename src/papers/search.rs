//! `[agreement.NAME]`: minimax against alpha-beta on the same positions.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::arena::dealer::Dealer;
use crate::error::Result;
use crate::game::{Move, State};
use crate::input::limits::{self, within};
use crate::random::Purpose;
use crate::report::sheet::{Cell, Sheet, row};
use crate::search::minimax::Search;
use crate::study::{Figure, Findings, Job, Outline, Step};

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
    seconds: f64,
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
    let started = Instant::now();
    let moves = states.iter().map(|state| best_move(&mut search, state)).collect();
    Effort { moves, nodes: search.nodes, seconds: started.elapsed().as_secs_f64() }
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
            let microseconds = 1e6 * effort.seconds / count;
            row![name, Cell::Number(nodes, 0), Cell::Number(microseconds, 1)]
        });
        let caption =
            format!("Means for a position. The two chose the same move in {agreed} of {count}.");
        findings.section.table("search", caption, Sheet::new(["search", "nodes", "µs"], rows));
        findings.add("same_move", Figure::rate(agreed as f64 / count));
        findings.add("node_ratio", Figure::number(plain.nodes as f64 / pruned.nodes as f64));
        findings.add("time_ratio", Figure::timed(plain.seconds / pruned.seconds.max(1e-9)));
        Ok(())
    }
}
