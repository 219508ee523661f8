//! Cross-validation, and the agreement between predicted and true classes.

use serde::{Deserialize, Serialize};

use super::predictor::likeliest;
use super::split::Split;
use super::{Scratch, Shuffle};
use crate::error::{Result, require};
use crate::parallel;
use crate::stats::Estimate;
use crate::tables::Table;

#[cfg(feature = "cli")]
use super::learner::Learner;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    pub folds: usize,
    pub accuracy: f64,
    /// The wider of a t-interval over the folds, and the interval over the games.
    pub ci95: Option<[f64; 2]>,
    pub kappa: f64,
    /// Rows are the true classes, columns the predicted ones.
    pub confusion: Vec<Vec<u64>>,
}

/// The share of the rows that were predicted rightly.
fn accuracy(confusion: &[Vec<u64>]) -> f64 {
    let total = confusion.iter().flatten().sum::<u64>() as f64;
    confusion.iter().enumerate().map(|(class, row)| row[class] as f64 / total).sum()
}

/// Cohen's kappa: 0 if the predictions are right only as often as guesses, 1 if they always are.
fn kappa(confusion: &[Vec<u64>]) -> f64 {
    let total = confusion.iter().flatten().sum::<u64>() as f64;
    let mut by_chance = 0.0;
    for (class, row) in confusion.iter().enumerate() {
        let actual: u64 = row.iter().sum();
        let predicted: u64 = confusion.iter().map(|row| row[class]).sum();
        by_chance += actual as f64 * predicted as f64 / (total * total);
    }
    if by_chance < 1.0 { (accuracy(confusion) - by_chance) / (1.0 - by_chance) } else { 1.0 }
}

/// The class that a model trained on the split's other rows gives to each held-out row.
#[cfg(feature = "cli")]
fn predict_fold(learner: &Learner, table: &Table, split: &Split, seed: u64) -> Result<Vec<usize>> {
    let predictor = learner.fit_rows(table, &split.training, seed)?;
    let mut scratch = Scratch::default();
    let predict = |&row: &usize| likeliest(predictor.predict(table.rows.row(row), &mut scratch));
    Ok(split.held_out.iter().map(predict).collect())
}

/// Predicts each fold with a model trained on the others.
#[cfg(feature = "cli")]
pub fn cross_validate(
    learner: &Learner,
    table: &Table,
    folds: usize,
    seed: u64,
    threads: usize,
) -> Result<CrossValidation> {
    require!(
        !table.label.is_numeric(),
        "cross-validation counts classes; drop --cv or --regression"
    );
    let splits = Shuffle::new(table, learner.split, seed)?.folds(folds)?;
    let predictions =
        parallel::map(threads, folds, |fold| predict_fold(learner, table, &splits[fold], seed))?;

    let classes = table.label.levels.len();
    let mut confusion = vec![vec![0; classes]; classes];
    let mut fold_accuracies = Vec::new();
    let mut is_right = vec![false; table.len()];
    for (split, predictions) in splits.iter().zip(&predictions) {
        let mut right = 0;
        for (&row, &predicted) in split.held_out.iter().zip(predictions) {
            let actual = table.labels[row] as usize;
            confusion[actual][predicted] += 1;
            right += usize::from(actual == predicted);
            is_right[row] = actual == predicted;
        }
        fold_accuracies.push(right as f64 / predictions.len() as f64);
    }

    // Folds differ in size, so the interval is moved from their mean to the accuracy on all rows.
    let accuracy = accuracy(&confusion);
    let [low, high] = Estimate::of_repeats(&fold_accuracies).ends();
    let margin = (high - low) / 2.0;
    let all_rows = Vec::from_iter(0..table.len());
    let by_game = table.sums_by_group(&all_rows, |row| [f64::from(is_right[row]), 1.0]);
    let ci95 = Estimate::of_grouped_hits(&by_game)
        .at_least_as_wide_as([accuracy - margin, accuracy + margin])
        .cut_to(0.0, 1.0)
        .ci95;
    Ok(CrossValidation { folds, accuracy, ci95, kappa: kappa(&confusion), confusion })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn kappa_is_what_weka_printed_for_the_draughts_paper() {
        let confusion = [vec![51, 1], vec![0, 48]];
        assert_close(accuracy(&confusion), 0.99);
        assert!((kappa(&confusion) - 0.98).abs() < 5e-5);
    }
}
