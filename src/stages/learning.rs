//! What the stages that learn by playing share: the curve, the progress bar and the checkpoints.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Context, model_files, strength};
use crate::arena::rounds_for;
use crate::bots::Player;
use crate::error::{Result, require};
use crate::features::{Encoder, Model};
use crate::learn::Network;
use crate::random::Purpose;
use crate::render::Cell;
use crate::results::{Milestone, ModelFile, Training};
use crate::selfplay::{Budget, Exercise, Learning};
use crate::store::folder::slug;
use crate::store::lock::Lock;
use crate::store::{CHECKPOINT, Document, Inputs, MODEL, Provenance, Staged, walk};

pub const CURVE_POINTS: u64 = 10;
const CHECKPOINT_TIME: Duration = Duration::from_secs(3);

/// Large networks are saved less often, so that saving takes at most one part in so many.
const WORK_PER_SAVE: u32 = 100;

/// After so long, the user hears how long the rest will take, if that is [`LONG_WAIT`] or more.
const PACE_TIME: Duration = Duration::from_secs(10);

const LONG_WAIT: Duration = Duration::from_secs(600);

pub fn check_learning_rate(rate: f64) -> Result<()> {
    require!(
        rate > 0.0 && rate <= 0.1,
        "the learning rate is {rate}; choose one above 0 and at most 0.1"
    );
    Ok(())
}

/// The body of a checkpoint. `P` is a point of the curve.
#[derive(Serialize, Deserialize)]
struct Checkpoint<L, P> {
    learning: L,
    curve: Vec<P>,
}

/// One training, which goes on from its checkpoint if it was cut off.
pub struct PlayTraining<'a> {
    context: &'a Context,
    name: String,
    provenance: Provenance,
    _claim: Lock,
}

impl<'a> PlayTraining<'a> {
    /// `provenance` has all that goes into the networks of this name.
    pub fn claim(context: &'a Context, name: &str, provenance: &Provenance) -> Result<Self> {
        let _claim = context.folder.claim("self-play", name)?;
        Ok(Self {
            context,
            name: name.into(),
            provenance: provenance.for_format(CHECKPOINT),
            _claim,
        })
    }

    /// The same for networks that go into a file of their own.
    pub fn of_file(
        context: &'a Context,
        path: &Path,
        settings: Value,
        inputs: Inputs,
    ) -> Result<Self> {
        // A file that cannot be written should show before the training, not after it.
        Staged::new(path)?;
        let provenance = Provenance::new(CHECKPOINT, context.seed(), settings, inputs);
        Self::claim(context, &slug(walk::name_of(path)), &provenance)
    }

    fn checkpoint(&self) -> PathBuf {
        self.context.folder.checkpoint(&format!("{}-{}", self.name, self.provenance.tag()))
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

    fn resumed<P: DeserializeOwned>(&self, first: Learning) -> Checkpoint<Learning, P> {
        let Context { console, folder, reuse, .. } = self.context;
        let found: Option<Checkpoint<Learning, P>> =
            self.context.reusable(&self.checkpoint(), CHECKPOINT, &self.provenance);
        if let Some(found) = found.filter(|found| first.fits(&found.learning)) {
            console.progress(format_args!(
                "resuming from the checkpoint after {} games",
                found.learning.games
            ));
            return found;
        }
        let is_own =
            |file: &String| file.rsplit_once('-').is_some_and(|(name, _)| name == self.name);
        if *reuse && folder.names("checkpoints", ".json").iter().any(is_own) {
            console.note(
                "starting anew: the run that was cut off had other settings, files or another \
                 build",
            );
        }
        Checkpoint { learning: first, curve: Vec::new() }
    }

    /// Trains the networks. Ten times along the way, `measure` adds a point to the curve.
    pub fn run<P: Serialize + DeserializeOwned>(
        &self,
        exercise: &impl Exercise,
        budget: Budget,
        networks: Vec<Network>,
        mut measure: impl FnMut(&mut Learning) -> Result<P>,
    ) -> Result<(Learning, Vec<P>)> {
        let Checkpoint { mut learning, mut curve } = self.resumed(Learning::new(networks));
        let first_game = learning.games;
        let bar =
            self.context.console.bar("training", budget.games, "games").with_position(first_game);
        let points_due = |games: u64| games * CURVE_POINTS / budget.games;
        let started = Instant::now();
        let mut next_save = started + CHECKPOINT_TIME;
        let mut knows_pace = false;

        budget.train(exercise, &mut learning, self.context.threads, |now| {
            if points_due(now.games) > points_due(bar.position()) {
                curve.push(measure(now)?);
            }
            bar.set_position(now.games);

            // A long training is saved at its end too, since a long test may follow.
            let saving = Instant::now();
            if saving > next_save
                || now.games == budget.games && started.elapsed() > CHECKPOINT_TIME
            {
                let body = Checkpoint { learning: &*now, curve: curve.iter().collect() };
                let document = Document { provenance: self.provenance.clone(), body };
                Staged::holding(self.checkpoint(), &document.compact())?.commit()?;
                next_save = saving + CHECKPOINT_TIME.max(WORK_PER_SAVE * saving.elapsed());
            }
            if !knows_pace && started.elapsed() > PACE_TIME {
                self.tell_of_long_wait(
                    started.elapsed(),
                    now.games - first_game,
                    budget.games - now.games,
                );
                knows_pace = true;
            }
            Ok(())
        })?;
        Ok((learning, curve))
    }

    /// Stores what was learned, and then drops the checkpoint.
    pub fn store(self, file: Staged) -> Result<()> {
        self.context.store(vec![file])?;
        // A short run never saved one.
        std::fs::remove_file(self.checkpoint()).ok();
        Ok(())
    }

    /// The same for a network like that of the bot `net`, which becomes a model.
    pub fn store_model(self, network: Network, training: Training) -> Result<ModelFile> {
        let mut model = Model::of_network(&Encoder::of_list("relative")?, network);
        model.rules = Some(self.context.rules());
        let file = ModelFile { training, model };
        let provenance = self.provenance.for_format(MODEL);
        let staged = model_files::staged(self.context, &self.name, &provenance, &file)?;
        self.store(staged)?;
        Ok(file)
    }
}

/// The first player's strength against the second, once it has learned from so many `games`.
pub fn milestone(
    context: &Context,
    players: &[Player; 2],
    test_games: u64,
    games: u64,
) -> Result<Milestone> {
    let tally =
        strength::test_games(context, Purpose::Tuning, players, 0..rounds_for(test_games)?, || ())?
            .0;
    context.console.progress(format_args!(
        "after {games} games it wins {} against {}",
        Cell::Rate(tally.win_rate()),
        players[1].name()
    ));
    Ok(Milestone {
        games,
        win_rate: tally.win_rate(),
        ci95: tally.ci95(),
        forfeits: tally.forfeits()[1],
    })
}
