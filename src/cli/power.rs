//! `schnap power`

use serde::Serialize;
use serde_json::json;

use super::global::warn_of_no_effect;
use super::output::Printer;
use crate::error::{Result, require};
use crate::input::within;
use crate::render::{Cell, Sheet, row};
use crate::stages::Context;
use crate::stats::power::games_needed;

const EXAMPLES: &str = "\
Examples:
  schnap power
  schnap power --win-rate 0.52 --power 0.9";

const USUAL_SPLIT: f64 = 0.5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The true win rates to be told from 50%
    #[arg(
        long,
        value_name = "SHARES",
        value_delimiter = ',',
        default_value = "0.51,0.52,0.53,0.55,0.6,0.7"
    )]
    win_rate: Vec<f64>,
    /// The wanted chance of a significant result
    #[arg(long, value_name = "CHANCE", default_value_t = 0.8)]
    power: f64,
    /// The share of deals that each bot wins once; see deals_by_wins in a trial's summary
    /// [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    split_deals: Option<f64>,
}

#[derive(Serialize)]
struct GamesNeeded {
    win_rate: f64,
    games: u64,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let power = within("--power", self.power, 0.5, 0.9999)?;
        let split = within("--split-deals", self.split_deals.unwrap_or(USUAL_SPLIT), 0.0, 1.0)?;

        let mut needs = Vec::new();
        for win_rate in self.win_rate {
            let lead = (within("--win-rate", win_rate, 0.0, 1.0)? - 0.5).abs();
            require!(
                lead >= 1e-5,
                "a win rate of {win_rate} is no difference that games could show; \
                 give one such as 0.55"
            );

            // A bot leads only through the deals that it wins twice, so not all can be split.
            let most_split = 1.0 - 2.0 * lead;
            if self.split_deals.is_some() && split > most_split + 1e-9 {
                let reason =
                    format!("at most {} of the deals can be split", Cell::Rate(most_split));
                let flag = format!("at a win rate of {win_rate}, --split-deals");
                warn_of_no_effect(context, &flag, &reason);
            }
            needs.push(GamesNeeded { win_rate, games: games_needed(win_rate, power, split) });
        }

        output.result(&json!({ "power": power, "split_deals": split, "needs": needs }), || {
            let rows = needs.iter().map(|need| row![Cell::Rate(need.win_rate), need.games]);
            let sheet = Sheet::new(["true win rate", "games needed"], rows);
            let chance = Cell::Rate(power);
            format!("{sheet}\nWith that many games, the chance of p < 0.05 is {chance}.\n")
        })
    }
}
