//! The flags of a stage's command, made from that stage's keys and defaults.

use std::path::Path;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use serde_json::Value;

use super::output::Printer;
use crate::error::Result;
use crate::stages::keys::number;
use crate::stages::{Context, Holds, Key, Request, Stage};
use crate::views::{Show, outcomes};

pub struct StageFlags<S>(Request<S>);

impl<S: Show> StageFlags<S> {
    pub fn run(&self, context: &Context, output: &Printer) -> Result<()> {
        output.show(outcomes::run(&self.0, context)?)
    }
}

fn flag_name(key: &str) -> String {
    key.replace('_', "-")
}

fn flag(key: &Key, defaults: &Value) -> Arg {
    let flag = Arg::new(key.name).long(flag_name(key.name)).help(key.help);
    if key.holds == Holds::Switch {
        return flag.action(ArgAction::SetTrue);
    }
    let flag = flag.value_name(key.placeholder).default_values(key.plain_default(defaults));
    match key.holds {
        Holds::Numbers | Holds::Words => flag.action(ArgAction::Append).value_delimiter(','),
        Holds::Texts | Holds::Bots => flag.action(ArgAction::Append),
        Holds::Files => flag.action(ArgAction::Append).value_hint(ValueHint::FilePath),
        Holds::FilesOf(_) => {
            flag.action(ArgAction::Append).num_args(1..).value_hint(ValueHint::FilePath)
        }
        Holds::TextOr(usual) => flag.num_args(0..=1).default_missing_value(usual),
        Holds::File | Holds::FileOf(_) => flag.value_hint(ValueHint::FilePath),
        _ => flag,
    }
}

/// Lets a key's value stand by itself, without a flag in front.
pub fn without_flag(value: Arg) -> Arg {
    value.long(None).index(1).required(true).help_heading(None)
}

/// What the user typed after a flag, as a study would hold it.
fn given_value(key: &Key, matches: &ArgMatches) -> Result<Value> {
    if key.holds == Holds::Switch {
        return Ok(true.into());
    }
    let mut values = Vec::new();
    for text in matches.get_many::<String>(key.name).into_iter().flatten() {
        // A comma may also be part of a file's name.
        if matches!(key.holds, Holds::FilesOf(_)) && !Path::new(text).exists() {
            values.extend(text.split(',').map(Value::from));
            continue;
        }
        let is_number = matches!(key.holds, Holds::Number | Holds::Numbers);
        values.push(if is_number { number(text)? } else { text.as_str().into() });
    }
    Ok(if key.holds.is_list() { values.into() } else { values.pop().unwrap_or_default() })
}

impl<S: Stage> clap::FromArgMatches for StageFlags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Request::new(S::default()));
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for key in S::keys() {
            if matches.value_source(key.name) != Some(ValueSource::CommandLine) {
                continue;
            }
            if let Err(cause) = given_value(key, matches).and_then(|value| self.0.set(key, &value))
            {
                let message = format!("invalid value for '--{}': {cause}", flag_name(key.name));
                return Err(clap::Error::raw(ErrorKind::ValueValidation, message));
            }
        }
        Ok(())
    }
}

impl<S: Stage> clap::Args for StageFlags<S> {
    fn augment_args(mut command: Command) -> Command {
        let defaults = serde_json::json!(S::default());
        for group in S::KEYS {
            for key in group.keys {
                command = command.arg(flag(key, &defaults).help_heading(group.heading));
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
