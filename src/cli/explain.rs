//! `schnap explain`

use super::global::GlobalFlag;
use super::output::Printer;
use super::stage_flags::{StageFlags, without_flag};
use crate::error::Result;
use crate::report::explanation::{json, terminal};
use crate::stages::context::Context;
use crate::stages::explain::{Explained, ExplanationSettings};

const EXAMPLES: &str = "\
Examples:
  schnap tournament --bots bully,rdeep --name duel && schnap explain duel --bot bully
  schnap explain duel --by 'count(hand & aces)'      Also the win rate by the aces in its hand
  schnap explain variants --bot new --beside old     Two bots side by side";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("tournament", without_flag))]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<ExplanationSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        GlobalFlag::Fresh.warn_if_given(context, "an explanation is always made anew");
        let Explained { explanation, page } = self.flags.run(context)?;

        let page = page.to_string_lossy();
        let mut result = json::of(&explanation);
        result["page"] = page.as_ref().into();
        output.result(&result, || terminal::text(&explanation, &page))
    }
}
