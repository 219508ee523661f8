//! `schnap evolve`

use serde_json::{Value, json};

use super::output::Printer;
use super::stage_flags::StageFlags;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::evolve::{self, EvolutionSettings};

const EXAMPLES: &str = "\
Examples:
  schnap evolve && schnap tournament --bots rdeep:heuristic=evolved,rdeep
  schnap evolve --bot alphabeta:depth=3 --phase-two --features p1_points,leader --name endings";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    flags: StageFlags<EvolutionSettings>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let evolved = self.flags.run(context)?;
        let pairings = evolved.test.as_ref().map(|test| &test.summary.body.pairings[..]);
        let result = json!({
            "model": evolved.path.to_string_lossy(),
            "weights": Value::from_iter(evolve::weights(&evolved.model)),
            "fitness": evolved.fitness,
            "pairings": pairings.unwrap_or_default(),
        });
        output.result(&result, || {
            let mut section = Section::new("", "");
            evolved.show(&mut section);
            format!("{}\nStored in {}\n", section.plain(), evolved.path.display())
        })
    }
}
