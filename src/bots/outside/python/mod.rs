//! `py:`: a Python bot for the course framework.

mod adapter;
mod bot;
pub mod find;
mod framework;
pub mod interpreter;
mod script;
mod wire;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use self::bot::PythonBot;
use self::framework::Framework;
use super::code::BotFiles;
use super::connection::Launch;
use crate::bots::Resources;
use crate::bots::bot::Factory;
use crate::bots::options::{ANY_KEY, BotOption, BotType, FILE, Options, WORD};
use crate::bots::spec::SpecPart;
use crate::error::{Result, require};
use crate::game::Rules;

pub const PY: BotType = BotType {
    name: "py",
    meaning: "a Python bot for any course framework, unchanged; implies its rules",
    options: &[
        BotOption {
            key: "source",
            meaning: "a .py file, a bot's folder, or a module such as schnapsen.bots",
            ..FILE
        },
        BotOption { key: "class", meaning: "the bot's class (default: the only one)", ..WORD },
        BotOption { key: "factory", meaning: "instead, a function that returns the bot", ..WORD },
        BotOption {
            key: "workdir",
            meaning: "the folder that it runs in (default: the current one)",
            ..FILE
        },
        BotOption {
            key: ANY_KEY,
            meaning: "any other key is an argument of the constructor or the factory",
            ..WORD
        },
    ],
    build: py,
};

/// The bot's file or folder. For a module, it is a path that ends in its dotted name.
fn source_of(options: &Options, resources: &dyn Resources) -> Result<PathBuf> {
    let source = options.required("source")?;
    let file = resources.locate(source);
    require!(
        file.exists() || !source.ends_with(".py") && !source.contains(['/', '\\']),
        "there is no file {source}; check the path"
    );
    Ok(file)
}

/// The rules that the engine of this `py:` bot's project plays.
pub fn own_rules(part: &SpecPart, resources: &dyn Resources) -> Result<Rules> {
    let source = source_of(&Options::new(&PY, part)?, resources)?;
    Ok(Framework::of(&source, resources)?.rules())
}

fn warn_of_other_rules(source: &str, framework: &Framework, resources: &dyn Resources) {
    let rules = resources.rules();
    let own_rules = framework.rules();
    if !framework.differences().is_empty() {
        resources.warn(format!(
            "the engine of py:{source} plays none of our rule sets: {}. These games follow {rules}",
            framework.differences().join("; ")
        ));
    }
    if !framework.keeps_its_leads(rules) {
        let card = if rules.allows_king_lead() { "king" } else { "queen" };
        resources.warn(format!(
            "under {rules} the marriages of py:{source} lead the {card}, but its own engine, \
             which it may search with, plays {own_rules}"
        ));
    }
}

fn py(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let source = source_of(options, resources)?;
    require!(
        options.text("class").is_none() || options.text("factory").is_none(),
        "it has both a class and a factory; keep one"
    );
    let rules = resources.rules();
    let framework = Framework::of(&source, resources)?;
    framework.require_fit(rules)?;
    warn_of_other_rules(options.required("source")?, &framework, resources);

    let workdir = options.text("workdir").map(|folder| resources.locate(folder));
    let settings = json!({
        "task": "play",
        "source": source.to_string_lossy(),
        "maker": options.text("class").or(options.text("factory")),
        "workdir": workdir.as_ref().map(|folder| folder.to_string_lossy()),
        "arguments": options.others().collect::<BTreeMap<_, _>>(),
        "script": framework.script(rules),
        "has_other_rules": !framework.keeps_its_leads(rules) || !framework.differences().is_empty(),
    });
    let greeting = adapter::greeting(settings, resources.bot_console(), resources.move_time());

    let mut files = BotFiles::new();
    files.folders.extend(workdir.and_then(|folder| folder.canonicalize().ok()));
    if source.is_file() {
        files.add_code(&source);
    }
    let mut launch = Launch::new(adapter::program(resources), greeting, resources);
    launch.advice_when_late = "Make it faster, or raise --move-time";
    launch.into_factory(files, resources, move |connection| {
        Box::new(PythonBot::new(connection, Arc::clone(&framework)))
    })
}
