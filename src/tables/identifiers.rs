//! Finds feature columns that seem only to name a row or a group of rows.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Column, Table, value_at};

/// With fewer distinct values than this, any pattern may be chance.
const FEWEST_VALUES: usize = 5;
/// The same for a pattern that real features show more often, such as rising values.
const MANY_VALUES: usize = 20;

/// What R, readr, pandas and data.table call row numbers that were saved and read again.
const EXPORTED_NAMES: [&str; 11] =
    ["X", "X.1", "X.2", "...1", "...2", "V1", "index", "level_0", "rownames", "row.names", "rowid"];
const ROW_WORDS: [&str; 5] = ["", "row", "obs", "case", "record"];
const GAME_WORDS: [&str; 5] = ["game", "match", "deal", "episode", "partie"];
/// These may name groups of rows, but may be real features too.
const GROUP_WORDS: [&str; 8] =
    ["games", "session", "group", "subject", "participant", "user", "run", "seed"];
const NUMBER_WORDS: [&str; 10] =
    ["id", "uuid", "name", "key", "idx", "index", "no", "nr", "num", "number"];

/// What a column seems to name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Identifier {
    /// Each row has a number or a name of its own.
    Row,
    /// Several rows share each number or name.
    Group,
    /// It looks like one of those, but so may a real feature.
    Unclear,
}

/// The places of the suspect columns, in ascending order, each with what it seems to name.
pub fn find(table: &Table, has_groups: bool) -> Vec<(usize, Identifier)> {
    // One quick pass rules out the many columns with only 0 and 1.
    let mut is_whole = vec![true; table.columns.len()];
    let mut is_binary = vec![true; table.columns.len()];
    for &(column, value) in table.rows.iter().flatten() {
        is_whole[column as usize] &= value == value as i64 as f64 || value.is_nan();
        is_binary[column as usize] &= value == 1.0 || value.is_nan();
    }

    let mut found = Vec::new();
    for (place, column) in table.columns.iter().enumerate() {
        let name = &column.name;
        // Any other column of fractions or of 0 and 1 is a measurement.
        let is_suspect = is_whole[place] && !is_binary[place] || ends_in_id(name);
        if !is_suspect && !is_numbered(name, &GAME_WORDS) {
            continue;
        }
        let values: Vec<f64> = table.rows.iter().map(|row| value_at(row, place as u32)).collect();
        let has_gaps = values.iter().any(|value| value.is_nan());
        let identifier = match judge(column, &values, has_groups.then_some(&table.groups[..])) {
            None if !has_groups && gives_labels_away(&values, &table.labels) => {
                Some(Identifier::Unclear)
            }
            // A row without its game could belong to any.
            Some(Identifier::Group) if has_gaps && !has_groups => Some(Identifier::Unclear),
            other => other,
        };
        found.extend(identifier.map(|identifier| (place, identifier)));
    }
    found
}

/// Whether rows that share a value always share their label, though near values do not. So it is
/// with the name of a game, whatever its column is called and however the rows are shuffled.
fn gives_labels_away(values: &[f64], labels: &[f64]) -> bool {
    let mut rows: Vec<(f64, f64)> = values.iter().copied().zip(labels.iter().copied()).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut shared_labels = Vec::new();
    for alike in rows.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
        if alike.iter().any(|row| row.1 != alike[0].1) {
            return false;
        }
        shared_labels.push(alike[0].1.to_bits());
    }
    let changes = shared_labels.windows(2).filter(|pair| pair[0] != pair[1]).count();
    // A number that is computed from the column has about as many values as the column.
    let has_few_labels = 2 * count_distinct(&shared_labels) <= shared_labels.len();
    shared_labels.len() >= MANY_VALUES
        && has_few_labels
        && changes >= 5.max(shared_labels.len() / 10)
}

/// Whether a column joins the table's groups into larger ones, as `deal` does with the games of both
/// seats, and still leaves enough of them.
pub fn joins_groups(table: &Table, place: usize) -> bool {
    let larger = groups_by(table, place);
    let groups = count_distinct(&table.groups);
    (MANY_VALUES..groups).contains(&count_distinct(&larger))
        && count_distinct(table.groups.iter().zip(&larger)) == groups
}

/// For each row, a number that stands for its value in a column.
pub fn groups_by(table: &Table, place: usize) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let mut groups = Vec::new();
    for row in table.rows.iter() {
        let next = numbers.len() as u32;
        groups.push(*numbers.entry(value_at(row, place as u32).to_bits()).or_insert(next));
    }
    groups
}

/// Whether rows that share a value in the column `inner` also share one in `outer`.
pub fn keeps_whole(table: &Table, outer: usize, inner: usize) -> bool {
    let inner = groups_by(table, inner);
    count_distinct(inner.iter().zip(groups_by(table, outer))) == count_distinct(&inner)
}

fn count_distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().collect::<HashSet<_>>().len()
}

/// `groups` has the group of each row, if the table has groups already.
fn judge(column: &Column, values: &[f64], groups: Option<&[u32]>) -> Option<Identifier> {
    let name = &column.name;
    let bits = || values.iter().map(|value| value.to_bits());
    let distinct = count_distinct(bits());
    if distinct < FEWEST_VALUES && !is_numbered(name, &GAME_WORDS) {
        return None;
    }
    if distinct == values.len() {
        return judge_unique(column, values);
    }
    // After `pandas.concat`, the row numbers start again with each part.
    let steps_of_one = values.windows(2).filter(|pair| pair[1] == pair[0] + 1.0).count();
    if is_row_name(column) && 10 * steps_of_one >= 8 * values.len() {
        return Some(Identifier::Row);
    }
    if is_named_after(name, &GAME_WORDS) || is_numbered(name, &GROUP_WORDS) {
        return Some(Identifier::Group);
    }

    let runs = values.chunk_by(|a, b| a == b).count();
    let comes_in_blocks = runs == distinct && 2 * runs <= values.len();
    let follows_the_groups = groups.is_some_and(|groups| {
        count_distinct(groups) == distinct && count_distinct(bits().zip(groups)) == distinct
    });
    let has_many_groups = (comes_in_blocks || follows_the_groups) && distinct >= MANY_VALUES;
    let has_telling_name = is_named_after(name, &GROUP_WORDS) || ends_in_id(name);
    if has_telling_name && has_many_groups {
        return Some(Identifier::Group);
    }
    // Once games are held out whole, a model gains nothing by recognising one.
    let may_leak = groups.is_none() && has_telling_name;
    (has_many_groups || may_leak).then_some(Identifier::Unclear)
}

/// Judges a column in which no value occurs twice.
fn judge_unique(column: &Column, values: &[f64]) -> Option<Identifier> {
    let is_many = values.len() >= MANY_VALUES;
    let has_telling_name = is_row_name(column)
        || ends_in_id(&column.name)
        || is_named_after(&column.name, &GAME_WORDS)
        || is_numbered(&column.name, &GROUP_WORDS);
    if !column.is_numeric() {
        return (is_many || has_telling_name).then_some(Identifier::Row);
    }
    let lowest = values.iter().copied().fold(f64::MAX, f64::min);
    let highest = values.iter().copied().fold(f64::MIN, f64::max);
    let has_no_holes = highest - lowest + 1.0 == values.len() as f64;
    let is_in_order = values.is_sorted() || values.iter().rev().is_sorted();
    // `X` and `V1` are also what R calls a real first column.
    let looks_counted = has_no_holes || is_in_order;
    if has_telling_name && (looks_counted || !is_exported_name(column)) {
        return Some(Identifier::Row);
    }
    (has_telling_name || is_many && looks_counted).then_some(Identifier::Unclear)
}

fn is_row_name(column: &Column) -> bool {
    is_exported_name(column) || is_named_after(&column.name, &ROW_WORDS)
}

fn is_exported_name(column: &Column) -> bool {
    EXPORTED_NAMES.contains(&column.name.as_str())
}

/// What is left of a name beside one of the words, without case and punctuation.
fn beside(name: &str, words: &[&str]) -> Vec<String> {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let rests =
        words.iter().filter_map(|word| letters.strip_prefix(word).or(letters.strip_suffix(word)));
    rests.map(String::from).collect()
}

/// Whether the name is one of the words with a word for a number, as in `game_id` and `GameNo`.
fn is_numbered(name: &str, words: &[&str]) -> bool {
    beside(name, words).iter().any(|rest| NUMBER_WORDS.contains(&rest.as_str()))
}

/// The same, or the word alone.
fn is_named_after(name: &str, words: &[&str]) -> bool {
    is_numbered(name, words) || beside(name, words).iter().any(String::is_empty)
}

/// Whether the name is like `id`, `patient_id` or `patientID`, but not `paid`.
fn ends_in_id(name: &str) -> bool {
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    last_word == "id" || name.ends_with("Id") || name.ends_with("ID")
}
