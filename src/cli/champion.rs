//! `schnap champion`

use serde_json::json;

use super::global::GlobalFlag;
use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::stages::champion::{ChampionSettings, TrainedChampion};
use crate::stages::context::Context;
use crate::stages::selfplay;

const EXAMPLES: &str = "\
The bot `champion` has its networks built in. This command makes them with its defaults, in over
half an hour on two cores. A run that is cut off starts anew.

Examples:
  schnap champion --games 300000 --out short.net
  schnap tournament --bots champion:networks=short.net,champion --games 200";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<ChampionSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        GlobalFlag::Fresh.warn_if_given(context, "the networks are always trained anew");
        let TrainedChampion { path, curve } = self.flags.run(context)?;
        let path = path.to_string_lossy();
        let result = json!({ "path": path, "games": self.flags.settings().games, "curve": curve });
        output.result(&result, || {
            format!(
                "The actor without search, against net:\n\n{}\n\
                 Stored in {path}; it plays as champion:networks={}\n",
                selfplay::sheet(&curve),
                quoted(&path)
            )
        })
    }
}
