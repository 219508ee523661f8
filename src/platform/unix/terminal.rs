//! The terminal on Linux and macOS.

use std::io::IsTerminal;

/// Whether whoever reads this stream takes it for UTF-8.
pub fn takes_utf8(_stream: &impl IsTerminal) -> bool {
    true
}

/// Whether escape codes on stdout show as colours.
pub fn shows_colours() -> bool {
    std::io::stdout().is_terminal()
}

/// Calls the handler, on a thread of its own, at SIGINT (Ctrl-C), SIGTERM (`kill`) and SIGHUP (a
/// closed terminal). Call this before any thread is started.
#[cfg(feature = "cli")]
pub fn on_interrupt(handler: impl Fn() + Copy + Send + 'static) {
    use ctrlc::Signal;

    // This fails only if whoever started us has turned one of the signals off.
    if ctrlc::try_set_handler(handler).is_ok() {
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
    ctrlc::set_handler(handler).ok();
}

/// A child inherits ignored signals, so a shell that survives its own SIGHUP tells the answer.
fn is_hangup_ignored() -> bool {
    match std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output() {
        Ok(shell) => shell.status.success(),
        // In doubt, keep the run alive.
        Err(_) => true,
    }
}
