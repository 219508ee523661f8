//! Generations of models, each learning from all games that its ancestors played.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::dataset::{Recipe, Source};
use super::training::Job;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::input::limits::{self, within};
use crate::input::names::named;
use crate::learn::learner::Learner;
use crate::learn::network::{Activation, Shape};
use crate::random::repeat_seed;
use crate::report::page::Section;
use crate::report::plot::{Axis, Lines};
use crate::report::sheet::{Cell, Sheet, row};
use crate::store::document::{Document, ITERATION, Inputs, MODEL, Provenance};
use crate::store::staged::Staged;
use crate::tables::table::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parents {
    Recent,
    Validation,
}

named!(Parents, "choice of parents", { Recent => "recent", Validation => "validation" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(
    mut_arg("features", |arg| arg.default_value("state-action")),
    mut_arg("teacher", |arg| arg.default_value("rand").help("The bot whose games the first generation learns from")),
    mut_arg("games", |arg| arg.default_value("1500").help("The games that each generation adds")),
    mut_arg("hidden", |arg| arg.default_value("30")),
    mut_arg("activation", |arg| arg.default_value("tanh")),
)]
pub struct Iteration {
    /// The number of models to train
    #[arg(long, value_name = "N", default_value_t = Self::default().generations)]
    pub generations: usize,
    /// The two models that play a generation's games: the newest (recent) or the most accurate (validation)
    #[arg(long, value_name = "RULE", default_value_t = Self::default().parents)]
    pub parents: Parents,
    #[command(flatten)]
    #[serde(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    #[serde(flatten)]
    pub learner: Learner,
}

impl Default for Iteration {
    fn default() -> Self {
        let recipe = Recipe {
            features: "state-action".into(),
            teacher: "rand".into(),
            games: 1500,
            ..Recipe::default()
        };
        let mut learner = Learner::default();
        learner.shape = Shape { hidden: vec![30], activation: Activation::Tanh, ..learner.shape };
        Self { generations: 7, parents: Parents::Recent, recipe, learner }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    pub model: String,
    pub parents: [String; 2],
    pub rows: usize,
    pub epochs: usize,
    pub validation_accuracy: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lineage {
    pub generations: Vec<Generation>,
}

impl Generation {
    pub fn bot(&self) -> String {
        format!("ml:{}", quoted(&self.model))
    }
}

impl Iteration {
    pub fn model_names(&self, name: &str) -> Result<Vec<String>> {
        within("the number of generations", self.generations, 1, limits::GENERATIONS)?;
        within(
            "the games of all generations",
            self.recipe.games.saturating_mul(self.generations as u64),
            1,
            limits::DATASET_GAMES,
        )?;
        Ok((1..=self.generations).map(|number| format!("{name}-{number}")).collect())
    }

    fn parents(&self, earlier: &[Generation]) -> [String; 2] {
        let mut ranked: Vec<&Generation> = earlier.iter().collect();
        if self.parents == Parents::Validation {
            ranked.sort_by(|a, b| a.validation_accuracy.total_cmp(&b.validation_accuracy));
        }
        let teacher = self.recipe.teacher.clone();
        match ranked[..] {
            [] => [self.recipe.opponent.clone().unwrap_or_else(|| teacher.clone()), teacher],
            [only] => [teacher, only.bot()],
            [.., second, first] => [second.bot(), first.bot()],
        }
    }

    /// Trains the models `NAME-1`, `NAME-2` and so on.
    pub fn train(&self, context: &Context, name: &str) -> Result<Document<Lineage>> {
        let names = self.model_names(name)?;
        names.iter().try_for_each(|name| Job { context, name, learner: &self.learner }.check())?;
        let _claim = context.folder.claim("iteration", name)?;
        let (mut generations, mut sources, mut inputs) =
            (Vec::new(), Vec::<(Source, Context)>::new(), Inputs::new());
        let (mut table, mut watched, mut history) = (Table::default(), 0, Vec::new());
        for (index, model) in names.into_iter().enumerate() {
            let parents = self.parents(&generations);
            let mut context = context.for_one_of(1, repeat_seed(context.seed(), index));
            context.aliases.retain(|alias, _| !alias.starts_with(&format!("{name}-")));
            let recipe = Recipe {
                teacher: parents[0].clone(),
                opponent: Some(parents[1].clone()),
                ..self.recipe.clone()
            };
            let source = Source::new(&context, &recipe)?;
            let (origin, made) = (source.origin(), source.provenance(context.seed()));
            history.push(made.settings);
            inputs.extend(made.inputs);
            sources.push((source, context.clone()));

            let job = Job { context: &context, name: &model, learner: &self.learner };
            let provenance = Provenance::new(
                MODEL,
                context.seed(),
                json!({ "learner": self.learner, "datasets": history }),
                inputs.clone(),
            );
            let trained = match job.finished(&provenance) {
                Some(trained) => trained,
                None => {
                    for (source, context) in sources.drain(..) {
                        let games = source.table(&context)?;
                        table = Table {
                            columns: games.columns.clone(),
                            label: games.label.clone(),
                            ..table
                        };
                        table.append(&games, watched);
                        watched += self.recipe.games as u32;
                    }
                    job.train(&table, Some(origin), provenance)?
                }
            };
            let training = trained.stored.training;
            generations.push(Generation {
                model,
                parents,
                rows: training.rows,
                epochs: training.epochs,
                validation_accuracy: training.validation_accuracy,
            });
        }
        let document = Document {
            provenance: Provenance::new(ITERATION, context.seed(), json!(self), inputs),
            body: Lineage { generations },
        };
        context
            .store(vec![Staged::holding(context.folder.iteration(name), &document.pretty())?])?;
        Ok(document)
    }
}

impl Lineage {
    pub fn show(&self, section: &mut Section) {
        let points = (1..)
            .zip(&self.generations)
            .map(|(number, one): (usize, _)| (number.to_string(), one.validation_accuracy.into()));
        let plot = Lines::over(
            Axis::plain("generation"),
            Axis::rate("validation accuracy"),
            points.collect(),
        );
        section.plot(
            "accuracy",
            "Each generation's accuracy on the games held out from its own data.",
            &plot,
        );
        let rows = self.generations.iter().map(|one| {
            row![
                &one.model,
                one.parents.join(" vs "),
                one.rows,
                one.epochs,
                Cell::Rate(one.validation_accuracy)
            ]
        });
        section.table(
            "generations",
            "All earlier games are kept.",
            Sheet::new(["model", "new games", "rows", "epochs", "validation accuracy"], rows),
        );
    }
}
