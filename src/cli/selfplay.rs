//! `schnap selfplay`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::selfplay::{self, Learned, SelfPlay};
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap selfplay
  schnap selfplay --rules standard --from selfplay --games 1000000 --name closer
  schnap tournament --bots ml:selfplay,expert:model=selfplay --against rdeep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    settings: SelfPlay,
    /// The model's name
    #[arg(long, default_value = "selfplay")]
    name: String,
    /// Go on from the checkpoint of a run with the same settings, as it does unless --fresh is given
    #[arg(long, conflicts_with = "fresh")]
    resume: bool,
    /// Also write the network in the small form that is built into the program
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        self.pack.as_ref().map(Staged::new).transpose()?;
        let Learned { path, curve, network } = self.settings.train(context, &self.name)?;
        self.pack
            .map(|file| context.store(vec![Staged::holding(file, &network.pack())?]))
            .transpose()?;
        output.result(&json!({ "model": path.to_string_lossy(), "games": self.settings.games, "curve": curve }), || {
            let mut section = Section::new("", "");
            selfplay::show(&curve, &mut section);
            format!(
                "Against {}:\n\n{}\nStored in {}; it plays as ml:{}\n",
                self.settings.against,
                section.plain(),
                path.display(),
                quoted(&self.name)
            )
        })
    }
}
