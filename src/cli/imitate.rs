//! `schnap imitate`

use serde_json::json;

use super::output::Output;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::imitate::{self, Imitation};

const EXAMPLES: &str = "\
Examples:
  schnap imitate --teacher bully --games 300
  schnap imitate --teacher net --learner concepts --name pupil && schnap inspect pupil";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    settings: Imitation,
    /// The model's name; with several learners, NAME-tree and so on
    #[arg(long, default_value = "imitator")]
    name: String,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let agreements = self.settings.train(context, &self.name)?;
        let models = agreements.iter().map(|(name, one)| {
            let ([agreement, forced, unforced], path) = (one.shares(), context.folder.model(name));
            json!({ "name": name, "model": path.to_string_lossy(), "agreement": agreement, "forced": forced, "unforced": unforced })
        });
        output.result(&json!({ "models": models.collect::<Vec<_>>() }), || {
            let mut section = Section::new("", "");
            imitate::show(&agreements, &mut section);
            let bots: Vec<String> =
                agreements.iter().map(|(name, _)| format!("ml:{}", quoted(name))).collect();
            format!(
                "{}\nAgreement is on held-out games. They play as {}\n",
                section.plain(),
                bots.join(",")
            )
        })
    }
}
