//! Bots in other processes: `exec:` for any language, `py:` and `sklearn:` for Python.
//! `docs/protocol.md` has the protocol.

pub mod code;
mod command;
pub mod connection;
mod exec;
pub mod launch;
pub mod process;
mod protocol;
pub mod python;
mod rows;
mod scripts;

pub use self::code::is_code;
use self::python::entry::{BotObject, Entry};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::bots::{Factory, Options, ProgramKind, Resources};
use crate::error::Result;

pub use self::process::BotConsole;

/// In seconds.
pub const DEFAULT_MOVE_TIME: f64 = 10.0;

/// What a bot in another process needs of its surroundings, beyond what any bot does.
pub trait Host: Resources {
    /// Records a file that an outside bot reads.
    fn depends_on(&self, _file: &Path) {}

    /// How long an outside bot may take for a move.
    fn move_time(&self) -> Duration {
        Duration::from_secs_f64(DEFAULT_MOVE_TIME)
    }

    /// What becomes of what an outside bot prints.
    fn bot_console(&self) -> BotConsole {
        BotConsole::Captured
    }

    /// The Python that the user chose, if any.
    fn python(&self) -> Option<String> {
        None
    }

    /// Whether bots are to tell what chose each move.
    fn wants_whys(&self) -> bool {
        false
    }

    /// The bot object of this name, if a Python program that calls us has one.
    fn object(&self, _name: &str) -> Option<Arc<BotObject>> {
        None
    }

    /// Whether a process that was started as a trial may wait for its games. Too many would
    /// fill the memory.
    fn keeps_processes(&self) -> bool {
        true
    }
}

pub fn start(kind: ProgramKind, options: &Options, host: &dyn Host) -> Result<Factory> {
    match kind {
        ProgramKind::Exec => exec::exec(options, host),
        ProgramKind::Py | ProgramKind::Object => {
            python::build(&Entry::new(kind, options, host)?, host)
        }
        ProgramKind::Sklearn => python::sklearn::build(options, host),
    }
}
