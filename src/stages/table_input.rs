//! Any table as training data.

use std::path::Path;

use crate::error::{Result, require};
use crate::features::{Encoder, Extras, FeatureSide};
use crate::input::limits::{self, within};
use crate::input::names::echo;
use crate::stages::context::Context;
use crate::store::dataset::DatasetMeta;
use crate::store::digest;
use crate::store::document::{DATASET, Document, meta_path};
use crate::tables::sparse::value_at;
use crate::tables::table::{Column, LABEL, Table};
use crate::tables::{self, Format, Remark, Roles, TableFile};

/// Reads a table to train on, with its `.meta.json` if it has one.
pub fn load(context: &Context, path: &Path, roles: &Roles) -> Result<(Table, Option<DatasetMeta>)> {
    if roles.separate_columns {
        context.console.warn("--separate-columns is not used: it only changes a ranking");
    }
    let meta = read_meta(path)?;
    let file = read_table(context, path, roles, meta.as_ref())?;
    Ok((file.table, meta))
}

/// Reads a table to rank, and says which of the user's columns will be ranked as one feature.
pub fn load_for_ranking(
    context: &Context,
    path: &Path,
    roles: &Roles,
) -> Result<(Table, Option<DatasetMeta>)> {
    require!(!roles.regression, "a ranking needs a label of two classes; drop --regression");
    let meta = read_meta(path)?;
    let file = read_table(context, path, roles, meta.as_ref())?;

    let joined = joined_columns(&file, &extras(meta.as_ref()));
    if !joined.is_empty() {
        context.console.note(format_args!(
            "{}: columns are taken together by the part of their name before the dot: {}. \
             --separate-columns keeps them apart",
            path.display(),
            joined.join("; ")
        ));
    }
    Ok((file.table, meta))
}

/// Describes each feature that exists only because the user's column names have dots.
fn joined_columns(file: &TableFile, extras: &Extras) -> Vec<String> {
    let mut joined = Vec::new();
    for (feature, places) in file.table.features() {
        let columns: Vec<Column> =
            places.iter().map(|&place| file.table.columns[place].clone()).collect();
        let is_plain = columns.iter().all(|column| column.name == feature);
        let is_one_coded_column = columns.iter().all(|column| {
            file.coded_columns.contains(&column.name) && column.name.matches('.').count() == 1
        });
        if is_plain || is_one_coded_column || Encoder::of_columns(&columns, extras).is_ok() {
            continue;
        }

        let mut names: Vec<String> = columns.iter().take(4).map(|one| echo(&one.name)).collect();
        if columns.len() > names.len() {
            names.push("…".into());
        }
        joined.push(format!("{} as `{}`", names.join(", "), echo(feature)));
    }
    joined
}

fn read_meta(table: &Path) -> Result<Option<DatasetMeta>> {
    let path = meta_path(table);
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(Document::<DatasetMeta>::read(&path, DATASET)?.body))
}

/// The side that a table's features were taken from. A table of other things counts as the paper's.
pub fn side_of(table: &Table, meta: Option<&DatasetMeta>) -> FeatureSide {
    extras(meta).side_of(&table.columns)
}

fn extras(meta: Option<&DatasetMeta>) -> Extras {
    meta.map(|meta| meta.extras.clone()).unwrap_or_default()
}

fn read_table(
    context: &Context,
    path: &Path,
    roles: &Roles,
    meta: Option<&DatasetMeta>,
) -> Result<TableFile> {
    let console = &context.console;
    let origin = path.display();
    let mut file = tables::read(path, roles, &|remark| match remark {
        Remark::Note(text) => console.note(text),
        Remark::Warning(text) => console.warn(text),
    })?;
    let table = &mut file.table;
    table.require_varied_labels().map_err(|error| error.at(&origin))?;

    let has_usual_label = table.label.name.eq_ignore_ascii_case(LABEL);
    if roles.label.is_none() && file.format == Format::Csv && !has_usual_label {
        console.note(format_args!(
            "{origin} has no column `{LABEL}`, so its last, `{}`, is the label; \
             --label names another",
            echo(&table.label.name)
        ));
    }
    if let Some(meta) = meta
        && meta.rows != table.len()
    {
        let rows = table.len();
        console.note(format_args!("{origin} has {rows} rows; it was written with {}", meta.rows));
    }

    if file.format == Format::Memory && has_usual_label && !file.has_groups {
        let framework = Encoder::of_list("state-action")?;
        if table.columns.len() == framework.columns().len() && file.coded_columns.is_empty() {
            table.columns = framework.columns().iter().map(Column::numeric).collect();
            group_by_stock(table);
            file.has_groups = true;
        }
    }
    if !file.has_groups {
        console.note(format_args!(
            "{origin} has no group column, so its rows are split singly. If some belong \
             together, such as those of one game, name their column with --group"
        ));
    }

    // Game columns get their usual spelling back, whatever letter case a spreadsheet gave them.
    if let Ok(encoder) = Encoder::of_columns(&table.columns, &extras(meta)) {
        for (column, name) in table.columns.iter_mut().zip(encoder.columns()) {
            column.name.clone_from(name);
        }
    }
    Ok(file)
}

/// Finds the games of a replay memory, which has no game numbers.
///
/// The stock only shrinks during a game, so a new run of rows starts where it grows. The framework
/// writes a run for the winner and then one for the loser, and those two are one game.
fn group_by_stock(table: &mut Table) {
    let stock = table.columns.iter().take_while(|column| column.name != "stock_cards").count();
    let stock_in = |row: usize| value_at(table.rows.row(row), stock as u32);
    let rows: Vec<usize> = (0..table.len()).collect();

    let mut game = 0;
    let mut follows_winner = false;
    for run in rows.chunk_by(|&row, &next| stock_in(row) >= stock_in(next)) {
        let has_only = |label: f64| run.iter().all(|&row| table.labels[row] == label);
        let is_same_game = follows_winner && has_only(0.0);
        if !is_same_game {
            game += 1;
        }
        follows_winner = has_only(1.0);
        for &row in run {
            table.groups[row] = game;
        }
    }
}

/// The digest of a table's file. A pipe is refused, since the rows are read in a second pass.
pub fn table_digest(path: &Path) -> Result<String> {
    require!(
        path.is_file() || !path.exists(),
        "{} is not a regular file; save the table to one first",
        path.display()
    );
    let size = path.metadata().map_or(0, |about| about.len());
    within(&format!("the size of {} in bytes", path.display()), size, 0, limits::STREAM_BYTES)?;
    digest::of_file(path)
}
