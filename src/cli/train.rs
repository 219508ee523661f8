//! `schnap train`

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::features::{Encoder, Model};
use crate::input::names::echo;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::strength;
use crate::stages::training::{
    Trained, TrainingOutcome, TrainingSettings, confusion_sheet, measure_name,
};

/// The text names no more features than these. The JSON has them all.
const MOST_NAMED: usize = 40;

const EXAMPLES: &str = "\
Examples:
  schnap train --features top11
  schnap train --features top11 --side paper --rules vu2019
  schnap train --games 5000 --sweep hidden=16,64+32 --repeats 5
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
        let outcome = self.flags.run(context)?;
        let result = as_json(&outcome);
        output.result(&result, || as_text(&outcome, &result))
    }
}

/// The features that the model's columns belong to, each once. Only in our own names does a dot
/// join columns.
fn features_of(model: &Model) -> Vec<&str> {
    let is_ours = Encoder::of_columns(&model.columns, &model.extras).is_ok();
    let mut seen = BTreeSet::new();
    let features =
        model.columns.iter().map(|column| if is_ours { column.feature() } else { &column.name });
    features.filter(|&feature| seen.insert(feature)).collect()
}

fn as_json(outcome: &TrainingOutcome) -> Value {
    let Trained { name, path, model, fit, seconds, guessing, .. } = &outcome.trained;
    let mut result = json!({
        "model": path.to_string_lossy(),
        "name": name,
        "rows": fit.rows,
        "columns": model.columns.len(),
        "epochs": fit.epochs,
        "measure": if model.label.is_numeric() { "r2" } else { "accuracy" },
        "training_accuracy": fit.training_accuracy,
        "validation_accuracy": fit.validation_accuracy,
        "validation_ci95": fit.validation_ci95,
        "seconds": seconds,
        "features": features_of(model),
        "side": model.encoder().is_ok().then(|| model.side()),
        "guessing": guessing,
        "strength": outcome.strengths,
    });
    if let Some(test) = fit.test {
        result["test_accuracy"] = json!(test.value);
        result["test_ci95"] = json!(test.ci95);
    }
    if let Some(tuning) = &outcome.tuning {
        result["tuning"] = tuning.as_json();
    }
    super::inspect::add_tree_sizes(model, &mut result);
    if let Some(cv) = &fit.cv {
        result["cv"] = json!(cv);
        result["cv"]["classes"] = json!(model.label.levels);
    }
    result
}

fn features_line(model: &Model) -> String {
    let features = features_of(model);
    let mut names: Vec<String> = features.iter().take(MOST_NAMED).map(|name| echo(name)).collect();
    if features.len() > MOST_NAMED {
        names.push(format!("and {} more", features.len() - MOST_NAMED));
    }
    let side = match model.encoder() {
        Ok(encoder) if encoder.has_two_sides() => format!(", from {}", encoder.side().in_words()),
        _ => String::new(),
    };
    format!("Features{side}: {}\n", names.join(", "))
}

fn as_text(outcome: &TrainingOutcome, result: &Value) -> String {
    let Trained { name, path, model, fit, seconds, guessing, .. } = &outcome.trained;
    let mut text = String::new();
    if let Some(tuning) = &outcome.tuning {
        text += &format!("{}\n{}\n\n", tuning.sheet(), tuning.sentences().join("\n"));
    }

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
        "95% interval",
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
        fit.validation_ci95.map(Cell::RateRange),
        Cell::Number(*seconds, 2)
    ];
    text += &format!("{}\n", Sheet::new(header, [figures]).without_empty_columns());
    text += &features_line(model);
    if let Some(guessing) = guessing {
        text += &format!(
            "Always guessing {} = {} gives a validation accuracy of {}.\n",
            echo(&model.label.name),
            echo(&guessing.class),
            Cell::Rate(guessing.accuracy)
        );
    }

    if let Some(cv) = &fit.cv {
        text += &format!(
            "\nOver {} folds: accuracy {}, kappa {:.3}\n\n{}",
            cv.folds,
            Cell::Rate(cv.accuracy),
            cv.kappa,
            confusion_sheet(&cv.confusion, &model.label.levels)
        );
    }
    if outcome.tuning.is_none() && !outcome.strengths.is_empty() {
        text += &format!("\n{}", strength::sheet(&outcome.strengths));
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
