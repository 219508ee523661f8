//! `schnap replay`

use std::path::PathBuf;

use super::output::Output;
use crate::analysis::records;
use crate::analysis::replay::Replayer;
use crate::error::{Result, require};
use crate::report::transcript;
use crate::stages::context::Context;
use crate::stages::features::FeatureChoice;

const EXAMPLES: &str = "\
Examples:
  schnap tournament --bots rand,rdeep --games 10 --record --name sample
  schnap replay results/local/tournaments/sample/records.jsonl --game 3
  schnap replay results/local/tournaments/sample/records.jsonl --features all --values --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Game records, one JSON object a line
    file: PathBuf,
    /// Add these features to each step, and check those that the record states
    #[arg(long, value_name = "SET")]
    features: Option<String>,
    /// A file of your own features for --features
    #[arg(long, value_name = "FILE", requires = "features")]
    feature_file: Option<PathBuf>,
    /// Add each move's exact value once the stock is used up
    #[arg(long)]
    values: bool,
    /// Show only this game, counted from 1, trick by trick
    #[arg(long, value_name = "N")]
    game: Option<usize>,
}

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let encoder = self
            .features
            .map(|features| {
                crate::stages::ranking::encoder(
                    context,
                    &FeatureChoice {
                        features,
                        feature_file: self.feature_file,
                        ..FeatureChoice::default()
                    },
                )
            })
            .transpose()?;
        let replayer = Replayer { encoder, values: self.values };
        let (mut moves, mut has_unchecked) = (0, false);
        let games = records::for_each(&self.file, |number, stated| {
            if self.game.is_some_and(|wanted| wanted != number) {
                return Ok(());
            }
            if moves == 0 {
                context.note_other_rules("the record", stated.rules);
            }
            has_unchecked |= replayer.encoder.is_none()
                && stated.steps.iter().any(|step| step.features.is_some());
            let (record, game) = replayer.replay(stated)?;
            moves += record.steps.len();
            match (output.json, self.game) {
                (true, _) => output.json_line(&record),
                (false, Some(_)) => output.text(&transcript::tell(&game, &record.names())),
                (false, None) => Ok(()),
            }
        })?;
        if has_unchecked {
            context
                .console
                .note("the records' features were not checked; name their set with --features");
        }
        if let Some(wanted) = self.game {
            require!(
                (1..=games).contains(&wanted),
                "there is no game {wanted}; {} holds games 1 to {games}",
                self.file.display()
            );
        } else if !output.json {
            output.text(&format!(
                "Replayed {games} games and {moves} moves without a difference.\n"
            ))?;
        }
        Ok(())
    }
}
