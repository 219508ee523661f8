//! The value of each move: its open-card game points, averaged over the worlds that fit the mover's view.

use std::ops::{ControlFlow, Range};

use serde::Serialize;

use crate::error::Result;
use crate::game::{Game, Move, Seat, View};
use crate::parallel;
use crate::random::{GameRng, repeat_seed};
use crate::search::averages::ByMove;
use crate::search::solver::Solver;
use crate::search::worlds::Worlds;
use crate::stats::sample;

/// Up to this many worlds are all solved. That covers a closed stock, and an open one of up to four cards.
const FEW_WORLDS: u64 = 5_000;
/// A move is a blunder if it surely loses this many game points.
const BLUNDER: f64 = 0.5;

#[derive(Serialize)]
pub struct Valued {
    #[serde(rename = "move")]
    pub action: Move,
    pub value: f64,
    pub win_chance: f64,
    /// How far below the best move it is.
    pub loss: f64,
    /// Half the width of the loss's 95% interval; 0 when all worlds are solved.
    pub loss_margin: f64,
}

#[derive(Serialize)]
pub struct Analysis {
    /// The best first.
    pub moves: Vec<Valued>,
    pub best: Vec<Move>,
    pub worlds: usize,
    pub exact: bool,
}

/// One move of a recorded game.
#[derive(Serialize)]
pub struct Reviewed {
    pub step: usize,
    pub seat: Seat,
    #[serde(flatten)]
    pub played: Valued,
    pub best: Vec<Move>,
    pub exact: bool,
    pub blunder: bool,
}

pub struct Analyst {
    solvers: Vec<Solver>,
    samples: u32,
    seed: u64,
}

impl Analyst {
    pub fn new(threads: usize, seed: u64, samples: u32) -> Self {
        Self {
            solvers: (0..threads).map(|_| Solver::new()).collect(),
            samples,
            seed: repeat_seed(seed, 0),
        }
    }

    pub fn position(&mut self, view: &View) -> Result<Analysis> {
        let (possible, moves) = (Worlds::new(view), view.legal_moves());
        let worlds = possible.all_or_sample(FEW_WORLDS, self.samples, &mut GameRng::new(self.seed));
        let exact = worlds.len() as u64 == possible.count();
        let solve = |solver: &mut Solver, chunk: Range<u64>| {
            let values =
                |world| ByMove::new(moves, |action| solver.move_value(world, action).into());
            Ok(worlds[chunk.start as usize..chunk.end as usize]
                .iter()
                .map(values)
                .collect::<Vec<_>>())
        };
        let mut solved: Vec<ByMove> = Vec::new();
        parallel::in_order(&mut self.solvers, 0..worlds.len() as u64, 256, solve, |chunk| {
            solved.extend(chunk);
            Ok(ControlFlow::Continue(()))
        })?;
        let over = |figure: &dyn Fn(&ByMove) -> f64| solved.iter().map(figure).collect::<Vec<_>>();
        let means = ByMove::new(moves, |action| sample::mean(&over(&|world| world[action])));
        let best = means.best(moves).sorted_as_text();
        let valued = |action: Move| {
            let losses = over(&|world| world[best[0]] - world[action]);
            let loss_margin = sample::interval(&losses)
                .filter(|_| !exact)
                .map_or(0.0, |[low, high]| (high - low) / 2.0);
            let win_chance = sample::mean(&over(&|world| f64::from(world[action] > 0.0)));
            Valued {
                action,
                value: means[action],
                win_chance,
                loss: sample::mean(&losses),
                loss_margin,
            }
        };
        let mut moves: Vec<Valued> = moves.sorted_as_text().into_iter().map(valued).collect();
        moves.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(Analysis { moves, best, worlds: worlds.len(), exact })
    }

    /// Judges each move by what its player could know.
    pub fn game(&mut self, game: &Game, on_move: impl Fn()) -> Result<Vec<Reviewed>> {
        let mut reviews = Vec::new();
        let steps = game
            .steps()
            .enumerate()
            .filter(|(_, (state, _))| !game.starts_in_phase_two || state.board.stock_size == 0);
        for (index, (state, action)) in steps {
            let Analysis { moves, best, exact, .. } =
                self.position(&state.view(state.to_move()))?;
            reviews.extend(moves.into_iter().find(|valued| valued.action == action).map(
                |played| {
                    let blunder = played.loss - played.loss_margin >= BLUNDER - 1e-9;
                    Reviewed {
                        step: index + 1,
                        seat: state.to_move(),
                        played,
                        best,
                        exact,
                        blunder,
                    }
                },
            ));
            on_move();
        }
        Ok(reviews)
    }
}
