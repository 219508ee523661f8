//! The flags that every subcommand takes.

use std::path::PathBuf;

use crate::error::Result;
use crate::game::Rules;
use crate::input::{limits, within};
use crate::outside::{BotConsole, DEFAULT_MOVE_TIME};
use crate::parallel;
use crate::simd::{self, Instructions};
use crate::stages::outside_settings::OutsideSettings;
use crate::stages::{Console, Context};
use crate::store::Folder;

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
    /// The rule set: vu2019, vu2023, vu2023-queen or standard [default: vu2023, or that of a py:
    /// bot]
    #[arg(long, global = true)]
    rules: Option<Rules>,
    /// The time that an exec:, py: or sklearn: bot may take for a move before it forfeits the deal
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = DEFAULT_MOVE_TIME)]
    move_time: f64,
    /// The Python for py: bots [default: that of the active virtual environment, else python3]
    #[arg(long, global = true, value_name = "PATH")]
    python: Option<String>,
    /// A file of your own features, or repeated for several; a model with Python features plays only if you name theirs
    // A stage's flag of this name takes this one's place, and clap needs both to hold a String.
    #[arg(long, global = true, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    feature_file: Vec<String>,
    /// Show what exec:, py: and sklearn: bots print, as they print it
    #[arg(long, global = true)]
    bot_output: bool,
    /// Compute everything again, even what is stored with the same settings
    #[arg(long, global = true)]
    fresh: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no notes and no progress; warnings still show
    #[arg(long, short, global = true)]
    quiet: bool,
}

impl Global {
    pub fn context(&self) -> Result<Context> {
        let threads = self.threads.unwrap_or_else(|| parallel::cores().min(limits::THREADS));
        let context = Context {
            folder: Folder(self.dir.clone()),
            chosen_seed: self.seed,
            threads: within("--threads", threads, 1, limits::THREADS)?,
            chosen_rules: self.rules,
            reuse: !self.fresh,
            outside: OutsideSettings {
                move_time: within("--move-time", self.move_time, 0.001, limits::MOVE_SECONDS)?,
                python: self.python.clone(),
                feature_files: self.feature_file.iter().map(PathBuf::from).collect(),
                bot_console: if self.bot_output {
                    BotConsole::Echoed
                } else {
                    BotConsole::Captured
                },
                ..OutsideSettings::default()
            },
            console: Console::new(self.quiet),
            ..Context::plain()
        };

        let instructions = Instructions::wanted()?;
        if instructions.on_this_cpu().is_none() {
            warn_of_no_effect(&context, simd::VARIABLE, &format!("this CPU has no {instructions}"));
        }
        Ok(context)
    }
}

/// Tells the user that a flag which they gave changes nothing, and why.
pub fn warn_of_no_effect(context: &Context, flag: &str, reason: &str) {
    context.console.warn(format_args!("{flag} has no effect: {reason}"));
}

/// The flags that every command accepts but only some can use.
#[derive(Clone, Copy)]
pub enum GlobalFlag {
    Seed,
    Rules,
    Fresh,
}

impl GlobalFlag {
    pub const ALL: [Self; 3] = [Self::Seed, Self::Rules, Self::Fresh];

    pub fn warn_if_given(self, context: &Context, reason: &str) {
        let (flag, is_given) = match self {
            Self::Seed => ("--seed", context.chosen_seed.is_some()),
            Self::Rules => ("--rules", context.chosen_rules.is_some()),
            Self::Fresh => ("--fresh", !context.reuse),
        };
        if is_given {
            warn_of_no_effect(context, flag, reason);
        }
    }
}
