//! `schnap bots`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use serde_json::json;

use super::global::GlobalFlag;
use super::output::Printer;
use crate::bots::{BOTS, Forfeit, Spec};
use crate::error::{Result, bad_input, failed};
use crate::outside::BotConsole;
use crate::outside::python::reader::{self, Argument, FoundBot};
use crate::render::words::counted;
use crate::render::{Sheet, row};
use crate::results::tournament::summary::refereed;
use crate::stages::trial::trial;
use crate::stages::{Context, Fault, Trial, bot_lists};

const SYNTAX: &str = "\
Write a bot as name[:value][:key=value…], such as rdeep:samples=8:depth=4 or ml:top11; \
a bare value sets the first option.
A+B lets A play phase one and B phase two. Any bot takes name= and advice=FILE. \
A value in double quotes may hold , : + and spaces.
";

const EXAMPLES: &str = "\
Examples:
  schnap bots
  schnap bots --find my-project
  schnap bots --check py:bots/mine.py:class=MyBot
  schnap bots --check @class.txt
  schnap bots --check 'exec:python3 lowest.py'";

const MOST_FAULTS_SHOWN: usize = 3;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List the Python bots in a folder, without running them [default: the current folder]
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".")]
    #[arg(conflicts_with_all = ["check", "games"])]
    find: Option<PathBuf>,
    /// Play test games with these bots, or those in @FILE, and report what is wrong with each
    #[arg(long, value_name = "BOTS", num_args = 1..)]
    check: Vec<String>,
    /// Have this engine of the course framework referee the test games, as FILE or FILE:class=NAME
    #[arg(long, value_name = "FILE", requires = "check", conflicts_with = "rules")]
    engine: Option<String>,
    /// The number of test games
    #[arg(long, value_name = "N", default_value_t = 40, requires = "check")]
    games: u64,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        if self.check.is_empty() {
            for flag in GlobalFlag::ALL {
                flag.warn_if_given(context, "without --check, no games are played");
            }
            return match &self.find {
                Some(folder) => show_project(folder, context, output),
                None => output.result(&json!({ "bots": BOTS }), list),
            };
        }
        GlobalFlag::Fresh.warn_if_given(context, "test games are never reused");

        let mut echoing = context.clone();
        echoing.outside.bot_console = BotConsole::Echoed;
        let try_out = |spec: Spec| trial(&echoing, spec, self.games, self.engine.as_deref());
        let mut specs = bot_lists::read(context, &self.check)?;
        if specs.len() > 1 {
            return check_each(specs, try_out, output);
        }
        let found = try_out(specs.remove(0)?)?;
        output.result(&found, || trial_text(&found))?;
        if !found.forfeits.is_empty() {
            let forfeits = found.forfeits.len();
            return Err(failed!("the bot forfeited {forfeits} of {} games", found.games));
        }
        Ok(())
    }
}

/// One of several bots that were checked.
#[derive(serde::Serialize)]
struct Checked {
    /// Absent for a line that is no spec.
    bot: Option<String>,
    #[serde(flatten)]
    trial: Option<Trial>,
    /// Why it cannot play at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Checked {
    fn text(&self) -> String {
        let heading = self.bot.as_ref().map(|bot| format!("{bot}\n")).unwrap_or_default();
        let error = self.error.as_ref().map(|error| format!("It cannot play: {error}\n"));
        heading + &self.trial.as_ref().map(trial_text).or(error).unwrap_or_default()
    }
}

fn check_each(
    specs: Vec<Result<Spec>>,
    try_out: impl Fn(Spec) -> Result<Trial>,
    output: &Printer,
) -> Result<()> {
    let mut all = Vec::new();
    for spec in specs {
        let bot = spec.as_ref().ok().map(|spec| spec.label().to_owned());
        all.push(match spec.and_then(&try_out) {
            Ok(trial) => Checked { bot, trial: Some(trial), error: None },
            Err(error) => Checked { bot, trial: None, error: Some(error.to_string()) },
        });
    }
    output.result(&json!({ "bots": all }), || {
        all.iter().map(Checked::text).collect::<Vec<_>>().join("\n")
    })?;

    let is_faulty =
        |one: &&Checked| one.trial.as_ref().is_none_or(|trial| !trial.forfeits.is_empty());
    let faulty: Vec<&str> = all
        .iter()
        .filter(is_faulty)
        .map(|one| one.bot.as_deref().unwrap_or("a line that is no bot"))
        .collect();
    let message =
        format!("{} of {} bots have faults: {}", faulty.len(), all.len(), faulty.join(", "));
    if all.iter().any(|one| one.error.is_some()) {
        Err(bad_input!("{message}"))
    } else if faulty.is_empty() {
        Ok(())
    } else {
        Err(failed!("{message}"))
    }
}

fn show_project(folder: &Path, context: &Context, output: &Printer) -> Result<()> {
    context.outside.flags_used.python.store(true, Ordering::Relaxed);
    let found = reader::bots_in(folder, context.outside.python.clone())?;
    for note in &found.notes {
        context.console.note(format_args!("{note}"));
    }
    output.result(&found, || project_text(folder, &found.bots))
}

fn project_text(folder: &Path, bots: &[FoundBot]) -> String {
    if bots.is_empty() {
        return format!(
            "No class in {} is a schnap.Bot or has a get_move method.\n",
            folder.display()
        );
    }

    let mut text = String::new();
    let mut helpers = String::new();
    for bot in bots {
        if bot.needs_factory {
            let needs = argument_list(&bot.required);
            helpers += &format!("    {} in {} needs {needs}\n", bot.name, bot.file);
            continue;
        }
        text += &format!("{}\n", shell_word(&bot.spec));
        if !bot.required.is_empty() {
            text += &format!("    needs: {}\n", argument_list(&bot.required));
        }
        if !bot.optional.is_empty() {
            text += &format!("    optional: {}\n", argument_list(&bot.optional));
        }
    }

    if !helpers.is_empty() {
        text += "\nThese need objects that a spec cannot give. Write a function that returns the \
                 bot, and name it with factory=.\n";
        text += &helpers;
    }
    if bots.iter().any(|bot| !bot.needs_factory && !bot.required.is_empty()) {
        text += "\nPut a value in place of each VALUE.";
    }
    text + "\nTry a bot with: schnap bots --check BOT\n"
}

/// Such as `depth (int), greed=0.5`.
fn argument_list(arguments: &[Argument]) -> String {
    let mut words = Vec::new();
    for argument in arguments {
        let name = &argument.name;
        words.push(match (&argument.default, &argument.annotation) {
            (Some(default), _) => format!("{name}={default}"),
            (None, Some(annotation)) => format!("{name} ({annotation})"),
            (None, None) => name.clone(),
        });
    }
    words.join(", ")
}

/// A spec as it must be typed for this system's shell to pass it on as one word.
fn shell_word(spec: &str) -> String {
    if spec.chars().all(|c| c.is_alphanumeric() || "_-./:=".contains(c)) {
        spec.into()
    } else if cfg!(windows) {
        format!("\"{}\"", spec.replace('"', "\"\""))
    } else {
        format!("'{}'", spec.replace('\'', r"'\''"))
    }
}

fn fault_text(fault: &Fault) -> String {
    let forfeit = Forfeit::new(&fault.reason).with_output(fault.stderr.as_bytes());
    match fault.moves.len() {
        0 => format!("Deal {}: {forfeit}\n", fault.deal),
        moves => {
            format!("Deal {}, after {}: {forfeit}\n", fault.deal, counted(moves as u64, "move"))
        }
    }
}

fn trial_text(found: &Trial) -> String {
    let finding = if !found.forfeits.is_empty() {
        found.forfeits.iter().take(MOST_FAULTS_SHOWN).map(fault_text).collect()
    } else if found.repeats {
        "No fault, and the same seed gives the same games.\n".to_owned()
    } else {
        "No fault, but the same seed gives other games: \
         it keeps state between games, or has randomness of its own.\n"
            .to_owned()
    };

    let Trial { wins, games, .. } = found;
    let refereed = refereed(found.rules, found.engine.as_ref());
    let milliseconds = 1e3 * found.seconds_per_move;
    format!(
        "It won {wins} of {games} games against rand {refereed}, \
         at {milliseconds:.3} ms of CPU time a move.\n{finding}"
    )
}

fn list() -> String {
    let mut rows = Vec::new();
    for bot in BOTS.iter() {
        rows.push(row![bot.name, bot.meaning]);
        for option in bot.options {
            let setting = format!("  {}={}", option.key, option.default);
            rows.push(row![setting, format!("  {}", option.meaning)]);
        }
    }
    format!("{}\n{SYNTAX}", Sheet::new(["bot and options", "meaning"], rows))
}
