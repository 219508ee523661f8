//! A table of examples: feature columns, a label, and the group that each row belongs to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::labels::require_few_classes;
use super::roles::as_argument;
use super::{Cell, SparseRows};
use crate::error::{Result, bad_input, require};

/// The name of the label column, unless the user names another.
pub const LABEL: &str = "won";
/// The name of the group column, unless the user names another.
pub const GROUP: &str = "game";
/// What a ranking calls itself in [`Table::require_numbers`]. No tree can take its place.
pub const A_RANKING: &str = "a ranking";
/// Text with more values than this is better left out than coded as columns.
const MOST_CODED_LEVELS: usize = 100;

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
    /// The feature of each column that does not belong to the name before its first dot.
    pub regrouped: BTreeMap<String, String>,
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
        let row: Vec<Cell> = (0..).zip(values).filter(|&(_, value)| value != 0.0).collect();
        self.push(&row, label, self.len() as u32);
    }

    /// Adds the rows of a table with the same columns, with `first_group` added to their groups.
    pub fn append(&mut self, other: &Self, first_group: u32) {
        for (index, row) in other.rows.iter().enumerate() {
            self.push(row, other.labels[index], first_group + other.groups[index]);
        }
    }

    /// The table with only the given rows.
    pub fn with_rows(&self, rows: &[usize]) -> Self {
        let mut table = Self {
            columns: self.columns.clone(),
            label: self.label.clone(),
            first_non_number: self.first_non_number.clone(),
            regrouped: self.regrouped.clone(),
            ..Self::default()
        };
        for &row in rows {
            table.push(self.rows.row(row), self.labels[row], self.groups[row]);
        }
        table
    }

    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    fn feature_of<'a>(&'a self, column: &'a Column) -> &'a str {
        self.regrouped.get(&column.name).map_or(column.feature(), String::as_str)
    }

    /// Two figures of each of the given rows, added up for each group.
    pub fn sums_by_group(
        &self,
        rows: &[usize],
        mut figures: impl FnMut(usize) -> [f64; 2],
    ) -> Vec<[f64; 2]> {
        let mut groups = BTreeMap::<u32, [f64; 2]>::new();
        for &row in rows {
            let [first, second] = figures(row);
            let sums = groups.entry(self.groups[row]).or_default();
            sums[0] += first;
            sums[1] += second;
        }
        groups.into_values().collect()
    }

    /// The table without the columns of one of its [`features`](Self::features).
    pub fn without_feature(&self, feature: &str) -> Self {
        self.with_columns(|column| self.feature_of(column) != feature)
    }

    /// Each feature with its columns, in the order of their first appearance.
    pub fn features(&self) -> Vec<(&str, Vec<usize>)> {
        let mut features: Vec<(&str, Vec<usize>)> = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let feature = self.feature_of(column);
            match features.iter_mut().rfind(|(name, _)| *name == feature) {
                Some((_, members)) => members.push(index),
                None => features.push((feature, vec![index])),
            }
        }
        features
    }

    /// The table with only the columns that `keep` accepts.
    pub fn with_columns(&self, keep: impl Fn(&Column) -> bool) -> Self {
        let mut columns = Vec::new();
        let mut places = vec![None; self.columns.len()];
        for (column, place) in self.columns.iter().zip(&mut places) {
            if keep(column) {
                *place = Some(columns.len() as u32);
                columns.push(column.clone());
            }
        }

        Self {
            columns,
            rows: self.rows.filter_map(|(column, value)| Some((places[column as usize]?, value))),
            label: self.label.clone(),
            labels: self.labels.clone(),
            groups: self.groups.clone(),
            first_non_number: self.first_non_number.clone(),
            regrouped: self.regrouped.clone(),
        }
    }

    /// Turns a label of numbers into one of classes, in ascending order.
    pub fn classify_labels(&mut self) -> Result<()> {
        let mut values = self.labels.clone();
        values.sort_by(f64::total_cmp);
        values.dedup();
        require_few_classes(&self.label.name, values.len(), true)?;

        for label in &mut self.labels {
            *label = values.partition_point(|value| value < label) as f64;
        }
        self.label.levels = values.iter().map(f64::to_string).collect();
        Ok(())
    }

    /// Refuses a table that there is nothing to learn from.
    pub fn require_varied_labels(&self) -> Result<()> {
        require!(self.len() > 0, "the table has no rows; give it some under its header");
        require!(
            self.labels.iter().any(|&label| label != self.labels[0]),
            "the label `{}` has only one class, so there is nothing to learn. \
             Add rows of another class, or name the label's column with --label",
            self.label.name
        );
        Ok(())
    }

    /// Refuses empty cells and words, which `learner` cannot use.
    pub fn require_numbers(&self, learner: &str) -> Result<()> {
        let Some(place) = &self.first_non_number else { return Ok(()) };
        let mut has_gap = vec![false; self.columns.len()];
        for &(column, value) in self.rows.iter().flatten() {
            has_gap[column as usize] |= value.is_nan();
        }

        let mut to_code = Vec::new();
        let mut to_fill = Vec::new();
        let mut unusable = Vec::new();
        for (column, has_gap) in self.columns.iter().zip(has_gap) {
            if !column.is_numeric() {
                to_code.push(column.name.as_str());
            } else if has_gap {
                to_fill.push(column.name.as_str());
            } else {
                continue;
            }
            unusable.push(column.name.as_str());
        }
        if unusable.is_empty() {
            return Ok(());
        }

        // Each remedy must be enough on its own.
        let mut remedies = Vec::new();
        let mut repairs = Vec::new();
        if !to_fill.is_empty() {
            repairs.push(format!("fill in or remove the rows with gaps in {}", to_fill.join(", ")));
        }
        if self.columns.iter().any(|column| column.levels.len() > MOST_CODED_LEVELS) {
            repairs.push("replace the text with numbers".into());
        } else if !to_code.is_empty() {
            repairs.push(format!("code the text with --one-hot {}", as_argument(&to_code)));
        }
        remedies.push(repairs.join(" and "));
        if unusable.len() < self.columns.len() {
            remedies
                .push(format!("leave such columns out with --ignore {}", as_argument(&unusable)));
        }
        let is_regression = self.label.is_numeric();
        if !is_regression && learner != A_RANKING {
            remedies.push("use --learner c45".into());
        }
        Err(bad_input!(
            "{place}, but {learner} needs a number in every cell. You can {}",
            remedies.join(", or ")
        ))
    }
}
