//! Tables in memory, and their file formats.

mod arff;
mod blocks;
mod builder;
mod csv_in;
pub mod csv_out;
pub mod dialect;
mod dots;
mod draft;
mod format;
mod identifiers;
mod join;
mod labels;
mod memory;
mod numbers;
mod roles;
pub mod sparse;
pub mod table;
mod words;

pub use self::sparse::{Cell, SparseRows, value_at};
pub use self::table::{A_RANKING, Column, GROUP, LABEL, Table};
use std::collections::BTreeMap;
use std::path::Path;

use crate::error::Result;
use crate::input::{Lines, limits};

pub use self::arff::arff_without_groups;
pub use self::blocks::group_in_blocks;
pub use self::dots::regroup;
pub use self::format::Format;
pub use self::roles::Roles;

/// Something that the user should know about how a file was read.
#[derive(Debug, PartialEq)]
pub enum Remark {
    /// A part of the file was skipped or interpreted.
    Note(String),
    /// What is learned from the table may be misleading.
    Warning(String),
}

/// A table as it was read from a file.
#[derive(Debug, PartialEq)]
pub struct TableFile {
    pub table: Table,
    /// Text with any delimiter counts as [`Format::Csv`].
    pub format: Format,
    /// False if the file has no group column, so that each row is a group of its own.
    pub has_groups: bool,
    /// The columns of 0 and 1 that [`Roles::one_hot`] made, each with the column that it came from.
    pub coded_columns: BTreeMap<String, String>,
}

/// Reads a table in the format that its first lines show.
pub fn read(path: &Path, roles: &Roles, tell: &dyn Fn(Remark)) -> Result<TableFile> {
    let format = detect_format(path)?;
    let lines = Lines::open(path, limits::STREAM_BYTES)?;

    match format {
        Format::Csv | Format::Tsv => csv_in::read(lines, roles, tell),
        Format::Arff => arff::read(lines, roles, tell),
        Format::Memory => memory::read(lines, roles, tell),
    }
}

fn detect_format(path: &Path) -> Result<Format> {
    if Format::of_name(path) == Format::Arff {
        return Ok(Format::Arff);
    }

    let mut start = Vec::new();
    for line in Lines::open(path, limits::STREAM_BYTES)? {
        let line = line?;
        let is_comment = line.trim_start().starts_with('%');
        if !line.trim().is_empty() && !is_comment {
            start.push(line);
        }
        if start.len() == 5 {
            break;
        }
    }

    if start.first().is_some_and(|line| arff::is_declaration(line)) {
        Ok(Format::Arff)
    } else if start.iter().any(|line| memory::is_row(line)) {
        Ok(Format::Memory)
    } else {
        Ok(Format::Csv)
    }
}
