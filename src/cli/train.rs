//! `schnap train`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::learn::learner::{Learner, LearnerKind};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::dataset::{Recipe, Source};
use crate::stages::training::{Job, Stored, Trained, confusion_sheet};
use crate::store::folder::slug;
use crate::tables::Roles;

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11
  schnap train --features control --hidden 128,32 --activation tanh --name wide
  schnap train --data mine.csv --learner logistic
  schnap train --features paper-mixed --learner c45 --cv 10";

/// Rows of one game share their label, so this many are only some thirty games.
const FEW_ROWS: usize = 500;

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
        let table_name =
            self.data.as_ref().map(|path| path.file_stem().unwrap_or_default().to_string_lossy());
        let name = self.name.unwrap_or_else(|| {
            slug(table_name.as_deref().unwrap_or(&self.recipe.features.to_lowercase()))
        });
        let job = Job { context, name: &name, learner: &self.learner };
        job.check()?;
        let data = match self.data {
            Some(path) => path,
            None => {
                let announce = |path: &std::path::Path| {
                    context
                        .console
                        .note(format_args!("making the dataset {} first", path.display()))
                };
                Source::new(context, &self.recipe)?
                    .write(context, &Default::default(), announce)?
                    .path
            }
        };
        let trained = job.on_file(&data, &self.roles)?;
        if trained.reused {
            context.console.note("this model is stored already, and is reused");
        }
        if trained.stored.training.epochs == self.learner.schedule.max_epochs
            && self.learner.schedule.epochs.is_none()
        {
            context.console.note(
                "training was still gaining when it ended; raise --max-epochs or --learning-rate",
            );
        }
        let (learner, Stored { training, model }) = (&self.learner, &trained.stored);
        if learner.kind != LearnerKind::Mlp
            && (&learner.shape, &learner.schedule) != (&Default::default(), &Default::default())
        {
            context.console.note(format_args!(
                "the network's flags, such as --hidden and --epochs, have no effect on {}",
                learner.kind
            ));
        }
        if let held_out @ ..FEW_ROWS = (training.rows as f64 * learner.validation).ceil() as usize {
            context.console.note(format_args!("only about {held_out} rows are held out, so the validation figure is mostly chance; use more data, or --cv"));
        }
        model.rules.into_iter().for_each(|rules| context.note_other_rules("the table", rules));
        print(&name, &trained, output)
    }
}

fn print(name: &str, trained: &Trained, output: &Output) -> Result<()> {
    let (training, model) = (&trained.stored.training, &trained.stored.model);
    let mut result = json!({
        "model": trained.path.to_string_lossy(),
        "name": name,
        "rows": training.rows,
        "columns": model.columns.len(),
        "epochs": training.epochs,
        "training_accuracy": training.training_accuracy,
        "validation_accuracy": training.validation_accuracy,
        "seconds": trained.seconds,
    });
    super::inspect::add_tree_sizes(model, &mut result);
    if let Some(cv) = &training.cv {
        result["cv"] = json!(cv);
        result["cv"]["classes"] = json!(model.label.levels);
    }
    output.result(&result, || {
        let (size, measure) = (
            ["leaves", "size"].map(|key| result[key].as_u64()),
            if model.label.is_numeric() { "R²" } else { "accuracy" },
        );
        let figures = row![
            name,
            training.rows,
            model.columns.len(),
            Some(training.epochs).filter(|&epochs| epochs > 0),
            size[0],
            size[1],
            Cell::Rate(training.training_accuracy),
            Cell::Rate(training.validation_accuracy),
            trained.seconds.map(|seconds| Cell::Number(seconds, 2))
        ];
        let header = [
            "model",
            "rows",
            "columns",
            "epochs",
            "leaves",
            "size",
            &format!("training {measure}"),
            &format!("validation {measure}"),
            "seconds",
        ];
        let sheet = Sheet::new(header, [figures]).without_empty_columns();
        let folded = training.cv.as_ref().map_or(String::new(), |cv| {
            let confusion = confusion_sheet(&cv.confusion, &model.label.levels);
            format!(
                "\nOver {} folds: accuracy {}, kappa {:.3}\n\n{confusion}",
                cv.folds,
                Cell::Rate(cv.accuracy),
                cv.kappa
            )
        });
        let plays = if model.encoder().is_ok() {
            format!("; it plays as ml:{}", quoted(name))
        } else {
            String::new()
        };
        format!("{sheet}{folded}\nStored in {}{plays}\n", trained.path.display())
    })
}
