//! Reads files of game records, one game at a time.

use std::path::Path;

use serde_json::Value;

use crate::error::{Result, require};
use crate::game::record::Record;
use crate::input::{Lines, json, limits};

/// A record that is spread over more lines than this is taken to be cut short.
const MOST_LINES: usize = 20_000;

/// Whether the text is the start of a JSON value whose end is missing.
fn is_open(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_err_and(|error| error.is_eof())
}

/// The next JSON value, with its place. It may be indented over several lines.
fn next_value(lines: &mut Lines) -> Result<Option<(String, Value)>> {
    let mut text = String::new();
    while text.trim().is_empty() {
        let Some(line) = lines.next().transpose()? else { return Ok(None) };
        text = line;
    }
    let place = lines.place();
    let first_line = lines.number();

    // Parsing is slow, so the last character of a line decides wherever it can.
    let mut goes_on = !text.trim_end().ends_with('}') && is_open(&text);
    while goes_on
        && lines.number() - first_line < MOST_LINES
        && let Some(line) = lines.next().transpose()?
    {
        text = text + "\n" + &line;
        require!(
            text.len() as u64 <= limits::LINE_BYTES,
            "{place}: a record may have at most {} bytes",
            limits::LINE_BYTES
        );
        goes_on = !line.trim_end().ends_with(['}', ']']) || is_open(&text);
    }

    let value = serde_json::from_str(&text)
        .map_err(|error| json::syntax_error(lines.origin(), first_line, &error))?;
    Ok(Some((place, value)))
}

/// Visits each record with its number, counted from 1, and returns how many there were. An error
/// gets the record's place in the file.
pub fn for_each(path: &Path, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<usize> {
    for_each_value(path, |number, value| visit(number, json::from_loose_value(value)?))
}

/// The same for any JSON values. A list stands for its items.
pub fn for_each_value(
    path: &Path,
    mut visit: impl FnMut(usize, Value) -> Result<()>,
) -> Result<usize> {
    let mut lines = Lines::open(path, limits::STREAM_BYTES)?;
    let mut count = 0;
    while let Some((place, value)) = next_value(&mut lines)? {
        let items = match value {
            Value::Array(items) => items,
            single => vec![single],
        };
        for value in items {
            count += 1;
            visit(count, value).map_err(|error| error.at(&place))?;
        }
    }
    require!(count > 0, "{} is empty; it needs one JSON object or more", path.display());
    Ok(count)
}
