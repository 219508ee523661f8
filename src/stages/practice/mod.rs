//! The loop in which a network learns by playing, against itself or against a bot: play a batch,
//! take a step, and now and then measure and save a checkpoint.

mod batch;
mod rival;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::batch::{BATCH_GAMES, SHARES, SharedBatch};
use self::rival::Rival;
use super::context::Context;
use super::keys::{Holds, Key};
use super::{model_files, strength};
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::{Player, net};
use crate::error::{Result, require};
use crate::features::{Encoder, Model, relative};
use crate::interrupt::{self, Interrupt};
use crate::learn::network::{Adam, Network};
use crate::parallel;
use crate::random::Purpose;
use crate::report::sheet::Cell;
use crate::store::document::{CHECKPOINT, Document, Provenance};
use crate::store::lock::Lock;
use crate::store::model::{Milestone, ModelFile, Training};
use crate::store::staged::Staged;

pub const CURVE_POINTS: u64 = 10;
const CHECKPOINT_TIME: Duration = Duration::from_secs(3);
/// After so long, the user hears how long the rest will take, if that is [`LONG_WAIT`] or more.
const PACE_TIME: Duration = Duration::from_secs(10);
const LONG_WAIT: Duration = Duration::from_secs(600);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub const EXPLORATION: Key =
    Key::new("exploration", Holds::Number, "SHARE", "The share of moves that are random");

pub fn check_learning_rate(rate: f64) -> Result<()> {
    require!(
        rate > 0.0 && rate <= 0.1,
        "the learning rate is {rate}; choose one above 0 and at most 0.1"
    );
    Ok(())
}

/// The first player's strength against the second, once it has learned from so many `games`.
pub fn milestone(
    context: &Context,
    players: &[Player; 2],
    test_games: u64,
    games: u64,
) -> Result<Milestone> {
    let dealer = Dealer::new(context.rules(), context.seed(), Purpose::Tuning);
    let tally = Hall::new(Conditions::of_deals(dealer), players, context.threads)
        .tally([0, 1], rounds_for(test_games)?)?;
    strength::require_few_forfeits(&players[1], tally.forfeits()[1], tally.games())?;
    Ok(Milestone { games, win_rate: tally.win_rate(), ci95: tally.ci95() })
}

/// All that changes while the network learns. It is the body of a checkpoint.
#[derive(Serialize, Deserialize)]
pub struct Progress {
    games: u64,
    pub curve: Vec<Milestone>,
    /// With an outside opponent, the network at each point of the curve. That bot's files may
    /// change before a run resumes, so its points are then measured again.
    measured: Vec<Network>,
    pub network: Network,
    adam: Adam,
    /// The games that a rival has forfeited.
    #[serde(default)]
    pub forfeits: u64,
}

/// Whom the network plays.
#[derive(Clone, Copy)]
pub enum Partner<'a> {
    /// Along the way it is measured against a bot that it never learns from.
    Itself {
        yardstick: &'a Player,
        label: &'a str,
        test_games: u64,
    },
    Rival(&'a Player),
}

pub struct Practice<'a> {
    pub context: &'a Context,
    /// The name of the model, and all that goes into it.
    pub name: &'a str,
    pub provenance: &'a Provenance,
    pub partner: Partner<'a>,
    pub games: u64,
    pub learning_rate: f64,
    pub exploration: f64,
}

impl Practice<'_> {
    fn dealer(&self, purpose: Purpose) -> Dealer {
        Dealer::new(self.context.rules(), self.context.seed(), purpose)
    }

    fn checkpoint_path(&self) -> PathBuf {
        self.context.folder.checkpoint(&format!("{}-{}", self.name, self.provenance.tag()))
    }

    /// Adds a point to the curve, if there is a yardstick.
    fn measure(&self, now: &mut Progress, network: Network, games: u64) -> Result<()> {
        let Partner::Itself { yardstick, label, test_games } = self.partner else { return Ok(()) };
        if yardstick.is_outside() {
            now.measured.push(network.clone());
        }
        let players = [net::player("self-play", Arc::new(network)), yardstick.clone()];
        let point = milestone(self.context, &players, test_games, games)?;
        self.context.console.progress(format_args!(
            "after {games} games it wins {} against {label}",
            Cell::Rate(point.win_rate)
        ));
        now.curve.push(point);
        Ok(())
    }

    /// Moves the weights one step along the gradient of the batch that was just played.
    fn step(&self, now: &mut Progress, batch: &SharedBatch) -> Result<()> {
        let played = self.games.min(now.games + BATCH_GAMES);
        if let Some(rival) = &batch.rival {
            rival.finish_batch(played, &mut now.forfeits)?;
        }
        let total = &mut *batch.finish();
        let rate = self.learning_rate * (1.0 - now.games as f64 / self.games as f64);
        // A rival that forfeits at once leaves no move to learn from.
        let rows = total.rows.max(1);
        now.adam.step(&mut now.network, &mut total.gradient, rows, rate as f32, 0.0);

        let points_due = |games: u64| games * CURVE_POINTS / self.games;
        if points_due(played) > points_due(now.games) {
            self.measure(now, now.network.clone(), played)?;
        }
        now.games = played;
        Ok(())
    }

    fn save(&self, now: &Progress) -> Result<()> {
        let document = Document { provenance: self.provenance.for_format(CHECKPOINT), body: now };
        Staged::holding(self.checkpoint_path(), &document.compact())?.commit()?;
        Ok(())
    }

    /// A slow bot can make the usual number of games take days, which the user should know early.
    fn tell_of_long_wait(&self, spent: Duration, played: u64, left: u64) {
        let seconds = spent.as_secs_f64() * left as f64 / played as f64;
        if let Ok(wait) = Duration::try_from_secs_f64(seconds)
            && wait >= LONG_WAIT
        {
            self.context.console.note(format_args!(
                "at this pace the games will take about {}; `games` sets how many there are",
                indicatif::HumanDuration(wait)
            ));
        }
    }

    fn learn(&self, start: &mut Progress) -> Result<()> {
        let (task, purpose, rival) = match self.partner {
            Partner::Itself { .. } => ("self-play", Purpose::SelfPlay, None),
            Partner::Rival(player) => ("training", Purpose::Response, Some(Rival::new(player))),
        };
        let batch = SharedBatch::new(&start.network, self.dealer(purpose), self.exploration, rival);
        let first_game = start.games;
        let mut played = first_game;
        let started = Instant::now();
        let mut saved = started;
        let mut knows_pace = false;
        let bar = self.context.console.bar(task, self.games, "games").with_position(played);

        // All threads read the network during a batch, and this one changes it between batches.
        let shared = RwLock::new(start);
        let own_interrupt = Interrupt::of_this_thread();
        let play_share = |share| {
            own_interrupt.watch();
            let now = shared.read().unwrap_or_else(PoisonError::into_inner);
            batch.play(share, &now.network, now.games..self.games);
        };
        parallel::with_crew(self.context.threads.min(SHARES), play_share, |crew| {
            while played < self.games {
                interrupt::check()?;
                crew.run_round(SHARES);

                let mut now = shared.write().unwrap_or_else(PoisonError::into_inner);
                self.step(&mut now, &batch)?;
                played = now.games;
                bar.set_position(played);

                // A long training is saved at its end too, since a long test may follow.
                let since = if played == self.games { started } else { saved };
                if since.elapsed() > CHECKPOINT_TIME {
                    self.save(&now)?;
                    saved = Instant::now();
                }
                if !knows_pace && started.elapsed() > PACE_TIME {
                    self.tell_of_long_wait(
                        started.elapsed(),
                        played - first_game,
                        self.games - played,
                    );
                    knows_pace = true;
                }
            }
            Ok(())
        })
    }

    /// The checkpoint that a cut-off run with the same settings left.
    fn resumed(&self) -> Option<Progress> {
        let wanted = self.provenance.for_format(CHECKPOINT);
        let found: Progress =
            self.context.reusable(&self.checkpoint_path(), CHECKPOINT, &wanted)?;
        let fits = |network: &Network| network.fits(relative::COLUMNS, 2);
        if !found.measured.iter().all(fits)
            || !fits(&found.network)
            || !found.adam.fits(&found.network)
        {
            return None;
        }
        let console = &self.context.console;
        console.progress(format_args!("resuming from the checkpoint after {} games", found.games));
        Some(found)
    }

    /// Whether a run of this name was cut off. Its settings or its bot may have been others.
    fn has_any_checkpoint(&self) -> bool {
        let is_own =
            |file: &String| file.rsplit_once('-').is_some_and(|(name, _)| name == self.name);
        self.context.folder.names("checkpoints", ".json").iter().any(is_own)
    }

    /// Trains the network, or goes on from a checkpoint.
    pub fn train(&self, network: Network) -> Result<Trained<'_>> {
        let claim = self.context.folder.claim("self-play", self.name)?;
        let mut now = match self.resumed() {
            Some(progress) => progress,
            None => {
                if self.context.reuse && self.has_any_checkpoint() {
                    self.context.console.note(
                        "starting anew: the run that was cut off had other settings, files or \
                         another build",
                    );
                }
                Progress {
                    games: 0,
                    curve: Vec::new(),
                    measured: Vec::new(),
                    adam: Adam::new(&network),
                    network,
                    forfeits: 0,
                }
            }
        };
        if !now.measured.is_empty() {
            let points = std::mem::take(&mut now.curve);
            for (point, network) in points.iter().zip(std::mem::take(&mut now.measured)) {
                self.measure(&mut now, network, point.games)?;
            }
        }
        self.learn(&mut now)?;
        Ok(Trained { practice: self, progress: now, _claim: claim })
    }
}

/// A finished training whose model is not stored yet.
pub struct Trained<'a> {
    practice: &'a Practice<'a>,
    pub progress: Progress,
    _claim: Lock,
}

impl Trained<'_> {
    pub fn store(self, training: Training) -> Result<Model> {
        let Practice { context, name, provenance, .. } = self.practice;
        let mut model = Model::of_network(&Encoder::of_list("relative")?, self.progress.network);
        model.rules = Some(context.rules());
        let file = ModelFile { training, model };
        context.store(vec![model_files::staged(context, name, provenance, &file)?])?;
        // A short run never saved one.
        std::fs::remove_file(self.practice.checkpoint_path()).ok();
        Ok(file.model)
    }
}
