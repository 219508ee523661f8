//! `schnap iterate`

use serde_json::json;

use super::output::Output;
use crate::arena::tournament::rounds_for;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::game::Rules;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::iteration::{Generation, Iteration};
use crate::stages::players;
use crate::stages::tournament::{self, plan::Settings};

const EXAMPLES: &str = "\
The rules default to vu2023. After training, the generations meet each other, the teacher and the --against bot.

Examples:
  schnap iterate
  schnap iterate --generations 10 --parents validation --hidden 64,32 --name deep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The models are NAME-1, NAME-2 and so on
    #[arg(long, default_value = "gen")]
    name: String,
    /// The opponent that the generations are measured by, with the teacher as the baseline
    #[arg(long, value_name = "BOT", default_value = "rdeep:samples=1:depth=1")]
    against: String,
    /// Games for each pairing of the three tournaments; 0 plays none
    #[arg(long, value_name = "N", default_value_t = 1000)]
    test_games: u64,
    #[command(flatten)]
    iteration: Iteration,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let context = &context.preferring(Some(Rules::Vu2023));
        if self.test_games > 0 {
            rounds_for(self.test_games)?;
            players::lineup(context, &[Spec::parse(&self.against)?])?;
        }
        let lineage = self.iteration.train(context, &self.name)?;
        let mut section = Section::new("", "");
        lineage.body.show(&mut section);

        let (bots, teacher): (Vec<String>, _) = (
            lineage.body.generations.iter().map(Generation::bot).collect(),
            &self.iteration.recipe.teacher,
        );
        let all = Settings { bots: bots.clone(), games: self.test_games, ..Settings::default() };
        let (with_teacher, baseline) =
            ([vec![teacher.clone()], bots].concat(), Some(Spec::parse(teacher)?.label().into()));
        let tournaments = [
            ("round-robin", all.clone()),
            ("teacher", Settings { against: Some(teacher.clone()), ..all.clone() }),
            (
                "against",
                Settings { bots: with_teacher, against: Some(self.against), baseline, ..all },
            ),
        ];
        let mut result = json!(lineage);
        for (name, settings) in tournaments
            .iter()
            .filter(|(_, one)| one.games > 0 && (one.against.is_some() || one.bots.len() > 1))
        {
            let played = tournament::play(
                context,
                &settings.plan(context, Some(&format!("{}-{name}", self.name)))?,
                tournament::Start::ResumeIfSame,
            )?;
            section.text(format!("Tournament {}", played.folder.display()));
            played.summary.body.show(&played.timing, &mut section, false);
            result["tournaments"][name] = json!(played.summary.body);
        }
        output.result(&result, || section.plain())
    }
}
