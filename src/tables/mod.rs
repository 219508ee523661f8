//! Tables in memory, and their file formats.

mod arff;
mod builder;
mod csv_in;
pub mod csv_out;
mod format;
mod layout;
mod memory;
mod numbers;
pub mod sparse;
pub mod table;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::format::Format;
use self::table::Table;
use crate::error::Result;
use crate::input::limits;
use crate::input::text::Lines;

/// The columns of a user's table that are not features.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Roles {
    /// The table's label column [default: won, else the last]
    #[arg(long, value_name = "COLUMN", requires = "data")]
    pub label: Option<String>,
    /// The column whose rows belong together [default: game, else none]
    #[arg(long, value_name = "COLUMN", requires = "data")]
    pub group: Option<String>,
    /// Take the label as a number to predict, not as a class
    #[arg(long, requires = "data")]
    pub regression: bool,
}

/// Reads a table in the format that its first lines show. `note` hears of everything in the file that is passed over.
pub fn read(path: &Path, roles: &Roles, note: &dyn Fn(String)) -> Result<(Table, Format)> {
    let open = || Lines::open(path, limits::STREAM_BYTES);
    let is_content = |line: &Result<String>| {
        !line
            .as_ref()
            .is_ok_and(|line| line.trim().is_empty() || line.trim_start().starts_with('%'))
    };
    let start = open()?.filter(is_content).take(5).collect::<Result<Vec<_>>>()?;
    let first = start.first().map_or(String::new(), |line| line.trim().to_lowercase());
    let is_memory = |line: &String| {
        line.split_once("||").is_some_and(|(values, label)| {
            !values.contains('|') && !label.contains('|') && values.contains([',', ';', '\t'])
        })
    };
    Ok(match first {
        _ if first.starts_with("@relation")
            || first.starts_with("@attribute")
            || Format::of_name(path) == Format::Arff =>
        {
            (arff::read(open()?, roles)?, Format::Arff)
        }
        _ if start.iter().any(is_memory) => (memory::read(open()?)?, Format::Memory),
        _ => (csv_in::read(open()?, roles, note)?, Format::Csv),
    })
}
