//! The formats in which tables of numbers are written. Each reads back to the same bits.

use std::io::Write;
use std::path::Path;

use super::{GROUP, Table, arff, csv_out};
use crate::input::names::named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Csv,
    /// CSV with tabs for commas.
    Tsv,
    Arff,
    /// The course framework's replay memory: no header, no groups, and `||` before the label.
    Memory,
}

named!(Format, "format", { Csv => "csv", Tsv => "tsv", Arff => "arff", Memory => "memory" });

impl Format {
    pub fn extension(self) -> &'static str {
        if self == Self::Memory { "txt" } else { self.name() }
    }

    /// The format that a file's ending stands for. Any unknown ending means CSV.
    pub fn of_name(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match ending.as_str() {
            "tsv" | "tab" => Self::Tsv,
            "arff" => Self::Arff,
            "txt" => Self::Memory,
            _ => Self::Csv,
        }
    }

    /// What comes before the first row.
    pub fn header(self, table: &Table) -> Vec<u8> {
        let mut names = vec![GROUP];
        names.extend(table.columns.iter().map(|column| column.name.as_str()));
        names.push(&table.label.name);
        match self {
            Self::Csv => csv_out::line(names),
            Self::Tsv => csv_out::delimited_line(names, b'\t'),
            Self::Arff => arff::header(table).into(),
            Self::Memory => Vec::new(),
        }
    }

    /// Appends a line for each row: its group, its `width` values, its label.
    pub fn write_rows(self, table: &Table, width: usize, text: &mut Vec<u8>) {
        let style = match self {
            Self::Csv | Self::Arff => RowStyle::COMMAS,
            Self::Tsv => RowStyle { delimiter: "\t", before_label: "\t", has_group: true },
            Self::Memory => RowStyle { delimiter: ", ", before_label: " || ", has_group: false },
        };
        style.write(table, width, text);
    }
}

/// How the cells of a row are joined.
pub struct RowStyle {
    pub delimiter: &'static str,
    pub before_label: &'static str,
    pub has_group: bool,
}

impl RowStyle {
    pub const COMMAS: Self = Self { delimiter: ",", before_label: ",", has_group: true };

    pub fn write(&self, table: &Table, width: usize, text: &mut Vec<u8>) {
        // Most cells are 0, so runs of them are copied from a line of zeros.
        let delimiter = self.delimiter.as_bytes();
        let zeros = format!("0{}", self.delimiter).repeat(width).into_bytes();
        let zero_bytes = 1 + delimiter.len();

        for (index, row) in table.rows.iter().enumerate() {
            if self.has_group {
                text.extend_from_slice(itoa::Buffer::new().format(table.groups[index]).as_bytes());
                text.extend_from_slice(delimiter);
            }

            let mut next = 0;
            for &(column, value) in row {
                text.extend_from_slice(&zeros[zero_bytes * next..zero_bytes * column as usize]);
                write_number(value, text);
                text.extend_from_slice(delimiter);
                next = column as usize + 1;
            }
            text.extend_from_slice(&zeros[zero_bytes * next..]);
            text.truncate(text.len() - delimiter.len());

            text.extend_from_slice(self.before_label.as_bytes());
            match table.label.levels.get(table.labels[index] as usize) {
                Some(level) => text.extend_from_slice(level.as_bytes()),
                None => write_number(table.labels[index], text),
            }
            text.push(b'\n');
        }
    }
}

#[inline]
fn write_number(value: f64, text: &mut Vec<u8>) {
    if value == 1.0 {
        text.push(b'1');
    } else {
        write!(text, "{value}").expect("memory takes any text");
    }
}
