//! Standardising the columns that leave the range -1 to 1. The others stay as they are, and so stay sparse.

use serde::{Deserialize, Serialize};

use crate::stats::sample;
use crate::tables::sparse::{Cell, SparseRows, value_at};
use crate::tables::table::Table;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Scaled {
    column: u32,
    mean: f64,
    deviation: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scaling(Vec<Scaled>);

impl Scaling {
    /// Takes means and deviations from the given rows alone.
    pub fn fit(table: &Table, rows: &[usize]) -> Self {
        let mut is_wide = vec![false; table.columns.len()];
        for &(column, value) in rows.iter().flat_map(|&row| table.rows.row(row)) {
            is_wide[column as usize] |= value.abs() > 1.0;
        }
        let scaled =
            (0..is_wide.len() as u32).filter(|&column| is_wide[column as usize]).map(|column| {
                let values: Vec<f64> =
                    rows.iter().map(|&row| value_at(table.rows.row(row), column)).collect();
                let deviation = sample::deviation(&values);
                Scaled {
                    column,
                    mean: sample::mean(&values),
                    deviation: if deviation > 0.0 { deviation } else { 1.0 },
                }
            });
        Self(scaled.collect())
    }

    /// Whether this can apply to rows of `width` columns.
    pub fn fits(&self, width: usize) -> bool {
        self.0.is_sorted_by(|a, b| a.column < b.column)
            && self
                .0
                .iter()
                .all(|scaled| (scaled.column as usize) < width && scaled.deviation > 0.0)
    }

    #[inline]
    pub fn apply<'a>(&'a self, row: &'a [Cell]) -> impl Iterator<Item = Cell> + 'a {
        let (mut cells, mut scales) = (row.iter().copied().peekable(), self.0.iter().peekable());
        std::iter::from_fn(move || {
            let Some(scaled) =
                scales.next_if(|scaled| cells.peek().is_none_or(|cell| scaled.column <= cell.0))
            else {
                return cells.next();
            };
            let value = cells.next_if(|cell| cell.0 == scaled.column).map_or(0.0, |cell| cell.1);
            Some((scaled.column, (value - scaled.mean) / scaled.deviation))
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

/// The range of a numeric label. Networks learn it as 0.1 to 0.9, which a sigmoid unit can reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span([f64; 2]);

impl Span {
    pub fn of(values: &[f64]) -> Self {
        Self([
            values.iter().copied().fold(f64::MAX, f64::min),
            values.iter().copied().fold(f64::MIN, f64::max),
        ])
    }

    pub fn shrink(self, value: f64) -> f64 {
        0.1 + 0.8 * (value - self.0[0]) / (self.0[1] - self.0[0])
    }

    pub fn widen(self, output: f64) -> f64 {
        self.0[0] + (output - 0.1) / 0.8 * (self.0[1] - self.0[0])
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
