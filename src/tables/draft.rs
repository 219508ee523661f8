//! The last steps of reading a table, which are the same for every format.

use std::collections::HashSet;

use super::identifiers::{self, Identifier};
use super::roles::{Assignment, Role, as_argument};
use super::sparse::{SparseRows, value_at};
use super::table::{Column, Table};
use super::{Format, Remark, Roles, TableFile};
use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::input::names::echo;

/// A table that still has every feature column of its file.
pub struct Draft {
    /// The file's name, for messages.
    pub origin: String,
    format: Format,
    /// The role of each column of the file.
    pub roles: Vec<Role>,
    pub table: Table,
    /// For each feature column, whether it is to be coded as columns of 0 and 1.
    pub is_one_hot: Vec<bool>,
    /// For each feature column, its first cell that is not a number, described for a message.
    pub first_non_numbers: Vec<Option<String>>,
}

impl Draft {
    /// A draft without rows, whose columns are all numeric so far.
    pub fn new(origin: &str, format: Format, header: &[String], wanted: &Roles) -> Result<Self> {
        let Assignment { roles, is_one_hot } = wanted.assign(header, format)?;
        require!(
            !is_one_hot.is_empty(),
            "the table has no feature column to learn from; add one, or ignore fewer"
        );

        let mut table = Table::default();
        for (name, role) in header.iter().zip(&roles) {
            match role {
                Role::Feature(_) => table.columns.push(Column::numeric(name)),
                Role::Label => table.label = Column::numeric(name),
                _ => {}
            }
        }
        let first_non_numbers = vec![None; table.columns.len()];
        Ok(Self { origin: origin.into(), format, roles, table, is_one_hot, first_non_numbers })
    }

    fn has_groups(&self) -> bool {
        self.roles.contains(&Role::Group)
    }

    /// Leaves out the columns that hold nothing to learn, and codes those that the user named.
    pub fn finish(mut self, tell: &dyn Fn(Remark)) -> Result<TableFile> {
        self.drop_empty_columns(tell)?;
        self.check_identifiers(tell);

        let mut faults = self.first_non_numbers.iter().zip(&self.is_one_hot);
        let first_fault = faults.find(|&(fault, &is_one_hot)| fault.is_some() && !is_one_hot);
        self.table.first_non_number = first_fault.and_then(|(fault, _)| fault.clone());

        let coded_columns = self.code_one_hot().map_err(|error| error.at(&self.origin))?;
        let has_groups = self.has_groups();
        Ok(TableFile { table: self.table, format: self.format, has_groups, coded_columns })
    }

    fn drop_columns(&mut self, places: &[usize]) {
        if places.is_empty() {
            return;
        }
        let names: HashSet<&String> =
            places.iter().map(|&place| &self.table.columns[place].name).collect();
        self.table = self.table.with_columns(|column| !names.contains(&column.name));
        for &place in places.iter().rev() {
            self.is_one_hot.remove(place);
            self.first_non_numbers.remove(place);
        }
    }

    fn drop_empty_columns(&mut self, tell: &dyn Fn(Remark)) -> Result<()> {
        let mut empty = Vec::new();
        for (place, column) in self.table.columns.iter().enumerate() {
            let is_empty = self.table.rows.iter().all(|row| value_at(row, place as u32).is_nan());
            if is_empty {
                let name = echo(&column.name);
                tell(Remark::Note(format!("{}: `{name}` is empty, and is left out", self.origin)));
                empty.push(place);
            }
        }
        require!(
            empty.len() < self.table.columns.len(),
            "{}: every feature column is empty; fill one in",
            self.origin
        );
        self.drop_columns(&empty);
        Ok(())
    }

    /// A model that is given the number of a row or a group learns the labels by heart.
    fn check_identifiers(&mut self, tell: &dyn Fn(Remark)) {
        let origin = &self.origin;
        let mut dropped = Vec::new();
        for (place, identifier) in identifiers::find(&self.table, self.has_groups()) {
            let column = &self.table.columns[place];
            let name = echo(&column.name);
            let argument = as_argument(&[&column.name]);
            let is_last_feature = dropped.len() + 1 == self.table.columns.len();
            let may_drop = self.format == Format::Csv && !self.is_one_hot[place];
            let remedy = if is_last_feature {
                "Add a real feature".to_owned()
            } else {
                format!("Add --ignore {argument} to leave it out")
            };

            tell(match identifier {
                Identifier::ExportedRowNumber if may_drop && !is_last_feature => {
                    dropped.push(place);
                    Remark::Note(format!(
                        "{origin}: `{name}` holds row numbers, and is left out; \
                         rename it if it is a feature"
                    ))
                }
                Identifier::ExportedRowNumber | Identifier::Row => Remark::Warning(format!(
                    "{origin}: `{name}` is used as a feature, but it looks like row numbers or \
                     names, from which a model learns only the order of the file. {remedy}"
                )),
                Identifier::Group if self.has_groups() => Remark::Warning(format!(
                    "{origin}: `{name}` is used as a feature, but it seems only to name groups \
                     of rows. {remedy}"
                )),
                Identifier::Group => Remark::Warning(format!(
                    "{origin}: `{name}` is used as a feature, but it seems to name groups of \
                     rows. If so, validation will look better than it is; add --group {argument}"
                )),
            });
        }
        self.drop_columns(&dropped);
    }

    /// Replaces each column that the user named with a column `NAME.VALUE` for each of its
    /// values, and returns the new names.
    fn code_one_hot(&mut self) -> Result<Vec<String>> {
        if !self.is_one_hot.contains(&true) {
            return Ok(Vec::new());
        }

        let table = &self.table;
        let mut columns = Vec::new();
        let mut codings = Vec::new();
        let mut coded_names = Vec::new();
        for (place, column) in table.columns.iter().enumerate() {
            let start = columns.len();
            if !self.is_one_hot[place] {
                columns.push(column.clone());
                codings.push(Coding::Copied { place: start });
                continue;
            }
            let values = distinct_values(table, place);
            for &value in &values {
                let name = format!("{}.{}", column.name, value_name(column, value));
                columns.push(Column::numeric(&name));
                coded_names.push(name);
            }
            codings.push(Coding::OneHot { start, values });
        }

        within("the number of columns after --one-hot", columns.len(), 1, limits::COLUMNS)?;
        let mut seen = HashSet::new();
        for Column { name, .. } in &columns {
            require!(
                seen.insert(name),
                "--one-hot makes a second column `{}`; rename the column or the value",
                echo(name)
            );
        }

        let mut rows = SparseRows::default();
        for row in table.rows.iter() {
            let cells = codings.iter().zip(0..).map(|(coding, place)| {
                let value = value_at(row, place);
                match coding {
                    Coding::Copied { place } => (*place as u32, value),
                    Coding::OneHot { start, values } => {
                        let nth = values.partition_point(|other| other.total_cmp(&value).is_lt());
                        ((start + nth) as u32, 1.0)
                    }
                }
            });
            rows.push(cells.filter(|&(_, value)| value != 0.0));
        }
        self.table.columns = columns;
        self.table.rows = rows;
        Ok(coded_names)
    }
}

/// Where the values of a column go when some columns are coded.
enum Coding {
    Copied {
        place: usize,
    },
    /// From `start` on there is a column for each of the sorted values.
    OneHot {
        start: usize,
        values: Vec<f64>,
    },
}

/// The sorted values of a column. A missing value counts as one.
fn distinct_values(table: &Table, place: usize) -> Vec<f64> {
    let mut values: Vec<f64> = table.rows.iter().map(|row| value_at(row, place as u32)).collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by_key(|value| value.to_bits());
    values
}

fn value_name(column: &Column, value: f64) -> String {
    if value.is_nan() {
        "?".into()
    } else if column.is_numeric() {
        value.to_string()
    } else {
        column.levels[value as usize].clone()
    }
}
