//! Training rows laid out by column, and weighted subsets of them.

use super::{SLACK, Test};
use crate::tables::{Column, SparseRows, Table};

/// A column with up to this many values has bins.
const FEW_VALUES: usize = 32;

/// One column, with each value replaced by a code: its place among the column's distinct values.
pub struct CodedColumn {
    /// The distinct values, in ascending order.
    pub values: Vec<f64>,
    /// Each row's code. A missing value gets the one after the last value's.
    codes: Vec<u32>,
    /// A column with few values has a bin for each code. This is the first one's place.
    pub first_bin: Option<usize>,
}

impl CodedColumn {
    /// Each of the `cells` is a row's place and its value. The other rows have the value 0.
    fn new(column: &Column, cells: &[(usize, f64)], rows: usize) -> Self {
        let mut values: Vec<f64> = Vec::new();
        if column.is_numeric() {
            values.extend(cells.iter().map(|&(_, value)| value).filter(|value| !value.is_nan()));
            if cells.len() < rows {
                values.push(0.0);
            }
        } else {
            values.extend((0..column.levels.len()).map(|level| level as f64));
        }
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();

        let code = |value: f64| {
            if value.is_nan() { values.len() } else { values.partition_point(|&x| x < value) }
        };
        let mut codes = vec![code(0.0) as u32; rows];
        for &(place, value) in cells {
            codes[place] = code(value) as u32;
        }
        Self { values, codes, first_bin: None }
    }

    /// A row's code, unless its value is missing.
    #[inline]
    pub fn code(&self, row: u32) -> Option<usize> {
        let code = self.codes[row as usize] as usize;
        (code < self.values.len()).then_some(code)
    }
}

/// How a sample is spread over the codes of all columns that have few values. The bins of the
/// value 0 are left empty.
pub struct Bins {
    /// By bin, then by class.
    pub weights: Vec<f64>,
    /// The number of rows in each bin.
    pub rows: Vec<u32>,
}

/// The rows that a tree learns from.
pub struct TrainingRows<'a> {
    pub columns: &'a [Column],
    pub coded: Vec<CodedColumn>,
    pub labels: Vec<u32>,
    pub classes: usize,
    /// The bins of each row's non-zero cells. Most cells are 0, so counting these is much faster
    /// than going through each column.
    binned: SparseRows<()>,
    bins: usize,
}

/// A training row. If a value was missing higher up in the tree, it has only part of its weight.
#[derive(Clone, Copy)]
pub struct WeightedRow {
    pub row: u32,
    pub weight: f64,
}

/// The rows that reach a node.
pub type Sample = [WeightedRow];

impl<'a> TrainingRows<'a> {
    pub fn new(table: &'a Table, rows: &[usize]) -> Self {
        let mut cells_by_column = vec![Vec::new(); table.columns.len()];
        for (place, &row) in rows.iter().enumerate() {
            for &(column, value) in table.rows.row(row) {
                cells_by_column[column as usize].push((place, value));
            }
        }

        let mut coded = Vec::new();
        let mut bins = 0;
        for (column, cells) in table.columns.iter().zip(cells_by_column) {
            let cells = if crate::interrupt::is_raised() { Vec::new() } else { cells };
            let mut column = CodedColumn::new(column, &cells, rows.len());
            if column.values.len() <= FEW_VALUES {
                column.first_bin = Some(bins);
                bins += column.values.len() + 1;
            }
            coded.push(column);
        }

        let mut binned = SparseRows::default();
        for (place, &row) in rows.iter().enumerate() {
            let non_zero = table.rows.row(row).iter().filter(|&&(_, value)| value != 0.0);
            binned.push(non_zero.filter_map(|&(column, _)| {
                let column = &coded[column as usize];
                Some((column.first_bin? as u32 + column.codes[place], ()))
            }));
        }

        let labels = rows.iter().map(|&row| table.labels[row] as u32).collect();
        let classes = table.label.levels.len();
        Self { columns: &table.columns, coded, labels, classes, binned, bins }
    }

    #[inline]
    pub fn class_of(&self, row: u32) -> usize {
        self.labels[row as usize] as usize
    }

    pub fn bins(&self, sample: &Sample) -> Bins {
        let mut weights = vec![0.0; self.bins * self.classes];
        let mut rows = vec![0; self.bins];
        for &WeightedRow { row, weight } in sample {
            let class = self.class_of(row);
            for &(bin, ()) in self.binned.row(row as usize) {
                weights[bin as usize * self.classes + class] += weight;
                rows[bin as usize] += 1;
            }
        }
        Bins { weights, rows }
    }

    /// The sample of the root.
    pub fn everything(&self) -> Vec<WeightedRow> {
        (0..self.labels.len() as u32).map(|row| WeightedRow { row, weight: 1.0 }).collect()
    }

    /// The weight of each class in a sample.
    pub fn counts(&self, sample: &Sample) -> Vec<f64> {
        let mut counts = vec![0.0; self.classes];
        for &WeightedRow { row, weight } in sample {
            counts[self.class_of(row)] += weight;
        }
        counts
    }

    /// The sample of each branch.
    pub fn split(&self, sample: &Sample, test: Test) -> Vec<Vec<WeightedRow>> {
        let column = &self.coded[test.column as usize];
        let mut parts = vec![Vec::new(); test.branches(&self.columns[test.column as usize])];
        let mut unknown = Vec::new();
        for &weighted in sample {
            match column.code(weighted.row).and_then(|code| test.branch(column.values[code])) {
                Some(branch) => parts[branch].push(weighted),
                None => unknown.push(weighted),
            }
        }

        // A row with a missing value goes to all branches, in proportion to their weights.
        let part_weights: Vec<f64> =
            parts.iter().map(|part| part.iter().map(|row| row.weight).sum()).collect();
        let known: f64 = part_weights.iter().sum();
        let equal_share = 1.0 / parts.len() as f64;
        for (part, part_weight) in parts.iter_mut().zip(part_weights) {
            let share = if known < SLACK { equal_share } else { part_weight / known };
            if share > SLACK {
                for &WeightedRow { row, weight } in &unknown {
                    part.push(WeightedRow { row, weight: weight * share });
                }
            }
        }
        parts
    }
}
