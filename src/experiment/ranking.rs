//! The ranking stage: which columns and features tell most about who wins.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Context;
use super::dataset::{self, Recipe, Source};
use crate::error::{Result, require};
use crate::input::limits::{self, within};
use crate::learn::rfe::{self, Solver};
use crate::learn::scaling::Scaling;
use crate::learn::table::Table;
use crate::learn::tables::{Roles, csv_out};
use crate::parallel;
use crate::random::repeat_seed;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::sample;
use crate::store::document::{Document, Inputs, Provenance, RANKING, meta_path};
use crate::store::folder::slug;
use crate::store::staged::Staged;

/// How a table is ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Method {
    /// The columns that remain at the end, which all rank 1
    #[arg(long, value_name = "K", default_value_t = Self::default().keep)]
    pub keep: usize,
    /// The fit at each step: newton (fast) or linfa (the reference)
    #[arg(long, value_name = "NAME", default_value_t = Self::default().solver)]
    pub solver: Solver,
    /// Do not standardise the columns that leave the range -1 to 1
    #[arg(long)]
    pub no_scale: bool,
}

impl Default for Method {
    fn default() -> Self {
        Self { keep: 12, solver: Solver::Newton, no_scale: false }
    }
}

pub const DEFAULT_REPEATS: usize = 10;

/// What is ranked.
pub enum Subject<'a> {
    /// Fresh datasets, one for each repeat.
    Games(&'a Recipe, usize),
    File(&'a Path, &'a Roles),
}

/// The mean rank of a column or a feature over the repeats, and its spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub rank: f64,
    pub sd: f64,
    pub best: f64,
    pub worst: f64,
}

/// Both lists have the best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub repeats: usize,
    pub features: Vec<Place>,
    pub columns: Vec<Place>,
}

/// The ranks that one table gave, in the table's order.
struct Run {
    features: Vec<(String, f64)>,
    columns: Vec<(String, f64)>,
}

impl Method {
    fn rank(&self, table: &Table, on_step: impl Fn()) -> Result<Run> {
        table.require_varied_labels()?;
        table.require_numbers("a ranking")?;
        require!(table.label.levels.len() == 2, "a ranking needs a label of two classes; name one with --label");
        let width = within("the number of columns to rank", table.columns.len(), 1, limits::RANKED_COLUMNS)?;
        let everything: Vec<usize> = (0..table.len()).collect();
        let scaling = if self.no_scale { Scaling::default() } else { Scaling::fit(table, &everything) };
        let rows = scaling.rows(table, &everything, |value| value);
        let ranks = rfe::rank_columns(&rows, width, &table.labels, self.keep, self.solver, on_step)?;
        let ranks: Vec<f64> = ranks.into_iter().map(|rank| rank as f64).collect();
        let mean_rank =
            |members: Vec<usize>| sample::mean(&members.iter().map(|&column| ranks[column]).collect::<Vec<_>>());
        let features =
            table.features().into_iter().map(|(name, members)| (name.to_owned(), mean_rank(members))).collect();
        Ok(Run { features, columns: table.names().into_iter().zip(ranks).collect() })
    }

    fn steps(&self, context: &Context, width: usize) -> u64 {
        if self.keep >= width {
            context.console.note(format_args!(
                "all {width} columns rank 1, because {} are kept; lower --keep to tell them apart",
                self.keep
            ));
        }
        width.saturating_sub(self.keep) as u64
    }
}

fn places(runs: &[Run], part: impl Fn(&Run) -> &[(String, f64)]) -> Vec<Place> {
    let place = |(index, (name, _)): (usize, &(String, f64))| {
        let ranks: Vec<f64> = runs.iter().map(|run| part(run)[index].1).collect();
        let (best, worst) = (ranks.iter().copied().fold(f64::MAX, f64::min), ranks.iter().copied().fold(0.0, f64::max));
        Place { name: name.clone(), rank: sample::mean(&ranks), sd: sample::deviation(&ranks), best, worst }
    };
    let mut places: Vec<Place> = part(&runs[0]).iter().enumerate().map(place).collect();
    places.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    places
}

impl Ranking {
    pub fn sheet(&self, places: &[Place], kind: &str) -> Sheet {
        let rows = places.iter().enumerate().map(|(index, place)| {
            let figures = [place.rank, place.sd, place.best, place.worst].map(|figure| Cell::Number(figure, 1));
            [row![index + 1, &place.name], figures[..if self.repeats > 1 { 4 } else { 1 }].to_vec()].concat()
        });
        Sheet::new(&["place", kind, "rank", "sd", "best", "worst"][..if self.repeats > 1 { 6 } else { 3 }], rows)
    }

    fn csv(&self) -> Vec<u8> {
        let mut text = csv_out::line(["kind", "name", "rank", "sd", "best", "worst"]);
        for (kind, places) in [("feature", &self.features), ("column", &self.columns)] {
            for place in places {
                let figures = [place.rank, place.sd, place.best, place.worst].map(|figure| figure.to_string());
                text.extend(csv_out::line(
                    [kind.into(), csv_out::inert(&place.name).into_owned()].into_iter().chain(figures),
                ));
            }
        }
        text
    }
}

/// Ranks, unless the same ranking is stored already. `announce` is called if there is work to do.
pub fn make(
    context: &Context,
    subject: &Subject,
    method: &Method,
    announce: impl Fn(),
) -> Result<(PathBuf, Document<Ranking>)> {
    within("--keep", method.keep, 1, limits::COLUMNS)?;
    context.folder.require_writable()?;
    let stored = |title: &str, provenance: Provenance, compute: &dyn Fn() -> Result<Vec<Run>>| {
        let path = context.folder.ranking(&format!("{}-{}", slug(title), provenance.tag()));
        if let Some(body) = context.reusable(&path, RANKING, &provenance) {
            return Ok((path, Document { provenance, body }));
        }
        let mut file = Staged::new(&path)?;
        announce();
        let runs = compute()?;
        let body = Ranking {
            repeats: runs.len(),
            features: places(&runs, |run| &run.features),
            columns: places(&runs, |run| &run.columns),
        };
        let meta = Staged::holding(meta_path(&path), &Document { provenance: provenance.clone(), body: () }.pretty())?;
        let table = Staged::holding(path.with_extension("csv"), &body.csv())?;
        let document = Document { provenance, body };
        file.write(&document.pretty())?;
        context.store(vec![file, table, meta])?;
        Ok((path, document))
    };
    match *subject {
        Subject::Games(recipe, repeats) => {
            within("the number of repeats", repeats, 1, limits::REPEATS)?;
            let source = Source::new(context, recipe)?;
            let Provenance { settings, inputs, .. } = source.provenance(context.seed);
            let settings = json!({ "method": method, "repeats": repeats, "dataset": settings });
            stored(&recipe.features, Provenance::new(RANKING, context.seed, settings, inputs), &|| {
                let bar = context.console.bar(
                    "ranking",
                    repeats as u64 * method.steps(context, source.columns().len()),
                    "steps",
                );
                parallel::map(context.threads, repeats, |repeat| {
                    let table = source.table(&context.for_one_of(repeats, repeat_seed(context.seed, repeat)))?;
                    method.rank(&table, || bar.inc(1))
                })
            })
        }
        Subject::File(path, roles) => {
            let inputs = Inputs::from([("data".into(), dataset::table_digest(path)?)]);
            let provenance =
                Provenance::new(RANKING, context.seed, json!({ "method": method, "roles": roles }), inputs);
            stored(&path.file_stem().unwrap_or_default().to_string_lossy(), provenance, &|| {
                let (table, _) = dataset::load(context, path, roles)?;
                let bar = context.console.bar("ranking", method.steps(context, table.columns.len()), "steps");
                Ok(vec![method.rank(&table, || bar.inc(1))?])
            })
        }
    }
}

/// The features of a ranking file, or of the default ranking, with the best first.
pub fn order(context: &Context, file: Option<&Path>) -> Result<Vec<String>> {
    let ranking = match file {
        Some(file) => Document::<Ranking>::read(file, RANKING)?.body,
        None => {
            let announce = || {
                context
                    .console
                    .note("making the default ranking first, as `schnap rank --rfe` does; --ranking names another")
            };
            make(context, &Subject::Games(&Recipe::default(), DEFAULT_REPEATS), &Method::default(), announce)?.1.body
        }
    };
    Ok(ranking.features.into_iter().map(|place| place.name).collect())
}
