//! A table of results whose cells know what they are, so that each output shows them its own way.

use comfy_table::{ColumnConstraint, ContentArrangement, Width};
use std::fmt;
use textwrap::core::display_width;

use comfy_table::{CellAlignment, TableComponent, presets};

use crate::stats::ALPHA;

/// A value in a table. `Display` rounds it for people.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// A text in parts, each with the anchor of the section that it leads to, if any.
    Linked(Vec<(String, Option<String>)>),
    Count(u64),
    /// A value and its decimals.
    Number(f64, usize),
    /// A fraction, shown as a percentage.
    Rate(f64),
    /// An interval of fractions.
    RateRange([f64; 2]),
    /// An interval and its decimals.
    Range([f64; 2], usize),
    PValue(f64),
    /// One figure for each side, as in `520:480`.
    Score([u64; 2]),
    Empty,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(cell: Option<T>) -> Self {
        cell.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    /// A difference of two rates, which is always given in percentage points.
    pub fn points(difference: f64) -> Self {
        Self::Number(100.0 * difference, 1)
    }

    pub fn range_of_points(ends: [f64; 2]) -> Self {
        Self::Range(ends.map(|end| 100.0 * end), 1)
    }

    /// For print, where a figure has a true minus sign.
    pub fn typeset(&self) -> String {
        match self {
            Self::Text(_) | Self::Linked(_) => self.to_string(),
            figure => figure.to_string().replace('-', "−"),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(ref text) => formatter.write_str(&text.replace(char::is_control, " ")),
            Self::Linked(ref parts) => {
                parts.iter().try_for_each(|(text, _)| Self::from(text).fmt(formatter))
            }
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Number(value, decimals) => write!(formatter, "{value:.decimals$}"),
            Self::Rate(rate) => write!(formatter, "{:.1}%", 100.0 * rate),
            Self::RateRange([low, high]) => {
                write!(formatter, "{:.1}–{:.1}%", 100.0 * low, 100.0 * high)
            }
            Self::Range([low, high], decimals) => {
                write!(formatter, "{low:.decimals$} to {high:.decimals$}")
            }
            Self::PValue(p) if p < 0.001 => formatter.write_str("<0.001"),
            // One just below the level gets the digits that show that it is.
            Self::PValue(p) if (ALPHA - 0.0005..ALPHA).contains(&p) => {
                write!(formatter, "{:.4}", (1e4 * p).floor() / 1e4)
            }
            Self::PValue(p) => write!(formatter, "{p:.3}"),
            Self::Score([a, b]) => write!(formatter, "{a}:{b}"),
            Self::Empty => Ok(()),
        }
    }
}

/// Makes a row from values of mixed types.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($crate::render::sheet::Cell::from($cell)),+] };
}

pub(crate) use row;

/// A table for people. Each row has a cell for each name in the header.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Sheet {
    pub fn new<S: ToString>(
        header: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            header: header.into_iter().map(|name| name.to_string()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    pub fn is_empty_column(&self, column: usize) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(|row| row[column] == Cell::Empty)
    }

    /// Only these columns, in this order.
    pub fn with_columns(&self, columns: &[usize]) -> Self {
        let rows =
            self.rows.iter().map(|row| columns.iter().map(|&column| row[column].clone()).collect());
        Self::new(columns.iter().map(|&column| &self.header[column]), rows)
    }

    pub fn without(&self, heading: &str) -> Self {
        self.with_columns(&Vec::from_iter(
            (0..self.header.len()).filter(|&column| self.header[column] != heading),
        ))
    }

    pub fn without_empty_columns(self) -> Self {
        let filled = (0..self.header.len()).filter(|&column| !self.is_empty_column(column));
        self.with_columns(&Vec::from_iter(filled))
    }

    /// The width of a column in which only texts are broken, and only between their words.
    fn least_width(&self, column: usize) -> usize {
        let longest_word = |text: &str| text.split(' ').map(display_width).max().unwrap_or(0);
        let width = if self.is_numeric(column) { display_width } else { longest_word };
        self.rows
            .iter()
            .map(|row| width(&row[column].to_string()))
            .fold(longest_word(&self.header[column]), usize::max)
    }

    /// Whether it fits a terminal once its texts are broken into lines.
    pub fn can_fit(&self) -> bool {
        (0..self.header.len()).map(|column| self.least_width(column) + 2).sum::<usize>()
            <= TERMINAL_WIDTH + 2
    }

    /// Whether a terminal cannot show each row on one line.
    pub fn is_too_wide(&self) -> bool {
        let widest = |(column, heading): (usize, &String)| {
            self.rows
                .iter()
                .map(|row| display_width(&row[column].to_string()))
                .fold(display_width(heading), usize::max)
        };
        self.header.iter().enumerate().map(|column| widest(column) + 2).sum::<usize>()
            > TERMINAL_WIDTH + 2
    }

    /// Whether a column holds figures, which are aligned to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .any(|row| !matches!(row[column], Cell::Text(_) | Cell::Linked(_) | Cell::Empty))
    }
}

/// A wider table has its texts and headings broken between their words, if that makes it fit.
const TERMINAL_WIDTH: usize = 120;

/// The table for a terminal.
impl fmt::Display for Sheet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '─');
        table.set_header(&self.header).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            let is_last = index + 1 == self.header.len();
            column.set_padding((0, if is_last { 0 } else { 2 }));
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
            let least = self.least_width(index) as u16 + column.padding_width();
            column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least)));
        }
        if self.is_too_wide() && self.can_fit() {
            table
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(TERMINAL_WIDTH as u16);
        }
        writeln!(formatter, "{}", table.trim_fmt())
    }
}
