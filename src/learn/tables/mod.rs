//! Tables as files.

mod builder;
mod csv_in;
pub mod csv_out;
mod layout;
mod numbers;

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::table::Table;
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
}

/// Reads a table. `note` hears of everything in the file that is passed over.
pub fn read(path: &Path, roles: &Roles, note: &dyn Fn(String)) -> Result<Table> {
    csv_in::read(Lines::open(path, limits::STREAM_BYTES)?, roles, note)
}
