//! Models that were fitted to tables: their accuracy, their learning curves, and how they play.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Show, Shown};
use crate::bots::Spec;
use crate::error::Result;
use crate::features::{Encoder, Model};
use crate::input::echo;
use crate::render::{
    Axis, Cell, LinePlot, Plot, Section, Series, Sheet, counted, rate_interval, row, thousands,
};
use crate::results::{Strength, Trainings};
use crate::stages::{Context, Trained, TrainingOutcome, TrainingSettings};

/// The text names no more features than these. The JSON has them all.
const MOST_NAMED: usize = 40;

/// What a model's score is called.
pub fn measure_name(predicts_number: bool) -> &'static str {
    if predicts_number { "R²" } else { "accuracy" }
}

fn figures_row(model: &Trainings) -> Vec<Cell> {
    let score = model.score();
    let epochs = model.epochs().filter(|epochs| epochs.value > 0.0);
    let seconds = model.seconds();
    let folded = model.mean(|training| Some(training.fit.cv.as_ref()?.accuracy));
    let kappa = model.mean(|training| Some(training.fit.cv.as_ref()?.kappa));
    row![
        &model.name,
        (model.repeats.len() > 1).then_some(model.repeats.len()),
        model.repeats[0].columns,
        Cell::Rate(score.value),
        score.ci95.map(Cell::RateRange),
        folded.map(|accuracy| Cell::Rate(accuracy.value)),
        kappa.map(|kappa| Cell::Number(kappa.value, 3)),
        epochs.map(|epochs| Cell::Number(epochs.value, 0)),
        epochs.and_then(|epochs| epochs.ci95).map(|ends| Cell::Range(ends, 0)),
        seconds.map(|seconds| Cell::Number(seconds.value, 2)),
        seconds.and_then(|seconds| seconds.ci95).map(|ends| Cell::Range(ends, 2)),
    ]
}

fn learning_curve(model: &Trainings) -> Series {
    let mut points = Vec::new();
    for epoch in &model.repeats[0].fit.curve {
        points.push((epoch.epoch as f64, epoch.validation_loss.into()));
    }
    Series { name: model.name.clone(), points }
}

pub fn confusion_sheet(confusion: &[Vec<u64>], classes: &[String]) -> Sheet {
    let mut header = vec!["true \\ predicted"];
    let mut rows = Vec::new();
    for (class, counts) in classes.iter().zip(confusion) {
        header.push(class);
        let mut row = row![class];
        row.extend(counts.iter().map(|&count| Cell::Count(count)));
        rows.push(row);
    }
    Sheet::new(header, rows)
}

/// Models that predict a number get a table of their own, since their score is not an accuracy.
pub fn add_figures(models: &[Trainings], section: &mut Section) {
    for (table_name, predicts_number) in [("models", false), ("regressions", true)] {
        let of_this_kind = models.iter().filter(|model| model.predicts_number() == predicts_number);
        let rows: Vec<_> = of_this_kind.map(figures_row).collect();
        if rows.is_empty() {
            continue;
        }
        let measure = measure_name(predicts_number);
        let header = [
            "model",
            "trainings",
            "columns",
            &format!("validation {measure}"),
            &format!("{measure} 95%"),
            "cross-validated",
            "kappa",
            "epochs",
            "epochs 95%",
            "seconds",
            "seconds 95%",
        ];
        // Alone, the regressions keep the file name that every table of models has.
        let table_name = if rows.len() == models.len() { "models" } else { table_name };
        let sheet = Sheet::new(header, rows).without_empty_columns();
        let is_repeated = models.iter().any(|model| model.repeats.len() > 1);
        let caption = if is_repeated {
            "Means over the trainings of each model."
        } else {
            "The training of each model."
        };
        section.table(table_name, caption, sheet);
    }

    let mut series: Vec<Series> = models.iter().map(learning_curve).collect();
    series.retain(|curve| !curve.points.is_empty());
    if !series.is_empty() {
        let plot = LinePlot {
            x: Axis::plain("epoch"),
            y: Axis::plain("validation loss"),
            places: Vec::new(),
            series,
        };
        let caption = "Learning curves, from the first training of each model.";
        section.plot("learning-curves", caption, Plot::Lines(plot));
    }
}

/// A row for each model and opponent. One model alone is not named.
pub fn strength_sheet<'a>(
    tests: impl Iterator<Item = (Option<&'a String>, &'a Strength)>,
) -> Sheet {
    let rows = tests.map(|(model, Strength { against, games, win_rate, ci95, forfeits, .. })| {
        row![
            model,
            against,
            *games,
            (*forfeits > 0).then_some(*forfeits),
            Cell::Rate(*win_rate),
            Cell::RateRange(*ci95)
        ]
    });
    Sheet::new(["model", "against", "games", "FORFEITS", "win rate", "95% interval"], rows)
        .without_empty_columns()
}

/// The end of a sentence about test games.
pub fn with_forfeits(opponent: &str, forfeits: u64) -> String {
    if forfeits == 0 {
        return String::new();
    }
    format!("; {opponent} forfeited {}, which count as wins", counted(forfeits, "game"))
}

pub fn about_strength(
    model: &str,
    Strength { against, games, win_rate, ci95, forfeits, .. }: &Strength,
) -> String {
    format!(
        "Against {against}, {model} won {} of {} fresh games ({}){}.",
        Cell::Rate(*win_rate),
        thousands(*games),
        rate_interval(*ci95),
        with_forfeits(against, *forfeits)
    )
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

/// The leaves and all nodes of a tree. For several trees they are sums.
fn tree_sizes(model: &Model) -> Option<[usize; 2]> {
    let trees = model.skill.trees()?;
    Some([
        trees.iter().map(|tree| tree.leaves()).sum(),
        trees.iter().map(|tree| tree.0.len()).sum(),
    ])
}

pub fn add_tree_sizes(model: &Model, result: &mut Value) {
    if let Some([leaves, size]) = tree_sizes(model) {
        result["leaves"] = json!(leaves);
        result["size"] = json!(size);
    }
}

fn as_json(outcome: &TrainingOutcome) -> Value {
    let Trained { name, path, model, fit, notes, .. } = &outcome.trained;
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
        "seconds": notes.seconds,
        "features": features_of(model),
        "side": model.encoder().is_ok().then(|| model.side()),
        "guessing": notes.guessing,
        "strength": outcome.tests.strengths,
    });
    if let Some(test) = fit.test {
        result["test_accuracy"] = json!(test.value);
        result["test_ci95"] = json!(test.ci95);
    }
    if let Some(tuning) = &outcome.tests.tuning {
        result["tuning"] = json!(tuning);
    }
    add_tree_sizes(model, &mut result);
    if let Some(cv) = &fit.cv {
        result["cv"] = json!(cv);
        result["cv"]["classes"] = json!(model.label.levels);
    }
    result
}

fn as_text(outcome: &TrainingOutcome) -> String {
    let Trained { name, path, model, fit, notes, .. } = &outcome.trained;
    let mut text = String::new();
    if let Some(tuning) = &outcome.tests.tuning {
        text += &super::tuning::plain(tuning);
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
        tree_sizes(model).map(|[leaves, _]| leaves),
        tree_sizes(model).map(|[_, size]| size),
        Cell::Rate(fit.training_accuracy),
        Cell::Rate(fit.validation_accuracy),
        fit.validation_ci95.map(Cell::RateRange),
        Cell::Number(notes.seconds, 2)
    ];
    text += &format!("{}\n", Sheet::new(header, [figures]).without_empty_columns());
    text += &features_line(model);
    if let Some(guessing) = &notes.guessing {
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
    if outcome.tests.tuning.is_none() && !outcome.tests.strengths.is_empty() {
        text +=
            &format!("\n{}", strength_sheet(outcome.tests.strengths.iter().map(|one| (None, one))));
    }

    text += &format!("\nStored in {}", path.display());
    if model.encoder().is_ok() {
        text += &format!("; it plays as {}", Spec::of_model(name).text);
    }
    if let Some(python) = model.python_file() {
        text += &format!(" with {}", python.as_flags());
    }
    text + "\n"
}

impl Show for TrainingSettings {
    fn show(&self, outcome: TrainingOutcome, _: &Context) -> Result<Shown> {
        Ok(Shown::new(as_json(&outcome), as_text(&outcome)))
    }
}
