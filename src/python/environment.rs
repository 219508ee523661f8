//! `schnap.VecEnv`: many deals at once, as NumPy arrays.

use super::features::FeatureFiles;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use parking_lot::{Mutex, MutexGuard};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::features::{Features, choice_of, spread};
use super::job;
use super::names::MOVE_COUNT;
use super::objects;
use super::view::PyView;
use crate::arena::Dealer;
use crate::arena::environment::Slots;
use crate::bots::{Player, Spec};
use crate::error::{Result, bad_input, failed, require};
use crate::features::Encoder;
use crate::game::{Game, Move};
use crate::input::{limits, within};
use crate::parallel;
use crate::random::{DEFAULT_SEED, Purpose};
use crate::stages::players;

const MOST_DEALS: u64 = 1_000_000;
/// Each deal against an outside bot takes a process.
const MOST_PROCESSES: u64 = 64;

type Matrix<'py, T> = Bound<'py, PyArray2<T>>;
type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// Observations, masks, rewards, and which deals ended.
type Stepped<'py> = (Matrix<'py, f32>, Matrix<'py, bool>, Vector<'py, f32>, Vector<'py, bool>);

/// What a step or a reset hands back, one row for each deal.
struct Batch {
    observations: Vec<f32>,
    masks: Vec<bool>,
    rewards: Vec<f32>,
    ended: Vec<bool>,
}

/// One thread's deals, with its rows of the batch.
struct Share<'a> {
    slots: &'a mut Slots,
    /// Absent when the deals are only looked at.
    actions: Option<&'a [Move]>,
    observations: &'a mut [f32],
    masks: &'a mut [bool],
    rewards: &'a mut [f32],
    ended: &'a mut [bool],
}

impl Share<'_> {
    fn advance(&mut self, encoder: &Encoder) -> Result<()> {
        let width = encoder.columns().len();
        let mut cells = Vec::new();
        for index in 0..self.slots.slots.len() {
            if let Some(actions) = self.actions {
                let consequence = self.slots.step(index, actions[index])?;
                self.rewards[index] = consequence.game_points.into();
                self.ended[index] = consequence.has_ended;
            }
            let state = &self.slots.slots[index].game.state;
            encoder.observe(&state.view(state.to_move()), &mut cells)?;
            spread(&cells, &mut self.observations[index * width..][..width]);
            for action in state.legal_moves().iter() {
                self.masks[index * MOVE_COUNT + action.index()] = true;
            }
        }
        Ok(())
    }
}

/// Many deals side by side, for reinforcement learning.
///
/// An action is a place in `schnap.MOVES`. `opponent` is a bot's spec or a bot object; with None
/// you play both sides. A deal that ends is replaced at once by the next. The same seed gives
/// the same deals at any number of threads.
#[pyclass(module = "schnap", frozen)]
pub struct VecEnv {
    count: usize,
    threads: usize,
    dealer: Dealer,
    opponent: Option<Player>,

    encoder: Arc<Encoder>,
    /// One for each thread. Empty before the first reset, and after an opponent's fault.
    shares: Mutex<Vec<Slots>>,
    views_made: AtomicU64,
}

impl VecEnv {
    fn lock(&self) -> Result<MutexGuard<'_, Vec<Slots>>> {
        self.shares.try_lock().ok_or_else(|| failed!("another thread is using this environment"))
    }

    fn started(&self) -> Result<MutexGuard<'_, Vec<Slots>>> {
        let shares = self.lock()?;
        require!(!shares.is_empty(), "there are no deals under way; call reset() first");
        Ok(shares)
    }

    fn per_thread(&self) -> usize {
        self.count.div_ceil(self.threads)
    }

    fn first_deals(&self, dealer: Dealer) -> Result<Vec<Slots>> {
        let count = self.count as u64;
        let mut shares = Vec::new();
        for first in (0..count).step_by(self.per_thread()) {
            let numbers = first..count.min(first + self.per_thread() as u64);
            shares.push(Slots::new(dealer.clone(), numbers, count, self.opponent.clone())?);
        }
        Ok(shares)
    }

    fn games(&self) -> Result<Vec<Game>> {
        Ok(self.started()?.iter().flat_map(|share| &share.slots).map(|slot| slot.game).collect())
    }

    /// The moves that the actions stand for, if every one of them is legal.
    fn legal_moves(shares: &[Slots], actions: &[i64]) -> Result<Vec<Move>> {
        let mut moves = Vec::with_capacity(actions.len());
        for (slot, &number) in shares.iter().flat_map(|share| &share.slots).zip(actions) {
            let legal = slot.game.state.legal_moves();
            let is_move = (0..MOVE_COUNT as i64).contains(&number);
            if !is_move || !legal.contains(Move::from_index(number as u32)) {
                let numbers: Vec<usize> = legal.iter().map(Move::index).collect();
                return Err(bad_input!(
                    "action {number} is illegal in deal {}; its mask allows {numbers:?} ({legal}). \
                     No deal has moved",
                    moves.len()
                ));
            }
            moves.push(Move::from_index(number as u32));
        }
        Ok(moves)
    }

    fn advance(&self, all: &mut Vec<Slots>, moves: Option<&[Move]>) -> Result<Batch> {
        let width = self.encoder.columns().len();
        let mut batch = Batch {
            observations: vec![0.0; self.count * width],
            masks: vec![false; self.count * MOVE_COUNT],
            rewards: vec![0.0; self.count],
            ended: vec![false; self.count],
        };

        let size = self.per_thread();
        let mut observations = batch.observations.chunks_mut(size * width);
        let mut masks = batch.masks.chunks_mut(size * MOVE_COUNT);
        let mut rewards = batch.rewards.chunks_mut(size);
        let mut ended = batch.ended.chunks_mut(size);
        let mut shares = Vec::new();
        for (index, slots) in all.iter_mut().enumerate() {
            shares.push(Mutex::new(Share {
                slots,
                actions: moves.map(|moves| &moves[index * size..]),
                observations: observations.next().unwrap_or_default(),
                masks: masks.next().unwrap_or_default(),
                rewards: rewards.next().unwrap_or_default(),
                ended: ended.next().unwrap_or_default(),
            }));
        }
        let outcome = parallel::map(self.threads, shares.len(), |index| {
            shares[index].lock().advance(&self.encoder)
        });
        drop(shares);
        if outcome.is_err() {
            // Some deals have moved and some have not, so none can go on.
            all.clear();
        }
        outcome?;
        Ok(batch)
    }

    /// Whole numbers of any width, in an array or a list.
    fn read_actions(&self, actions: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
        let array = actions.py().import("numpy")?.call_method1("asarray", (actions,))?;
        let array = array.cast_into::<PyUntypedArray>()?;
        if !matches!(array.dtype().kind(), b'i' | b'u') {
            return Err(PyTypeError::new_err(format!(
                "actions must be whole numbers, which are places in schnap.MOVES, not {}",
                array.dtype()
            )));
        }
        if array.shape() != [self.count] {
            let shape = array.getattr("shape")?;
            let count = self.count;
            let fault =
                bad_input!("actions have the shape {shape}; give one for each deal: ({count},)");
            return Err(fault.into());
        }
        let whole = array.call_method1("astype", ("int64",))?;
        Ok(whole.cast_into::<PyArray1<i64>>()?.to_vec()?)
    }

    fn as_matrices<'py>(
        &self,
        py: Python<'py>,
        observations: Vec<f32>,
        masks: Vec<bool>,
    ) -> PyResult<(Matrix<'py, f32>, Matrix<'py, bool>)> {
        let width = self.encoder.columns().len();
        let observations = observations.into_pyarray(py).reshape([self.count, width])?;
        Ok((observations, masks.into_pyarray(py).reshape([self.count, MOVE_COUNT])?))
    }
}

#[pymethods]
impl VecEnv {
    #[new]
    #[pyo3(signature = (
        n, opponent = None, features = "state-action", rules = "vu2023", seed = DEFAULT_SEED,
        threads = 1, *, feature_file = None, ranking = None, dir = None, side = None,
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
    fn new(
        py: Python<'_>,
        n: i64,
        opponent: Option<&Bound<'_, PyAny>>,
        features: &str,
        rules: &str,
        seed: u64,
        threads: i64,
        feature_file: Option<FeatureFiles>,
        ranking: Option<PathBuf>,
        dir: Option<PathBuf>,
        side: Option<&str>,
    ) -> PyResult<Self> {
        let count = within("the number of deals", n, 1, MOST_DEALS as i64)? as usize;
        let mut threads = within("threads", threads, 1, limits::THREADS as i64)? as usize;
        let mut context = job::context(dir);
        context.chosen_rules = Some(rules.parse()?);
        let choice = choice_of(features, feature_file, ranking, side)?;
        context.outside.feature_files.clone_from(&choice.feature_file);

        let mut player = None;

        if let Some(opponent) = opponent {
            let spec = Spec::parse(&objects::admit_opponent(&mut context, opponent)?)?;
            let build = || players::lineup(&context, std::slice::from_ref(&spec));
            player = job::run(py, &context.console, build)?.players.pop();
        }
        if !context.outside.objects.is_empty() {
            threads = 1;
        } else if player.as_ref().is_some_and(Player::is_outside) {
            within("against an outside bot, the number of deals", count as u64, 1, MOST_PROCESSES)?;
        }

        Ok(Self {
            count,
            threads: threads.min(count),
            dealer: Dealer::new(context.rules(), seed, Purpose::Environment),
            opponent: player,
            encoder: Features::of_choice(py, &context, &choice)?.encoder,
            shares: Mutex::default(),
            views_made: AtomicU64::new(0),
        })
    }

    /// The number of deals.
    #[getter]
    fn n(&self) -> usize {
        self.count
    }

    /// The names of an observation's columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.encoder.columns().to_vec()
    }

    /// The seat that must move in each deal. In self-play, it tells whose observation a row is.
    #[getter]
    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, i8>> {
        Ok(PyArray1::from_iter(py, self.games()?.iter().map(|game| game.state.to_move() as i8)))
    }

    /// Starts new deals, and returns (observations, masks). With a seed, it starts that seed's
    /// first deals.
    ///
    /// Observations are float32, a row for each deal. `masks[deal, action]` is True if the action
    /// is legal.
    #[pyo3(signature = (seed = None))]
    fn reset<'py>(
        &self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<(Matrix<'py, f32>, Matrix<'py, bool>)> {
        let batch = job::run_here(py, || {
            let mut all = self.lock()?;
            let mut shares = std::mem::take(&mut *all);
            if shares.is_empty() || seed.is_some() {
                let seed = seed.unwrap_or(self.dealer.seed);
                shares = self.first_deals(Dealer { seed, ..self.dealer.clone() })?;
            } else {
                for share in &mut shares {
                    share.deal_anew()?;
                }
            }
            *all = shares;
            self.advance(&mut all, None)
        })?;
        self.as_matrices(py, batch.observations, batch.masks)
    }

    /// Makes one move in each deal, and returns (observations, masks, rewards, ended).
    ///
    /// Where a deal ended, the reward is the game points of the player who made this move: 1 to 3,
    /// or minus that for a loss. The observation there is already that of the next deal.
    fn step<'py>(&self, py: Python<'py>, actions: &Bound<'py, PyAny>) -> PyResult<Stepped<'py>> {
        let actions = self.read_actions(actions)?;
        let batch = job::run_here(py, || {
            let mut shares = self.started()?;
            let moves = Self::legal_moves(&shares, &actions)?;
            self.advance(&mut shares, Some(&moves))
        })?;
        let (observations, masks) = self.as_matrices(py, batch.observations, batch.masks)?;
        Ok((observations, masks, batch.rewards.into_pyarray(py), batch.ended.into_pyarray(py)))
    }

    /// A row of features for each legal move of each deal, as `schnap dataset` would write it.
    ///
    /// The rows are in the order of `numpy.nonzero(masks)`.
    fn move_rows<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py, f32>> {
        let games = self.games()?;
        let width = self.encoder.columns().len();
        let count: usize = games.iter().map(|game| game.state.legal_moves().len()).sum();
        let rows = job::run_here(py, || {
            let mut rows = vec![0.0; count * width];
            let mut free_rows = rows.chunks_exact_mut(width);
            let mut cells = Vec::new();
            for Game { state, .. } in &games {
                let view = state.view(state.to_move());
                for (action, row) in state.legal_moves().iter().zip(&mut free_rows) {
                    self.encoder.encode(&view, action, &mut cells)?;
                    spread(&cells, row);
                }
            }
            Ok(rows)
        })?;
        rows.into_pyarray(py).reshape([count, width])
    }

    /// What the player to move knows in one of the deals.
    fn view(&self, deal: usize) -> Result<PyView> {
        within("the deal", deal, 0, self.count - 1)?;
        let game = self.started()?[deal / self.per_thread()].slots[deal % self.per_thread()].game;
        let number = self.views_made.fetch_add(1, Ordering::Relaxed);
        Ok(PyView::numbered(game.state.view(game.state.to_move()), Some(game), number))
    }
}
