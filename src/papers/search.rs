//! `[agreement.NAME]`: minimax against alpha-beta on the same positions, by moves, nodes and time.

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
pub struct Agreement {
    /// Starts of phase two.
    positions: u64,
}

impl Default for Agreement {
    fn default() -> Self {
        Self { positions: 1000 }
    }
}

/// The first best move in each position, the nodes and the seconds.
fn search_all(states: &[State], pruning: bool) -> (Vec<Option<Move>>, u64, f64) {
    let (mut search, started) = (Search::new(pruning, &|_, _| 0.0), Instant::now());
    let best = |state: &State| {
        let (mut best, mut floor) = (None, f64::NEG_INFINITY);
        for action in state.legal_moves().iter() {
            let value = search.move_value(state, action, Search::TO_THE_END, floor);
            if value > floor {
                (best, floor) = (Some(action), value);
            }
        }
        best
    };
    (states.iter().map(best).collect(), search.nodes, started.elapsed().as_secs_f64())
}

impl Step for Agreement {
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
        let ([plain, pruned], count) =
            ([false, true].map(|pruning| search_all(&states, pruning)), states.len() as f64);
        let agreed = plain.0.iter().zip(&pruned.0).filter(|(a, b)| a == b).count();
        let rows =
            [("minimax", &plain), ("alphabeta", &pruned)].map(|(name, (_, nodes, seconds))| {
                row![
                    name,
                    Cell::Number(*nodes as f64 / count, 0),
                    Cell::Number(1e6 * seconds / count, 1)
                ]
            });
        let caption =
            format!("Means for a position. The two chose the same move in {agreed} of {count}.");
        findings.section.table("search", caption, Sheet::new(["search", "nodes", "µs"], rows));
        findings.add("same_move", Figure::rate(agreed as f64 / count));
        findings.add("node_ratio", Figure::number(plain.1 as f64 / pruned.1 as f64));
        findings.add("time_ratio", Figure::timed(plain.2 / pruned.2.max(1e-9)));
        Ok(())
    }
}
