//! Training rows laid out by column, and weighted subsets of them.

use super::{SLACK, Test};
use crate::tables::sparse::SparseRows;
use crate::tables::table::{Column, Table};

pub const MISSING: u32 = u32::MAX;

/// One column, with each value replaced by its place among the column's distinct values.
pub struct Coded {
    pub values: Vec<f64>,
    pub codes: Vec<u32>,
    /// For a column of few values, the first of its bins: one for each value, then one for a missing value.
    pub first_bin: Option<usize>,
}

/// A column with up to this many values has bins.
const FEW_VALUES: usize = 32;

/// A sample's class weights and number of rows in each bin. The bins of the value 0 are left empty.
pub struct Bins {
    pub weights: Vec<f64>,
    pub rows: Vec<u32>,
}

pub struct Data<'a> {
    pub columns: &'a [Column],
    pub coded: Vec<Coded>,
    pub labels: Vec<u32>,
    pub classes: usize,
    /// The bins of each row's non-zero cells. Most cells are 0, so a pass over these is far shorter than one by column.
    binned: SparseRows<()>,
    bins: usize,
}

/// Rows with their weights. A row whose value was missing higher up has only a part of its weight.
pub type Sample = [(u32, f64)];

impl<'a> Data<'a> {
    pub fn new(table: &'a Table, rows: &[usize]) -> Self {
        let mut cells = vec![Vec::new(); table.columns.len()];
        for (place, &row) in rows.iter().enumerate() {
            table
                .rows
                .row(row)
                .iter()
                .for_each(|&(column, value)| cells[column as usize].push((place, value)));
        }
        let mut bins = 0;
        let coded = |(cells, column): (Vec<(usize, f64)>, &Column)| {
            let zero = (cells.len() < rows.len()).then_some(0.0);
            let known = cells.iter().map(|cell| cell.1).filter(|value| !value.is_nan()).chain(zero);
            let mut values: Vec<f64> = if column.is_numeric() {
                known.collect()
            } else {
                (0..column.levels.len()).map(|level| level as f64).collect()
            };
            values.sort_unstable_by(f64::total_cmp);
            values.dedup();
            let code = |value: f64| {
                if value.is_nan() {
                    MISSING
                } else {
                    values.partition_point(|&other| other < value) as u32
                }
            };
            let mut codes = vec![code(0.0); rows.len()];
            cells.iter().for_each(|&(place, value)| codes[place] = code(value));
            let first_bin = (values.len() <= FEW_VALUES).then_some(bins);
            bins += first_bin.map_or(0, |_| values.len() + 1);
            Coded { values, codes, first_bin }
        };
        let (coded, mut binned): (Vec<Coded>, _) =
            (cells.into_iter().zip(&table.columns).map(coded).collect(), SparseRows::default());
        for (place, &row) in rows.iter().enumerate() {
            binned.push(table.rows.row(row).iter().filter(|cell| cell.1 != 0.0).filter_map(
                |&(column, _)| {
                    let Coded { values, codes, first_bin } = &coded[column as usize];
                    Some(((*first_bin)? as u32 + codes[place].min(values.len() as u32), ()))
                },
            ));
        }
        let labels = rows.iter().map(|&row| table.labels[row] as u32).collect();
        Self {
            columns: &table.columns,
            coded,
            labels,
            classes: table.label.levels.len(),
            binned,
            bins,
        }
    }

    pub fn bins(&self, sample: &Sample) -> Bins {
        let mut bins =
            Bins { weights: vec![0.0; self.bins * self.classes], rows: vec![0; self.bins] };
        for &(row, weight) in sample {
            let class = self.labels[row as usize] as usize;
            for &(bin, ()) in self.binned.row(row as usize) {
                bins.weights[bin as usize * self.classes + class] += weight;
                bins.rows[bin as usize] += 1;
            }
        }
        bins
    }

    pub fn everything(&self) -> Vec<(u32, f64)> {
        (0..self.labels.len() as u32).map(|row| (row, 1.0)).collect()
    }

    pub fn counts(&self, sample: &Sample) -> Vec<f64> {
        let mut counts = vec![0.0; self.classes];
        sample
            .iter()
            .for_each(|&(row, weight)| counts[self.labels[row as usize] as usize] += weight);
        counts
    }

    /// The sample of each branch. A row with a missing value goes to all, in proportion to their weights.
    pub fn split(&self, sample: &Sample, test: Test) -> Vec<Vec<(u32, f64)>> {
        let Coded { values, codes, .. } = &self.coded[test.column as usize];
        let (mut parts, mut unknown) =
            (vec![Vec::new(); test.branches(&self.columns[test.column as usize])], Vec::new());
        for &(row, weight) in sample {
            match values.get(codes[row as usize] as usize).and_then(|&value| test.branch(value)) {
                Some(branch) => parts[branch].push((row, weight)),
                None => unknown.push((row, weight)),
            }
        }
        let weights: Vec<f64> =
            parts.iter().map(|part| part.iter().map(|row| row.1).sum()).collect();
        let known: f64 = weights.iter().sum();
        for (part, weight) in parts.iter_mut().zip(&weights) {
            let share = if known < SLACK { 1.0 / weights.len() as f64 } else { weight / known };
            part.extend(
                unknown
                    .iter()
                    .filter(|_| share > SLACK)
                    .map(|&(row, weight)| (row, weight * share)),
            );
        }
        parts
    }
}
