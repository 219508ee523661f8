//! `schnap.Rollouts`: many random games from one call.

use super::pickles::{Reduced, Saved};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Given};
use super::arrays::{self, Matrix, Vector};
use super::names;
use crate::game::{Move, MoveSet, Seat, State};
use crate::input::within;
use crate::random::GameRng;
use crate::search::play_tricks;

const MOST_ROLLOUTS: u64 = 100_000_000;
/// More than any deal has.
const ALL_TRICKS: u64 = 1000;
/// Fewer rollouts take less time than letting go of the interpreter's lock may.
const LONG_RUN: usize = 256;
/// After so many, Ctrl-C gets its turn.
const BETWEEN_SIGNALS: usize = 100_000;

/// Where one rollout stopped, for the player who began it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RolloutEnd {
    game_points: i8,
    points: [u8; 2],
}

/// How some random games went, from the side of the player who was to move.
#[pyclass(module = "schnap", frozen)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Rollouts {
    ends: Vec<RolloutEnd>,
    summed_shares: f64,
}

pub struct RolloutPlan {
    count: usize,
    /// The moves that a rollout may begin with.
    first_moves: MoveSet,
    tricks: u32,
}

impl RolloutPlan {
    pub fn new(
        count: Given,
        first: Option<Given>,
        depth: Option<Given>,
        legal: MoveSet,
    ) -> PyResult<Self> {
        names::require_turn(legal)?;
        let (count, depth) =
            (arguments::whole("n", count)?, arguments::whole_or_none("depth", depth)?);
        let first_moves = match first {
            Some(name) => MoveSet::only(names::legal_move(name, legal)?),
            None => legal.without_closing(),
        };
        Ok(Self {
            count: within("the number of rollouts", count, 1, MOST_ROLLOUTS)? as usize,
            first_moves,
            tricks: within("depth", depth.unwrap_or(ALL_TRICKS), 1, ALL_TRICKS)? as u32,
        })
    }

    fn play_one(&self, mut state: State, rng: &mut GameRng) -> State {
        let first: Move = self.first_moves.choose(rng);
        play_tricks(&mut state, first, self.tricks, rng);
        state
    }

    /// `world` gives the state that each rollout starts from.
    pub fn play(
        &self,
        py: Python<'_>,
        seat: Seat,
        rng: &mut GameRng,
        world: impl Fn(&mut GameRng) -> State + Sync,
    ) -> PyResult<Rollouts> {
        let mut rollouts = Rollouts { ends: Vec::new(), summed_shares: 0.0 };
        while rollouts.ends.len() < self.count {
            let batch = BETWEEN_SIGNALS.min(self.count - rollouts.ends.len());
            let mut play_batch = || {
                for _ in 0..batch {
                    let end = self.play_one(world(rng), rng);
                    let points = end.points();
                    rollouts.summed_shares += points.share(seat);
                    rollouts.ends.push(RolloutEnd {
                        game_points: end.outcome().map_or(0, |outcome| outcome.value_for(seat)),
                        points: [points[seat], points[seat.other()]],
                    });
                }
            };
            if batch < LONG_RUN {
                play_batch();
            } else {
                py.detach(play_batch);
                py.check_signals()?;
            }
        }
        Ok(rollouts)
    }
}

impl Rollouts {
    fn mean(&self, figure: impl Fn(&RolloutEnd) -> f64) -> f64 {
        self.ends.iter().map(figure).sum::<f64>() / self.ends.len() as f64
    }
}

#[pymethods]
impl Rollouts {
    /// The share of the rollouts that the player won. One that `depth` cut short is not won.
    #[getter]
    fn win_rate(&self) -> f64 {
        self.mean(|end| f64::from(end.game_points > 0))
    }

    /// The mean of `game_points`.
    #[getter]
    fn mean_game_points(&self) -> f64 {
        self.mean(|end| f64::from(end.game_points))
    }

    /// The player's mean share of all counted points, which is what rdeep goes by.
    #[getter]
    fn mean_share(&self) -> f64 {
        self.summed_shares / self.ends.len() as f64
    }

    /// Each rollout's game points: negative for a loss, and 0 if `depth` cut it short.
    #[getter]
    fn game_points<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, i8>> {
        arrays::vector(py, self.ends.iter().map(|end| end.game_points).collect())
    }

    /// A row for each rollout: the player's counted points, and the opponent's.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, i16>> {
        let points: Vec<i16> = self.ends.iter().flat_map(|end| end.points.map(i16::from)).collect();
        arrays::matrix(py, points, 2)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        Saved::Rollouts(self.clone()).reduced(py)
    }

    fn __len__(&self) -> usize {
        self.ends.len()
    }

    fn __repr__(&self) -> String {
        format!("<schnap.Rollouts: {}, win_rate {:.3}>", self.ends.len(), self.win_rate())
    }
}
