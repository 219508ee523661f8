//! The evolution stage: a linear evaluation whose weights are bred by how well a search bot plays with them.

use std::path::PathBuf;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::dataset::Recipe;
use super::players;
use super::training::{self, Stored, Training};
use crate::arena::dealer::Dealer;
use crate::arena::round::Conditions;
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::features::expression::Definitions;
use crate::features::{Encoder, Extras, Model, sets};
use crate::learn::evolution::{Evolution, Fitness};
use crate::learn::network::{Network, Output};
use crate::random::Purpose;
use crate::report::page::Section;
use crate::report::plot::{Axis, Lines, Series};
use crate::report::sheet::{Cell, Sheet, row};
use crate::store::document::{MODEL, Provenance};

/// The weights' length. At 1, the logistic curve would keep every value near a half.
const STEEPNESS: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Breeding {
    /// The bot that takes the evaluation as its heuristic, and plays against itself with the default one
    #[arg(long, default_value_t = Self::default().bot)]
    pub bot: String,
    /// The features to weigh, best of like sizes [default: eight about points and the hand]
    #[arg(long, value_name = "SET")]
    pub features: Option<String>,
    /// A file of your own features, as `name = expression`
    #[arg(long, value_name = "FILE")]
    pub feature_file: Option<PathBuf>,
    /// Games for each candidate in each generation, each deal from both seats
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
    /// Start each deal in phase two, where alphabeta searches
    #[arg(long)]
    pub phase_two: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub evolution: Evolution,
}

impl Default for Breeding {
    fn default() -> Self {
        Self {
            bot: "rdeep".into(),
            features: None,
            feature_file: None,
            games: 300,
            phase_two: false,
            evolution: Evolution::default(),
        }
    }
}

fn model(encoder: &Encoder, genes: &[f64]) -> Model {
    let weights = Array2::from_shape_fn((genes.len() + 1, 1), |(input, _)| {
        genes.get(input).map_or(0.0, |gene| (STEEPNESS * gene) as f32)
    });
    Model::of_network(encoder, Network::linear(&weights, Output::Logistic))
}

pub fn show_fitness(history: &[Fitness], section: &mut Section) {
    let series = |name: &str, figure: fn(&Fitness) -> f64| Series {
        name: name.into(),
        points: (1..).map(f64::from).zip(history.iter().map(|one| figure(one).into())).collect(),
    };
    let series = vec![series("best", |one| one.best), series("mean", |one| one.mean)];
    let plot = Lines {
        x: Axis::plain("generation"),
        y: Axis::win_rate("wins against the default"),
        places: Vec::new(),
        series,
    };
    section.plot(
        "fitness",
        "Fitness while evolving. The best is partly the luckiest, so it overstates.",
        &plot,
    );
}

/// Each column's name and weight.
pub fn weights(model: &Model) -> Vec<(&String, f64)> {
    let Some(network) = model.skill.network() else { return Vec::new() };
    model
        .columns
        .iter()
        .zip(network.layers()[0].weights().column(0))
        .map(|(column, &weight)| (&column.name, weight.into()))
        .collect()
}

pub fn show(Stored { training, model }: &Stored, section: &mut Section) {
    show_fitness(&training.fitness, section);
    let rows = weights(model).into_iter().map(|(name, weight)| row![name, Cell::Number(weight, 2)]);
    section.table("weights", "The evolved evaluation.", Sheet::new(["feature", "weight"], rows));
}

impl Breeding {
    /// The columns and the bot, once all is found sound.
    pub fn validate(&self, context: &Context) -> Result<(Encoder, Spec)> {
        self.evolution.validate()?;
        rounds_for(self.games)?;
        let encoder = if self.features.is_none() && self.feature_file.is_none() {
            let definitions = Definitions::parse(
                include_str!("../../configs/evaluation.features"),
                "evaluation.features",
            )?
            .stored()
            .to_vec();
            sets::encoder(sets::OWN, &Extras { definitions, ..Extras::default() }, &|| {
                Ok(Vec::new())
            })?
        } else {
            Recipe {
                features: self.features.clone().unwrap_or(sets::OWN.into()),
                feature_file: self.feature_file.clone(),
                ..Recipe::default()
            }
            .encoder(context)?
        };
        let spec = Spec::parse(&self.bot)?;
        players::with_heuristic(
            context,
            &spec,
            &model(&encoder, &vec![0.0; encoder.columns().len()]),
        )
        .map(|_| (encoder, spec))
    }

    pub fn breed(&self, context: &Context, name: &str) -> Result<(PathBuf, Stored)> {
        let (encoder, spec) = self.validate(context)?;
        let lineup = players::lineup(context, std::slice::from_ref(&spec))?;
        let context = &context.preferring(Some(lineup.rules));
        let settings = json!({ "evolve": self, "columns": encoder.columns(), "extras": encoder.extras(), "rules": lineup.rules });
        training::reuse_or_make(
            context,
            name,
            Provenance::new(MODEL, context.seed(), settings, lineup.inputs),
            || {
                let bar = context.console.bar(
                    "evolving",
                    (self.evolution.generations * self.evolution.population) as u64,
                    "candidates",
                );
                let (genes, fitness) = self.evolution.run(
                    encoder.columns().len(),
                    context.seed(),
                    context.threads,
                    |genes, seed| {
                        let players = [
                            players::with_heuristic(context, &spec, &model(&encoder, genes))?,
                            lineup.players[0].clone(),
                        ];
                        let dealer = Dealer {
                            starts_in_phase_two: self.phase_two,
                            ..Dealer::new(lineup.rules, seed, Purpose::Tuning)
                        };
                        let tally = Hall::new(Conditions::of_deals(dealer), &players, 1)
                            .tally([0, 1], self.games / 2)?;
                        bar.inc(1);
                        Ok(tally.win_rate())
                    },
                )?;
                Ok(Stored {
                    training: Training { fitness, ..Training::default() },
                    model: Model { rules: Some(lineup.rules), ..model(&encoder, &genes) },
                })
            },
        )
    }
}
