//! `schnap rank`

use serde_json::{Value, json};

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::stages::context::Context;
use crate::stages::ranking::{Ranked, RankingSettings};

const EXAMPLES: &str = "\
Examples:
  schnap rank --rfe
  schnap rank --rfe --teacher bully --repeats 3 --columns
  schnap rank --rfe --feature-file mine.features
  schnap rank --play --features own --feature-file mine.features
  schnap rank --permutation --learner mlp --repeats 3
  schnap rank --rfe --data mine.csv --keep 5";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub(super) flags: StageFlags<RankingSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let ranked = self.flags.run(context)?;
        output.result(&as_json(&ranked), || {
            let ranking = &ranked.document.body;
            let mut text = String::new();
            if self.flags.settings().columns {
                text += &format!("{}\n", ranking.sheet(&ranking.columns, "column"));
            }
            text += &format!("{}\n", ranking.sheet(&ranking.features, "feature"));
            text += &format!("{}\n", ranking.caption());
            text += &format!("{}\n", ranking.legend().join("\n"));
            text + &format!("Stored in {}\n", ranked.path.display())
        })
    }
}

/// The stored ranking, and for each feature the names of those that it nearly ties with.
fn as_json(ranked: &Ranked) -> Value {
    let ranking = &ranked.document.body;
    let mut result = json!(ranked.document);
    for (index, ties) in ranking.near_ties(&ranking.features).into_iter().enumerate() {
        let names: Vec<&String> = ties.iter().map(|&tie| &ranking.features[tie].name).collect();
        result["features"][index]["near_ties"] = json!(names);
    }
    result
}
