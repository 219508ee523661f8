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
    Object,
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
    options: &[WORD.option(
        "command",
        "",
        "the program and its arguments, as in exec:\"python3 bot.py\"",
    )],
    build: |options, resources| resources.program(ProgramKind::Exec, options),
};

pub const PY: BotType = BotType {
    name: "py",
    meaning: "a schnap.Bot, or a bot of any course framework, which implies its rules",
    options: &[
        FILE.option("source", "", "a .py file, a bot's folder, or a module such as schnapsen.bots"),
        WORD.option("class", "", "the bot's class (default: the only one)"),
        WORD.option("factory", "", "instead, a function that returns the bot"),
        FILE.option("workdir", "", "the folder that it runs in (default: the current one)"),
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
        FILE.option("file", "", "the model, saved with joblib or pickle; opening it runs its code"),
        WORD.option(
            "features",
            "",
            "the table's --features (default: told from the model's columns)",
        ),
        FILE.option("feature_file", "", "the table's --feature-file"),
        FLAG.option("sampled_world", "no", "whether the table was made with --sampled-world"),
        WORD.option("side", "", "the table's --side (default: told from the model's columns)"),
    ],
    build: |options, resources| resources.program(ProgramKind::Sklearn, options),
};

/// A bot object of a calling Python program. Users never write its spec, so it is not listed.
pub const OBJECT: BotType = BotType {
    name: "object",
    meaning: "",
    options: &[WORD.option("object", "", "")],
    build: |options, resources| resources.program(ProgramKind::Object, options),
};
