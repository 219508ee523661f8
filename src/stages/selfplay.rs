//! The self-play stage: reinforcement learning with checkpoints and a curve of strength.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::players::{self, Lineup};
use super::training::{self, Stored, Training};
use crate::arena::dealer::Dealer;
use crate::arena::episodes::BatchShare;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::net;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::features::{Encoder, Model, relative};
use crate::input::limits::{self, within};
use crate::learn::network::{Adam, Network, Shape};
use crate::parallel;
use crate::random::Purpose;
use crate::report::page::Section;
use crate::report::plot::{Axis, Lines};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::store::digest;
use crate::store::document::{CHECKPOINT, CURVE, Document, MODEL, Provenance, meta_path};
use crate::store::folder::check_name;
use crate::store::model::Milestone;
use crate::store::staged::Staged;

/// A batch is cut into the same shards at any thread count, so that its sums are the same.
const SHARDS: usize = 8;
const SHARD_GAMES: u64 = 16;
const BATCH_GAMES: u64 = SHARDS as u64 * SHARD_GAMES;
const CURVE_POINTS: u64 = 10;
const CHECKPOINT_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct SelfPlay {
    /// The number of games to learn from
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
    /// The sizes of the hidden layers
    #[arg(long, value_name = "SIZES", value_delimiter = ',', default_value = "128,32")]
    pub hidden: Vec<usize>,
    /// Start from this model of an earlier self-play, with its layers, instead of from nothing
    #[arg(long, value_name = "MODEL", conflicts_with = "hidden")]
    pub from: Option<String>,
    /// Adam's first step size, which falls evenly to 0
    #[arg(long, value_name = "RATE", default_value_t = Self::default().learning_rate)]
    pub learning_rate: f64,
    /// The share of moves that are random
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().exploration)]
    pub exploration: f64,
    /// The opponent that the curve is measured against; the network never learns from it
    #[arg(long, value_name = "BOT", default_value_t = Self::default().against)]
    pub against: String,
    /// The games for each point of the curve
    #[arg(long, value_name = "N", default_value_t = Self::default().test_games)]
    pub test_games: u64,
}

impl Default for SelfPlay {
    fn default() -> Self {
        Self {
            games: 3_000_000,
            hidden: vec![128, 32],
            from: None,
            learning_rate: 0.002,
            exploration: 0.08,
            against: "rdeep".into(),
            test_games: 4000,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    games: u64,
    curve: Vec<Milestone>,
    network: Network,
    adam: Adam,
}

pub struct Learned {
    pub path: PathBuf,
    pub curve: Vec<Milestone>,
    pub network: Network,
}

pub fn show(curve: &[Milestone], section: &mut Section) {
    let points = curve.iter().map(|point| {
        ((point.games as f64 / 1e6).to_string(), Estimate::within(point.win_rate, point.ci95))
    });
    let plot = Lines::over(
        Axis::plain("million games of self-play"),
        Axis::win_rate("wins against the test opponent"),
        points.collect(),
    );
    section.plot("strength", "Strength during self-play, with 95% intervals.", &plot);
    section.table("strength", "The same as a table.", sheet(curve));
}

fn sheet(curve: &[Milestone]) -> Sheet {
    Sheet::new(
        ["games", "win rate", "95% interval"],
        curve.iter().map(|point| {
            row![point.games, Cell::Rate(point.win_rate), Cell::RateRange(point.ci95)]
        }),
    )
}

struct Run<'a> {
    settings: &'a SelfPlay,
    context: &'a Context,
    opponent: Lineup,
    provenance: Provenance,
    checkpoint_path: PathBuf,
}

impl Run<'_> {
    fn measure(&self, at: &Checkpoint) -> Result<Milestone> {
        let conditions = Conditions::of_deals(Dealer::new(
            self.opponent.rules,
            self.context.seed(),
            Purpose::Tuning,
        ));
        let players = [
            net::player("self-play", Arc::new(at.network.clone())),
            self.opponent.players[0].clone(),
        ];
        let tally = Hall::new(conditions, &players, self.context.threads)
            .tally([0, 1], rounds_for(self.settings.test_games)?)?;
        Ok(Milestone { games: at.games, win_rate: tally.win_rate(), ci95: tally.ci95() })
    }

    fn learn(&self, at: &mut Checkpoint) -> Result<()> {
        let SelfPlay { games, exploration, learning_rate, .. } = *self.settings;
        let dealer = Dealer::new(self.opponent.rules, self.context.seed(), Purpose::SelfPlay);
        let (mut shards, mut saved) =
            ([(); SHARDS].map(|()| BatchShare::new(&at.network)), Instant::now());
        let bar = self.context.console.bar("self-play", games, "games").with_position(at.games);
        while at.games < games {
            let start = |shard: usize| (at.games + shard as u64 * SHARD_GAMES).min(games);
            parallel::for_each(self.context.threads, &mut shards, |nth, shard| {
                shard.learn_from(&at.network, &dealer, start(nth)..start(nth + 1), exploration)
            })?;
            let (rows, rate) = (
                shards.iter().map(BatchShare::rows).sum(),
                learning_rate * (1.0 - at.games as f64 / games as f64),
            );
            let [first, others @ ..] = &mut shards;
            others.iter_mut().for_each(|other| {
                first
                    .gradient
                    .iter_mut()
                    .zip(&mut other.gradient)
                    .for_each(|(sum, part)| sum.absorb(part))
            });
            at.adam.step(&mut at.network, &mut first.gradient, rows, rate as f32, 0.0);

            let before = at.games;
            at.games = (before + BATCH_GAMES).min(games);
            bar.set_position(at.games);
            if at.games * CURVE_POINTS / games > before * CURVE_POINTS / games {
                let point = self.measure(at)?;
                self.context.console.note(format_args!(
                    "after {} games it wins {} against {}",
                    point.games,
                    Cell::Rate(point.win_rate),
                    self.settings.against
                ));
                at.curve.push(point);
            }
            if saved.elapsed() > CHECKPOINT_TIME {
                Staged::holding(
                    &self.checkpoint_path,
                    &Document { provenance: self.provenance.for_format(CHECKPOINT), body: &*at }
                        .compact(),
                )?
                .commit()?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    fn resumed(&self) -> Option<Checkpoint> {
        let found: Checkpoint = self.context.reusable(
            &self.checkpoint_path,
            CHECKPOINT,
            &self.provenance.for_format(CHECKPOINT),
        )?;
        self.context
            .console
            .note(format_args!("resuming from the checkpoint after {} games", found.games));
        Some(found).filter(|found| {
            found.network.fits(relative::COLUMNS, 2) && found.adam.fits(&found.network)
        })
    }
}

impl SelfPlay {
    pub fn validate(&self) -> Result<Shape> {
        within("the number of games", self.games, 1, limits::GAMES)?;
        within("the exploration", self.exploration, 0.0, 1.0)?;
        require!(
            self.learning_rate > 0.0 && self.learning_rate <= 0.1,
            "the learning rate is {}; choose one above 0 and at most 0.1",
            self.learning_rate
        );
        rounds_for(self.test_games)?;
        let shape = Shape { hidden: self.hidden.clone(), ..Shape::default() };
        shape.validate().map(|()| shape)
    }

    /// Trains the model `name`, going on from a checkpoint of the same run if there is one.
    pub fn train(&self, context: &Context, name: &str) -> Result<Learned> {
        let shape = self.validate()?;
        let mut opponent = players::lineup(context, &[Spec::parse(&self.against)?])?;
        let network = match self
            .from
            .as_deref()
            .map(|from| players::model_path(context, from))
            .transpose()?
        {
            Some(from) => {
                opponent.inputs.insert("from".into(), digest::of_file(&from)?);
                crate::store::model::read(&from)?
                    .body
                    .model
                    .into_policy()
                    .map_err(|error| error.at(from.display()))?
            }
            None => Network::random(relative::COLUMNS, &shape, 2, context.seed())?,
        };
        let provenance = Provenance::new(
            MODEL,
            context.seed(),
            json!({ "selfplay": self, "rules": opponent.rules }),
            opponent.inputs.clone(),
        );
        let checkpoint_path =
            context.folder.checkpoint(&format!("{}-{}", check_name(name)?, provenance.tag()));
        let run = Run { settings: self, context, opponent, provenance, checkpoint_path };
        let (path, Stored { training, model }) =
            training::reuse_or_make(context, name, run.provenance.clone(), || {
                let _claim = context.folder.claim("self-play", name)?;
                let mut at = run.resumed().unwrap_or_else(|| Checkpoint {
                    games: 0,
                    curve: Vec::new(),
                    adam: Adam::new(&network),
                    network,
                });
                run.learn(&mut at)?;
                let model = Model {
                    rules: Some(run.opponent.rules),
                    ..Model::of_network(&Encoder::of_list("relative")?, at.network)
                };
                Ok(Stored {
                    training: Training { strength: at.curve, ..Training::default() },
                    model,
                })
            })?;
        let (curve, meta) = (
            context.folder.curve(name),
            Document { provenance: run.provenance.for_format(CURVE), body: () },
        );
        context.store(vec![
            Staged::holding(&curve, &sheet(&training.strength).csv())?,
            Staged::holding(meta_path(&curve), &meta.pretty())?,
        ])?;
        std::fs::remove_file(&run.checkpoint_path).ok();
        Ok(Learned { path, curve: training.strength, network: model.into_policy()? })
    }
}
