//! Finds feature columns that seem only to name a row or a group of rows.

use std::collections::HashSet;

use super::sparse::value_at;
use super::table::{Column, Table};

/// With fewer distinct values than this, any pattern may be chance.
const FEWEST_VALUES: usize = 5;
/// The same for a pattern that real features show more often, such as rising values.
const MANY_VALUES: usize = 20;

/// What R, readr, pandas and data.table call row numbers that were saved and read again.
const EXPORTED_NAMES: [&str; 11] =
    ["X", "X.1", "X.2", "...1", "...2", "V1", "index", "level_0", "rownames", "row.names", "rowid"];
const ROW_WORDS: [&str; 5] = ["", "row", "obs", "case", "record"];
const GROUP_WORDS: [&str; 12] = [
    "game",
    "games",
    "match",
    "deal",
    "episode",
    "session",
    "group",
    "subject",
    "participant",
    "user",
    "run",
    "seed",
];
const NUMBER_WORDS: [&str; 7] = ["id", "idx", "index", "no", "nr", "num", "number"];

/// What a column seems to name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Identifier {
    /// It counts the rows, under a name that a program gave it.
    ExportedRowNumber,
    /// Each row has a number or a name of its own.
    Row,
    /// Several rows share each number or name.
    Group,
}

/// The places of the suspect columns, in ascending order, each with what it seems to name.
pub fn find(table: &Table, has_groups: bool) -> Vec<(usize, Identifier)> {
    // One quick pass rules out the columns with fractions, and the many with only 0 and 1.
    let mut is_whole = vec![true; table.columns.len()];
    let mut largest = vec![0.0; table.columns.len()];
    for &(column, value) in table.rows.iter().flatten() {
        is_whole[column as usize] &= value == value as i64 as f64;
        largest[column as usize] = value.max(largest[column as usize]);
    }

    let mut found = Vec::new();
    for (place, column) in table.columns.iter().enumerate() {
        if !is_whole[place] || largest[place] <= 1.0 {
            continue;
        }
        let values: Vec<i64> =
            table.rows.iter().map(|row| value_at(row, place as u32) as i64).collect();
        if let Some(identifier) = judge(column, &values, has_groups) {
            found.push((place, identifier));
        }
    }
    found
}

fn judge(column: &Column, values: &[i64], has_groups: bool) -> Option<Identifier> {
    let distinct = values.iter().collect::<HashSet<_>>().len();
    if distinct < FEWEST_VALUES {
        return None;
    }
    if distinct == values.len() {
        return judge_unique(column, values);
    }

    // After `pandas.concat`, the row numbers start again with each part.
    let steps_of_one = values.windows(2).filter(|pair| pair[1] == pair[0] + 1).count();
    if is_exported_name(column) && 10 * steps_of_one >= 8 * values.len() {
        return Some(Identifier::Row);
    }

    let runs = values.chunk_by(|a, b| a == b).count();
    let comes_in_blocks = runs == distinct && distinct >= MANY_VALUES && 2 * runs <= values.len();
    let is_likely = is_named_after(&column.name, &GROUP_WORDS)
        || !has_groups && (comes_in_blocks || ends_in_id(&column.name));
    is_likely.then_some(Identifier::Group)
}

/// Judges a column in which no value occurs twice.
fn judge_unique(column: &Column, values: &[i64]) -> Option<Identifier> {
    let is_many = values.len() >= MANY_VALUES;
    let has_telling_name = is_exported_name(column)
        || ends_in_id(&column.name)
        || is_named_after(&column.name, &ROW_WORDS)
        || is_named_after(&column.name, &GROUP_WORDS);
    if !column.is_numeric() {
        return (is_many || has_telling_name).then_some(Identifier::Row);
    }

    let lowest = *values.iter().min()?;
    let highest = *values.iter().max()?;
    let has_no_holes = highest - lowest + 1 == values.len() as i64;
    let counts_from_start = has_no_holes && values.is_sorted() && (lowest == 0 || lowest == 1);

    if counts_from_start && is_exported_name(column) {
        Some(Identifier::ExportedRowNumber)
    } else if has_telling_name || is_many && (has_no_holes || values.is_sorted()) {
        Some(Identifier::Row)
    } else {
        None
    }
}

fn is_exported_name(column: &Column) -> bool {
    EXPORTED_NAMES.contains(&column.name.as_str())
}

/// Whether the name is one of the words, alone or as in `game_id`, `GameNo` and `nr. game`.
fn is_named_after(name: &str, words: &[&str]) -> bool {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    words.iter().any(|word| {
        let rest = letters.strip_prefix(word).or(letters.strip_suffix(word));
        rest.is_some_and(|rest| rest.is_empty() || NUMBER_WORDS.contains(&rest))
    })
}

/// Whether the name is like `id`, `patient_id` or `patientID`, but not `paid`.
fn ends_in_id(name: &str) -> bool {
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    last_word == "id" || name.ends_with("Id") || name.ends_with("ID")
}
