//! The value of each move: its game points with all cards open, averaged over the worlds that fit
//! the mover's view.

use serde::Serialize;

use crate::error::Result;
use crate::game::{Game, Move, Seat, View};
use crate::parallel;
use crate::random::{GameRng, repeat_seed};
use crate::search::{ByMove, Solver, Worlds};
use crate::stats::{Mean, sample};

/// Up to this many worlds are all solved. That covers a closed stock, and an open one of up to four
/// cards.
const FEW_WORLDS: u64 = 5_000;
/// A move is a blunder if it surely loses this many game points.
const BLUNDER: f64 = 0.5;
const WORLDS_PER_CHUNK: u64 = 256;

/// A move and what it is worth to the mover.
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

/// The moves of a position.
#[derive(Serialize)]
pub struct Analysis {
    /// The best first.
    pub moves: Vec<Valued>,
    pub best: Vec<Move>,
    pub worlds: usize,
    /// Whether these are all possible worlds, and not a sample.
    pub all_worlds: bool,
    /// Whether the values are the game's own. With hidden cards they are not, even over all worlds,
    /// because each world is solved as if both players saw them.
    pub exact: bool,
}

/// One move of a recorded game.
#[derive(Serialize)]
pub struct ReviewedStep {
    pub step: usize,
    pub seat: Seat,
    #[serde(flatten)]
    pub played: Valued,
    pub best: Vec<Move>,
    pub all_worlds: bool,
    pub exact: bool,
    pub blunder: bool,
}

/// The moves of a recorded game.
pub struct Review {
    pub steps: Vec<ReviewedStep>,
}

impl Review {
    /// The game points that a player gave away.
    pub fn loss(&self, seat: Seat) -> f64 {
        let own = self.steps.iter().filter(|step| step.seat == seat);
        // Unlike `sum`, this gives 0 and not -0 for no moves.
        own.fold(0.0, |total, step| total + step.played.loss)
    }

    /// The numbers of the steps that were blunders.
    pub fn blunders(&self) -> Vec<usize> {
        self.steps.iter().filter(|step| step.blunder).map(|step| step.step).collect()
    }
}

/// Values moves, with a solver for each thread.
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

    /// Values each legal move of the player whose view this is.
    pub fn position(&mut self, view: &View) -> Result<Analysis> {
        let possible = Worlds::new(view);
        let worlds = possible.all_or_sample(FEW_WORLDS, self.samples, &mut GameRng::new(self.seed));
        let all_worlds = worlds.len() as u64 == possible.count();
        let exact = view.stock_size() == 0;

        let legal = view.legal_moves();
        let solved =
            parallel::map_with(&mut self.solvers, &worlds, WORLDS_PER_CHUNK, |solver, world| {
                Ok(ByMove::new(legal, |action| solver.move_value(world, action).into()))
            })?;
        let values_of = |action: Move| solved.iter().map(|world| world[action]).collect::<Vec<_>>();
        let means = ByMove::new(legal, |action| sample::mean(&values_of(action)));
        let best = means.best(legal).sorted_as_text();

        let mut moves = Vec::new();
        for action in legal.sorted_as_text() {
            let wins: Vec<f64> =
                solved.iter().map(|world| f64::from(world[action] > 0.0)).collect();
            let losses: Vec<f64> =
                solved.iter().map(|world| world[best[0]] - world[action]).collect();
            // A few worlds may agree by chance, which the step of one game point allows for.
            let loss = Mean::of(&losses, 1.0);
            let [_, high] = loss.interval([f64::MIN, f64::MAX]);
            let loss_margin = if all_worlds || action == best[0] { 0.0 } else { high - loss.value };
            moves.push(Valued {
                action,
                value: means[action],
                win_chance: sample::mean(&wins),
                loss: loss.value,
                loss_margin,
            });
        }
        moves.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(Analysis { moves, best, worlds: worlds.len(), all_worlds, exact })
    }

    /// Judges each move by what its player could know.
    pub fn game(&mut self, game: &Game, on_move: impl Fn()) -> Result<Review> {
        let mut steps = Vec::new();
        for (index, (state, action)) in game.steps().enumerate() {
            // The moves that lead up to a start in phase two were not the players' own.
            if game.starts_in_phase_two && state.board.stock_size > 0 {
                continue;
            }

            let seat = state.to_move();
            let Analysis { moves, best, all_worlds, exact, .. } =
                self.position(&state.view(seat))?;
            if let Some(played) = moves.into_iter().find(|valued| valued.action == action) {
                let blunder = played.loss - played.loss_margin >= BLUNDER - 1e-9;
                steps.push(ReviewedStep {
                    step: index + 1,
                    seat,
                    played,
                    best,
                    all_worlds,
                    exact,
                    blunder,
                });
            }
            on_move();
        }
        Ok(Review { steps })
    }
}
