//! Trains one generation after another, and keeps the record of who learned from whom.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bots::Spec;
use crate::error::Result;
use crate::features::Encoder;
use crate::input::names::named;
use crate::learn::Learner;
use crate::results::{Generation, Lineage};
use crate::stages::games::Observation;
use crate::stages::training::Trainer;
use crate::stages::{Context, Recipe, model_files, ranking};
use crate::store::{Document, ITERATION, Inputs, MODEL, Provenance, Staged};
use crate::tables::Table;

/// Which two earlier models play a generation's games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parents {
    Recent,
    Validation,
}

named!(Parents, "choice of parents", { Recent => "recent", Validation => "validation" });

/// The settings that decide what the generations learn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generations {
    pub generations: usize,
    pub parents: Parents,
    #[serde(flatten)]
    pub recipe: Recipe,
    #[serde(flatten)]
    pub learner: Learner,
}

/// The games of all generations so far. They are played only when a model must really be trained,
/// so a run whose models are all stored plays none.
struct Experience {
    table: Table,
    games_in_table: u32,
    unplayed: Vec<(Observation, Context)>,
    /// The settings of each generation's games, and the files that went into them.
    datasets: Vec<Value>,
    inputs: Inputs,
}

impl Experience {
    fn new(encoder: &Encoder) -> Self {
        Self {
            table: Table::of_games(encoder.columns()),
            games_in_table: 0,
            unplayed: Vec::new(),
            datasets: Vec::new(),
            inputs: Inputs::new(),
        }
    }

    fn add(&mut self, observation: Observation, context: &Context) {
        let provenance = observation.provenance(context.seed());
        self.datasets.push(provenance.settings);
        self.inputs.extend(provenance.inputs);
        self.unplayed.push((observation, context.clone()));
    }

    fn table(&mut self) -> Result<&Table> {
        for (observation, context) in self.unplayed.drain(..) {
            self.table.append(&observation.table(&context)?, self.games_in_table);
            self.games_in_table += observation.recipe.games as u32;
        }
        Ok(&self.table)
    }
}

impl Generations {
    /// The specs of the two bots that play the next generation's games.
    fn next_parents(&self, earlier: &[Generation]) -> [String; 2] {
        let mut best_last: Vec<&Generation> = earlier.iter().collect();
        if self.parents == Parents::Validation {
            best_last.sort_by(|a, b| a.validation_accuracy.total_cmp(&b.validation_accuracy));
        }
        let bot = |generation: &Generation| Spec::of_model(&generation.model).text;
        let teacher = self.recipe.teacher.clone();
        match best_last[..] {
            [] => [self.recipe.opponent.clone().unwrap_or(teacher.clone()), teacher],
            [only] => [teacher, bot(only)],
            [.., second, best] => [bot(second), bot(best)],
        }
    }

    pub(super) fn train(
        &self,
        context: &Context,
        name: &str,
        models: &[String],
    ) -> Result<Document<Lineage>> {
        for model in models {
            model_files::reserve(context, model)?;
        }
        let _claim = context.folder.claim("iteration", name)?;

        // All generations share one table, so a ranked set is settled once for all of them.
        let encoder = Arc::new(ranking::encoder(context, &self.recipe.columns)?);
        let mut experience = Experience::new(&encoder);
        let mut generations = Vec::new();
        let mut context = context.clone();
        for (index, model) in models.iter().enumerate() {
            let parents = self.next_parents(&generations);
            let [teacher, opponent] = parents.clone();
            let recipe = Recipe { teacher, opponent: Some(opponent), ..self.recipe.clone() };
            let lineup = recipe.lineup(&context)?;
            // An outside teacher's games stay in the table, so no later model is reused either.
            context = lineup.context(&context);

            let own_context = context.for_repeat(index);
            let observation = Observation::new(&context, recipe, lineup, Arc::clone(&encoder))?;
            let origin = observation.origin();
            experience.add(observation, &own_context);

            let settings = json!({ "learner": self.learner, "datasets": experience.datasets });
            let provenance =
                Provenance::new(MODEL, own_context.seed(), settings, experience.inputs.clone());
            let trainer = Trainer { context: &own_context, name: model, learner: &self.learner };
            let trained = match trainer.finished(&provenance) {
                Some(trained) => trained,
                None => trainer.train(experience.table()?, origin, &provenance)?,
            };
            generations.push(Generation {
                model: model.clone(),
                parents,
                rows: trained.fit.rows,
                epochs: trained.fit.epochs,
                validation_accuracy: trained.fit.validation_accuracy,
                validation_ci95: trained.fit.validation_ci95,
            });
            context = context.with_trained(model);
        }

        let provenance = Provenance::new(ITERATION, context.seed(), json!(self), experience.inputs);
        let document = Document { provenance, body: Lineage { generations } };
        context
            .store(vec![Staged::holding(context.folder.iteration(name), &document.pretty())?])?;
        Ok(document)
    }
}
