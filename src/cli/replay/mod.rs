//! `schnap replay`

mod tournament;

use std::path::{Path, PathBuf};

use super::global::{GlobalFlag, warn_of_no_effect};
use super::output::Printer;
use crate::analysis::records;
use crate::analysis::replay::Replayer;
use crate::error::{Result, require};
use crate::features::{Encoder, FeatureSide, sets};
use crate::stages::{Context, FeatureChoice, ranking};
use crate::views::transcript;

const EXAMPLES: &str = "\
Examples:
  schnap tournament --bots py:mine.py,rdeep --name sample
  schnap replay sample                    Lists some games that the first bot lost
  schnap replay sample --game 3           Shows one, trick by trick
  schnap replay sample --game 3 --live    Plays it again, so that breakpoint() works
  schnap replay games.jsonl --features all --values --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A tournament's name, or a file of game records with one JSON object a line
    #[arg(value_name = "NAME_OR_FILE")]
    file: PathBuf,
    /// Add these features to each step, and check those that the record states
    #[arg(long, value_name = "SET")]
    features: Option<String>,
    /// Whose side those features are taken from: mover or paper
    #[arg(long, default_value_t, requires = "features")]
    side: FeatureSide,
    /// Add each move's exact value once the stock is used up
    #[arg(long)]
    values: bool,
    /// Show only this game, counted from 1, trick by trick
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Play that game of a tournament again on the same seeds, with the bots attached to the
    /// terminal, and mark the first move that differs
    #[arg(long, requires = "game")]
    live: bool,
}

impl Args {
    fn encoder(&self, context: &Context) -> Result<Option<Encoder>> {
        let Some(features) = self.features.clone() else { return Ok(None) };
        let feature_file = context.outside.feature_files.clone();
        let choice =
            FeatureChoice { features, feature_file, side: self.side, ..FeatureChoice::default() };
        Ok(Some(ranking::encoder(context, &choice)?))
    }

    /// Whether the features come from a ranking. Only that depends on a seed, and can be reused.
    fn is_ranked(&self, encoder: Option<&Encoder>) -> bool {
        match (&self.features, encoder) {
            (Some(features), Some(encoder)) => sets::is_ranked(features, encoder.extras()),
            _ => false,
        }
    }

    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        match tournament::find(context, &self.file)? {
            Some(stored) => self.of_tournament(context, &stored, output),
            None => {
                require!(
                    !self.live,
                    "--live plays a tournament's game; give the tournament's name"
                );
                self.of_file(context, &self.file, output)
            }
        }
    }

    fn of_file(&self, context: &Context, file: &Path, output: &Printer) -> Result<()> {
        let replayer = Replayer { encoder: self.encoder(context)?, values: self.values };
        let is_ranked = self.is_ranked(replayer.encoder.as_ref());
        if !is_ranked {
            GlobalFlag::Seed.warn_if_given(context, "the records hold all cards and moves");
            GlobalFlag::Fresh.warn_if_given(context, "a replay is never reused");
        }
        if self.values && !output.json {
            warn_of_no_effect(context, "--values", "the values are printed only with --json");
        }

        let mut moves = 0;
        let mut states_features = false;
        let mut has_other_rules = false;
        let games = records::for_each(file, |number, stated| {
            if self.game.is_some_and(|wanted| wanted != number) {
                return Ok(());
            }
            has_other_rules =
                has_other_rules || context.note_other_rules("the record", stated.rules);
            states_features |= stated.steps.iter().any(|step| step.features.is_some());

            let (record, game) = replayer.replay(stated)?;
            moves += record.steps.len();
            if output.json {
                output.json_line(&record)?;
            } else if self.game.is_some() {
                output.text(&transcript::tell(&game, &record.names()))?;
            }
            Ok(())
        })?;
        if let Some(wanted) = self.game {
            require!(
                (1..=games).contains(&wanted),
                "there is no game {wanted}; {} holds games 1 to {games}",
                file.display()
            );
        }

        if !is_ranked && !has_other_rules {
            GlobalFlag::Rules.warn_if_given(context, "each record states its rules");
        }
        if states_features && self.features.is_none() {
            let hint = "the records' features were not checked; name their set with --features";
            context.console.note(hint);
        }
        if !states_features && self.features.is_some() && !output.json {
            let reason = "the records state no features to check, and only --json prints them";
            warn_of_no_effect(context, "--features", reason);
        }

        if self.game.is_some() || output.json {
            return Ok(());
        }
        output.text(&format!("Replayed {games} games and {moves} moves without a difference.\n"))
    }
}
