//! The loop of self-play: play a batch, step, and now and then measure and save a checkpoint.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Course, SelfPlaySettings};
use crate::arena::dealer::Dealer;
use crate::arena::episodes::BatchShare;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::{Player, net};
use crate::error::Result;
use crate::features::{Encoder, Model, relative};
use crate::learn::network::{Adam, Network};
use crate::parallel;
use crate::random::Purpose;
use crate::report::sheet::Cell;
use crate::stages::context::Context;
use crate::stages::model_files;
use crate::store::document::{CHECKPOINT, Document, Provenance};
use crate::store::model::{Milestone, ModelFile, Training};
use crate::store::staged::Staged;

/// A batch is cut into the same shares at any thread count, so that its sums are the same.
const SHARES: usize = 8;
const SHARE_GAMES: u64 = 16;
const BATCH_GAMES: u64 = SHARES as u64 * SHARE_GAMES;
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

    /// Plays the next batch, and moves the weights one step.
    fn step(&self, now: &mut Checkpoint, shares: &mut [BatchShare; SHARES]) -> Result<()> {
        let Course { games, exploration, learning_rate, .. } = *self.course;
        let dealer = self.dealer(Purpose::SelfPlay);
        let first_game = |share: usize| (now.games + share as u64 * SHARE_GAMES).min(games);
        parallel::for_each(self.context.threads, shares, |index, share| {
            let numbers = first_game(index)..first_game(index + 1);
            share.learn_from(&now.network, &dealer, numbers, exploration);
        })?;

        let rows = shares.iter().map(BatchShare::rows).sum();
        let [first, others @ ..] = shares;
        for other in others {
            for (sum, part) in first.gradient.iter_mut().zip(&mut other.gradient) {
                sum.absorb(part);
            }
        }
        let rate = learning_rate * (1.0 - now.games as f64 / games as f64);
        now.adam.step(&mut now.network, &mut first.gradient, rows, rate as f32, 0.0);
        now.games = (now.games + BATCH_GAMES).min(games);
        Ok(())
    }

    fn learn(&self, now: &mut Checkpoint) -> Result<()> {
        let games = self.course.games;
        let points_due = |played: u64| played * CURVE_POINTS / games;
        let mut shares = std::array::from_fn(|_| BatchShare::new(&now.network));
        let mut saved = Instant::now();
        let bar = self.context.console.bar("self-play", games, "games").with_position(now.games);
        while now.games < games {
            let before = now.games;
            self.step(now, &mut shares)?;
            bar.set_position(now.games);

            if points_due(now.games) > points_due(before) {
                now.curve.push(self.measure(&now.network, now.games)?);
                if self.opponent.is_outside() {
                    now.measured.push(now.network.clone());
                }
            }
            if saved.elapsed() > CHECKPOINT_TIME {
                let provenance = self.provenance.for_format(CHECKPOINT);
                let document = Document { provenance, body: &*now };
                Staged::holding(&self.checkpoint_path, &document.compact())?.commit()?;
                saved = Instant::now();
            }
        }
        Ok(())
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
