//! Turns a header and rows of text into a [`Table`], deciding what each column holds.

use std::collections::{HashMap, HashSet};

use super::Roles;
use super::layout::tidy;
use super::numbers::{self, Numbers};
use crate::error::{Result, bad_input, require};
use crate::input::limits;
use crate::input::names::{echo, unknown};
use crate::tables::sparse::Cell;
use crate::tables::table::{Column, GROUP, LABEL, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Feature(u32),
    Label,
    Group,
    /// A column of row numbers.
    Index,
    /// What a delimiter at the end of each line leaves.
    Blank,
}

/// The distinct words of a column, whatever their letter case, numbered as they appear.
#[derive(Default)]
struct Words {
    numbers: HashMap<String, usize>,
    /// Each word's first spelling and the line that it was on.
    firsts: Vec<(String, u64)>,
}

impl Words {
    fn number(&mut self, word: &str, line: u64) -> usize {
        if let Some(&number) = self.numbers.get(word) {
            return number;
        }
        *self.numbers.entry(word.to_lowercase()).or_insert_with(|| {
            self.firsts.push((word.to_owned(), line));
            self.firsts.len() - 1
        })
    }

    /// Each word as 0 or 1, if all are truth values.
    fn truths(&self) -> Option<Vec<f64>> {
        self.firsts.iter().map(|(word, _)| numbers::truth(word).map(f64::from)).collect()
    }
}

pub struct Builder {
    origin: String,
    header: Vec<String>,
    roles: Vec<Role>,
    table: Table,
    numbers: Numbers,
    has_number: Vec<bool>,
    /// Words stand in the rows as their number plus one until the end, when each column's kind is known.
    words: Vec<Words>,
    labels: Words,
    groups: Words,
    first_gap: Option<String>,
    row: Vec<Cell>,
    is_regression: bool,
}

pub fn assign_roles(header: &[String], wanted: &Roles) -> Result<Vec<Role>> {
    let find =
        |name: &str| header.iter().position(|column| column.eq_ignore_ascii_case(name.trim()));
    let named = |name: &Option<String>| {
        name.as_ref().map(|name| find(name).ok_or_else(|| unknown("column", name, header)))
    };
    let last = header.iter().rposition(|name| !name.is_empty()).unwrap_or(0);
    let label = named(&wanted.label).transpose()?.or(find(LABEL)).unwrap_or(last);
    let group = named(&wanted.group).transpose()?.or(find(GROUP).filter(|&group| group != label));
    require!(
        group != Some(label),
        "`{}` cannot be both the label and the group; name two columns",
        header[label]
    );

    let (mut seen, mut features) = (HashSet::new(), 0);
    let role = |(index, name): (usize, &String)| {
        let plain = name.to_lowercase();
        Ok(match index {
            _ if index == label => Role::Label,
            _ if Some(index) == group => Role::Group,
            _ if index > last => Role::Blank,
            0 if plain.is_empty() || plain == "index" => Role::Index,
            _ if plain.starts_with("unnamed: 0") => Role::Index,
            _ => {
                require!(
                    !name.is_empty(),
                    "column {} has no name; give it one in the header",
                    index + 1
                );
                let is_role = [Some(label), group]
                    .into_iter()
                    .flatten()
                    .any(|other| header[other].to_lowercase() == plain);
                require!(
                    seen.insert(plain) && !is_role,
                    "two columns are named `{}`; rename one",
                    echo(name)
                );
                features += 1;
                Role::Feature(features - 1)
            }
        })
    };
    header.iter().enumerate().map(role).collect()
}

impl Builder {
    pub fn new(
        origin: &str,
        header: Vec<String>,
        wanted: &Roles,
        numbers: Numbers,
    ) -> Result<Self> {
        limits::within("the number of columns", header.len(), 1, limits::COLUMNS)?;
        let roles = assign_roles(&header, wanted)?;
        let mut table = Table::default();
        for (name, role) in header.iter().zip(&roles) {
            match role {
                Role::Feature(_) => table.columns.push(Column::numeric(name)),
                Role::Label => table.label = Column::numeric(name),
                _ => {}
            }
        }
        let width = table.columns.len();
        require!(
            width > 0,
            "the table has no feature column; separate its cells with commas, semicolons or tabs"
        );
        let words = std::iter::repeat_with(Words::default).take(width).collect();
        let (labels, groups, first_gap, row) = Default::default();
        let has_number = vec![false; width];
        Ok(Self {
            origin: origin.into(),
            header,
            roles,
            table,
            numbers,
            has_number,
            words,
            labels,
            groups,
            first_gap,
            row,
            is_regression: wanted.regression,
        })
    }

    pub fn has_index_column(&self) -> bool {
        self.roles.contains(&Role::Index)
    }

    /// Adds a row that was on the given line.
    pub fn push<'a>(
        &mut self,
        cells: impl ExactSizeIterator<Item = &'a str>,
        line: u64,
    ) -> Result<()> {
        let needed = self.roles.iter().filter(|&&role| role != Role::Blank).count();
        require!(
            (needed..=self.roles.len()).contains(&cells.len()),
            "{}, line {line}: the row has {} cells, but the header has {needed}. Give every row one cell for each column",
            self.origin,
            cells.len()
        );
        let (mut label, mut group) = (0, self.table.len());
        self.row.clear();
        for (index, cell) in cells.enumerate() {
            let place =
                || format!("{}, line {line}, column `{}`", self.origin, echo(&self.header[index]));
            match (self.roles[index], cell) {
                (Role::Feature(column), "0") => self.has_number[column as usize] = true,
                (Role::Feature(column), "1") => {
                    self.has_number[column as usize] = true;
                    self.row.push((column, 1.0));
                }
                (Role::Feature(column), _) => {
                    let cell = tidy(cell);
                    let value = if numbers::is_missing(cell) {
                        self.first_gap.get_or_insert_with(|| {
                            format!("{}: the value is missing (`{cell}`)", place())
                        });
                        f64::NAN
                    } else if let Some(number) = self.numbers.parse(cell, place)? {
                        self.has_number[column as usize] = true;
                        number
                    } else {
                        (self.words[column as usize].number(cell, line) + 1) as f64
                    };
                    self.row.extend((value != 0.0).then_some((column, value)));
                }
                (Role::Label | Role::Group, _) if numbers::is_missing(tidy(cell)) => {
                    return Err(bad_input!(
                        "{}: the value is missing. Fill it in or remove the row",
                        place()
                    ));
                }
                (Role::Label, _) => label = self.labels.number(tidy(cell), line),
                (Role::Group, _) => group = self.groups.number(tidy(cell), line),
                (Role::Blank, _) if !tidy(cell).is_empty() => {
                    return Err(bad_input!(
                        "{}, line {line}: column {} has no name; give it one",
                        self.origin,
                        index + 1
                    ));
                }
                (Role::Index | Role::Blank, _) => {}
            }
        }
        self.table.push(&self.row, label as f64, group as u32);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Table> {
        std::mem::take(&mut self.numbers).finish()?;
        require!(
            self.table.len() > 0,
            "{} has no rows; give it some under its header",
            self.origin
        );
        self.table.first_non_number = self.first_gap.take();
        self.settle_words()?;
        self.settle_labels()?;
        Ok(self.table)
    }

    fn word_place(&self, column: &str, (word, line): &(String, u64)) -> String {
        format!("{}, line {line}, column `{}`: `{}`", self.origin, echo(column), echo(word))
    }

    /// Makes each column of words a column of 0 and 1, or one with levels.
    fn settle_words(&mut self) -> Result<()> {
        let mut values: Vec<Vec<f64>> = vec![Vec::new(); self.words.len()];
        for (index, words) in self.words.iter().enumerate() {
            let Some(first) = words.firsts.first() else { continue };
            let fault = format!(
                "{} is not a number",
                self.word_place(&self.table.columns[index].name, first)
            );
            require!(
                !self.has_number[index],
                "{fault}, but other cells of the column are. Correct it"
            );
            let is_word = |(word, _): &(String, u64)| word.len() > 1;
            values[index] =
                words.truths().filter(|_| words.firsts.iter().all(is_word)).unwrap_or_else(|| {
                    self.table.first_non_number.get_or_insert(fault);
                    self.table.columns[index].levels =
                        words.firsts.iter().map(|(word, _)| word.clone()).collect();
                    (0..words.firsts.len()).map(|level| level as f64).collect()
                });
        }
        if values.iter().any(|column| !column.is_empty()) {
            self.table.rows = self.table.rows.filter_map(|(column, value)| {
                let settled = &values[column as usize];
                let value = if settled.is_empty() || value.is_nan() {
                    value
                } else {
                    settled[value as usize - 1]
                };
                (value != 0.0).then_some((column, value))
            });
        }
        Ok(())
    }

    /// Makes the labels 0 and 1 if they are truth values, and else numbers the classes in sorted order.
    fn settle_labels(&mut self) -> Result<()> {
        let (name, firsts) = (self.table.label.name.clone(), &self.labels.firsts);
        let values = if self.is_regression {
            let number = |first: &(String, u64)| {
                let number = first
                    .0
                    .replacen(',', ".", 1)
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.abs() < 1e18);
                number.ok_or_else(|| {
                    bad_input!(
                        "{} is not a number; correct it, or drop --regression",
                        self.word_place(&name, first)
                    )
                })
            };
            firsts.iter().map(number).collect::<Result<_>>()?
        } else if let Some(truths) = self.labels.truths() {
            self.table.label =
                Column::binary(if name.eq_ignore_ascii_case(LABEL) { LABEL } else { &name });
            truths
        } else {
            let odd = firsts.iter().find(|(word, _)| numbers::truth(word).is_none());
            if let Some(odd) = odd.filter(|_| name.eq_ignore_ascii_case(LABEL)) {
                return Err(bad_input!(
                    "{} is no label. Write 0 or 1, true or false, yes or no, won or lost",
                    self.word_place(&name, odd)
                ));
            }
            require!(
                firsts.len() <= limits::CLASSES,
                "{}: the label `{name}` has {} classes, over the limit of {}. Name the label's column with --label, or predict a number with --regression",
                self.origin,
                firsts.len(),
                limits::CLASSES
            );
            let spelled = |word: &str| {
                word.replacen(',', ".", 1)
                    .parse::<f64>()
                    .map_or(word.to_owned(), |number| number.to_string())
            };
            let key = |word: &str| (word.parse().unwrap_or(0.0), word.to_lowercase());
            let mut levels: Vec<String> = firsts.iter().map(|(word, _)| spelled(word)).collect();
            levels.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
            levels.dedup();
            let place = |word: &str| {
                levels.iter().position(|level| *level == spelled(word)).unwrap_or(0) as f64
            };
            let values = firsts.iter().map(|(word, _)| place(word)).collect();
            self.table.label.levels = levels;
            values
        };
        self.table.labels.iter_mut().for_each(|label| *label = values[*label as usize]);
        Ok(())
    }
}
