//! Turns a header and rows of text into a table, deciding what each column holds.

use super::dialect::tidy;
use super::draft::Draft;
use super::numbers::{self, NumberReader};
use super::roles::{Role, as_argument};
use super::words::Words;
use super::{Cell, Format, Remark, Roles, TableFile, labels};
use crate::error::{Result, bad_input, require};
use crate::input::{echo, limits};

/// What the cells of one feature column have held so far.
#[derive(Default)]
struct Contents {
    has_number: bool,
    /// Until the last row is read, a word stands in the table as its number here plus one.
    words: Words,
}

pub struct Builder {
    header: Vec<String>,
    draft: Draft,
    numbers: NumberReader,
    features: Vec<Contents>,
    labels: Words,
    groups: Words,
    is_regression: bool,
    /// A row may stop before the nameless columns at the end of the header.
    fewest_cells: usize,
    /// Room for the cells of the row that is being read.
    row: Vec<Cell>,
}

impl Builder {
    pub fn new(
        origin: &str,
        format: Format,
        header: Vec<String>,
        wanted: &Roles,
        numbers: NumberReader,
    ) -> Result<Self> {
        limits::within("the number of columns", header.len(), 1, limits::COLUMNS)?;
        require!(
            header.len() > 1,
            "the table has no feature column; separate its cells with commas, semicolons or tabs"
        );

        let draft = Draft::new(origin, format, &header, wanted)?;
        let last_used = draft.roles.iter().rposition(|&role| role != Role::Spacer);
        Ok(Self {
            row: vec![(0, 0.0); header.len()],
            header,
            features: draft.table.columns.iter().map(|_| Contents::default()).collect(),
            draft,
            numbers,
            labels: Words::default(),
            groups: Words::default(),
            is_regression: wanted.regression,
            fewest_cells: last_used.map_or(0, |place| place + 1),
        })
    }

    /// Whether a row may have this many cells.
    pub fn fits(&self, cells: usize) -> bool {
        (self.fewest_cells..=self.header.len()).contains(&cells)
    }

    /// Adds a row that was on the given line.
    pub fn push<'a>(
        &mut self,
        cells: impl ExactSizeIterator<Item = &'a str>,
        line: u64,
    ) -> Result<()> {
        crate::interrupt::check()?;
        require!(
            self.fits(cells.len()),
            "{}, line {line}: the row has {} cells, but the header has {}. \
             Give every row one cell for each column",
            self.draft.origin,
            cells.len(),
            self.fewest_cells
        );

        let mut label = 0;
        let mut group = self.draft.table.len();
        let mut filled = 0;
        for (place, cell) in cells.enumerate() {
            match self.draft.roles[place] {
                Role::Feature(column) => {
                    let value = match small_count(cell) {
                        Some(count) if !self.draft.is_one_hot[column as usize] => {
                            self.features[column as usize].has_number = true;
                            f64::from(count)
                        }
                        _ => self.feature_value(column as usize, cell, place, line)?,
                    };
                    // Every cell is written, but a 0 is then overwritten by the next. An `if`
                    // would be slower, because the CPU cannot foresee where the zeros are.
                    self.row[filled] = (column, value);
                    filled += usize::from(value != 0.0);
                }
                Role::Label => {
                    let word = self.require_filled(cell, place, line, "--label")?;
                    label = self.labels.number(word, line);
                }
                Role::Group => {
                    let word = self.require_filled(cell, place, line, "--group")?;
                    group = self.groups.number(word, line);
                }
                Role::Spacer => {
                    require!(
                        tidy(cell).is_empty(),
                        "{}, line {line}: column {number} has no name; \
                         give it one in the header, or add --ignore {number}",
                        self.draft.origin,
                        number = place + 1
                    );
                }
                Role::RowNames | Role::Ignored => {}
            }
        }
        self.draft.table.push(&self.row[..filled], label as f64, group as u32);
        Ok(())
    }

    fn require_filled<'a>(
        &self,
        cell: &'a str,
        place: usize,
        line: u64,
        flag: &str,
    ) -> Result<&'a str> {
        let cell = tidy(cell);
        require!(
            !numbers::is_missing(cell),
            "{}: the value is missing. Fill it in, remove the row, \
             or name another column with {flag}",
            locate(&self.draft.origin, line, &self.header[place])
        );
        Ok(cell)
    }

    #[inline(never)]
    fn feature_value(&mut self, column: usize, cell: &str, place: usize, line: u64) -> Result<f64> {
        let contents = &mut self.features[column];
        let is_one_hot = self.draft.is_one_hot[column];

        let cell = tidy(cell);
        let location = || locate(&self.draft.origin, line, &self.header[place]);
        if numbers::is_missing(cell) {
            self.draft.first_non_numbers[column]
                .get_or_insert_with(|| format!("{}: the value is missing (`{cell}`)", location()));
            return Ok(f64::NAN);
        }
        if is_one_hot {
            return Ok((contents.words.number(&numbers::usual_spelling(cell), line) + 1) as f64);
        }
        if let Some(number) = self.numbers.parse(cell, location)? {
            contents.has_number = true;
            return Ok(number);
        }
        Ok((contents.words.number(cell, line) + 1) as f64)
    }

    pub fn finish(mut self, tell: &dyn Fn(Remark)) -> Result<TableFile> {
        self.tell_of_unused_columns(tell);
        self.numbers.require_clear_commas()?;
        require!(
            self.draft.table.len() > 0,
            "{} has no rows; give it some under its header",
            self.draft.origin
        );

        self.settle_words()?;
        let Draft { table, origin, .. } = &mut self.draft;
        labels::settle(table, &self.labels, origin, self.is_regression)?;
        self.draft.finish(tell)
    }

    fn tell_of_unused_columns(&self, tell: &dyn Fn(Remark)) {
        let origin = &self.draft.origin;
        let mut spacers = Vec::new();
        for (place, name) in self.header[..self.fewest_cells].iter().enumerate() {
            let number = place + 1;
            match self.draft.roles[place] {
                Role::RowNames if name.is_empty() => tell(Remark::Note(format!(
                    "{origin}: column {number} has no name, \
                     so it is taken for row numbers and left out"
                ))),
                Role::RowNames => tell(Remark::Note(format!(
                    "{origin}: `{}` is taken for row numbers and left out; \
                     --include keeps it as a feature",
                    echo(name)
                ))),
                Role::Spacer => spacers.push(number.to_string()),
                _ => {}
            }
        }
        if !spacers.is_empty() {
            tell(Remark::Note(format!(
                "{origin}: empty columns without a name are left out: {}",
                spacers.join(", ")
            )));
        }
    }

    /// Makes each column of words a column of 0 and 1, or one with levels.
    fn settle_words(&mut self) -> Result<()> {
        let mut word_values = Vec::new();
        for column in 0..self.features.len() {
            word_values.push(self.word_values(column)?);
        }
        if word_values.iter().all(Vec::is_empty) {
            return Ok(());
        }

        let rows = &mut self.draft.table.rows;
        *rows = rows.filter_map(|(column, mut value)| {
            let values = &word_values[column as usize];
            if !values.is_empty() && !value.is_nan() {
                value = values[value as usize - 1];
            }
            (value != 0.0).then_some((column, value))
        });
        Ok(())
    }

    /// The value that each word of a column gets. A column of text also gets its levels here.
    fn word_values(&mut self, column: usize) -> Result<Vec<f64>> {
        let Contents { has_number, words } = &self.features[column];
        let Some(first) = words.distinct.first() else { return Ok(Vec::new()) };

        let name = &self.draft.table.columns[column].name;
        let fault = format!("{} is not a number", first.located(&self.draft.origin, name));
        if *has_number {
            return Err(bad_input!(
                "{fault}, but other cells of the column are. Correct it, or add --one-hot {name} \
                 to take them all as text, or --ignore {name} to leave the column out",
                name = as_argument(&[name])
            ));
        }

        // Single letters such as `f` and `t` may well stand for something other than truth.
        let has_whole_words = words.distinct.iter().all(|word| word.text.len() > 1);
        if has_whole_words
            && !self.draft.is_one_hot[column]
            && let Some(truths) = words.truths()
        {
            return Ok(truths);
        }

        self.draft.first_non_numbers[column].get_or_insert(fault);
        self.draft.table.columns[column].levels =
            words.distinct.iter().map(|word| word.text.clone()).collect();
        Ok((0..words.distinct.len()).map(|level| level as f64).collect())
    }
}

/// The value of a cell from `0` to `99`, as nearly every cell of a large table is.
#[inline(always)]
fn small_count(cell: &str) -> Option<u8> {
    match *cell.as_bytes() {
        [ones @ b'0'..=b'9'] => Some(ones - b'0'),
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => Some(10 * (tens - b'0') + (ones - b'0')),
        _ => None,
    }
}

/// The place of a cell, for a message.
fn locate(origin: &str, line: u64, column: &str) -> String {
    format!("{origin}, line {line}, column `{}`", echo(column))
}
