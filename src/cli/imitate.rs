//! `schnap imitate`

use serde_json::json;

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::imitate::{self, ImitationSettings};

const EXAMPLES: &str = "\
Examples:
  schnap imitate --teacher bully --games 300
  schnap imitate --teacher net --learner concepts --name pupil && schnap inspect pupil";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<ImitationSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let imitators = self.flags.run(context)?;
        let mut models = Vec::new();
        let mut bots = Vec::new();
        for imitator in &imitators {
            let [agreement, forced, unforced] = imitator.agreement.shares();
            models.push(json!({
                "name": imitator.name,
                "model": context.folder.model(&imitator.name).to_string_lossy(),
                "agreement": agreement,
                "forced": forced,
                "unforced": unforced,
            }));
            bots.push(Spec::of_model(&imitator.name).text);
        }
        output.result(&json!({ "models": models }), || {
            let mut section = Section::new("", "");
            imitate::show(&imitators, &mut section);
            let bots = bots.join(",");
            format!("{}\nAgreement is on held-out games. They play as {bots}\n", section.plain())
        })
    }
}
