//! The deals of a `schnap.VecEnv`. That class, in `environment.py`, calls the opponents that are
//! functions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Given};
use super::arrays::{self, Matrix, Vector};
use super::features::{Features, Sights};
use super::names::MOVE_COUNT;
use super::view::PyView;
use super::{job, objects};
use crate::arena::Dealer;
use crate::arena::environment::{Opponent, SavedSlot, Slot, Slots};
use crate::bots::{Player, Spec};
use crate::error::{Result, bad_input, failed, require};
use crate::features::Encoder;
use crate::game::{Game, Move, Rules, View};
use crate::input::{limits, within};
use crate::parallel;
use crate::random::Purpose;
use crate::stages::players;

const MOST_DEALS: u64 = 1_000_000;

/// Each deal against an outside bot takes a process.
const MOST_PROCESSES: usize = 64;

type Seen<'py> = (Matrix<'py, f32>, Matrix<'py, bool>);

#[derive(Default)]
struct Table {
    /// One for each thread. Empty before the first start, and after an opponent's fault.
    shares: Vec<Slots>,
    seed: u64,
    opponents: Vec<Opponent>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    seed: u64,
    slots: Vec<SavedSlot>,
}

#[pyclass(module = "schnap._native", frozen)]
pub struct Deals {
    count: usize,
    /// The deals of each thread.
    share_size: usize,
    rules: Rules,
    encoder: Arc<Encoder>,
    table: Mutex<Table>,
}

fn view_of(slot: &Slot) -> View {
    slot.game.state.view(slot.game.state.to_move())
}

impl Table {
    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.shares.iter().flat_map(|share| &share.slots)
    }

    /// For each deal, the function that it waits for, if it waits for any.
    fn waits(&self) -> impl Iterator<Item = Option<usize>> {
        self.shares
            .iter()
            .flat_map(|share| (0..share.slots.len()).map(|index| share.waits_for(index)))
    }
}

impl Deals {
    fn lock(&self) -> Result<MutexGuard<'_, Table>> {
        self.table.try_lock().ok_or_else(|| failed!("another thread is using this environment"))
    }

    fn started(&self) -> Result<MutexGuard<'_, Table>> {
        let table = self.lock()?;
        require!(!table.shares.is_empty(), "there are no deals under way; call reset() first");
        Ok(table)
    }

    fn first_deals(&self, table: &mut Table, seed: u64) {
        let count = self.count as u64;
        table.seed = seed;
        table.shares.clear();
        for first in (0..count).step_by(self.share_size) {
            let dealer = Dealer::new(self.rules, seed, Purpose::Environment);
            let numbers = first..count.min(first + self.share_size as u64);
            table
                .shares
                .push_mut(Slots::new(dealer, numbers, count))
                .set_opponents(&table.opponents);
        }
    }

    /// Does something in each deal. `work` gets its place in its share, and among all deals.
    fn in_each(
        &self,
        table: &mut Table,
        work: impl Fn(&mut Slots, usize, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let shares: Vec<_> = table.shares.iter_mut().map(Mutex::new).collect();
        let outcome = parallel::map(shares.len(), shares.len(), |place| {
            let share = &mut shares[place].lock();
            (0..share.slots.len())
                .try_for_each(|index| work(share, index, place * self.share_size + index))
        });
        drop(shares);
        if outcome.is_err() {
            // Some deals have moved and some have not, so none can go on.
            table.shares.clear();
        }
        outcome.map(drop)
    }

    /// The move that an action stands for in a slot, or else which actions are legal there.
    fn move_of(&self, slot: &Slot, action: i64) -> Result<Move, Vec<usize>> {
        let order = self.encoder.suit_order(&view_of(slot));
        let legal = slot.game.state.legal_moves();
        let named =
            (0..MOVE_COUNT as i64).contains(&action).then(|| Move::from_index(action as u32));
        let real =
            named.map(|named| order.undone().action(named)).filter(|&real| legal.contains(real));
        real.ok_or_else(|| {
            view_of(slot).with_suits_in(order).legal_moves().iter().map(Move::index).collect()
        })
    }

    fn seen<'py>(&self, py: Python<'py>, views: Vec<View>) -> PyResult<Seen<'py>> {
        let threads = self.count.div_ceil(self.share_size);
        job::run_here(py, || Sights::of(&self.encoder, &views, threads))?.into_arrays(py)
    }

    /// The game of each deal, with its suits as the observation names them.
    fn named_game(&self, slot: &Slot) -> Game {
        self.encoder.suit_order(&view_of(slot)).game(&slot.game)
    }
}

#[pymethods]
impl Deals {
    #[new]
    fn new(n: Given, features: &Features, rules: Given, threads: Given) -> PyResult<Self> {
        features.require_observation()?;
        let count =
            within("the number of deals", arguments::whole("n", n)?, 1, MOST_DEALS)? as usize;
        let threads =
            within("threads", arguments::whole("threads", threads)?, 1, limits::THREADS as u64)?;
        Ok(Self {
            count,
            share_size: count.div_ceil(threads as usize),
            rules: arguments::text("rules", rules)?.parse()?,
            encoder: features.encoder.clone(),
            table: Mutex::default(),
        })
    }

    /// A spec of None stands for a function. `objects` has the bot objects that the others name.
    fn set_opponents(
        &self,
        py: Python<'_>,
        specs: Vec<Option<String>>,
        objects: BTreeMap<String, String>,
        dir: Option<PathBuf>,
        feature_files: Vec<PathBuf>,
    ) -> PyResult<()> {
        let mut context = job::context(dir).under(self.rules);
        context.outside.feature_files = feature_files;
        let has_objects = !objects.is_empty();
        objects::admit(&mut context, objects, true)?;
        let build =
            |spec: &String| Ok(players::lineup(&context, &[Spec::parse(spec)?])?.players.remove(0));
        let opponents = job::run(py, &context.console, || {
            specs
                .iter()
                .map(|spec| spec.as_ref().map(build).transpose())
                .collect::<Result<Vec<Opponent>>>()
        })?;

        // The copies of a bot object share one process.
        let has_own_processes = |(spec, player): &(&String, &Player)| {
            player.is_outside() && !(has_objects && spec.starts_with("object:"))
        };
        let outside = specs
            .iter()
            .flatten()
            .zip(opponents.iter().flatten())
            .filter(has_own_processes)
            .count();
        within(
            "against outside bots, their number times that of the deals",
            outside * self.count,
            0,
            MOST_PROCESSES,
        )?;

        let mut table = self.lock()?;
        table.shares.iter_mut().for_each(|share| share.set_opponents(&opponents));
        table.opponents = opponents;
        Ok(())
    }

    /// Deals the first deals of a seed. Without one it goes on to the next deals, or if none are
    /// under way, to the first of `first_seed`.
    fn start(
        &self,
        py: Python<'_>,
        seed: Option<Given>,
        first_seed: Option<Given>,
    ) -> PyResult<()> {
        let goes_on = seed.is_none() && !self.lock()?.shares.is_empty();
        let seed = if goes_on { None } else { Some(arguments::seed(py, seed.or(first_seed))?) };
        job::run_here(py, || {
            let mut table = self.lock()?;
            match seed {
                Some(seed) => self.first_deals(&mut table, seed),
                None => table.shares.iter_mut().for_each(Slots::deal_anew),
            }
            self.in_each(&mut table, |share, index, _| share.go_on(index))
        })
    }

    /// Makes the learner's move in each deal but the `skipped` ones. An illegal action is an error,
    /// unless it `forfeits` its deal.
    fn play(
        &self,
        py: Python<'_>,
        actions: Given,
        forfeits: bool,
        skipped: Vec<usize>,
    ) -> PyResult<()> {
        let actions = arrays::actions("actions", actions, self.count)?;
        job::run_here(py, || {
            let mut table = self.started()?;
            require!(
                table.waits().all(|wait| wait.is_none()),
                "the opponent failed in its last move; call reset()"
            );
            let mut moves = Vec::new();
            for (deal, (slot, action)) in table.slots().zip(actions).enumerate() {
                match self.move_of(slot, action) {
                    Err(legal) if !forfeits => {
                        return Err(bad_input!(
                            "action {action} is illegal in deal {deal}; its mask allows \
                             {legal:?}. No deal has moved"
                        ));
                    }
                    found => moves.push(found.ok()),
                }
            }
            self.in_each(&mut table, |share, index, deal| {
                share.slots[index].reward = None;
                if skipped.binary_search(&deal).is_ok() {
                    Ok(())
                } else {
                    share.play(index, moves[deal])
                }
            })
        })
    }

    /// The first function that some deals wait for, with its observations and masks of those.
    fn question<'py>(&self, py: Python<'py>) -> PyResult<Option<(usize, Seen<'py>)>> {
        let table = self.started()?;
        let Some(function) = table.waits().flatten().min() else { return Ok(None) };
        let waiting = table.slots().zip(table.waits()).filter(|(_, wait)| *wait == Some(function));
        let views = waiting.map(|(slot, _)| view_of(slot)).collect();
        drop(table);
        Ok(Some((function, self.seen(py, views)?)))
    }

    /// Plays what a function has answered to its question.
    fn answer(&self, py: Python<'_>, function: usize, actions: Given) -> PyResult<()> {
        let count = self.started()?.waits().filter(|&wait| wait == Some(function)).count();
        let mut actions =
            arrays::actions("the opponent's actions", actions, count)?.into_iter().enumerate();
        job::run_here(py, || {
            let mut table = self.started()?;
            let mut moves = Vec::new();
            for (slot, wait) in table.slots().zip(table.waits()) {
                let answer = if wait == Some(function) { actions.next() } else { None };
                let found = answer.map(|(row, action)| {
                    self.move_of(slot, action).map_err(|legal| {
                        failed!("the opponent chose action {action} in row {row}, where its mask allows \
                         only {legal:?}")
                    })
                });
                moves.push(found.transpose()?);
            }
            self.in_each(&mut table, |share, index, deal| {
                moves[deal].map_or(Ok(()), |action| share.play(index, Some(action)))
            })
        })
    }

    /// The learner's observations and masks.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Seen<'py>> {
        let views = self.started()?.slots().map(view_of).collect();
        self.seen(py, views)
    }

    /// The reward of the learner's last move in each deal, and whether that ended.
    fn rewards<'py>(&self, py: Python<'py>) -> PyResult<(Vector<'py, f32>, Vector<'py, bool>)> {
        let result = |slot: &Slot| (f32::from(slot.reward.unwrap_or(0)), slot.reward.is_some());
        let (rewards, ended) = self.started()?.slots().map(result).unzip();
        Ok((arrays::vector(py, rewards)?, arrays::vector(py, ended)?))
    }

    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py, i8>> {
        let seats = self.started()?.slots().map(|slot| slot.game.state.to_move() as i8).collect();
        arrays::vector(py, seats)
    }

    fn move_rows<'py>(&self, py: Python<'py>, features: &Features) -> PyResult<Matrix<'py, f32>> {
        let named = |view: View| view.with_suits_in(self.encoder.suit_order(&view));
        let views: Vec<View> = self.started()?.slots().map(view_of).map(named).collect();
        features.rows_of_moves(py, views.iter().map(|view| (view, view.legal_moves())).collect())
    }

    fn view(&self, deal: Given) -> PyResult<PyView> {
        let deal =
            within("the deal", arguments::whole("deal", deal)?, 0, self.count as u64 - 1)? as usize;
        let game = self.named_game(
            &self.started()?.shares[deal / self.share_size].slots[deal % self.share_size],
        );
        Ok(PyView::new(game.state.view(game.state.to_move()), Some(game)))
    }

    /// The deals under way as a text, if there are any.
    fn saved(&self) -> Result<Option<String>> {
        let table = self.lock()?;
        let saved = SavedTable {
            seed: table.seed,
            slots: table.shares.iter().flat_map(Slots::saved).collect(),
        };
        Ok(serde_json::to_string(&saved).ok().filter(|_| !saved.slots.is_empty()))
    }

    fn restore(&self, text: &str) -> Result<()> {
        let SavedTable { seed, slots } = super::pickles::read(text)?;
        let mut table = self.lock()?;
        self.first_deals(&mut table, seed);
        for (deal, saved) in slots.iter().enumerate().take(self.count) {
            table.shares[deal / self.share_size].restore(deal % self.share_size, saved)?;
        }
        Ok(())
    }
}
