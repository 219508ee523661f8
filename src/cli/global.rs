//! The flags that every subcommand takes.

use std::path::PathBuf;

use crate::error::Result;
use crate::game::Rules;
use crate::input::limits::{self, within};
use crate::parallel;
use crate::stages::console::Console;
use crate::stages::context::Context;

use crate::store::folder::Folder;

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// Where the stages write and read
    #[arg(long, global = true, default_value = Folder::DEFAULT)]
    dir: PathBuf,
    /// The seed of all randomness [default: 66]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// The number of threads, which changes no result [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// The rule set: vu2019, vu2023 or standard [default: vu2019]
    #[arg(long, global = true)]
    rules: Option<Rules>,
    /// The time that an exec: or py: bot may take for a move before it forfeits the deal
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = crate::bots::DEFAULT_MOVE_TIME)]
    move_time: f64,
    /// The Python for py: bots [default: that of the active virtual environment, else python3]
    #[arg(long, global = true, value_name = "PATH")]
    python: Option<String>,
    /// Compute everything again, even what is stored with the same settings
    #[arg(long, global = true)]
    fresh: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no notes and no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl Global {
    pub fn context(&self) -> Result<Context> {
        Ok(Context {
            folder: Folder(self.dir.clone()),
            chosen_seed: self.seed,
            threads: within(
                "--threads",
                self.threads.unwrap_or_else(|| parallel::cores().min(limits::THREADS)),
                1,
                limits::THREADS,
            )?,
            chosen_rules: self.rules,
            reuse: !self.fresh,
            move_time: within("--move-time", self.move_time, 0.001, 86_400.0)?,
            python: self.python.clone(),
            console: Console::new(self.quiet),
            ..Context::plain()
        })
    }
}
