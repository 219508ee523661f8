//! The formats in which tables of numbers are written. Each reads back to the same bits.

use std::io::Write;
use std::path::Path;

use super::{arff, csv_out};
use crate::input::names::named;
use crate::tables::table::{GROUP, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Csv,
    Arff,
    /// The course framework's replay memory: no header, no groups, and `||` before the label.
    Memory,
}

named!(Format, "format", { Csv => "csv", Arff => "arff", Memory => "memory" });

impl Format {
    pub fn extension(self) -> &'static str {
        if self == Self::Memory { "txt" } else { self.name() }
    }

    pub fn of_name(path: &Path) -> Self {
        let has = |format: &Self| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(format.extension()))
        };
        Self::ALL.iter().copied().find(has).unwrap_or_default()
    }

    pub fn header(self, table: &Table) -> Vec<u8> {
        match self {
            Self::Csv => csv_out::line([GROUP].into_iter().chain(
                table.columns.iter().chain([&table.label]).map(|column| column.name.as_str()),
            )),
            Self::Arff => arff::header(table).into(),
            Self::Memory => Vec::new(),
        }
    }

    /// Appends a line for each row: its group, its values, its label.
    pub fn write_rows(self, table: &Table, width: usize, text: &mut Vec<u8>) {
        let (comma, before_label) = if self == Self::Memory { (", ", " || ") } else { (",", ",") };
        let (zero, zeros) = (1 + comma.len(), format!("0{comma}").repeat(width).into_bytes());
        let number = |text: &mut Vec<u8>, value: f64| match value {
            1.0 => text.push(b'1'),
            _ => write!(text, "{value}").expect("memory takes any text"),
        };
        for (index, row) in table.rows.iter().enumerate() {
            if self != Self::Memory {
                text.extend_from_slice(itoa::Buffer::new().format(table.groups[index]).as_bytes());
                text.push(b',');
            }
            let mut next = 0;
            for &(column, value) in row {
                text.extend_from_slice(&zeros[zero * next..zero * column as usize]);
                number(text, value);
                text.extend_from_slice(comma.as_bytes());
                next = column as usize + 1;
            }
            text.extend_from_slice(&zeros[zero * next..]);
            text.truncate(text.len() - comma.len());
            text.extend_from_slice(before_label.as_bytes());
            match table.label.levels.get(table.labels[index] as usize) {
                Some(level) => text.extend_from_slice(level.as_bytes()),
                None => number(text, table.labels[index]),
            }
            text.push(b'\n');
        }
    }
}
