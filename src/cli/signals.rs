//! Ending a run cleanly on Ctrl-C (SIGINT), `kill` (SIGTERM) and a closed terminal (SIGHUP).

use std::io::Write;
use std::process::Command;

use ctrlc::Signal;

use crate::store::temporary;

/// The exit code that shells give a program which Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// From now on, these signals print the hint, remove the temporary files and end the process.
///
/// Call this before any thread is started.
pub fn handle(hint: &'static str) {
    let interrupted = move || {
        writeln!(std::io::stderr(), "\ninterrupted{hint}").ok();
        temporary::abandon_all(INTERRUPTED)
    };

    // This fails only if whoever started us has turned one of the signals off.
    if ctrlc::try_set_handler(interrupted).is_ok() {
        return;
    }

    // `nohup` turns SIGHUP off, and the handler would turn it on again. A blocked signal never
    // arrives, and later threads inherit the block.
    #[allow(clippy::eq_op, reason = "`|` is the only way that ctrlc offers to make a set")]
    let hangup = Signal::SIGHUP | Signal::SIGHUP;
    if is_hangup_ignored() && hangup.thread_block().is_err() {
        return;
    }
    // Without the handler a signal only leaves temporary files, which the next run removes.
    ctrlc::set_handler(interrupted).ok();
}

/// A child inherits ignored signals, so a shell that survives its own SIGHUP tells the answer.
fn is_hangup_ignored() -> bool {
    match Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output() {
        Ok(shell) => shell.status.success(),
        // In doubt, keep the run alive.
        Err(_) => true,
    }
}
