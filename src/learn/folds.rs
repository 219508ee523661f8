//! Cross-validation, and the agreement between predicted and true classes.

use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::predictor::{Scratch, likeliest};
use super::split::Shuffle;
use crate::error::{Result, require};
use crate::parallel;
use crate::stats::sample;
use crate::tables::table::Table;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    pub folds: usize,
    pub accuracy: f64,
    /// A t-interval over the folds. They share training rows, so it is somewhat too narrow.
    pub ci95: Option<[f64; 2]>,
    pub kappa: f64,
    /// Rows are the true classes, columns the predicted ones.
    pub confusion: Vec<Vec<u64>>,
}

/// The accuracy, and Cohen's kappa: the part of it that chance agreement does not explain.
fn agreement(confusion: &[Vec<u64>]) -> (f64, f64) {
    let total = confusion.iter().flatten().sum::<u64>() as f64;
    let (mut right, mut by_chance) = (0.0, 0.0);
    for (class, row) in confusion.iter().enumerate() {
        right += row[class] as f64 / total;
        by_chance += row.iter().sum::<u64>() as f64
            * confusion.iter().map(|row| row[class]).sum::<u64>() as f64
            / (total * total);
    }
    (right, if by_chance < 1.0 { (right - by_chance) / (1.0 - by_chance) } else { 1.0 })
}

/// Predicts each fold with a model trained on the others.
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
    let (splits, classes) =
        (Shuffle::new(table, learner.split, seed)?.folds(folds)?, table.label.levels.len());
    let predictions = parallel::map(threads, folds, |fold| {
        let (predictor, mut scratch) =
            (learner.fit_rows(table, &splits[fold].training, seed)?, Scratch::default());
        let pair = |&row: &usize| {
            (
                table.labels[row] as usize,
                likeliest(predictor.predict(table.rows.row(row), &mut scratch)),
            )
        };
        Ok(splits[fold].held_out.iter().map(pair).collect::<Vec<_>>())
    })?;
    let mut confusion = vec![vec![0; classes]; classes];
    predictions.iter().flatten().for_each(|&(truth, predicted)| confusion[truth][predicted] += 1);
    let shares: Vec<f64> = predictions
        .iter()
        .map(|fold| fold.iter().filter(|pair| pair.0 == pair.1).count() as f64 / fold.len() as f64)
        .collect();
    let (accuracy, kappa) = agreement(&confusion);
    let ci95 = sample::interval(&shares).map(|[low, high]| {
        [accuracy - (high - low) / 2.0, accuracy + (high - low) / 2.0]
            .map(|end| end.clamp(0.0, 1.0))
    });
    Ok(CrossValidation { folds, accuracy, ci95, kappa, confusion })
}

#[cfg(test)]
mod tests {
    use crate::stats::assert_close;

    #[test]
    fn kappa_is_what_weka_printed_for_the_draughts_paper() {
        let (accuracy, kappa) = super::agreement(&[vec![51, 1], vec![0, 48]]);
        assert_close(accuracy, 0.99);
        assert!((kappa - 0.98).abs() < 5e-5);
    }
}
