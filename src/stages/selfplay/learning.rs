//! The loop of self-play: play a batch, step, and now and then measure and save a checkpoint.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::batch::{BATCH_GAMES, SHARES, SharedBatch};
use super::{Course, SelfPlaySettings};
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::{Player, net};
use crate::error::Result;
use crate::features::{Encoder, Model, relative};
use crate::learn::network::{Adam, Network};
use crate::random::Purpose;
use crate::report::sheet::Cell;
use crate::stages::context::Context;
use crate::stages::model_files;
use crate::store::document::{CHECKPOINT, Document, Provenance};
use crate::store::model::{Milestone, ModelFile, Training};
use crate::store::staged::Staged;
use crate::{interrupt, parallel};

const CURVE_POINTS: u64 = 10;
const CHECKPOINT_TIME: Duration = Duration::from_secs(3);

/// All that changes while the network learns.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    games: u64,
    curve: Vec<Milestone>,
    /// With an outside opponent, the network at each point of the curve. That bot's files may
    /// change before a run resumes, so its points are then measured again.
    measured: Vec<Network>,
    network: Network,
    adam: Adam,
}

pub struct SelfPlayRun<'a> {
    context: &'a Context,
    name: &'a str,
    course: &'a Course,
    opponent: &'a Player,
    provenance: &'a Provenance,
    checkpoint_path: PathBuf,
}

impl<'a> SelfPlayRun<'a> {
    pub fn new(
        context: &'a Context,
        settings: &'a SelfPlaySettings,
        opponent: &'a Player,
        provenance: &'a Provenance,
    ) -> Self {
        let name = &settings.name;
        let checkpoint_path = context.folder.checkpoint(&format!("{name}-{}", provenance.tag()));
        Self { context, name, course: &settings.course, opponent, provenance, checkpoint_path }
    }

    fn dealer(&self, purpose: Purpose) -> Dealer {
        Dealer::new(self.context.rules(), self.context.seed(), purpose)
    }

    fn measure(&self, network: &Network, games: u64) -> Result<Milestone> {
        let learner = net::player("self-play", Arc::new(network.clone()));
        let players = [learner, self.opponent.clone()];
        let conditions = Conditions::of_deals(self.dealer(Purpose::Tuning));
        let tally = Hall::new(conditions, &players, self.context.threads)
            .tally([0, 1], rounds_for(self.course.test_games)?)?;
        self.context.console.progress(format_args!(
            "after {games} games it wins {} against {}",
            Cell::Rate(tally.win_rate()),
            self.course.against
        ));
        Ok(Milestone { games, win_rate: tally.win_rate(), ci95: tally.ci95() })
    }

    /// Moves the weights one step along the gradient of the batch that was just played.
    fn step(&self, now: &mut Checkpoint, batch: &SharedBatch) {
        let Course { games, learning_rate, .. } = *self.course;
        let total = &mut *batch.finish();
        let rate = learning_rate * (1.0 - now.games as f64 / games as f64);
        now.adam.step(&mut now.network, &mut total.gradient, total.rows, rate as f32, 0.0);
        now.games = (now.games + BATCH_GAMES).min(games);
    }

    /// Adds a point to the curve, if the last step has passed one.
    fn measure_if_due(&self, now: &mut Checkpoint, games_before: u64) -> Result<()> {
        let points_due = |played: u64| played * CURVE_POINTS / self.course.games;
        if points_due(now.games) > points_due(games_before) {
            now.curve.push(self.measure(&now.network, now.games)?);
            if self.opponent.is_outside() {
                now.measured.push(now.network.clone());
            }
        }
        Ok(())
    }

    fn save(&self, now: &Checkpoint) -> Result<()> {
        let document = Document { provenance: self.provenance.for_format(CHECKPOINT), body: now };
        Staged::holding(&self.checkpoint_path, &document.compact())?.commit()?;
        Ok(())
    }

    fn learn(&self, start: &mut Checkpoint) -> Result<()> {
        let Course { games, exploration, .. } = *self.course;
        let batch = SharedBatch::new(&start.network, self.dealer(Purpose::SelfPlay), exploration);
        let mut played = start.games;
        let mut saved = Instant::now();
        let bar = self.context.console.bar("self-play", games, "games").with_position(played);

        // All threads read the network during a batch, and this one changes it between batches.
        let shared = RwLock::new(start);
        let play_share = |share| {
            let now = shared.read().unwrap_or_else(PoisonError::into_inner);
            batch.play(share, &now.network, now.games..games);
        };
        parallel::with_crew(self.context.threads.min(SHARES), play_share, |crew| {
            while played < games {
                interrupt::check()?;
                crew.run_round(SHARES);

                let mut now = shared.write().unwrap_or_else(PoisonError::into_inner);
                self.step(&mut now, &batch);
                self.measure_if_due(&mut now, played)?;
                played = now.games;
                bar.set_position(played);

                if saved.elapsed() > CHECKPOINT_TIME {
                    self.save(&now)?;
                    saved = Instant::now();
                }
            }
            Ok(())
        })
    }

    /// The checkpoint that a cut-off run with the same settings left.
    fn resumed(&self) -> Option<Checkpoint> {
        let wanted = self.provenance.for_format(CHECKPOINT);
        let found: Checkpoint =
            self.context.reusable(&self.checkpoint_path, CHECKPOINT, &wanted)?;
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

    /// Returns the stored model and its strength along the way.
    pub fn train_and_store(&self, network: Network) -> Result<(Model, Vec<Milestone>)> {
        let context = self.context;
        let _claim = context.folder.claim("self-play", self.name)?;
        let mut now = match self.resumed() {
            Some(checkpoint) => checkpoint,
            None => Checkpoint {
                games: 0,
                curve: Vec::new(),
                measured: Vec::new(),
                adam: Adam::new(&network),
                network,
            },
        };
        for (point, network) in now.curve.iter_mut().zip(&now.measured) {
            *point = self.measure(network, point.games)?;
        }
        self.learn(&mut now)?;

        let mut model = Model::of_network(&Encoder::of_list("relative")?, now.network);
        model.rules = Some(context.rules());
        let file = ModelFile { training: Training::SelfPlay(now.curve.clone()), model };
        context.store(vec![model_files::staged(context, self.name, self.provenance, &file)?])?;
        // A short run never saved one.
        std::fs::remove_file(&self.checkpoint_path).ok();
        Ok((file.model, now.curve))
    }
}
