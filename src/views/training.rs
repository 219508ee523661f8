//! Models that were fitted to tables: their accuracy, their learning curves, and how they play.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::tournament::methods::{about_win_rates, padded_test};
use super::tournament::repeats::about_pooling;
use super::{Show, Shown};
use crate::bots::Spec;
use crate::error::Result;
use crate::features::{Encoder, Model};
use crate::input::echo;
use crate::render::{
    Axis, Cell, Intervals, LinePlot, Plot, Section, Series, Sheet, counted, rate_interval, row,
    thousands,
};
use crate::results::{Strength, Trainings, Tuning};
use crate::stages::{Context, Trained, TrainingOutcome, TrainingSettings, as_label};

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
    let rows = tests.map(|(model, Strength { against, games, win_rate, ci95, forfeits })| {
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
    Strength { against, games, win_rate, ci95, forfeits }: &Strength,
) -> String {
    format!(
        "Against {against}, {model} won {} of {} fresh games ({}){}.",
        Cell::Rate(*win_rate),
        thousands(*games),
        rate_interval(*ci95),
        with_forfeits(against, *forfeits)
    )
}

fn tuning_sheet(tuning: &Tuning) -> Sheet {
    let keys = tuning.variants.first().into_iter().flat_map(|variant| variant.values.keys());
    let measure = format!("validation {}", measure_name(tuning.predicts_number));
    let mut header = vec!["model"];
    header.extend(keys.clone().map(String::as_str));
    header.extend([
        &measure,
        "95% interval",
        "FORFEITS",
        "win rate",
        "95% interval",
        "behind",
        "behind 95%",
        "p (Bonferroni)",
        "verdict",
    ]);

    let mut rows = Vec::new();
    for variant in &tuning.variants {
        let strength = variant.strength.as_ref();
        let mut row = row![&variant.name];
        row.extend(keys.clone().map(|key| variant.values.get(key).map(as_label).into()));
        row.extend(row![
            Cell::Rate(variant.validation_accuracy),
            variant.validation_ci95.filter(|_| strength.is_none()).map(Cell::RateRange),
            strength.map(|strength| strength.forfeits).filter(|&forfeits| forfeits > 0),
            strength.map(|strength| Cell::Rate(strength.win_rate)),
            strength.map(|strength| Cell::RateRange(strength.ci95)),
            variant.behind.map(|gap| Cell::points(gap.value)),
            variant.behind.and_then(|gap| gap.ci95).map(Cell::range_of_points),
            variant.p_bonferroni.map(Cell::PValue),
            variant.verdict.as_ref().filter(|_| tuning.variants.len() > 1)
        ]);
        rows.push(row);
    }
    Sheet::new(header, rows).without_empty_columns()
}

/// How to read the table, and what came of it.
fn about_tuning(tuning: &Tuning) -> Vec<String> {
    const ADVICE: &str =
        "Report this figure, because picking the best flatters the one in the table.";

    let Tuning { best, repeats, .. } = tuning;
    let strengths: Vec<&Strength> =
        tuning.variants.iter().flat_map(|variant| &variant.strength).collect();
    let Some(Strength { games, against, .. }) = strengths.first() else {
        let measure = measure_name(tuning.predicts_number);
        let mut text =
            format!("No games were played, so {best} is picked for its validation {measure}.");
        if let Some(test) = tuning.test_score {
            text += &format!(
                " On rows that had no part in that, its {measure} is {} ({}). {ADVICE}",
                Cell::Rate(test.value),
                Cell::RateRange(test.ends())
            );
        }
        return vec![text];
    };

    let forfeits = if strengths.iter().any(|strength| strength.forfeits > 0) {
        "; the games that it forfeited count as wins"
    } else {
        ""
    };
    let mut sentences = vec![match repeats {
        1 => format!("Each model played the same {games} games against {against}{forfeits}."),
        _ => format!(
            "Each row sums up {repeats} trainings, with {games} games against {against} in \
             all{forfeits}."
        ),
    }];
    if strengths.len() > 1 {
        sentences.push(
            "`behind` is the gap to the best in percentage points, compared deal by deal.".into(),
        );
        sentences.push(if tuning.has_fresh_repeats {
            "p allows for picking the best.".into()
        } else {
            "Two trainings differ by luck, so a verdict on a setting needs --repeats 5 or so, on \
             fresh games and not on --data."
                .into()
        });
    }
    if let Some(retest) = &tuning.retest {
        sentences.push(format!(
            "The best model is {best}. On {} fresh games it wins {} ({}){}. {ADVICE}",
            retest.games,
            Cell::Rate(retest.win_rate),
            Cell::RateRange(retest.ci95),
            with_forfeits(against, retest.forfeits)
        ));
    }
    sentences
}

pub fn add_tuning(tuning: &Tuning, section: &mut Section) {
    let played = tuning
        .variants
        .iter()
        .filter_map(|variant| Some((variant.name.clone(), variant.strength.as_ref()?)));
    let mut caption = format!("The variants that {} was picked from.", tuning.best);
    if let Some((_, Strength { against, .. })) = played.clone().next() {
        let forfeits = played.clone().map(|(_, strength)| strength.forfeits).sum();
        let games = thousands(played.clone().map(|(_, strength)| strength.games).sum());
        let rows = played.map(|(name, strength)| (name, strength.estimate())).collect();
        let plot = Intervals { axis: Axis::win_rate("win rate"), rows };
        section.plot(
            "strength",
            format!("Each variant's wins against {against}, with 95% intervals."),
            Plot::Intervals(plot),
        );
        caption += &format!(
            " Together they played {games} games against {against}{}; “behind” is the gap to the \
             best, in percentage points.",
            with_forfeits(against, forfeits)
        );
        section.statistics.push(about_win_rates());
        if tuning.has_fresh_repeats {
            section.statistics.extend(padded_test());
            section.statistics.extend([
                about_pooling(),
                "The gap between a variant and the best one has the padded t-test, and its \
                 p-value is multiplied by the number of pairs of variants (Bonferroni's \
                 correction)."
                    .into(),
            ]);
        }
    }
    section.table("strength", caption, tuning_sheet(tuning));
    section.hint(about_tuning(tuning).join(" "));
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
        text += &format!("{}\n{}\n\n", tuning_sheet(tuning), about_tuning(tuning).join("\n"));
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
        text += &format!(" with --feature-file {}", python.file);
    }
    text + "\n"
}

impl Show for TrainingSettings {
    fn show(&self, outcome: TrainingOutcome, _: &Context) -> Result<Shown> {
        Ok(Shown::new(as_json(&outcome), as_text(&outcome)))
    }
}
