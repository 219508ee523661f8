//! `schnap iterate`

use serde_json::json;

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::iteration::IterationSettings;

const EXAMPLES: &str = "\
After training, the generations meet each other, the teacher and the --against bot.

Examples:
  schnap iterate
  schnap iterate --generations 10 --parents validation --hidden 64,32 --name deep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<IterationSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let iterated = self.flags.run(context)?;
        let mut result = json!(iterated.lineage);
        for test in &iterated.tests {
            result["tournaments"][test.name] = json!(test.played.summary.body);
        }
        output.result(&result, || {
            let mut section = Section::new("", "");
            iterated.show(&mut section);
            format!("{}\nStored in {}\n", section.plain(), context.folder.0.display())
        })
    }
}
