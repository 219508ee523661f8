//! Ending a run cleanly on Ctrl-C, `kill` and a closed terminal.

use std::io::Write;

use crate::platform::terminal;
use crate::store::temporary;

/// The exit code that shells give a program which Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// From now on, these signals print the hint, remove the temporary files and end the process.
///
/// Call this before any thread is started.
pub fn handle(hint: &'static str) {
    terminal::on_interrupt(move || {
        writeln!(std::io::stderr(), "\ninterrupted{hint}").ok();
        temporary::abandon_all(INTERRUPTED)
    });
}
