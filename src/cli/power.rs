//! `schnap power`

use serde_json::json;

use super::output::Output;
use crate::error::{Result, require};
use crate::input::limits::within;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::power::games_needed;

const EXAMPLES: &str = "\
Examples:
  schnap power
  schnap power --win-rate 0.52 --power 0.9";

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
    #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
    split_deals: f64,
}

impl Args {
    pub fn run(self, output: &Output) -> Result<()> {
        let (power, split) = (
            within("--power", self.power, 0.5, 0.9999)?,
            within("--split-deals", self.split_deals, 0.0, 1.0)?,
        );
        for &rate in &self.win_rate {
            require!(
                (within("--win-rate", rate, 0.0, 1.0)? - 0.5).abs() >= 1e-5,
                "a win rate of {rate} is no difference that games could show; give one such as 0.55"
            );
        }
        let needs = || self.win_rate.iter().map(|&rate| (rate, games_needed(rate, power, split)));
        let listed: Vec<_> =
            needs().map(|(rate, games)| json!({ "win_rate": rate, "games": games })).collect();
        output.result(&json!({ "power": power, "split_deals": split, "needs": listed }), || {
            let sheet = Sheet::new(
                ["true win rate", "games needed"],
                needs().map(|(rate, games)| row![Cell::Rate(rate), games]),
            );
            format!(
                "{sheet}\nWith that many games, the chance of p < 0.05 is {}.\n",
                Cell::Rate(power)
            )
        })
    }
}
