//! Writes ARFF.

use crate::tables::format::RowStyle;
use crate::tables::{Column, GROUP, Table};

fn quoted(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_plain && !name.is_empty() {
        name.into()
    } else {
        format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'"))
    }
}

fn declaration(column: &Column) -> String {
    let name = quoted(&column.name);
    if column.is_numeric() {
        return format!("@attribute {name} numeric\n");
    }
    let levels: Vec<String> = column.levels.iter().map(|level| quoted(level)).collect();
    format!("@attribute {name} {{{}}}\n", levels.join(","))
}

fn features_and_label(table: &Table) -> String {
    table.columns.iter().chain([&table.label]).map(declaration).collect()
}

/// The header for rows that start with their group.
///
/// The group is a `string`, which Weka's classifiers refuse. From a number they would learn who
/// won each game, and seem far better than they are.
pub fn header(table: &Table) -> String {
    format!(
        "@relation games\n\n\
         % `{GROUP}` tells which rows belong together. In Weka, remove it before you classify.\n\
         @attribute {GROUP} string\n{}\n@data\n",
        features_and_label(table)
    )
}

/// A whole file for a table whose rows are independent, which Weka can classify as it is.
pub fn arff_without_groups(table: &Table) -> Vec<u8> {
    let mut text = format!("@relation games\n\n{}\n@data\n", features_and_label(table)).into();
    RowStyle { has_group: false, ..RowStyle::COMMAS }.write(table, table.columns.len(), &mut text);
    text
}
