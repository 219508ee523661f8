//! Trainings, each perhaps repeated, as a table and learning curves.

use super::Training;
use crate::learn::folds::CrossValidation;
use crate::report::page::Section;
use crate::report::plot::{Axis, Lines, Series};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;

/// What is left to say of a training once its model is stored.
#[derive(Clone)]
pub struct Outcome {
    pub training: Training,
    pub columns: usize,
    pub seconds: Option<f64>,
}

pub fn confusion_sheet(confusion: &[Vec<u64>], classes: &[String]) -> Sheet {
    let rows = classes.iter().zip(confusion).map(|(class, counts)| {
        row![class].into_iter().chain(counts.iter().map(|&count| count.into())).collect()
    });
    Sheet::new(["true \\ predicted"].into_iter().chain(classes.iter().map(String::as_str)), rows)
}

/// The mean of a figure over repeats, if all have it.
pub fn over_repeats(
    repeats: &[Outcome],
    figure: impl Fn(&Outcome) -> Option<f64>,
) -> Option<Estimate> {
    repeats
        .iter()
        .map(figure)
        .collect::<Option<Vec<f64>>>()
        .map(|values| Estimate::of_repeats(&values))
}

pub fn accuracy(repeats: &[Outcome]) -> Estimate {
    Estimate::of_shares(
        &repeats.iter().map(|one| one.training.validation_accuracy).collect::<Vec<_>>(),
    )
}

pub fn show(models: &[(String, Vec<Outcome>)], section: &mut Section) {
    let rows = models.iter().map(|(name, repeats)| {
        let accuracy = accuracy(repeats);
        let (epochs, seconds) = (
            over_repeats(repeats, |one| {
                Some(one.training.epochs as f64).filter(|&count| count > 0.0)
            }),
            over_repeats(repeats, |one| one.seconds),
        );
        let with_range = |figure: Option<Estimate>, decimals| {
            row![
                figure.map(|figure| Cell::Number(figure.value, decimals)),
                figure.and_then(|figure| figure.ci95).map(|ends| Cell::Range(ends, decimals))
            ]
        };
        let folded = |figure: fn(&CrossValidation) -> f64| {
            over_repeats(repeats, |one| one.training.cv.as_ref().map(figure)).map(|mean| mean.value)
        };
        let cv = row![
            folded(|cv| cv.accuracy).map(Cell::Rate),
            folded(|cv| cv.kappa).map(|kappa| Cell::Number(kappa, 3))
        ];
        let start = row![name, (repeats.len() > 1).then_some(repeats.len()), repeats[0].columns];
        let accuracy = row![Cell::Rate(accuracy.value), accuracy.ci95.map(Cell::RateRange)];
        [start, accuracy, cv, with_range(epochs, 0), with_range(seconds, 2)].concat()
    });
    let header = [
        "model",
        "trainings",
        "columns",
        "validation accuracy",
        "accuracy 95%",
        "cross-validated",
        "kappa",
        "epochs",
        "epochs 95%",
        "seconds",
        "seconds 95%",
    ];
    section.table(
        "models",
        "Means over the trainings of each model.",
        Sheet::new(header, rows).without_empty_columns(),
    );

    let curve = |(name, repeats): &(String, Vec<Outcome>)| {
        let points = repeats[0]
            .training
            .curve
            .iter()
            .map(|epoch| (epoch.epoch as f64, epoch.validation_loss.into()));
        Series { name: name.clone(), points: points.collect() }
    };
    let series: Vec<Series> =
        models.iter().map(curve).filter(|series| !series.points.is_empty()).collect();
    if !series.is_empty() {
        let plot = Lines {
            x: Axis::plain("epoch"),
            y: Axis::plain("validation loss"),
            places: Vec::new(),
            series,
        };
        section.plot(
            "learning-curves",
            "Learning curves, from the first training of each model.",
            &plot,
        );
    }
}
