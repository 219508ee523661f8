//! A table of examples: feature columns, a label, and the group that each row belongs to.

use serde::{Deserialize, Serialize};

use super::sparse::{Cell, SparseRows};
use crate::error::{Result, bad_input, require};

pub const LABEL: &str = "won";
pub const GROUP: &str = "game";

/// A column of numbers, or of the numbers of its `levels` if it has any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<String>,
}

impl Column {
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: Vec::new() }
    }

    /// A column whose levels are 0 and 1.
    pub fn binary(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: vec!["0".into(), "1".into()] }
    }

    pub fn is_numeric(&self) -> bool {
        self.levels.is_empty()
    }

    /// The feature that the column belongs to: its name up to the first dot.
    pub fn feature(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// A missing value is NaN.
    pub rows: SparseRows,
    pub label: Column,
    pub labels: Vec<f64>,
    /// Rows of one group, such as a game, must not be split between training and validation.
    pub groups: Vec<u32>,
    /// Where the file had its first cell that is not a number, and what it was.
    pub first_non_number: Option<String>,
}

impl Table {
    /// An empty table of numbers with the label `won`.
    pub fn of_games(names: &[String]) -> Self {
        Self {
            columns: names.iter().map(Column::numeric).collect(),
            label: Column::binary(LABEL),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn push(&mut self, row: &[Cell], label: f64, group: u32) {
        self.rows.push(row.iter().copied());
        self.labels.push(label);
        self.groups.push(group);
    }

    /// Adds a row from all its values, as a group of its own.
    pub fn push_dense(&mut self, values: impl IntoIterator<Item = f64>, label: f64) {
        self.push(
            &(0..).zip(values).filter(|cell| cell.1 != 0.0).collect::<Vec<_>>(),
            label,
            self.len() as u32,
        );
    }

    /// Adds the rows of a table with the same columns, with `first_group` added to their groups.
    pub fn append(&mut self, other: &Self, first_group: u32) {
        for (index, row) in other.rows.iter().enumerate() {
            self.push(row, other.labels[index], first_group + other.groups[index]);
        }
    }

    /// The table with only the given rows.
    pub fn with_rows(&self, rows: &[usize]) -> Self {
        let (columns, label, first_non_number) =
            (self.columns.clone(), self.label.clone(), self.first_non_number.clone());
        let mut table = Self { columns, label, first_non_number, ..Self::default() };
        rows.iter()
            .for_each(|&row| table.push(self.rows.row(row), self.labels[row], self.groups[row]));
        table
    }

    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// Each feature with its columns, in the order of their first appearance.
    pub fn features(&self) -> Vec<(&str, Vec<usize>)> {
        let mut features: Vec<(&str, Vec<usize>)> = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            match features.iter_mut().rfind(|(name, _)| *name == column.feature()) {
                Some((_, members)) => members.push(index),
                None => features.push((column.feature(), vec![index])),
            }
        }
        features
    }

    /// The table with only the columns that `keep` accepts.
    pub fn with_columns(&self, keep: impl Fn(&Column) -> bool) -> Self {
        let mut columns = Vec::new();
        let mut place = |column: &Column| {
            columns.push(column.clone());
            columns.len() as u32 - 1
        };
        let places: Vec<Option<u32>> =
            self.columns.iter().map(|column| keep(column).then(|| place(column))).collect();
        Self {
            columns,
            rows: self.rows.filter_map(|(column, value)| Some((places[column as usize]?, value))),
            label: self.label.clone(),
            labels: self.labels.clone(),
            groups: self.groups.clone(),
            first_non_number: self.first_non_number.clone(),
        }
    }

    /// Turns a label of numbers into one of classes, in ascending order.
    pub fn classify_labels(&mut self) -> Result<()> {
        let mut values = self.labels.clone();
        values.sort_by(f64::total_cmp);
        values.dedup();
        require!(
            values.len() <= crate::input::limits::CLASSES,
            "the label `{}` has {} values; predict a number with --regression",
            self.label.name,
            values.len()
        );
        self.labels
            .iter_mut()
            .for_each(|label| *label = values.partition_point(|value| value < label) as f64);
        self.label.levels = values.iter().map(f64::to_string).collect();
        Ok(())
    }

    /// Refuses a table that there is nothing to learn from.
    pub fn require_varied_labels(&self) -> Result<()> {
        require!(self.len() > 0, "the table has no rows; give it some under its header");
        require!(
            self.labels.iter().any(|&label| label != self.labels[0]),
            "the label `{}` has only one class, so there is nothing to learn. Add rows of another class, \
             or name the label's column with --label",
            self.label.name
        );
        Ok(())
    }

    /// Refuses empty cells and words, which `learner` cannot use.
    pub fn require_numbers(&self, learner: &str) -> Result<()> {
        let gap = || self.rows.iter().flatten().any(|cell| cell.1.is_nan());
        match &self.first_non_number {
            Some(place) if gap() || self.columns.iter().any(|column| !column.is_numeric()) => {
                Err(bad_input!(
                    "{place}, but {learner} needs a number in every cell. Fill it in, remove the row, or use --learner c45"
                ))
            }
            _ => Ok(()),
        }
    }
}
