//! Standardising the columns that leave the range -1 to 1. The other columns keep their zeros, so
//! rows stay sparse.

use serde::{Deserialize, Serialize};

use crate::stats::sample;
use crate::tables::{Cell, SparseRows, Table, value_at};

/// How one column is standardised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ColumnScale {
    column: u32,
    mean: f64,
    deviation: f64,
}

impl ColumnScale {
    fn fit(table: &Table, rows: &[usize], column: u32) -> Self {
        let values: Vec<f64> =
            rows.iter().map(|&row| value_at(table.rows.row(row), column)).collect();
        let deviation = sample::deviation(&values);
        Self {
            column,
            mean: sample::mean(&values),
            // A constant column must not be divided by 0.
            deviation: if deviation > 0.0 { deviation } else { 1.0 },
        }
    }

    #[inline]
    fn cell(&self, value: f64) -> Cell {
        (self.column, (value - self.mean) / self.deviation)
    }
}

/// The columns to standardise, in ascending order. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scaling(Vec<ColumnScale>);

impl Scaling {
    /// Takes means and deviations from the given rows alone.
    pub fn fit(table: &Table, rows: &[usize]) -> Self {
        let mut is_wide = vec![false; table.columns.len()];
        for &row in rows {
            for &(column, value) in table.rows.row(row) {
                is_wide[column as usize] |= value.abs() > 1.0;
            }
        }

        let wide_columns = (0..is_wide.len()).filter(|&column| is_wide[column]);
        Self(wide_columns.map(|column| ColumnScale::fit(table, rows, column as u32)).collect())
    }

    /// Whether this can apply to rows of `width` columns.
    pub fn fits(&self, width: usize) -> bool {
        let is_sound =
            |scale: &ColumnScale| (scale.column as usize) < width && scale.deviation > 0.0;
        self.0.is_sorted_by(|a, b| a.column < b.column) && self.0.iter().all(is_sound)
    }

    /// The cells of a row after scaling. A scaled column gets a cell even where it was 0.
    #[inline]
    pub fn apply<'a>(&'a self, row: &'a [Cell]) -> impl Iterator<Item = Cell> + 'a {
        // Both lists are in column order, so they can be merged in one pass.
        let mut cells = row.iter().copied().peekable();
        let mut scales = self.0.iter().peekable();
        std::iter::from_fn(move || {
            let Some(&scale) = scales.peek() else { return cells.next() };
            if let Some(unscaled) = cells.next_if(|&(column, _)| column < scale.column) {
                return Some(unscaled);
            }
            scales.next();
            match cells.next_if(|&(column, _)| column == scale.column) {
                Some((_, value)) => Some(scale.cell(value)),
                None => Some(scale.cell(0.0)),
            }
        })
    }

    /// The given rows of a table, scaled and converted.
    pub fn rows<T: Copy>(
        &self,
        table: &Table,
        rows: &[usize],
        convert: impl Fn(f64) -> T,
    ) -> SparseRows<T> {
        let mut scaled = SparseRows::default();
        for &row in rows {
            scaled.push(
                self.apply(table.rows.row(row)).map(|(column, value)| (column, convert(value))),
            );
        }
        scaled
    }
}

/// The lowest and highest value of a numeric label. A network learns them as 0.1 and 0.9, because
/// a sigmoid unit never reaches 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span([f64; 2]);

impl Span {
    pub fn of(values: &[f64]) -> Self {
        let low = values.iter().copied().fold(f64::MAX, f64::min);
        let high = values.iter().copied().fold(f64::MIN, f64::max);
        Self([low, high])
    }

    /// The network's target for a label.
    pub fn shrink(self, label: f64) -> f64 {
        let Self([low, high]) = self;
        0.1 + 0.8 * (label - low) / (high - low)
    }

    /// The label that a network's output stands for.
    pub fn widen(self, output: f64) -> f64 {
        let Self([low, high]) = self;
        low + (output - 0.1) / 0.8 * (high - low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_columns_are_standardised_even_where_they_are_zero() {
        let mut table = Table::of_games(&["flag", "points", "share"].map(String::from));
        table.push(&[(0, 1.0), (2, 0.5)], 0.0, 0);
        table.push(&[(1, 10.0)], 1.0, 1);
        table.push(&[(1, 20.0)], 1.0, 2);
        let scaled = Scaling::fit(&table, &[0, 1, 2]).rows(&table, &[0, 2], |value| value);
        assert_eq!(scaled.row(0), [(0, 1.0), (1, -1.0), (2, 0.5)]);
        assert_eq!(scaled.row(1), [(1, 1.0)]);
    }
}
