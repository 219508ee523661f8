//! `py:` bots and bot objects: Python bots for a course framework, or for our own package.

pub mod adapter;
mod bot;
mod channel;
pub mod engine;
pub mod entry;
pub mod framework;
pub mod interpreter;
pub mod native;
pub mod pool;
pub mod reader;
mod script;
pub mod sklearn;
mod wire;

use std::sync::Arc;

use serde_json::json;

use self::bot::PythonBot;
use self::channel::{Channel, SharedProcess};
use self::entry::Entry;
use self::framework::{Examination, Framework};
use self::native::NativeBot;
use super::Host;
use super::code::BotFiles;
use super::connection::FirstStart;
use crate::bots::{Bot, Factory};
use crate::error::Result;

const NEEDS_HISTORY: &str = "a py: bot needs the moves so far; add `history` to the position";

/// A bot without a framework is a `schnap.Bot`.
fn bot_on(channel: impl Channel + 'static, framework: Option<&Arc<Framework>>) -> Box<dyn Bot> {
    match framework {
        Some(framework) => Box::new(PythonBot::new(channel, Arc::clone(framework))),
        None => Box::new(NativeBot::new(channel)),
    }
}

/// A bot that plays on our own engine.
pub fn build(entry: &Entry, resources: &dyn Host) -> Result<Factory> {
    let Examination { framework, code } = Examination::of(entry, resources)?;
    let mut task = json!({
        "task": "play",
        "bot": entry.settings,
        "is_native": framework.is_none(),
        "has_copies": entry.shares_process,
    "wants_whys": resources.wants_whys(),
    });
    if let Some(framework) = &framework {
        let rules = resources.rules();
        framework.require_fit(rules)?;
        for warning in framework.warnings(&entry.title, rules) {
            resources.warn(warning);
        }
        task["script"] = json!(framework.script(rules));
        task["has_other_rules"] =
            json!(!framework.keeps_its_leads(rules) || framework.other_rules().is_some());
    }

    let mut files = BotFiles::new();
    entry.add_files(&code, &mut files);
    let started = FirstStart::of(adapter::launch(task, entry.interpreter.clone(), resources))?;
    if !entry.shares_process {
        return started.into_factory(files, resources, move |connection| {
            bot_on(connection, framework.as_ref())
        });
    }
    let (connect, outside) = started.into_connector(files, resources)?;
    let process = SharedProcess::new(connect()?);
    let make = move || Ok(bot_on(process.new_copy(), framework.as_ref()));
    Ok(Factory { make: Arc::new(make), outside: vec![outside] })
}
