//! How the user's own code runs: bots in other processes, and features in Python.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Console;
use crate::features::PythonFiles;
use crate::outside::python::entry::BotObject;
use crate::outside::{BotConsole, DEFAULT_MOVE_TIME};

/// Whether any bot has needed these settings, so that the user can be told if none did.
#[derive(Default)]
pub struct BotFlagsUsed {
    pub move_time: AtomicBool,
    pub python: AtomicBool,
    pub feature_file: AtomicBool,
}

#[derive(Clone)]
pub struct OutsideSettings {
    /// The seconds that an outside bot may take for a move.
    pub move_time: f64,
    pub python: Option<String>,
    /// Each `--feature-file`. They serve the models that have Python features.
    pub feature_files: Vec<PathBuf>,
    pub python_files: Arc<PythonFiles>,
    pub bot_console: BotConsole,
    /// Whether bots are to tell what chose each move, which slows Python down.
    pub wants_whys: bool,
    /// The bot objects of a calling Python program, which specs name as `object:NAME`.
    pub objects: BTreeMap<String, Arc<BotObject>>,
    pub flags_used: Arc<BotFlagsUsed>,
}

impl Default for OutsideSettings {
    fn default() -> Self {
        Self {
            move_time: DEFAULT_MOVE_TIME,
            python: None,
            feature_files: Vec::new(),
            python_files: Arc::default(),
            bot_console: BotConsole::Captured,
            wants_whys: false,
            objects: BTreeMap::new(),
            flags_used: Arc::default(),
        }
    }
}

impl OutsideSettings {
    /// Only after a stage is it known whether any bot needed a flag such as `--python`.
    pub fn warn_of_unused(&self, console: &Console) {
        let used = &self.flags_used;
        let flags = [
            ("--python", self.python.is_some(), &used.python, "no py: bot played"),
            (
                "--feature-file",
                !self.feature_files.is_empty(),
                &used.feature_file,
                "no feature was taken from it",
            ),
            (
                "--bot-output",
                self.bot_console == BotConsole::Echoed,
                &used.move_time,
                "only exec: and py: bots print",
            ),
            (
                "--move-time",
                self.move_time != DEFAULT_MOVE_TIME,
                &used.move_time,
                "only exec: and py: bots are timed",
            ),
        ];
        for (flag, is_given, is_used, reason) in flags {
            if is_given && !is_used.load(Ordering::Relaxed) {
                console.warn(format_args!("{flag} has no effect: {reason}"));
            }
        }
    }
}
