//! `schnap evolve`

use serde_json::json;

use super::output::Output;
use crate::arena::tournament::rounds_for;
use crate::bots::spec::quoted;
use crate::error::Result;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::evolve::{self, Breeding};
use crate::stages::tournament::{self, Start, plan::Settings};

const EXAMPLES: &str = "\
Examples:
  schnap evolve && schnap tournament --bots rdeep:heuristic=evolved,rdeep
  schnap evolve --bot alphabeta:depth=3 --phase-two --features p1_points,p1_near66,p2_near66,leader --name endings";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    settings: Breeding,
    /// The model's name
    #[arg(long, default_value = "evolved")]
    name: String,
    /// Games on fresh deals to test the result against the default heuristic
    #[arg(long, value_name = "N", default_value_t = 4000)]
    test_games: u64,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        rounds_for(self.test_games)?;
        let ((path, stored), bot) = (self.settings.breed(context, &self.name)?, &self.settings.bot);
        let bots = vec![format!("{bot}:heuristic={}", quoted(&self.name)), bot.clone()];
        let test = Settings {
            bots,
            games: self.test_games,
            phase_two: self.settings.phase_two,
            ..Settings::default()
        };
        let played = tournament::play(context, &test.plan(context, None)?, Start::ResumeIfSame)?;
        let weights: serde_json::Value = evolve::weights(&stored.model).into_iter().collect();
        let result = json!({ "model": path.to_string_lossy(), "weights": weights, "fitness": stored.training.fitness, "pairings": played.summary.body.pairings });
        output.result(&result, || {
            let mut section = Section::new("", "");
            evolve::show(&stored, &mut section);
            played.summary.body.show(&played.timing, &mut section, false);
            format!("{}\nStored in {}\n", section.plain(), path.display())
        })
    }
}
