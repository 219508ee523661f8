//! The keys by which a user fills in a stage's settings.
//!
//! The key `max_epochs` is the settings' field of that name, the flag `--max-epochs`, and the key
//! `max_epochs` in a study.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Result, bad_input};
use crate::input::echo;
use crate::store::Product;

/// What a key's value is. From this, the command line knows how to read it, and a study knows
/// which other stages it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Yes or no. On the command line, the flag alone means yes.
    Switch,
    Number,
    /// Several numbers, comma-separated on the command line.
    Numbers,
    Text,
    /// A text that the flag alone also sets, to the one given here.
    TextOr(&'static str),
    /// Several words, comma-separated on the command line.
    Words,
    /// Several texts that may hold commas, so the flag is repeated for each.
    Texts,
    /// The spec of one bot.
    Bot,
    /// The specs of bots, comma-separated or as a list.
    Bots,
    /// The name or the path of a model.
    Model,
    /// The path of a file.
    File,
    /// The path of a file, or in a study the name of the stage that makes it.
    FileOf(Product),
    /// Several paths, for which the flag is repeated.
    Files,
    /// Several of [`Self::FileOf`].
    FilesOf(Product),
}

impl Holds {
    pub fn is_list(self) -> bool {
        matches!(
            self,
            Self::Numbers | Self::Words | Self::Texts | Self::Bots | Self::Files | Self::FilesOf(_)
        )
    }
}

pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    /// What stands for the value in the help, as `N` does in `--games <N>`.
    pub placeholder: &'static str,
    /// It mentions a default only if that is not a plain value, which is shown by itself.
    pub help: &'static str,
}

impl Key {
    /// Its default among a stage's, as it would be typed. One that depends on other keys is told by the help itself.
    pub fn plain_default(&self, defaults: &Value) -> Option<String> {
        let default = &defaults[self.name];
        let is_plain = !default.is_null() && !self.help.contains("[default:");
        Some(as_label(default)).filter(|typed| is_plain && !typed.is_empty())
    }
}

/// Keys that belong together, under a heading of the help.
pub struct KeyGroup {
    pub heading: &'static str,
    pub keys: &'static [Key],
}

/// The same settings with another value for one field. One value may stand for a list of one.
pub fn with_field<T: Serialize + DeserializeOwned>(
    settings: &T,
    field: &str,
    value: &Value,
) -> Result<T> {
    let mut fields = json!(settings);
    if fields[field].is_array() && !value.is_array() {
        fields[field] = json!([value]);
    } else {
        fields[field] = value.clone();
    }
    T::deserialize(&fields).map_err(|cause| bad_input!("{cause}"))
}

/// A number as the user typed it.
pub fn number(text: &str) -> Result<Value> {
    if let Ok(whole) = text.trim().parse::<u64>() {
        return Ok(whole.into());
    }
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number.into()),
        _ => Err(bad_input!("`{}` is not a number", echo(text))),
    }
}

/// Declares a [`KeyGroup`]. Each key is written as its help, its name, what it [`Holds`], and the
/// placeholder of its value.
macro_rules! keys {
    ($visibility:vis $group:ident, $heading:literal:
        $($(#[doc = $help:literal])+ $name:ident: $holds:ident $(($of:expr))? $($value:literal)?,)+
    ) => {
        $visibility const $group: $crate::stages::keys::KeyGroup = $crate::stages::keys::KeyGroup {
            heading: $heading,
            keys: &[$($crate::stages::keys::Key {
                name: stringify!($name),
                holds: $crate::stages::keys::Holds::$holds $(($of))?,
                placeholder: concat!($($value)?),
                help: concat!($($help),+).trim_ascii(),
            }),+],
        };
    };
}
pub(crate) use keys;

/// A value as a table or a plot shows it: `0.001`, `tanh` or `64,32`.
pub fn as_label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_label).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
