//! `schnap train`

use serde_json::{Value, json};

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::training::{Trained, TrainingSettings, confusion_sheet, measure_name};

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11
  schnap train --features control --hidden 128,32 --activation tanh --name wide
  schnap train --data mine.csv --learner logistic
  schnap train --features paper-mixed --learner c45 --cv 10";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub(super) flags: StageFlags<TrainingSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let trained = self.flags.run(context)?;
        let result = as_json(&trained);
        output.result(&result, || as_text(&trained, &result))
    }
}

fn as_json(Trained { name, path, model, fit, seconds }: &Trained) -> Value {
    let mut result = json!({
        "model": path.to_string_lossy(),
        "name": name,
        "rows": fit.rows,
        "columns": model.columns.len(),
        "epochs": fit.epochs,
        "measure": if model.label.is_numeric() { "r2" } else { "accuracy" },
        "training_accuracy": fit.training_accuracy,
        "validation_accuracy": fit.validation_accuracy,
        "seconds": seconds,
    });
    super::inspect::add_tree_sizes(model, &mut result);
    if let Some(cv) = &fit.cv {
        result["cv"] = json!(cv);
        result["cv"]["classes"] = json!(model.label.levels);
    }
    result
}

fn as_text(Trained { name, path, model, fit, seconds }: &Trained, result: &Value) -> String {
    let measure = measure_name(model.label.is_numeric());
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
    let figures = row![
        name,
        fit.rows,
        model.columns.len(),
        (fit.epochs > 0).then_some(fit.epochs),
        result["leaves"].as_u64(),
        result["size"].as_u64(),
        Cell::Rate(fit.training_accuracy),
        Cell::Rate(fit.validation_accuracy),
        Cell::Number(*seconds, 2)
    ];
    let mut text = Sheet::new(header, [figures]).without_empty_columns().to_string();

    if let Some(cv) = &fit.cv {
        text += &format!(
            "\nOver {} folds: accuracy {}, kappa {:.3}\n\n{}",
            cv.folds,
            Cell::Rate(cv.accuracy),
            cv.kappa,
            confusion_sheet(&cv.confusion, &model.label.levels)
        );
    }
    text += &format!("\nStored in {}", path.display());
    if model.encoder().is_ok() {
        text += &format!("; it plays as {}", Spec::of_model(name).text);
    }
    if let Some(python) = model.python_file() {
        text += &format!(" with --feature-file {}", python.file);
    }
    text + "\n"
}
