//! `schnap rank`

use std::path::PathBuf;

use super::output::Output;
use crate::error::Result;
use crate::stages::context::Context;
use crate::stages::dataset::Recipe;
use crate::stages::ranking::{self, DEFAULT_REPEATS, Kind, Method, Subject};
use crate::tables::Roles;

const EXAMPLES: &str = "\
Examples:
  schnap rank --rfe
  schnap rank --rfe --teacher bully --repeats 3 --columns
  schnap rank --grouped --feature-file mine.features
  schnap rank --permutation --learner mlp --repeats 3
  schnap rank --rfe --data mine.csv --keep 5";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Recursive feature elimination, one column at a time (the default)
    #[arg(long)]
    rfe: bool,
    /// Recursive elimination of whole features, so that a one-hot group counts once
    #[arg(long)]
    grouped: bool,
    /// Rank by the loss on held-out games when a feature is shuffled
    #[arg(long, conflicts_with_all = ["rfe", "grouped", "keep"])]
    permutation: bool,
    /// Rank by the loss on held-out games when a feature is left out
    #[arg(long, conflicts_with_all = ["rfe", "grouped", "keep", "permutation"])]
    ablation: bool,
    #[command(flatten)]
    method: Method,
    /// The number of fresh datasets to rank
    #[arg(long, value_name = "N", default_value_t = DEFAULT_REPEATS)]
    repeats: usize,
    /// Show the rank of every column too
    #[arg(long)]
    columns: bool,
    #[command(flatten)]
    recipe: Recipe,
    /// Rank this table once, instead of fresh datasets
    #[arg(long, value_name = "FILE", conflicts_with = "Recipe")]
    data: Option<PathBuf>,
    #[command(flatten)]
    roles: Roles,
}

impl Args {
    pub fn run(mut self, context: &Context, output: &Output) -> Result<()> {
        let flags = [
            (self.grouped, Kind::Grouped),
            (self.permutation, Kind::Permutation),
            (self.ablation, Kind::Ablation),
        ];
        self.method.method =
            flags.into_iter().find(|(given, _)| *given).map_or(Kind::Rfe, |(_, kind)| kind);
        if self.data.is_some() && ![1, DEFAULT_REPEATS].contains(&self.repeats) {
            context
                .console
                .note("--repeats has no effect with --data: one table gives one ranking");
        }
        let subject =
            self.data.as_ref().map_or(Subject::Games(&self.recipe, self.repeats), |path| {
                Subject::File(path, &self.roles)
            });
        let (path, document) = ranking::make(context, &subject, &self.method, || ())?;
        output.result(&document, || {
            let ranking = &document.body;
            let columns = if self.columns {
                format!("{}\n", ranking.sheet(&ranking.columns, "column"))
            } else {
                String::new()
            };
            format!(
                "{columns}{}\n{}\nStored in {}\n",
                ranking.sheet(&ranking.features, "feature"),
                ranking.caption(),
                path.display()
            )
        })
    }
}
