//! Trainings, each perhaps repeated, as tables and learning curves.

use crate::features::Model;
use crate::report::page::Section;
use crate::report::plot::{Axis, LinePlot, Series};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::store::model::Fit;

/// What is left to say of a training once its model is stored.
#[derive(Clone)]
pub struct ModelFigures {
    pub fit: Fit,
    pub columns: usize,
    pub predicts_number: bool,
    pub seconds: Option<f64>,
}

impl ModelFigures {
    pub fn new(model: &Model, fit: Fit, seconds: Option<f64>) -> Self {
        Self {
            columns: model.columns.len(),
            predicts_number: model.label.is_numeric(),
            fit,
            seconds,
        }
    }
}

/// What a model's score is called.
pub fn measure_name(predicts_number: bool) -> &'static str {
    if predicts_number { "R²" } else { "accuracy" }
}

/// One model's trainings: one or more.
pub struct Trainings {
    pub name: String,
    pub repeats: Vec<ModelFigures>,
    /// Whether there are several, and each had a table of its own.
    pub are_fresh: bool,
}

impl Trainings {
    fn predicts_number(&self) -> bool {
        self.repeats[0].predicts_number
    }

    /// The mean of a figure that is never negative, if every repeat has it.
    fn mean(&self, figure: impl Fn(&ModelFigures) -> Option<f64>) -> Option<Estimate> {
        let values: Vec<f64> = self.repeats.iter().map(figure).collect::<Option<_>>()?;
        Some(Estimate::of_repeats(&values).cut_to(0.0, f64::INFINITY))
    }

    pub fn epochs(&self) -> Option<Estimate> {
        self.mean(|training| Some(training.fit.epochs as f64))
    }

    pub fn seconds(&self) -> Option<Estimate> {
        self.mean(|training| training.seconds)
    }

    /// The mean validation figure.
    pub fn score(&self) -> Estimate {
        let scores: Vec<Estimate> = self.repeats.iter().map(|one| one.fit.validation()).collect();
        let mut score = Estimate::over_repeats(&scores);
        if !self.are_fresh && scores.len() > 1 {
            // More splits of one table bring no new rows, so the mean is no surer than each.
            let margin = Estimate::sampling_margin(&scores) * (scores.len() as f64).sqrt();
            score = score.at_least_as_wide_as([score.value - margin, score.value + margin]);
        }
        score.cut_to(if self.predicts_number() { f64::MIN } else { 0.0 }, 1.0)
    }

    fn row(&self) -> Vec<Cell> {
        let score = self.score();
        let epochs = self.epochs().filter(|epochs| epochs.value > 0.0);
        let seconds = self.seconds();
        let folded = self.mean(|training| Some(training.fit.cv.as_ref()?.accuracy));
        let kappa = self.mean(|training| Some(training.fit.cv.as_ref()?.kappa));
        row![
            &self.name,
            (self.repeats.len() > 1).then_some(self.repeats.len()),
            self.repeats[0].columns,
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

    fn learning_curve(&self) -> Series {
        let mut points = Vec::new();
        for epoch in &self.repeats[0].fit.curve {
            points.push((epoch.epoch as f64, epoch.validation_loss.into()));
        }
        Series { name: self.name.clone(), points }
    }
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
pub fn show(models: &[Trainings], section: &mut Section) {
    for (table_name, predicts_number) in [("models", false), ("regressions", true)] {
        let of_this_kind = models.iter().filter(|model| model.predicts_number() == predicts_number);
        let rows: Vec<_> = of_this_kind.map(Trainings::row).collect();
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
        section.table(table_name, "Means over the trainings of each model.", sheet);
    }

    let mut series: Vec<Series> = models.iter().map(Trainings::learning_curve).collect();
    series.retain(|curve| !curve.points.is_empty());
    if !series.is_empty() {
        let plot = LinePlot {
            x: Axis::plain("epoch"),
            y: Axis::plain("validation loss"),
            places: Vec::new(),
            series,
        };
        let caption = "Learning curves, from the first training of each model.";
        section.plot("learning-curves", caption, &plot);
    }
}
