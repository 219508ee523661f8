//! Any table as training data.

use crate::features::Target;
use crate::results::Watched;
use crate::store::Product;
use std::path::Path;
use std::path::PathBuf;

use super::Context;
use super::games::Origin;
use crate::error::{Result, require};
use crate::features::{Definitions, Encoder, Extras, FeatureSide};
use crate::input::{echo, limits, within};
use crate::results::SplitUnit;
use crate::store::{DATASET, DatasetMeta, Document, digest, meta_path};
use crate::tables::{self, Cell, Column, Format, LABEL, Remark, Roles, Table, TableFile, value_at};

/// A table from a file, with what is known of where it came from.
pub struct LoadedTable {
    pub table: Table,
    pub origin: Origin,
    /// Absent for a table that is not about our game.
    pub side: Option<FeatureSide>,
}

/// Reads some tables as one. There is at least one.
pub fn load(context: &Context, paths: &[PathBuf], roles: &Roles) -> Result<LoadedTable> {
    let mut all = load_one(context, &paths[0], roles)?;
    for path in &paths[1..] {
        let LoadedTable { table, origin, .. } = load_one(context, path, roles)?;
        let both = format!("{} and {} cannot be joined", paths[0].display(), path.display());
        all.table.join(&table).map_err(|error| error.at(&both))?;
        require!(
            origin.rules == all.origin.rules && origin.extras == all.origin.extras,
            "{both}: they differ in their rules, their side or the definitions of their features, \
             or one has lost its .meta.json. Make both in the same way"
        );
        require!(origin.groups == all.origin.groups, "{both}: only one has a column of games");
        all.origin.has_unproven_columns |= origin.has_unproven_columns;
    }
    Ok(all)
}

/// The files that the key `data` means.
pub fn located(context: &Context, data: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for given in data {
        let path = context.finder().product(Product::Dataset, given);
        require!(
            !paths.contains(&path),
            "the table {} is given twice; list it once",
            given.display()
        );
        paths.push(path);
    }
    Ok(paths)
}

/// What stands for some tables in the name of what is made from them.
pub fn title(paths: &[PathBuf]) -> String {
    let stems = paths.iter().map(|path| path.file_stem().unwrap_or_default().to_string_lossy());
    stems.collect::<Vec<_>>().join(" ")
}

/// Reads a table to train on, with its `.meta.json` if it has one.
fn load_one(context: &Context, path: &Path, roles: &Roles) -> Result<LoadedTable> {
    let meta = read_meta(path)?;
    let mut file = read_table(context, path, roles, meta.as_ref())?;
    let are_games = roles.group.is_none() && (meta.is_some() || file.format == Format::Memory);
    let mut origin = match meta {
        Some(meta) => Origin::from(meta),
        None => Origin::by_names(&file.table.columns),
    };
    origin.groups = match (file.has_groups, are_games) {
        (false, _) => SplitUnit::Runs,
        (true, false) => SplitUnit::Groups,
        (true, true) => SplitUnit::Games,
    };
    let is_label_guessed =
        roles.label.is_none() && file.table.label.name.parse::<Target>().is_err();
    if let Some(rules) = origin.rules {
        context.note_other_rules("the table", rules);
    }
    let encoder = Encoder::of_columns(&file.table.columns, &origin.extras);
    tables::regroup(&mut file, |column| {
        encoder.is_ok() || Encoder::of_columns(std::slice::from_ref(column), &origin.extras).is_ok()
    });
    let side = encoder.ok().map(|encoder| encoder.side());
    origin.has_unproven_columns |= side.is_some() && is_label_guessed;
    Ok(LoadedTable { table: file.table, origin, side })
}

/// Reads a table to rank.
pub fn load_for_ranking(
    context: &Context,
    paths: &[PathBuf],
    roles: &Roles,
) -> Result<LoadedTable> {
    require!(!roles.regression, "a ranking needs a label of two classes; drop --regression");
    let mut loaded = load(context, paths, roles)?;
    if roles.separate_columns {
        let names = loaded.table.names().into_iter();
        loaded.table.regrouped = names.map(|name| (name.clone(), name)).collect();
    }
    Ok(loaded)
}

fn read_meta(table: &Path) -> Result<Option<DatasetMeta>> {
    let path = meta_path(table);
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(Document::<DatasetMeta>::read(&path, DATASET)?.body))
}

fn extras(meta: Option<&DatasetMeta>) -> Extras {
    meta.map(|meta| meta.extras.clone()).unwrap_or_default()
}

/// The user's definitions are features, whatever they are called.
fn with_own_features(roles: &Roles, meta: Option<&DatasetMeta>) -> Roles {
    let definitions = Definitions::of_extras(&extras(meta)).unwrap_or_default();
    let known_features = definitions.feature_names().into_iter().map(String::from).collect();
    Roles { known_features, ..roles.clone() }
}

fn read_table(
    context: &Context,
    path: &Path,
    roles: &Roles,
    meta: Option<&DatasetMeta>,
) -> Result<TableFile> {
    let console = &context.console;
    let origin = path.display();
    let mut file = tables::read(path, &with_own_features(roles, meta), &|remark| match remark {
        Remark::Note(text) => console.note(text),
        Remark::Warning(text) => console.warn(text),
    })?;
    let table = &mut file.table;
    table.require_varied_labels().map_err(|error| error.at(&origin))?;

    let has_usual_label = table.label.name.eq_ignore_ascii_case(LABEL);
    if roles.label.is_none()
        && file.format == Format::Csv
        && table.label.name.parse::<Target>().is_err()
    {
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
        if fits_columns(table, framework.columns()) && file.coded_columns.is_empty() {
            table.columns = framework.columns().iter().map(Column::numeric).collect();
            group_by_stock(table);
            file.has_groups = true;
        }
    }
    if !file.has_groups {
        tables::group_in_blocks(table);
        console.note(format_args!(
            "{origin} has no group column, so runs of neighbouring rows are held out together. \
             --group names the column of games, if there is one"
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

/// Whether a table without a header has just these columns, and in each row what they can hold:
/// 0 or 1 where a name has a dot, and one place for each card.
fn fits_columns(table: &Table, names: &[String]) -> bool {
    let fits = |row: &[Cell]| {
        let name_of = |&(column, _): &Cell| &names[column as usize];
        let placed_cards = row.iter().filter(|cell| name_of(cell).starts_with("cards.")).count();
        placed_cards == 20 && row.iter().all(|cell| cell.1 == 1.0 || !name_of(cell).contains('.'))
    };
    table.columns.len() == names.len() && table.rows.iter().all(fits)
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

/// The digests of some tables' files, as one.
pub fn tables_digest(paths: impl Iterator<Item = impl AsRef<Path>>) -> Result<String> {
    Ok(paths.map(|path| table_digest(path.as_ref())).collect::<Result<Vec<_>>>()?.join("+"))
}

/// The digest of a table's file. A pipe is refused, since the rows are read in a second pass.
fn table_digest(path: &Path) -> Result<String> {
    require!(
        path.is_file() || !path.exists(),
        "{} is not a regular file; save the table to one first",
        path.display()
    );
    let size = path.metadata().map_or(0, |about| about.len());
    within(&format!("the size of {} in bytes", path.display()), size, 0, limits::STREAM_BYTES)?;
    digest::of_file(path)
}

/// The games that those of the tables were made from which still have their `.meta.json`.
pub fn games_behind(paths: &[PathBuf]) -> Vec<Watched> {
    let described =
        paths.iter().flat_map(|path| Document::<DatasetMeta>::read(&meta_path(path), DATASET));
    described.flat_map(|meta| serde_json::from_value(meta.provenance.settings)).collect()
}
