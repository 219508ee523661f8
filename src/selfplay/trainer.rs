//! The loop of all learning by play: play a batch of games in shares, add up what they teach, and
//! take a step.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};

use crate::bots::Forfeit;
use crate::error::{Error, Result};
use crate::interrupt::{self, Interrupt};
use crate::learn::network::Adam;
use crate::learn::{Gradient, Network};
use crate::parallel;

/// How games are played, and what networks learn from them.
pub trait Exercise: Sync {
    /// What one thread needs to play: buffers, and bots.
    type Worker: Send;

    /// A batch is cut into the same shares at any thread count, so that its sums are the same.
    const SHARES: usize;
    const SHARE_GAMES: u64;

    fn worker(&self) -> Result<Self::Worker>;

    /// Plays the games of these numbers, and adds what they teach to `lessons`.
    fn play(
        &self,
        worker: &mut Self::Worker,
        networks: &[Network],
        games: Range<u64>,
        lessons: &mut Lessons,
    ) -> Result<()>;

    /// Fails if the games so far must not count. `forfeit` is the first of the last batch.
    fn require_sound(&self, now: &Learning, forfeit: Option<&Forfeit>) -> Result<()> {
        let _ = (now, forfeit);
        Ok(())
    }
}

/// What some games have taught.
pub struct Lessons {
    /// One for each network.
    pub gradients: Vec<Gradient>,
    /// The sum over the rows of the squared distance between the first network and the result, if
    /// the exercise measures that.
    pub squared_error: f64,
    pub forfeits: Vec<Forfeit>,
    error: Option<Error>,
}

impl Lessons {
    fn new(networks: &[Network]) -> Self {
        let gradients =
            networks.iter().map(|network| Gradient { layers: network.zeros(), rows: 0 });
        Self {
            gradients: gradients.collect(),
            squared_error: 0.0,
            forfeits: Vec::new(),
            error: None,
        }
    }

    /// Adds the other's lessons, and clears those.
    fn absorb(&mut self, other: &mut Self) {
        for (sum, part) in self.gradients.iter_mut().zip(&mut other.gradients) {
            sum.absorb(part);
        }
        self.squared_error += std::mem::take(&mut other.squared_error);
        self.forfeits.append(&mut other.forfeits);
        self.error = self.error.take().or(other.error.take());
    }
}

/// All that changes while networks learn, so that a run can go on from it.
#[derive(Serialize, Deserialize)]
pub struct Learning {
    pub games: u64,
    pub networks: Vec<Network>,
    adams: Vec<Adam>,
    pub forfeits: u64,
    /// The sum of [`Lessons::squared_error`] and its rows, since they were last taken.
    error: (f64, usize),
}

impl Learning {
    pub fn new(networks: Vec<Network>) -> Self {
        let adams = networks.iter().map(Adam::new).collect();
        Self { games: 0, networks, adams, forfeits: 0, error: (0.0, 0) }
    }

    /// Whether a stored one has the shapes of this one.
    pub fn fits(&self, stored: &Self) -> bool {
        let mut parts = self.networks.iter().zip(&stored.networks).zip(&stored.adams);
        let is_whole = [stored.networks.len(), stored.adams.len()] == [self.networks.len(); 2];
        is_whole
            && parts.all(|((own, network), adam)| network.has_shape_of(own) && adam.fits(network))
    }

    /// The mean squared error since the last call.
    pub fn take_mean_error(&mut self) -> f64 {
        let (sum, rows) = std::mem::take(&mut self.error);
        sum / rows.max(1) as f64
    }
}

/// The games of one step.
struct Batch<'a, E: Exercise> {
    exercise: &'a E,
    /// The workers that no thread is using. One with an outside bot is a whole process.
    idle: Mutex<Vec<E::Worker>>,
    shares: Vec<Mutex<Lessons>>,
    /// Which shares wait to be added to the total.
    is_played: Vec<AtomicBool>,
    /// With the number of the shares that are in it.
    total: Mutex<(Lessons, usize)>,
}

impl<E: Exercise> Batch<'_, E> {
    fn try_to_play(
        &self,
        networks: &[Network],
        games: Range<u64>,
        lessons: &mut Lessons,
    ) -> Result<()> {
        let idle = self.idle.lock().pop();
        let mut worker = match idle {
            Some(worker) => worker,
            None => self.exercise.worker()?,
        };
        self.exercise.play(&mut worker, networks, games, lessons)?;
        self.idle.lock().push(worker);
        Ok(())
    }

    /// Plays one share of the batch at the start of the games that are left.
    fn play(&self, share: usize, networks: &[Network], left: Range<u64>) {
        let first_game = |share: usize| (left.start + share as u64 * E::SHARE_GAMES).min(left.end);
        let mut lessons = self.shares[share].lock();
        lessons.error = self
            .try_to_play(networks, first_game(share)..first_game(share + 1), &mut lessons)
            .err();
        drop(lessons);
        self.is_played[share].store(true, Ordering::Release);

        // Adding up now, while other threads still play, leaves little to do between two batches.
        if let Some(mut total) = self.total.try_lock() {
            self.add_played_shares(&mut total);
        }
    }

    /// Adds shares to the total in their order, up to the first that is not yet played.
    fn add_played_shares(&self, (total, added): &mut (Lessons, usize)) {
        while *added < E::SHARES && self.is_played[*added].swap(false, Ordering::Acquire) {
            let mut share = self.shares[*added].lock();
            if *added == 0 {
                std::mem::swap(total, &mut share);
            } else {
                total.absorb(&mut share);
            }
            *added += 1;
        }
    }
}

/// What decides the trained networks, beside the exercise and the networks that it starts from.
#[derive(Clone, Copy)]
pub struct Budget {
    pub games: u64,
    /// Adam's first step size, which falls evenly to 0.
    pub learning_rate: f64,
}

impl Budget {
    /// Moves the weights one step along the gradient of the batch that was just played.
    fn step<E: Exercise>(self, now: &mut Learning, batch: &Batch<E>) -> Result<()> {
        let mut sums = batch.total.lock();
        batch.add_played_shares(&mut sums);
        let (total, added) = &mut *sums;
        *added = 0;
        // An interruption may have cut a move short.
        interrupt::check()?;
        if let Some(error) = total.error.take() {
            return Err(error);
        }

        let rate = self.learning_rate * (1.0 - now.games as f64 / self.games as f64);
        now.error.0 += std::mem::take(&mut total.squared_error);
        now.error.1 += total.gradients[0].rows;
        for (index, gradient) in total.gradients.iter_mut().enumerate() {
            // A bot that forfeits at once leaves no move to learn from.
            let rows = std::mem::take(&mut gradient.rows).max(1);
            now.adams[index].step(
                &mut now.networks[index],
                &mut gradient.layers,
                rows,
                rate as f32,
                0.0,
            );
        }
        now.games = self.games.min(now.games + E::SHARES as u64 * E::SHARE_GAMES);
        let forfeits = std::mem::take(&mut total.forfeits);
        now.forfeits += forfeits.len() as u64;
        batch.exercise.require_sound(now, forfeits.first())
    }

    /// Trains until the games are played. `watch` is called after each step, and may end the
    /// training with an error.
    pub fn train<E: Exercise>(
        self,
        exercise: &E,
        now: &mut Learning,
        threads: usize,
        mut watch: impl FnMut(&mut Learning) -> Result<()>,
    ) -> Result<()> {
        let batch = Batch {
            exercise,
            idle: Mutex::default(),
            shares: (0..E::SHARES).map(|_| Mutex::new(Lessons::new(&now.networks))).collect(),
            is_played: (0..E::SHARES).map(|_| AtomicBool::new(false)).collect(),
            total: Mutex::new((Lessons::new(&now.networks), 0)),
        };
        let mut played = now.games;

        // All threads read the networks during a batch, and this one changes them between batches.
        let shared = RwLock::new(now);
        let own_interrupt = Interrupt::of_this_thread();
        let play_share = |share| {
            own_interrupt.watch();
            let now = shared.read();
            batch.play(share, &now.networks, now.games..self.games);
        };
        parallel::with_crew(threads.min(E::SHARES), play_share, |crew| {
            while played < self.games {
                crew.run_round(E::SHARES);
                let mut now = shared.write();
                self.step(&mut now, &batch)?;
                played = now.games;
                watch(&mut now)?;
            }
            Ok(())
        })
    }
}
