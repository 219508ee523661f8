//! Bots in other processes: `exec:` for any language, `py:` and `sklearn:` for Python.
//! `docs/protocol.md` has the protocol.

pub mod code;
mod command;
mod connection;
mod exec;
mod imports;
mod process;
mod protocol;
pub mod python;
mod rows;

pub use self::connection::OutsideBot;
pub use self::exec::EXEC;
pub use self::process::BotConsole;
pub use self::python::{PY, SKLEARN};
