//! The last steps of reading a table, which are the same for every format.

use std::collections::{BTreeMap, HashSet};

use super::identifiers::{self, Identifier};
use super::roles::{Assignment, Role, as_argument};
use super::{Column, Format, Remark, Roles, SparseRows, Table, TableFile, value_at};
use crate::error::{Result, require};
use crate::input::{echo, limits, within};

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
    /// The columns that the user has called features.
    included: Vec<String>,
    has_groups: bool,
    is_group_given: bool,
}

impl Draft {
    /// A draft without rows, whose columns are all numeric so far.
    pub fn new(origin: &str, format: Format, header: &[String], wanted: &Roles) -> Result<Self> {
        let Assignment { roles, is_one_hot, included } = wanted.assign(header, format)?;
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
        let has_groups = roles.contains(&Role::Group);
        Ok(Self {
            origin: origin.into(),
            format,
            roles,
            table,
            is_one_hot,
            first_non_numbers,
            included,
            has_groups,
            is_group_given: wanted.group.is_some(),
        })
    }

    /// Leaves out the columns that hold nothing to learn, and codes those that the user named.
    pub fn finish(mut self, tell: &dyn Fn(Remark)) -> Result<TableFile> {
        self.drop_empty_columns(tell)?;
        self.take_out_identifiers(tell)?;

        let mut faults = self.first_non_numbers.iter().zip(&self.is_one_hot);
        let first_fault = faults.find(|&(fault, &is_one_hot)| fault.is_some() && !is_one_hot);
        self.table.first_non_number = first_fault.and_then(|(fault, _)| fault.clone());

        let coded_columns = self.code_one_hot().map_err(|error| error.at(&self.origin))?;
        let has_groups = self.has_groups;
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

    /// A model that is given the number of a row or a game learns the labels by heart.
    fn take_out_identifiers(&mut self, tell: &dyn Fn(Remark)) -> Result<()> {
        let origin = self.origin.clone();
        let mut found = identifiers::find(&self.table, self.has_groups);
        found.retain(|&(place, _)| !self.included.contains(&self.table.columns[place].name));

        let group = self.choose_group(&found)?;
        if let Some(place) = group {
            self.table.groups = identifiers::groups_by(&self.table, place);
            self.has_groups = true;
        }
        for &(place, identifier) in &found {
            let name = echo(&self.table.columns[place].name);
            let argument = as_argument(&[&self.table.columns[place].name]);
            require!(
                identifier != Identifier::Unclear,
                "{origin}: `{name}` may only number rows or name games, from which a model would \
                 learn the labels by heart. Add --group {argument} if rows with the same value \
                 belong together, --ignore {argument} to leave it out, or --include {argument} if \
                 it is a feature"
            );
            let fate = match identifier {
                _ if group == Some(place) => "names games, so rows are held out by it",
                Identifier::Row => "numbers or names the rows, and is left out",
                _ => "names groups of rows, and is left out",
            };
            tell(Remark::Note(format!(
                "{origin}: `{name}` {fate}; --include {argument} makes it a feature"
            )));
        }
        require!(
            found.len() < self.table.columns.len(),
            "{origin}: its columns only name rows or games; add a real feature, or name one with \
             --include"
        );
        self.drop_columns(&Vec::from_iter(found.iter().map(|&(place, _)| place)));
        Ok(())
    }

    /// Of the columns that name games, the one that keeps the groups of all the others whole.
    fn choose_group(&self, found: &[(usize, Identifier)]) -> Result<Option<usize>> {
        let groups = found.iter().filter(|(_, identifier)| *identifier == Identifier::Group);
        let places: Vec<usize> = groups.map(|&(place, _)| place).collect();
        if self.has_groups {
            let is_wider = |&place: &usize| identifiers::joins_groups(&self.table, place);
            return Ok(places.into_iter().find(is_wider).filter(|_| !self.is_group_given));
        }
        let keeps_all_whole = |&place: &usize| {
            places.iter().all(|&other| identifiers::keeps_whole(&self.table, place, other))
        };
        let chosen = places.iter().copied().find(keeps_all_whole);
        let names: Vec<&str> =
            places.iter().map(|&place| &*self.table.columns[place].name).collect();
        require!(
            chosen.is_some() || places.is_empty(),
            "{}: several columns name groups of rows ({}); choose one with --group",
            self.origin,
            echo(&names.join(", "))
        );
        Ok(chosen)
    }

    /// Replaces each column that the user named with a column `NAME.VALUE` for each of its
    /// values, and returns the new names, each with the old one.
    fn code_one_hot(&mut self) -> Result<BTreeMap<String, String>> {
        if !self.is_one_hot.contains(&true) {
            return Ok(BTreeMap::new());
        }

        let table = &self.table;
        let mut columns = Vec::new();
        let mut codings = Vec::new();
        let mut coded_names = BTreeMap::new();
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
                coded_names.insert(name, column.name.clone());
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
