//! The evolution stage: a linear evaluation whose weights are bred by how well a search bot plays
//! with them.

use crate::input::json::one_or_more;
use serde_json::json;
use std::path::PathBuf;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::tournament::{self, Start};
use super::{Context, FeatureChoice, Stage, model_files, players, ranking, strength};
use crate::arena::{Arena, Conditions, Dealer, rounds_for};
use crate::bots::{Player, Spec};
use crate::error::{Result, bad_input};
use crate::features::{Definitions, Encoder, Extras, FeatureSide, Model, sets};
use crate::learn::{Evolution, Fitness, Network, Output};
use crate::random::Purpose;
use crate::results::{ModelFile, Played, Setup, StoredModel, Training};
use crate::store::{MODEL, Provenance, check_name};

/// The length of all weights together. At 1, the logistic curve would keep every value near 0.5.
const STEEPNESS: f64 = 3.0;
/// What a spec calls the model under trial. No stored model can have this name.
const CANDIDATE: &str = ".candidate";
const USUAL_FEATURES: &str = include_str!("../../configs/evaluation.features");

/// The settings that decide what is bred.
#[derive(Clone, Serialize, Deserialize)]
pub struct Breeding {
    bot: String,
    features: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    feature_file: Vec<PathBuf>,
    games: u64,
    phase_two: bool,
    #[serde(flatten)]
    pub evolution: Evolution,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EvolutionSettings {
    pub name: String,
    pub test_games: u64,
    #[serde(flatten)]
    pub breeding: Breeding,
}

impl Default for EvolutionSettings {
    fn default() -> Self {
        let breeding = Breeding {
            bot: "rdeep".into(),
            features: None,
            feature_file: Vec::new(),
            games: 300,
            phase_two: false,
            evolution: Evolution::default(),
        };
        Self { name: "evolved".into(), test_games: 4000, breeding }
    }
}

keys! { EVOLUTION_KEYS, "Evolution":
    /// The model's name
    name: Text "NAME",
    /// The bot that takes the evaluation as its heuristic, and plays against itself with the
    /// default one
    bot: Bot "BOT",
    /// The features to weigh, best of like sizes [default: eight about points and the hand]
    features: Text "SET",
    /// A file of your own features, as expressions or in Python
    feature_file: Files "FILE",
    /// Games for each candidate in each generation, each deal from both seats
    games: Number "N",
    /// Start each deal in phase two, where alphabeta searches
    phase_two: Switch,
    /// The candidates in a generation
    population: Number "N",
    /// The number of generations
    generations: Number "N",
    /// The largest change that a mutation makes to a weight; all weights together have length 1
    mutation: Number "SIZE",
    /// Games on fresh deals to test the result against the default heuristic; 0 plays none
    test_games: Number "N",
}

pub struct Evolved {
    pub model: StoredModel,
    /// The bot with the evolved heuristic against the bot with the default one.
    pub test: Option<Played>,
}

/// A model with one weight for each gene, and a bias of 0.
fn model_of(encoder: &Encoder, genes: &[f64]) -> Model {
    let mut weights = Array2::zeros((genes.len() + 1, 1));
    for (input, gene) in genes.iter().enumerate() {
        weights[(input, 0)] = (STEEPNESS * gene) as f32;
    }
    Model::of_network(encoder, Network::linear(&weights, Output::Logistic))
}

impl Breeding {
    /// The user's choice of features, unless they left it to us.
    fn chosen_features(&self) -> Option<FeatureChoice> {
        if self.features.is_none() && self.feature_file.is_empty() {
            return None;
        }
        Some(FeatureChoice {
            features: self.features.clone().unwrap_or(sets::OWN.into()),
            feature_file: self.feature_file.clone(),
            // A search stops in a world with all cards known, and asks about just that position.
            side: FeatureSide::Paper,
            ..FeatureChoice::default()
        })
    }

    fn encoder(&self, context: &Context) -> Result<Encoder> {
        if let Some(choice) = self.chosen_features() {
            return ranking::encoder(context, &choice);
        }
        let definitions = Definitions::parse(USUAL_FEATURES, "evaluation.features")?;
        let extras = Extras { definitions: definitions.stored().to_vec(), ..Extras::default() };
        sets::encoder(sets::OWN, &extras, &|| Ok(Vec::new()))
    }

    /// The parts of the bot that consult a heuristic in these games.
    fn tunable_parts(&self, spec: &Spec) -> Vec<usize> {
        // With a start in phase two, the first bot of `A+B` never moves.
        let first_to_move = if self.phase_two { spec.parts.len() - 1 } else { 0 };
        let mut parts = spec.parts_taking("heuristic");
        parts.retain(|&part| part >= first_to_move && spec.consults_heuristic(part));
        parts
    }

    /// The bot with a model as its heuristic. In `A+B`, that goes to the last bot that uses one.
    fn with_heuristic(&self, model: &str) -> Result<Spec> {
        let spec = Spec::parse(&self.bot)?;
        match self.tunable_parts(&spec).last() {
            Some(&part) => spec.with_option(part, "heuristic", model),
            None => Err(bad_input!(
                "`{}` never consults a heuristic, so there is nothing to evolve. Use rdeep, or a \
                 search that stops early, such as alphabeta:depth=3",
                self.bot
            )),
        }
    }

    /// Returns the best genes, and the fitness of each generation.
    fn breed(
        &self,
        context: &Context,
        encoder: &Encoder,
        opponent: &Player,
    ) -> Result<(Vec<f64>, Vec<Fitness>)> {
        let spec = self.with_heuristic(CANDIDATE)?;
        let candidates = self.evolution.generations * self.evolution.population;
        let bar = context.console.bar("evolving", candidates as u64, "candidates");
        let win_rate = |genes: &[f64], seed: u64| {
            let model = model_of(encoder, genes);
            let candidate = players::with_candidate(context, &spec, CANDIDATE, &model)?;
            let mut dealer = Dealer::new(context.rules(), seed, Purpose::Tuning);
            dealer.starts_in_phase_two = self.phase_two;
            let players = [candidate, opponent.clone()];
            let tally = Arena::new(Conditions::of_deals(dealer), &players, 1)
                .tally([0, 1], rounds_for(self.games)?)?;
            strength::require_few_forfeits(opponent, tally.forfeits()[1], tally.games())?;
            bar.inc(1);
            Ok(tally.win_rate())
        };
        self.evolution.run(encoder.columns().len(), context.seed(), context.threads, win_rate)
    }
}

impl EvolutionSettings {
    fn test(&self, context: &Context) -> Result<Played> {
        let evolved = self.breeding.with_heuristic(&self.name)?;
        let setup = Setup {
            bots: vec![evolved.text, self.breeding.bot.clone()],
            games: self.test_games,
            phase_two: self.breeding.phase_two,
            ..Setup::default()
        };
        let context = &context.with_trained(&self.name);
        tournament::play(context, &setup.plan(context, None)?, Start::ResumeIfSame)
    }
}

impl Stage for EvolutionSettings {
    type Outcome = Evolved;

    const KEYS: &[KeyGroup] = &[EVOLUTION_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let breeding = &self.breeding;
        checks.at("name", check_name(&self.name))?;
        breeding.evolution.validate()?;
        checks.at("games", rounds_for(breeding.games))?;
        if self.test_games > 0 {
            checks.at("test_games", rounds_for(self.test_games))?;
        }
        if breeding.evolution.generations == 1 {
            checks.unused("mutation", "one generation has no children");
        }

        let spec = checks.at("bot", breeding.with_heuristic(&self.name))?;
        if breeding.tunable_parts(&spec).len() > 1 {
            checks.context.console.warn(format_args!(
                "in `{}`, only the bot for phase two gets the evolved heuristic",
                breeding.bot
            ));
        }
        if spec.models().all(|model| model != self.name) {
            return Err(bad_input!(
                "`{}` is a built-in heuristic, so a model of that name could not play; choose \
                 another name",
                self.name
            ));
        }

        if let Some(choice) = breeding.chosen_features()
            && let Some(encoder) = choice.check(checks)?
            && !encoder.is_positional()
        {
            let fault = bad_input!("these features rate moves, but a heuristic rates positions");
            return checks.at("features", Err(fault));
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Evolved> {
        let breeding = &self.breeding;
        model_files::reserve(context, &self.name)?;
        let lineup = players::lineup(context, &[Spec::parse(&breeding.bot)?])?;
        let encoder = breeding.encoder(context)?;
        let context = &lineup.context(context);
        let settings = json!({
            "evolve": breeding,
            "columns": encoder.columns(),
            "extras": encoder.extras(),
            "rules": lineup.rules,
        });
        let provenance = Provenance::new(MODEL, context.seed(), settings, lineup.inputs.clone());

        if model_files::reusable(context, &self.name, &provenance).is_some() {
            context.console.reused("model");
        } else {
            let (genes, fitness) = breeding.breed(context, &encoder, &lineup.players[0])?;
            let model = Model { rules: Some(lineup.rules), ..model_of(&encoder, &genes) };
            let file = ModelFile { training: Training::Evolved(fitness), model };
            context.store(vec![model_files::staged(context, &self.name, &provenance, &file)?])?;
        }

        let test = if self.test_games > 0 { Some(self.test(context)?) } else { None };
        Ok(Evolved { model: StoredModel::read(&context.folder, &self.name)?, test })
    }
}
