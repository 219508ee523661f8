//! `py:`: a Python bot for a course framework, or for our own package.

pub mod adapter;
pub mod bot;
pub mod find;
pub mod framework;
pub mod interpreter;
pub mod native;
mod script;
pub mod sklearn;
mod wire;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use self::bot::PythonBot;
use self::framework::Framework;
use self::native::NativeBot;
use super::Host;
use super::code::BotFiles;
use super::connection::{Connection, Launch};
use crate::bots::{Bot, Factory, Options, PY, SpecPart};
use crate::error::{Result, require};
use crate::game::Rules;

const NEEDS_HISTORY: &str = "a py: bot needs the moves so far; add `history` to the position";

/// The bot's file or folder. For a module, it is a path that ends in its dotted name.
fn source_of(options: &Options, resources: &dyn Host) -> Result<PathBuf> {
    let source = options.required("source")?;
    let file = resources.locate(source);
    require!(
        file.exists() || !source.ends_with(".py") && !source.contains(['/', '\\']),
        "there is no file {source}; check the path"
    );
    Ok(file)
}

/// The class or the factory that the user named.
fn maker_of<'a>(options: &Options<'a>) -> Option<&'a str> {
    options.text("class").or(options.text("factory"))
}

/// The rules that the engine of this `py:` bot's project plays. A `schnap.Bot` has none.
pub fn own_rules(part: &SpecPart, resources: &dyn Host) -> Result<Rules> {
    let options = Options::new(&PY, part)?;
    let source = source_of(&options, resources)?;
    require!(!native::is_native(&source, maker_of(&options)), "a schnap.Bot plays any rules");
    Ok(Framework::of(&source, resources)?.rules())
}

/// Starts the adapter. `settings` has its task, and gets what it needs to build the bot.
fn start(
    mut settings: Value,
    source: &Path,
    options: &Options,
    resources: &dyn Host,
    wrap: impl Fn(Connection) -> Box<dyn Bot> + Send + Sync + 'static,
) -> Result<Factory> {
    let workdir = options.text("workdir").map(|folder| resources.locate(folder));
    settings["source"] = json!(source.to_string_lossy());
    settings["maker"] = json!(maker_of(options));
    settings["workdir"] = json!(workdir.as_ref().map(|folder| folder.to_string_lossy()));
    settings["arguments"] = json!(options.others().collect::<BTreeMap<_, _>>());
    let greeting = adapter::greeting(settings, resources.bot_console(), resources.move_time());

    let mut files = BotFiles::new();
    files.folders.extend(workdir.and_then(|folder| folder.canonicalize().ok()));
    if source.is_file() {
        files.add_code(source);
    }
    let mut launch = Launch::new(adapter::program(resources), greeting, resources);
    launch.advice_when_late = "Make it faster, or raise --move-time";
    launch.loading_time = adapter::loading_time(resources.move_time());
    launch.start_first()?.into_factory(files, resources, wrap)
}

pub fn py(options: &Options, resources: &dyn Host) -> Result<Factory> {
    let source = source_of(options, resources)?;
    require!(
        options.text("class").is_none() || options.text("factory").is_none(),
        "it has both a class and a factory; keep one"
    );
    if native::is_native(&source, maker_of(options)) {
        return start(json!({ "task": "native" }), &source, options, resources, |connection| {
            Box::new(NativeBot::new(connection))
        });
    }

    let rules = resources.rules();
    let framework = Framework::of(&source, resources)?;
    framework.require_fit(rules)?;
    for warning in framework.warnings(&format!("py:{}", options.required("source")?), rules) {
        resources.warn(warning);
    }
    let settings = json!({
        "task": "play",
        "script": framework.script(rules),
        "has_other_rules": !framework.keeps_its_leads(rules) || !framework.differences().is_empty(),
    });
    start(settings, &source, options, resources, move |connection| {
        Box::new(PythonBot::new(connection, Arc::clone(&framework)))
    })
}
