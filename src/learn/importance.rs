//! Rankings that treat all columns of a feature as one: grouped RFE, permutation importance and ablation.

use rand::seq::SliceRandom;

use super::predictor::{Predictor, Scratch};
use super::rfe::{self, Solver};
use super::split::Split;
use crate::error::Result;
use crate::random::{Purpose, stream};
use crate::stats::sample;
use crate::tables::sparse::{Cell, SparseRows};
use crate::tables::table::Table;

/// The feature, by number, that each column belongs to.
fn owners(table: &Table) -> Vec<usize> {
    let mut owners = vec![0; table.columns.len()];
    for (feature, (_, columns)) in table.features().into_iter().enumerate() {
        columns.into_iter().for_each(|column| owners[column] = feature);
    }
    owners
}

/// Drops, fit after fit, the feature whose part of the log-odds varies least. The last `keep` rank 1.
pub fn eliminate(
    table: &Table,
    rows: &SparseRows,
    keep: usize,
    solver: Solver,
    on_drop: impl Fn(),
) -> Result<Vec<f64>> {
    let (owners, count) = (owners(table), table.features().len());
    let (mut remaining, mut ranks): (Vec<usize>, _) = ((0..count).collect(), vec![1.0; count]);
    while remaining.len() > keep {
        let kept = rows.filter_map(|cell| {
            remaining.binary_search(&owners[cell.0 as usize]).is_ok().then_some(cell)
        });
        let weights = solver.fit(&kept, owners.len(), &table.labels)?;
        let mut parts = vec![vec![0.0; rows.len()]; count];
        for (index, row) in kept.iter().enumerate() {
            row.iter().for_each(|&(column, value)| {
                parts[owners[column as usize]][index] += weights[column as usize] * value
            });
        }
        let spreads: Vec<f64> =
            remaining.iter().map(|&feature| sample::deviation(&parts[feature])).collect();
        let (place, _) = rfe::weakest(spreads.into_iter(), solver.tie());
        ranks[remaining[place]] = (remaining.len() - keep + 1) as f64;
        remaining.remove(place);
        on_drop();
    }
    Ok(ranks)
}

/// Trains on the training rows of a table.
pub type Fit<'a> = &'a dyn Fn(&Table) -> Result<Predictor>;

/// The mean log loss on the held-out rows, each of which `row_at` gives by its place among them.
fn loss(
    predictor: &Predictor,
    table: &Table,
    split: &Split,
    row_at: impl Fn(usize) -> Vec<Cell>,
) -> f64 {
    let mut scratch = Scratch::default();
    let surprise = |(place, &row): (usize, &usize)| {
        -libm::log(
            predictor.predict(&row_at(place), &mut scratch)[table.labels[row] as usize].max(1e-15),
        )
    };
    sample::mean(&split.held_out.iter().enumerate().map(surprise).collect::<Vec<_>>())
}

fn plain_loss(predictor: &Predictor, table: &Table, split: &Split) -> f64 {
    loss(predictor, table, split, |place| table.rows.row(split.held_out[place]).to_vec())
}

/// How much the held-out log loss rises when each feature's values are shuffled among the rows.
pub fn permutation(
    table: &Table,
    split: &Split,
    fit: Fit,
    seed: u64,
    on_feature: impl Fn(),
) -> Result<Vec<f64>> {
    const SHUFFLES: usize = 5;
    let (predictor, owners, mut rng) =
        (fit(table)?, owners(table), stream(seed, Purpose::Split, 1));
    let (baseline, mut donors) = (plain_loss(&predictor, table, split), split.held_out.clone());
    let rise = |feature: usize| {
        let losses = [(); SHUFFLES].map(|()| {
            donors.shuffle(&mut rng);
            loss(&predictor, table, split, |place| {
                let cells = |row: usize, of_feature: bool| {
                    let owners = &owners;
                    table
                        .rows
                        .row(row)
                        .iter()
                        .copied()
                        .filter(move |cell| (owners[cell.0 as usize] == feature) == of_feature)
                };
                let mut row: Vec<Cell> =
                    cells(split.held_out[place], false).chain(cells(donors[place], true)).collect();
                row.sort_by_key(|cell| cell.0);
                row
            })
        });
        on_feature();
        sample::mean(&losses) - baseline
    };
    Ok((0..table.features().len()).map(rise).collect())
}

/// How much the held-out log loss rises when the model is trained without each feature.
pub fn ablation(table: &Table, split: &Split, fit: Fit, on_feature: impl Fn()) -> Result<Vec<f64>> {
    let baseline = plain_loss(&fit(table)?, table, split);
    let rise = |(feature, _): (&str, _)| {
        let rest = table.with_columns(|column| column.feature() != feature);
        let rise = plain_loss(&fit(&rest)?, &rest, split) - baseline;
        on_feature();
        Ok(rise)
    };
    table.features().into_iter().map(rise).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::split::{Shuffle, Unit};
    use crate::learn::testing::noisy_table;

    #[test]
    fn each_method_puts_the_strong_feature_first_and_the_weak_one_second() {
        let table = noisy_table(4000, 1);
        let ranks = eliminate(&table, &table.rows, 1, Solver::Newton, || ()).unwrap();
        assert_eq!((ranks.len(), ranks[1], ranks[3]), (4, 1.0, 2.0));

        let split = Shuffle::new(&table, Unit::Game, 1).unwrap().hold_out(0.2);
        let fit =
            |table: &Table| Solver::Newton.predictor(table, &split.training, Default::default());
        for rises in
            [permutation(&table, &split, &fit, 1, || ()), ablation(&table, &split, &fit, || ())]
        {
            let [idle, strong, pair, weak] = rises.unwrap()[..] else { panic!("four features") };
            assert!(strong > weak && weak > 0.05 && idle.abs() < 0.01 && pair.abs() < 0.01);
        }
    }
}
