//! The stages as functions: Python's keyword arguments are their keys.

use crate::input::json::one_or_more;
use crate::stages::AdviceSettings;
use crate::stages::keys::Key;
use crate::store::Folder;
use crate::views::stored;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{job, objects};
use crate::error::{Result, bad_input};
use crate::game::Rules;
use crate::input::json::from_loose_value;
use crate::input::{limits, unknown, within};
use crate::outside::BotConsole;
use crate::replications::shipped::StudyRun;
use crate::stages::{
    ChampionSettings, Console, Context, CriticSettings, DatasetSettings, EvolutionSettings,
    ExplanationSettings, ExploitSettings, ImitationSettings, IterationSettings, RankingSettings,
    Request, SelfPlaySettings, TournamentSettings, TrainingSettings,
};
use crate::views::{Show, Shown, outcomes};

/// The flags that every command takes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GlobalKeys {
    dir: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
    rules: Option<Rules>,
    move_time: Option<f64>,
    python: Option<String>,
    bot_output: bool,
    fresh: bool,
    quiet: bool,
}

const GLOBAL_KEYS: [&str; 9] =
    ["dir", "seed", "threads", "rules", "move_time", "python", "bot_output", "fresh", "quiet"];

/// Takes the global keys out of `keys`, and makes the context from them.
fn take_context(keys: &mut Map<String, Value>) -> Result<Context> {
    let taken = GLOBAL_KEYS.iter().filter_map(|key| keys.shift_remove_entry(*key));
    let given: GlobalKeys = from_loose_value(Value::Object(taken.collect()))?;

    crate::simd::Instructions::wanted()?;
    let mut context = job::context(given.dir);
    context.chosen_seed = given.seed;
    context.chosen_rules = given.rules;
    context.outside.python = given.python;
    context.reuse = !given.fresh;
    context.console = Console::holding_remarks(given.quiet);
    if let Some(threads) = given.threads {
        context.threads = within("threads", threads, 1, limits::THREADS)?;
    }
    if let Some(seconds) = given.move_time {
        context.outside.move_time = within("move_time", seconds, 0.001, limits::MOVE_SECONDS)?;
    }
    if given.bot_output {
        context.outside.bot_console = BotConsole::Echoed;
    }
    Ok(context)
}

fn run_stage<S: Show>(keys: &Map<String, Value>, context: &Context) -> Result<Shown> {
    let mut request = Request::new(S::default());
    for (name, value) in keys {
        let Some(key) = S::keys().find(|key| key.name == name) else {
            return Err(unknown(
                "argument",
                name,
                S::keys().map(|key| key.name).chain(GLOBAL_KEYS),
            ));
        };
        request.set(key, value).map_err(|error| error.at(format_args!("`{name}`")))?;
    }
    outcomes::run(&request, context)
}

/// A stage by the name of its command.
struct Command {
    name: &'static str,
    run: fn(&Map<String, Value>, &Context) -> Result<Shown>,
    keys: fn() -> Vec<Value>,
}

fn keys_of<S: Show>() -> Vec<Value> {
    let defaults = json!(S::default());
    let described = |key: &Key| {
        let holds = format!("{:?}", key.holds);
        json!({ "name": key.name, "holds": holds.split('(').next(), "value": key.placeholder, "help": key.help, "default": key.plain_default(&defaults) })
    };
    S::keys().map(described).collect()
}

const fn command<S: Show>(name: &'static str) -> Command {
    Command { name, run: run_stage::<S>, keys: keys_of::<S> }
}

const COMMANDS: &[Command] = &[
    command::<TournamentSettings>("tournament"),
    command::<ExplanationSettings>("explain"),
    command::<AdviceSettings>("advise"),
    command::<ExploitSettings>("exploit"),
    command::<DatasetSettings>("dataset"),
    command::<RankingSettings>("rank"),
    command::<TrainingSettings>("train"),
    command::<IterationSettings>("iterate"),
    command::<SelfPlaySettings>("selfplay"),
    command::<ImitationSettings>("imitate"),
    command::<EvolutionSettings>("evolve"),
    command::<CriticSettings>("critic"),
    command::<ChampionSettings>("champion"),
];

/// The keys of each stage, as JSON.
#[pyfunction]
pub fn describe() -> String {
    Value::from_iter(COMMANDS.iter().map(|command| (command.name, (command.keys)()))).to_string()
}

fn run_command(name: &str, keys: &Map<String, Value>, context: &Context) -> Result<Shown> {
    match COMMANDS.iter().find(|command| command.name == name) {
        Some(command) => (command.run)(keys, context),
        None => from_loose_value::<StudyRun>(keys.clone().into())?.run(context),
    }
}

/// A stored result: its kind, its JSON and its text.
#[pyfunction]
pub fn load(py: Python<'_>, name: &str, dir: PathBuf) -> PyResult<(&'static str, String, String)> {
    let context = job::context(Some(dir));
    let (kind, shown) = job::run(py, &context.console, || stored::open(&context, name))?;
    Ok((kind, shown.json.to_string(), shown.text))
}

/// Each stored result as `KIND/NAME`.
#[pyfunction]
pub fn stored_names(dir: PathBuf) -> Vec<String> {
    stored::names(&Folder(dir))
}

/// Runs a command's stage. `keys` is a JSON object, and `bots` has the bot objects that its
/// specs name. Returns the result as JSON, as text, and the error that a missed gate gives.
#[pyfunction]
pub fn call(
    py: Python<'_>,
    command: &str,
    keys: &str,
    bots: BTreeMap<String, String>,
) -> PyResult<(String, String, Option<String>)> {
    let mut keys = serde_json::from_str(keys).map_err(|cause| bad_input!("{cause}"))?;
    let mut context = take_context(&mut keys)?;
    // These have no features of their own to choose, so the file is only for their models.
    if !matches!(command, "dataset" | "rank" | "train" | "iterate" | "evolve")
        && let Some(file) = keys.shift_remove("feature_file")
    {
        context.outside.feature_files =
            one_or_more(file).map_err(|cause| bad_input!("`feature_file`: {cause}"))?;
    }
    objects::admit(&mut context, bots, false)?;
    let shown = job::run(py, &context.console, || {
        context.folder.sweep();
        let shown = run_command(command, &keys, &context)?;
        context.outside.warn_of_unused(&context.console);
        Ok(shown)
    })?;
    Ok((shown.json.to_string(), shown.text, shown.failure.map(|error| error.to_string())))
}
