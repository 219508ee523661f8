//! Reads files of game records, one game at a time.

use std::path::Path;

use serde_json::Value;

use crate::error::{Result, require};
use crate::game::record::Record;
use crate::input::text::Lines;
use crate::input::{json, limits};

/// A record that is spread over more lines than this is taken to be cut short.
const MOST_LINES: usize = 20_000;

/// The next JSON value, with its place. It may be indented over several lines.
fn next_value(lines: &mut Lines) -> Result<Option<(String, Value)>> {
    let Some(mut text) = lines.find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty())).transpose()? else {
        return Ok(None);
    };
    let (place, first_line) = (lines.place(), lines.number());
    let is_indented = text.trim() == "{";
    while is_indented
        && lines.number() - first_line < MOST_LINES
        && let Some(line) = lines.next().transpose()?
    {
        text = text + "\n" + &line;
        if line.trim() == "}"
            && !serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err_and(|error| error.is_eof())
        {
            break;
        }
    }
    let value = serde_json::from_str(&text).map_err(|error| json::syntax_error(lines.origin(), first_line, &error))?;
    Ok(Some((place, value)))
}

/// Visits each record with its number, counted from 1. Errors are given the record's place in the file.
pub fn for_each(path: &Path, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<usize> {
    let mut lines = Lines::open(path, limits::STREAM_BYTES)?;
    let mut count = 0;
    while let Some((place, value)) = next_value(&mut lines)? {
        count += 1;
        json::from_loose_value(value).and_then(|record| visit(count, record)).map_err(|error| error.at(place))?;
    }
    require!(count > 0, "{} holds no game; `schnap tournament --record` writes such files", path.display());
    Ok(count)
}
