//! Finds the delimiter and the header of a CSV file from its first lines.

use std::collections::HashSet;

use super::numbers::looks_numeric;
use super::{GROUP, LABEL};

/// In order of preference: where semicolons or tabs split evenly, commas are decimal marks.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];

/// How a file was saved.
pub struct Dialect {
    pub delimiter: u8,
    /// The lines above the header: a title, a `sep=` line, blank ones.
    pub lines_above: usize,
    /// R's `write.table` starts each row with its name, and has no cell for that in the header.
    pub has_row_names: bool,
}

pub fn reader_settings(delimiter: u8) -> csv::ReaderBuilder {
    let mut settings = csv::ReaderBuilder::new();
    settings.delimiter(delimiter).has_headers(false).flexible(true);
    settings
}

/// A cell without the spaces around it, and without quotes that they hid from the CSV reader.
#[inline]
pub fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

/// A header without the `# ` that NumPy puts in front. A name such as `# of cards` keeps it.
pub fn without_comment_mark(header: &str) -> &str {
    let Some(rest) = header.strip_prefix('#') else { return header };
    let lower = rest.to_lowercase();
    let is_mark = lower.starts_with(' ') && !lower.starts_with(" of ")
        || lower.starts_with(GROUP)
        || lower.starts_with(LABEL);
    if is_mark { rest.trim_start_matches(' ') } else { header }
}

/// A line with one space between its cells, however many were used to align them.
pub fn with_single_spaces(line: &str) -> String {
    let mut squeezed = String::new();
    let mut is_quoted = false;
    for character in line.trim().chars() {
        is_quoted ^= character == '"';
        if is_quoted || character != ' ' || !squeezed.ends_with(' ') {
            squeezed.push(character);
        }
    }
    squeezed
}

/// One of the first lines, split at a delimiter.
struct SplitLine<'a> {
    text: &'a str,
    cells: Vec<String>,
}

impl<'a> SplitLine<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let mut line = without_comment_mark(text).to_owned();
        if delimiter == b' ' {
            line = with_single_spaces(&line);
        }
        let mut reader = reader_settings(delimiter).from_reader(line.as_bytes());
        let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
        Self { text, cells: record.iter().map(|cell| tidy(cell).to_owned()).collect() }
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| looks_numeric(cell))
    }
}

/// The first lines, all split at one delimiter.
struct Attempt<'a> {
    delimiter: u8,
    lines: Vec<SplitLine<'a>>,
    /// The commonest number of cells above one.
    width: usize,
    /// How many lines have that many cells.
    even_lines: usize,
}

impl<'a> Attempt<'a> {
    fn new(first_lines: &'a [String], delimiter: u8) -> Self {
        let lines: Vec<_> =
            first_lines.iter().map(|line| SplitLine::new(line, delimiter)).collect();
        let count = |width| lines.iter().filter(|line| line.cells.len() == width).count();
        let widths = lines.iter().map(|line| line.cells.len()).filter(|&width| width > 1);
        let (even_lines, width) = widths.map(|width| (count(width), width)).max().unwrap_or((0, 1));
        Self { delimiter, lines, width, even_lines }
    }

    /// The lines below one that are not blank.
    fn below(&self, index: usize) -> Vec<&SplitLine<'a>> {
        self.lines[index + 1..].iter().filter(|line| line.filled() > 0).collect()
    }

    fn is_title(&self, index: usize) -> bool {
        let line = &self.lines[index];
        if line.filled() <= 1 {
            return true;
        }
        let below = self.below(index);
        let Some(next) = below.first() else { return false };

        let header_follows = next.cells.len() == self.width && !next.has_number();
        let is_short = line.cells.len() < self.width;
        let is_padded = line.filled() + 1 < self.width && line.filled() < next.filled();
        let is_comment = line.text.starts_with('#') && line.cells.len() != self.width;
        header_follows && (is_short || is_padded || is_comment) && !self.heads_named_rows(index)
    }

    /// Whether the line is a header above rows that each start with a name of their own.
    fn heads_named_rows(&self, index: usize) -> bool {
        let rows = self.below(index);
        let Some(first) = rows.first() else { return false };
        let width = self.lines[index].cells.len() + 1;
        if rows.iter().any(|row| row.cells.len() != width) {
            return false;
        }

        let is_below_title = !first.has_number() && rows.iter().any(|row| row.has_number());
        let ends_in_delimiter = rows.iter().all(|row| row.cells[width - 1].is_empty());
        let names: HashSet<&String> = rows.iter().map(|row| &row.cells[0]).collect();
        if is_below_title || ends_in_delimiter || names.len() < rows.len() {
            return false;
        }

        // An extra cell may also come from a decimal comma or from a name that was forgotten,
        // so bare numbers pass for row names only if they count the rows.
        rows.iter().zip(1..).all(|(row, number): (_, usize)| {
            let name = &row.cells[0];
            row.text.starts_with('"') || !looks_numeric(name) || *name == number.to_string()
        })
    }
}

pub fn detect(first_lines: &[String]) -> Dialect {
    let attempts = DELIMITERS.map(|delimiter| Attempt::new(first_lines, delimiter));
    let best = attempts.iter().map(|attempt| attempt.even_lines).max().unwrap_or(0);
    let spaces = Attempt::new(first_lines, b' ');

    // Spaces also occur inside cells, so they are the last resort.
    let chosen = if spaces.even_lines > 2 * best {
        spaces
    } else {
        // A ragged row or a title must not hand a file with decimal commas to the comma.
        let nearly_best = attempts.into_iter().find(|attempt| 4 * attempt.even_lines > 3 * best);
        nearly_best.unwrap_or_else(|| Attempt::new(first_lines, b','))
    };

    let header = (0..first_lines.len()).find(|&index| !chosen.is_title(index));
    Dialect {
        delimiter: chosen.delimiter,
        lines_above: header.unwrap_or(0),
        has_row_names: header.is_some_and(|index| chosen.heads_named_rows(index)),
    }
}
