//! `schnap selfplay`

use serde_json::json;

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::selfplay::{self, SelfPlaySettings};

const EXAMPLES: &str = "\
Examples:
  schnap selfplay
  schnap selfplay --rules standard --from selfplay --games 1000000 --name closer
  schnap tournament --bots ml:selfplay,expert:model=selfplay --against rdeep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<SelfPlaySettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let learned = self.flags.run(context)?;
        let settings = self.flags.settings();
        let result = json!({
            "model": learned.path.to_string_lossy(),
            "games": settings.course.games,
            "curve": learned.curve,
        });
        output.result(&result, || {
            let mut section = Section::new("", "");
            selfplay::show(&learned.curve, &mut section);
            format!(
                "Against {}:\n\n{}\nStored in {}; it plays as {}\n",
                settings.course.against,
                section.plain(),
                learned.path.display(),
                Spec::of_model(&settings.name).text
            )
        })
    }
}
