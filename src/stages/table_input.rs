//! Any table as training data.

use std::path::Path;

use crate::error::{Result, require};
use crate::features::Encoder;
use crate::input::names::echo;
use crate::stages::context::Context;
use crate::store::dataset::DatasetMeta;
use crate::store::digest;
use crate::store::document::{DATASET, Document, meta_path};
use crate::tables::sparse::value_at;
use crate::tables::table::{Column, LABEL, Table};
use crate::tables::{self, Format, Roles};

/// A replay memory has no header and no game numbers. With the framework's columns, a game starts where the stock
/// grows, except that the framework writes all of the winner's rows and then all of the loser's.
fn recognise_memory(table: &mut Table, framework: &[String]) {
    table.columns = framework.iter().map(Column::numeric).collect();
    let stock = framework.iter().take_while(|name| *name != "stock_cards").count() as u32;
    let rows: Vec<usize> = (0..table.len()).collect();
    let (mut game, mut after_winner) = (0, false);
    for run in rows
        .chunk_by(|&a, &b| value_at(table.rows.row(a), stock) >= value_at(table.rows.row(b), stock))
    {
        let has_only = |label: f64| run.iter().all(|&row| table.labels[row] == label);
        game += u32::from(!(after_winner && has_only(0.0)));
        after_winner = has_only(1.0);
        run.iter().for_each(|&row| table.groups[row] = game);
    }
}

/// Reads a table, with its `.meta.json` if it has one.
pub fn load(context: &Context, path: &Path, roles: &Roles) -> Result<(Table, Option<DatasetMeta>)> {
    let beside = meta_path(path);
    let meta = beside
        .exists()
        .then(|| Document::<DatasetMeta>::read(&beside, DATASET))
        .transpose()?
        .map(|found| found.body);
    let (mut table, format) = tables::read(path, roles, &|message| context.console.note(message))?;
    table.require_varied_labels().map_err(|error| error.at(path.display()))?;
    if roles.label.is_none()
        && format == Format::Csv
        && !table.label.name.eq_ignore_ascii_case(LABEL)
    {
        context.console.note(format_args!(
            "{} has no column `{LABEL}`, so its last, `{}`, is the label; --label names another",
            path.display(),
            echo(&table.label.name)
        ));
    }
    if let Some(meta) = meta.as_ref().filter(|meta| meta.rows != table.len()) {
        context.console.note(format_args!(
            "{} has {} rows; it was written with {}",
            path.display(),
            table.len(),
            meta.rows
        ));
    }
    let framework = Encoder::of_list("state-action")?;
    if format == Format::Memory && table.columns.len() == framework.columns().len() {
        recognise_memory(&mut table, framework.columns());
    }
    // Game columns get their usual spelling back, whatever letter case a spreadsheet gave them.
    let extras = meta.as_ref().map(|meta| meta.extras.clone()).unwrap_or_default();
    if let Ok(encoder) = Encoder::of_columns(&table.columns, &extras) {
        table
            .columns
            .iter_mut()
            .zip(encoder.columns())
            .for_each(|(column, name)| column.name.clone_from(name));
    }
    Ok((table, meta))
}

/// Refuses a table that cannot be read twice, once for its digest and once for its rows.
pub fn table_digest(path: &Path) -> Result<String> {
    require!(
        path.is_file() || !path.exists(),
        "{} is not a regular file; save the table to one first",
        path.display()
    );
    let size = path.metadata().map_or(0, |about| about.len());
    crate::input::limits::within(
        &format!("the size of {} in bytes", path.display()),
        size,
        0,
        crate::input::limits::STREAM_BYTES,
    )?;
    digest::of_file(path)
}
