//! Reads the course framework's replay memory: lines such as `1, 0, 0 || 1`.

use super::Roles;
use super::builder::Builder;
use super::numbers::Numbers;
use crate::error::{Result, bad_input};
use crate::input::text::Lines;
use crate::tables::table::{LABEL, Table};

/// The columns are named `x1`, `x2` and so on.
pub fn read(mut lines: Lines) -> Result<Table> {
    let mut builder: Option<Builder> = None;
    while let Some(line) = lines.next().transpose()? {
        if !line.contains(char::is_alphanumeric) {
            continue;
        }
        let (values, label) = line.split_once("||").ok_or_else(|| {
            bad_input!(
                "{}: the `||` and the label are missing. Complete the line or remove it",
                lines.place()
            )
        })?;
        let cells: Vec<&str> = values
            .split([',', ';', '\t'])
            .chain([label])
            .map(|cell| cell.trim_matches([' ', '\t', '"']))
            .collect();
        let header =
            || (1..cells.len()).map(|column| format!("x{column}")).chain([LABEL.into()]).collect();
        let started = builder.take().map_or_else(
            || Builder::new(lines.origin(), header(), &Roles::default(), Numbers::default()),
            Ok,
        )?;
        builder.insert(started).push(cells.into_iter(), lines.number() as u64)?;
    }
    builder.ok_or_else(|| bad_input!("{} is empty", lines.origin()))?.finish()
}
