//! `schnap rank`

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::stages::context::Context;
use crate::stages::ranking::RankingSettings;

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
    #[command(flatten)]
    pub(super) flags: StageFlags<RankingSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let ranked = self.flags.run(context)?;
        output.result(&ranked.document, || {
            let ranking = &ranked.document.body;
            let mut text = String::new();
            if self.flags.settings().columns {
                text += &format!("{}\n", ranking.sheet(&ranking.columns, "column"));
            }
            text += &format!("{}\n", ranking.sheet(&ranking.features, "feature"));
            text + &format!("{}\nStored in {}\n", ranking.caption(), ranked.path.display())
        })
    }
}
