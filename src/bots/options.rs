//! A bot's options: how a bot declares them, and how it reads what the user gave.

use std::fmt::Display;
use std::str::FromStr;

use super::{Factory, Resources, SpecPart};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::names::named;
use crate::input::{echo, unknown, within};

/// A line of the registry: a bot's name, its options, and how to build it.
#[derive(serde::Serialize)]
pub struct BotType {
    pub name: &'static str,
    pub meaning: &'static str,
    /// A bare value, as in `ml:top11`, sets the first.
    pub options: &'static [BotOption],
    #[serde(skip)]
    pub build: fn(&Options, &dyn Resources) -> Result<Factory>,
}

/// An option as a bot declares it. Start from [`NUMBER`], [`FLAG`], [`WORD`], [`FILE`] or
/// [`MODEL`], which set its kind.
#[derive(serde::Serialize)]
pub struct BotOption {
    pub key: &'static str,
    /// Empty where the meaning says what happens without a value.
    pub default: &'static str,
    pub meaning: &'static str,
    #[serde(skip)]
    pub kind: ValueKind,
    /// The reason why the option changes nothing for a bot with this duty, if there is one.
    #[serde(skip)]
    pub why_idle: fn(&Options, Duty) -> Option<&'static str>,
}

/// What the value of an option is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Number,
    Flag,
    Word,
    File,
    Model,
    /// One of these words, or else a model.
    WordOrModel(&'static [&'static str]),
}

pub const WORD: BotOption =
    BotOption { key: "", default: "", meaning: "", kind: ValueKind::Word, why_idle: |_, _| None };
pub const NUMBER: BotOption = BotOption { kind: ValueKind::Number, ..WORD };
pub const FLAG: BotOption = BotOption { kind: ValueKind::Flag, ..WORD };
pub const FILE: BotOption = BotOption { kind: ValueKind::File, ..WORD };
pub const MODEL: BotOption = BotOption { kind: ValueKind::Model, ..WORD };

impl BotOption {
    pub const fn option(
        self,
        key: &'static str,
        default: &'static str,
        meaning: &'static str,
    ) -> Self {
        Self { key, default, meaning, ..self }
    }

    pub const fn idle(self, why_idle: fn(&Options, Duty) -> Option<&'static str>) -> Self {
        Self { why_idle, ..self }
    }
}

impl ValueKind {
    /// Whether a value of this kind is the name of a model.
    pub fn names_model(self, value: &str) -> bool {
        match self {
            Self::Model => true,
            Self::WordOrModel(words) => !words.iter().any(|word| word.eq_ignore_ascii_case(value)),
            Self::Number | Self::Flag | Self::Word | Self::File => false,
        }
    }
}

/// The positions that a bot will be asked about. Each side of `A+B` plays only one phase.
#[derive(Clone, Copy, Debug)]
pub struct Duty {
    pub rules: Rules,
    pub plays_phase_one: bool,
    pub plays_phase_two: bool,
}

impl Duty {
    /// Whether the bot can always tell where every card is, because the stock is used up.
    pub fn knows_all_cards(self) -> bool {
        !self.plays_phase_one && !self.rules.allows_closing()
    }
}

/// The reason for options that deal with hidden cards.
pub fn idle_if_all_cards_are_known(_: &Options, duty: Duty) -> Option<&'static str> {
    duty.knows_all_cards().then_some("this bot plays only phase two, where no card is hidden")
}

/// Which course framework a baseline imitates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Of2019,
    Of2023,
}

named!(Style, "style", { Of2019 => "2019", Of2023 => "2023" });

pub const STYLE: BotOption =
    WORD.option("style", "", "the framework to imitate: 2019 (default under vu2019) or 2023");

/// `close=` for a bot that does not close unless it is told to.
pub const CLOSE: BotOption =
    FLAG.option("close", "no", "whether it may close the stock: yes or no").idle(|_, duty| {
        if !duty.rules.allows_closing() {
            Some("only the standard rules allow closing")
        } else if !duty.plays_phase_one {
            Some("this bot plays only phase two, when it is too late to close")
        } else {
            None
        }
    });

/// `close=` for a bot that closes unless it is told not to.
pub const CLOSES: BotOption = BotOption { default: "yes", ..CLOSE };

/// The key of a last option that stands for all keys not listed.
pub const ANY_KEY: &str = "KEY";

impl BotType {
    /// The listed option with this key, in upper or lower case.
    pub fn option(&self, key: &str) -> Option<&'static BotOption> {
        let mut listed = self.options.iter().filter(|option| option.key != ANY_KEY);
        listed.find(|option| option.key.eq_ignore_ascii_case(key))
    }

    /// The key as this bot spells it, if the bot takes it.
    pub fn accepted_key<'a>(&self, key: &'a str) -> Option<&'a str> {
        match self.option(key) {
            Some(option) => Some(option.key),
            None => self.options.iter().any(|option| option.key == ANY_KEY).then_some(key),
        }
    }
}

/// The options that the user gave to one bot, with the defaults behind them.
pub struct Options<'a> {
    bot: &'static BotType,
    given: Vec<(&'a str, &'a str)>,
}

impl<'a> Options<'a> {
    pub fn new(bot: &'static BotType, part: &'a SpecPart) -> Result<Self> {
        let mut given = Vec::new();
        for (key, value) in part.given() {
            let Some(key) = bot.accepted_key(key) else {
                let keys = bot.options.iter().map(|option| option.key);
                return Err(unknown("option", key, keys.chain(["name", "advice"])));
            };
            let is_new = given.iter().all(|&(other, _)| other != key);
            require!(is_new, "`{key}` is given twice; keep one");
            given.push((key, value));
        }
        Ok(Self { bot, given })
    }

    /// A warning for each option that the user gave and that changes nothing.
    pub fn idle(&self, duty: Duty) -> Vec<String> {
        let mut warnings = Vec::new();
        for (key, _) in &self.given {
            if let Some(option) = self.bot.option(key)
                && let Some(reason) = (option.why_idle)(self, duty)
            {
                warnings.push(format!("bot `{}`: `{key}` has no effect: {reason}", self.bot.name));
            }
        }
        warnings
    }

    /// The value given, else the default, if there is one.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        if let Some((_, value)) = self.given.iter().find(|(other, _)| *other == key) {
            return Some(value);
        }
        let default = self.bot.option(key)?.default;
        if default.is_empty() { None } else { Some(default) }
    }

    /// The options that only [`ANY_KEY`] allows.
    pub fn others(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.given.iter().copied().filter(|(key, _)| self.bot.option(key).is_none())
    }

    pub fn required(&self, key: &str) -> Result<&'a str> {
        let name = self.bot.name;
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
        match self.text(STYLE.key) {
            Some(text) => text.trim_start_matches("vu").parse(),
            None if rules == Rules::Vu2019 => Ok(Style::Of2019),
            None => Ok(Style::Of2023),
        }
    }
}
