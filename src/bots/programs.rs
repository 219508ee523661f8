//! How bots in other processes are written in a spec, and what a player knows of them. `outside`
//! starts them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::options::{ANY_KEY, BotOption, BotType, FILE, FLAG, WORD};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProgramKind {
    Exec,
    Py,
    Sklearn,
}

/// Code that is not ours, through which a bot plays.
pub trait OutsideCode: Send + Sync {
    /// Fails if the games so far must not be counted. The arena asks before it hands on any.
    fn require_sound(&self) -> Result<()>;

    /// The CPU time of its processes that have ended.
    fn cpu_time(&self) -> Duration;

    /// The time just before its first start.
    fn began(&self) -> SystemTime;

    fn folders(&self) -> &BTreeSet<PathBuf>;

    /// A data file that differed between two starts. The bot itself may have written it.
    fn edited_data(&self) -> Option<&Path>;
}

pub const EXEC: BotType = BotType {
    name: "exec",
    meaning: "a program in any language, spoken to in JSON lines",
    options: &[BotOption {
        key: "command",
        meaning: "the program and its arguments, as in exec:\"python3 bot.py\"",
        ..WORD
    }],
    build: |options, resources| resources.program(ProgramKind::Exec, options),
};

pub const PY: BotType = BotType {
    name: "py",
    meaning: "a schnap.Bot, or a bot of any course framework, which implies its rules",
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
    build: |options, resources| resources.program(ProgramKind::Py, options),
};

pub const SKLEARN: BotType = BotType {
    name: "sklearn",
    meaning: "a scikit-learn model, fitted on a table of `schnap dataset`",
    options: &[
        BotOption {
            key: "file",
            meaning: "the model, saved with joblib or pickle; opening it runs its code",
            ..FILE
        },
        BotOption {
            key: "features",
            meaning: "the table's --features (default: told from the model's columns)",
            ..WORD
        },
        BotOption { key: "feature_file", meaning: "the table's --feature-file", ..FILE },
        BotOption {
            key: "sampled_world",
            default: "no",
            meaning: "whether the table was made with --sampled-world",
            ..FLAG
        },
        BotOption {
            key: "side",
            meaning: "the table's --side (default: told from the model's columns)",
            ..WORD
        },
    ],
    build: |options, resources| resources.program(ProgramKind::Sklearn, options),
};
