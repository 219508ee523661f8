//! Rankings that treat all columns of a feature as one: grouped elimination, permutation
//! importance and ablation.

use rand::seq::SliceRandom;

use super::logistic::{dense_matrix, fit_binary};
use super::rfe::{self, Shrinking};
use super::split::Split;
use super::{LogisticSolver, Predictor, Scaling, Scratch};
use crate::error::Result;
use crate::random::{Purpose, stream};
use crate::stats::sample;
use crate::tables::{Cell, SparseRows, Table};

/// How often [`permutation`] shuffles each feature.
const SHUFFLES: usize = 5;

/// The feature, by number, that each column belongs to.
fn owners(table: &Table) -> Vec<usize> {
    let mut owners = vec![0; table.columns.len()];
    for (feature, (_name, columns)) in table.features().into_iter().enumerate() {
        for column in columns {
            owners[column] = feature;
        }
    }
    owners
}

/// For each feature, the standard deviation of what it adds to the log-odds of a row.
fn spreads(table: &Table, regression: &Shrinking, owners: &[usize], weights: &[f64]) -> Vec<f64> {
    let features = table.features().len();
    let mut parts = vec![0.0; features];
    let mut means = vec![0.0; features];
    let mut squares = vec![0.0; features];
    let mut cells = Vec::new();
    let rows = table.labels.len();
    for index in 0..rows {
        regression.read_row(index, &mut cells);
        for &(column, value) in &cells {
            parts[owners[column as usize]] += weights[column as usize] * value;
        }

        // Welford's running mean and sum of squares spare keeping the parts of all rows.
        let share = 1.0 / (index + 1) as f64;
        for feature in 0..features {
            let part = std::mem::take(&mut parts[feature]);
            let surprise = part - means[feature];
            means[feature] += surprise * share;
            squares[feature] += surprise * (part - means[feature]);
        }
    }
    squares.iter().map(|sum| (sum / (rows - 1).max(1) as f64).sqrt()).collect()
}

/// Fits a logistic regression, drops the feature whose part of the log-odds varies least, and
/// repeats. The last `keep` features all get rank 1. `rows` are the table's, and may have been
/// taken out of it.
pub fn eliminate(
    table: &Table,
    rows: SparseRows,
    scaling: &Scaling,
    keep: usize,
    solver: LogisticSolver,
    on_drop: impl Fn(),
) -> Result<Vec<f64>> {
    let owners = owners(table);
    let features = table.features().len();
    let mut remaining: Vec<usize> = (0..features).collect();
    let mut ranks = vec![1.0; features];
    let mut regression = Shrinking::new(rows, owners.len(), &table.labels, scaling, solver);

    while remaining.len() > keep {
        let weights = match &mut regression {
            Shrinking::Newton(newton) => {
                newton.solve();
                newton.weights().to_vec()
            }
            Shrinking::Linfa(rows) => fit_binary(dense_matrix(rows, owners.len()), &table.labels)?,
        };
        let spreads = spreads(table, &regression, &owners, &weights);
        let place = rfe::weakest(remaining.iter().map(|&one| spreads[one]), solver.tie()).place;

        let is_kept: Vec<bool> = owners.iter().map(|&owner| owner != remaining[place]).collect();
        match &mut regression {
            Shrinking::Newton(newton) => {
                for column in (0..owners.len()).filter(|&column| !is_kept[column]) {
                    newton.drop_column(column);
                }
            }
            Shrinking::Linfa(rows) => rows.retain_columns(&is_kept),
        }
        ranks[remaining[place]] = (remaining.len() - keep + 1) as f64;
        remaining.remove(place);
        on_drop();
        crate::interrupt::check()?;
    }
    Ok(ranks)
}

/// Trains on the training rows of a table.
pub type FitFn<'a> = &'a dyn Fn(&Table) -> Result<Predictor>;

/// The mean log loss on the held-out rows. `cells_at` gives the cells of the nth of them.
fn loss_with(
    predictor: &Predictor,
    table: &Table,
    split: &Split,
    cells_at: impl Fn(usize) -> Vec<Cell>,
) -> f64 {
    let mut scratch = Scratch::default();
    let mut losses = Vec::with_capacity(split.held_out.len());
    for (nth, &row) in split.held_out.iter().enumerate() {
        let chances = predictor.predict(&cells_at(nth), &mut scratch);
        losses.push(-libm::log(chances[table.labels[row] as usize].max(1e-15)));
    }
    sample::mean(&losses)
}

/// The mean log loss on the held-out rows as they are.
fn loss(predictor: &Predictor, table: &Table, split: &Split) -> f64 {
    loss_with(predictor, table, split, |nth| table.rows.row(split.held_out[nth]).to_vec())
}

/// A row in which some columns have the values of another row.
fn mixed_row(own: &[Cell], donor: &[Cell], is_replaced: impl Fn(u32) -> bool) -> Vec<Cell> {
    let kept = own.iter().filter(|&&(column, _)| !is_replaced(column));
    let taken = donor.iter().filter(|&&(column, _)| is_replaced(column));
    let mut row: Vec<Cell> = kept.chain(taken).copied().collect();
    row.sort_by_key(|&(column, _)| column);
    row
}

/// How much the held-out log loss rises when each feature's values are shuffled among the rows.
pub fn permutation(
    table: &Table,
    split: &Split,
    fit: FitFn,
    seed: u64,
    on_feature: impl Fn(),
) -> Result<Vec<f64>> {
    let predictor = fit(table)?;
    let baseline = loss(&predictor, table, split);
    let owners = owners(table);
    let mut rng = stream(seed, Purpose::Split, 1);
    let mut donors = split.held_out.clone();

    let mut rises = Vec::new();
    for feature in 0..table.features().len() {
        let mut losses = Vec::new();
        for _ in 0..SHUFFLES {
            donors.shuffle(&mut rng);
            losses.push(loss_with(&predictor, table, split, |nth| {
                let own = table.rows.row(split.held_out[nth]);
                let donor = table.rows.row(donors[nth]);
                mixed_row(own, donor, |column| owners[column as usize] == feature)
            }));
        }
        rises.push(sample::mean(&losses) - baseline);
        on_feature();
        crate::interrupt::check()?;
    }
    Ok(rises)
}

/// How much the held-out log loss rises when the model is trained without each feature.
pub fn ablation(
    table: &Table,
    split: &Split,
    fit: FitFn,
    on_feature: impl Fn(),
) -> Result<Vec<f64>> {
    let baseline = loss(&fit(table)?, table, split);
    let mut rises = Vec::new();
    for (feature, _columns) in table.features() {
        let rest = table.without_feature(feature);
        rises.push(loss(&fit(&rest)?, &rest, split) - baseline);
        on_feature();
        crate::interrupt::check()?;
    }
    Ok(rises)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;
    use crate::learn::{Shuffle, Unit};

    #[test]
    fn each_method_puts_the_strong_feature_first_and_the_weak_one_second() {
        let table = noisy_table(4000, 1);
        let ranks = eliminate(
            &table,
            table.rows.clone(),
            &Scaling::default(),
            1,
            LogisticSolver::Newton,
            || (),
        )
        .unwrap();
        assert_eq!((ranks.len(), ranks[1], ranks[3]), (4, 1.0, 2.0));

        let split = Shuffle::new(&table, Unit::Game, 1).unwrap().hold_out(0.2);
        let fit = |table: &Table| {
            LogisticSolver::Newton.predictor(table, &split.training, Default::default())
        };
        for rises in
            [permutation(&table, &split, &fit, 1, || ()), ablation(&table, &split, &fit, || ())]
        {
            let [idle, strong, pair, weak] = rises.unwrap()[..] else { panic!("four features") };
            assert!(strong > weak && weak > 0.05 && idle.abs() < 0.01 && pair.abs() < 0.01);
        }
    }
}
