//! `schnap train`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::experiment::context::Context;
use crate::experiment::dataset::{Recipe, Source};
use crate::experiment::training::{Job, Trained};
use crate::learn::learner::Learner;
use crate::learn::tables::Roles;
use crate::report::sheet::{Cell, Sheet, row};
use crate::store::folder::slug;

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11
  schnap train --features control --hidden 128,32 --activation tanh --name wide
  schnap train --data mine.csv --learner logistic";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    recipe: Recipe,
    /// Train on this table instead of fresh games
    #[arg(long, value_name = "FILE", conflicts_with = "Recipe")]
    data: Option<PathBuf>,
    #[command(flatten)]
    roles: Roles,
    /// The model's name [default: that of the set or the table]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    learner: Learner,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let table_name = self.data.as_ref().map(|path| path.file_stem().unwrap_or_default().to_string_lossy());
        let name =
            self.name.unwrap_or_else(|| slug(table_name.as_deref().unwrap_or(&self.recipe.features.to_lowercase())));
        let job = Job { context, name: &name, learner: &self.learner };
        job.check()?;
        let data = match self.data {
            Some(path) => path,
            None => {
                let announce = |path: &std::path::Path| {
                    context.console.note(format_args!("making the dataset {} first", path.display()))
                };
                Source::new(context, &self.recipe)?.write(context, &Default::default(), announce)?.path
            }
        };
        let trained = job.on_file(&data, &self.roles)?;
        if trained.reused {
            context.console.note("this model is stored already, and is reused");
        }
        if trained.stored.training.epochs == self.learner.schedule.max_epochs && self.learner.schedule.epochs.is_none()
        {
            context.console.note("training was still gaining when it ended; raise --max-epochs or --learning-rate");
        }
        print(&name, &trained, output)
    }
}

fn print(name: &str, trained: &Trained, output: &Output) -> Result<()> {
    let (training, model) = (&trained.stored.training, &trained.stored.model);
    let result = json!({
        "model": trained.path.to_string_lossy(),
        "name": name,
        "rows": training.rows,
        "columns": model.columns.len(),
        "epochs": training.epochs,
        "training_accuracy": training.training_accuracy,
        "validation_accuracy": training.validation_accuracy,
        "seconds": trained.seconds,
    });
    output.result(&result, || {
        let accuracies = [training.training_accuracy, training.validation_accuracy].map(Cell::Rate).to_vec();
        let figures = [
            row![name, training.rows, model.columns.len(), training.epochs],
            accuracies,
            row![trained.seconds.map(|seconds| Cell::Number(seconds, 2))],
        ];
        let sheet = Sheet::new(
            ["model", "rows", "columns", "epochs", "training accuracy", "validation accuracy", "seconds"],
            [figures.concat()],
        );
        let plays = if model.encoder().is_ok() { format!("; it plays as ml:{}", quoted(name)) } else { String::new() };
        format!("{sheet}\nStored in {}{plays}\n", trained.path.display())
    })
}
