//! A bot's options: how a bot declares them, and how it reads what the user gave.

use std::fmt::Display;
use std::str::FromStr;

use super::Resources;
use super::bot::Factory;
use super::spec::Part;
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::limits::within;
use crate::input::names::{echo, named, unknown};

#[derive(serde::Serialize)]
pub struct Setting {
    pub key: &'static str,
    /// Empty where the meaning says what happens without a value.
    pub default: &'static str,
    pub meaning: &'static str,
}

/// A bot's entry in the registry.
#[derive(serde::Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub meaning: &'static str,
    /// A bare value, as in `ml:top11`, sets the first.
    pub options: &'static [Setting],
    #[serde(skip)]
    pub build: fn(&Options, &dyn Resources) -> Result<Factory>,
}

/// Which course framework a baseline imitates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Of2019,
    Of2023,
}

named!(Style, "style", { Of2019 => "2019", Of2023 => "2023" });

pub const STYLE: Setting = Setting {
    key: "style",
    default: "",
    meaning: "the framework to imitate: 2019 (default under vu2019) or 2023",
};
pub const CLOSE: Setting =
    Setting { key: "close", default: "no", meaning: "whether it may close the stock: yes or no" };

pub const CLOSES: Setting = Setting { default: "yes", ..CLOSE };

/// The key of a last setting that stands for all keys not listed.
pub const ANY_KEY: &str = "KEY";

pub struct Options<'a> {
    entry: &'static Entry,
    given: Vec<(&'a str, &'a str)>,
}

impl<'a> Options<'a> {
    pub fn new(entry: &'static Entry, part: &'a Part) -> Result<Self> {
        let keys = || entry.options.iter().map(|setting| setting.key);
        let mut given = Vec::new();
        let bare = part.value.as_deref().map(|value| (keys().next().unwrap_or("value"), value));
        for (key, value) in bare
            .into_iter()
            .chain(part.options.iter().map(|(key, value)| (key.as_str(), value.as_str())))
        {
            let known = keys().find(|known| *known != ANY_KEY && known.eq_ignore_ascii_case(key));
            let known = known.or(keys().any(|known| known == ANY_KEY).then_some(key));
            let key = known.ok_or_else(|| unknown("option", key, keys().chain(["name"])))?;
            require!(
                given.iter().all(|&(other, _)| other != key),
                "`{key}` is given twice; keep one"
            );
            given.push((key, value));
        }
        Ok(Self { entry, given })
    }

    /// The value given, else the default, if there is one.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let default = || {
            self.entry
                .options
                .iter()
                .find(|setting| setting.key == key)
                .map(|setting| setting.default)
        };
        let given = self.given.iter().find(|(other, _)| *other == key).map(|(_, value)| *value);
        given.or_else(|| default().filter(|default| !default.is_empty()))
    }

    /// The options that only [`ANY_KEY`] allows.
    pub fn others(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.given
            .iter()
            .copied()
            .filter(|(key, _)| self.entry.options.iter().all(|setting| setting.key != *key))
    }

    pub fn required(&self, key: &str) -> Result<&'a str> {
        let name = self.entry.name;
        self.text(key)
            .ok_or_else(|| bad_input!("it needs a {key}; write {name}:{}", key.to_uppercase()))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        low: T,
        high: T,
    ) -> Result<T> {
        let text = self.required(key)?;
        let value = text.parse().map_err(|_| {
            bad_input!("{key} is `{}`; give a number from {low} to {high}", echo(text))
        })?;
        within(key, value, low, high)
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.required(key)?.to_lowercase().as_str() {
            "yes" | "true" | "on" | "1" => Ok(true),
            "no" | "false" | "off" | "0" => Ok(false),
            other => Err(bad_input!("{key} is `{}`; write yes or no", echo(other))),
        }
    }

    pub fn style(&self, rules: Rules) -> Result<Style> {
        let usual = if rules == Rules::Vu2019 { Style::Of2019 } else { Style::Of2023 };
        self.text("style").map_or(Ok(usual), |text| text.trim_start_matches("vu").parse())
    }
}
