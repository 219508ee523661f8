//! The dataset stage: observed games as a table, and any table as training data.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::{players, ranking};
use crate::arena::dealer::Dealer;
use crate::arena::observe::Observer;
use crate::bots::spec::Spec;
use crate::error::{Result, require};
use crate::features::expression::Definitions;
use crate::features::{Encoder, Extras, sets};
use crate::game::Rules;
use crate::input::limits::{self, within};
use crate::input::text;
use crate::learn::table::Table;
use crate::learn::tables::{self, Roles, csv_out};
use crate::random::Purpose;
use crate::store::digest;
use crate::store::document::{DATASET, Document, Provenance, meta_path};
use crate::store::folder::slug;
use crate::store::staged::Staged;

/// Which games are watched, and what is noted of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Recipe {
    /// A set (all, control, top11, …) or a comma-separated list; `schnap features` shows them
    #[arg(long, value_name = "SET", default_value_t = Self::default().features)]
    pub features: String,
    /// A file of your own features, as `name = expression`; they join a list that names none of them
    #[arg(long, value_name = "FILE")]
    pub feature_file: Option<PathBuf>,
    /// Take the features on a random world that fits the view
    #[arg(long)]
    pub sampled_world: bool,
    /// The ranking file that topN, bottomN and mixed come from [default: that of `schnap rank --rfe`]
    #[arg(long, value_name = "FILE")]
    pub ranking: Option<PathBuf>,
    /// The bot whose games are watched
    #[arg(long, value_name = "BOT", default_value_t = Self::default().teacher)]
    pub teacher: String,
    /// The teacher's opponent [default: the teacher]
    #[arg(long, value_name = "BOT")]
    pub opponent: Option<String>,
    /// The number of games to watch
    #[arg(long, value_name = "N", default_value_t = Self::default().games)]
    pub games: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            features: "all".into(),
            feature_file: None,
            sampled_world: false,
            ranking: None,
            teacher: "rdeep".into(),
            opponent: None,
            games: 2000,
        }
    }
}

impl Recipe {
    pub fn extras(&self, context: &Context) -> Result<Extras> {
        let Some(path) = &self.feature_file else {
            return Ok(Extras { sampled_world: self.sampled_world, ..Extras::default() });
        };
        let origin = path.display().to_string();
        let definitions = Definitions::parse(&text::read(&context.locate(path), limits::SOURCE_BYTES)?, &origin)?;
        require!(
            definitions.features().count() > 0,
            "{origin} defines no number; add a line such as trumps_held = count(hand & trumps)"
        );
        Ok(Extras { definitions: definitions.stored().to_vec(), sampled_world: self.sampled_world })
    }

    /// A ranked set without a ranking file makes the default ranking, which takes in the user's own features.
    pub fn encoder(&self, context: &Context) -> Result<Encoder> {
        let extras = self.extras(context)?;
        if self.ranking.is_none() {
            sets::check(&self.features, &extras)?;
        }
        sets::encoder(&self.features, &extras, &|| ranking::order(context, self))
    }

    pub fn teachers(&self) -> Result<[Spec; 2]> {
        within("the number of games", self.games, 1, limits::DATASET_GAMES)?;
        Ok([Spec::parse(&self.teacher)?, Spec::parse(self.opponent.as_ref().unwrap_or(&self.teacher))?])
    }
}

/// A recipe whose bots and features have been found.
pub struct Source {
    lineup: players::Lineup,
    encoder: Encoder,
    recipe: Recipe,
}

/// What a dataset's `.meta.json` says of its table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meta {
    pub rules: Rules,
    pub rows: usize,
    pub columns: usize,
    pub digest: String,
    #[serde(flatten)]
    pub extras: Extras,
}

pub struct Dataset {
    pub path: PathBuf,
    pub meta: Meta,
    pub reused: bool,
}

impl Source {
    pub fn new(context: &Context, recipe: &Recipe) -> Result<Self> {
        let lineup = players::lineup(context, &recipe.teachers()?)?;
        let encoder = recipe.encoder(&context.preferring(Some(lineup.rules)))?;
        Ok(Self { lineup, encoder, recipe: recipe.clone() })
    }

    pub fn columns(&self) -> &[String] {
        self.encoder.columns()
    }

    /// The rules of the games, and what a model needs to compute the columns again.
    pub fn origin(&self) -> (Rules, Extras) {
        (self.lineup.rules, self.encoder.extras().clone())
    }

    pub fn provenance(&self, seed: u64) -> Provenance {
        let Recipe { teacher, opponent, games, .. } = &self.recipe;
        let features = self.encoder.features();
        let settings = json!({ "rules": self.lineup.rules, "features": features, "extras": self.encoder.extras(), "teacher": teacher, "opponent": opponent, "games": games });
        Provenance::new(DATASET, seed, settings, self.lineup.inputs.clone())
    }

    fn observer(&self, seed: u64) -> Observer<'_> {
        let teachers = [0, 1].map(|nth| self.lineup.players[nth].clone());
        Observer { dealer: Dealer::new(self.lineup.rules, seed, Purpose::Dataset), teachers, encoder: &self.encoder }
    }

    /// The table, in memory only.
    pub fn table(&self, context: &Context) -> Result<Table> {
        let mut table = Table::of_games(self.columns());
        self.observer(context.seed()).run(0..self.recipe.games, context.threads, |rows, _| {
            table.append(rows, 0);
            Ok(())
        })?;
        Ok(table)
    }

    /// Writes the table, unless the same is there already. `announce` is called if there is work to do.
    pub fn write(&self, context: &Context, out: Option<&Path>, announce: impl Fn(&Path)) -> Result<Dataset> {
        let provenance = self.provenance(context.seed());
        let name = || {
            format!(
                "{}-{}",
                slug(&format!("{} {} {}", self.recipe.features, self.recipe.teacher, self.recipe.games)),
                provenance.tag()
            )
        };
        let path = out.map_or_else(|| context.folder.dataset(&name()), Path::to_owned);
        let is_intact = |meta: &Meta| digest::of_file(&path).is_ok_and(|digest| digest == meta.digest);
        if let Some(meta) = context.reusable(&meta_path(&path), DATASET, &provenance).filter(is_intact) {
            return Ok(Dataset { path, meta, reused: true });
        }

        let mut file = Staged::holding(&path, &csv_out::header(self.columns()))?;
        announce(&path);
        let bar = context.console.bar("watching", self.recipe.games, "games");
        let (mut rows, mut text) = (0, Vec::new());
        self.observer(context.seed()).run(0..self.recipe.games, context.threads, |table, games| {
            text.clear();
            csv_out::write_rows(table, self.columns().len(), &mut text);
            rows += table.len();
            bar.inc(games);
            file.write(&text)
        })?;
        let (rules, extras) = self.origin();
        let meta = Meta { rules, extras, rows, columns: self.columns().len(), digest: file.digest() };
        let meta_file = Staged::holding(meta_path(&path), &Document { provenance, body: &meta }.pretty())?;
        context.store(vec![file, meta_file])?;
        Ok(Dataset { path, meta, reused: false })
    }
}

/// Reads a table, with its `.meta.json` if it has one.
pub fn load(context: &Context, path: &Path, roles: &Roles) -> Result<(Table, Option<Meta>)> {
    let beside = meta_path(path);
    let meta = beside.exists().then(|| Document::<Meta>::read(&beside, DATASET)).transpose()?.map(|found| found.body);
    let mut table = tables::read(path, roles, &|message| context.console.note(message))?;
    table.require_varied_labels().map_err(|error| error.at(path.display()))?;
    if let Some(meta) = meta.as_ref().filter(|meta| meta.rows != table.len()) {
        let (found, written) = (table.len(), meta.rows);
        context.console.note(format_args!("{} has {found} rows; it was written with {written}", path.display()));
    }
    // Game columns get their usual spelling back, whatever letter case a spreadsheet gave them.
    let extras = meta.as_ref().map(|meta| meta.extras.clone()).unwrap_or_default();
    if let Ok(encoder) = Encoder::of_columns(&table.columns, &extras) {
        table.columns.iter_mut().zip(encoder.columns()).for_each(|(column, name)| column.name.clone_from(name));
    }
    Ok((table, meta))
}

/// Refuses a table that cannot be read twice, once for its digest and once for its rows.
pub fn table_digest(path: &Path) -> Result<String> {
    require!(path.is_file() || !path.exists(), "{} is not a regular file; save the table to one first", path.display());
    digest::of_file(path)
}
