//! What differs between operating systems.
//!
//! `unix/` (Linux and macOS) and `windows/` have the same modules with the same items, so the rest
//! of the program need not ask where it runs.

mod ascii;
#[cfg(feature = "cli")]
pub mod job_memory;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::borrow::Cow;
use std::io::IsTerminal;

#[cfg(unix)]
pub use unix::{child, cpu_time, files, programs, terminal};
#[cfg(windows)]
pub use windows::{child, cpu_time, files, programs, terminal};

/// The text in a form that whoever reads the stream can show.
pub fn text_for<'a>(stream: &impl IsTerminal, text: &'a str) -> Cow<'a, str> {
    if terminal::takes_utf8(stream) { text.into() } else { ascii::signs(text).into() }
}

/// The same for JSON, whose value stays exactly what it is.
pub fn json_for<'a>(stream: &impl IsTerminal, json: &'a str) -> Cow<'a, str> {
    if terminal::takes_utf8(stream) { json.into() } else { ascii::json(json).into() }
}

/// Whether a child process takes part in what happens at the user's terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// It may read the keyboard, and Ctrl-C reaches it.
    Foreground,
    /// Ctrl-C reaches only us, so that it is never mistaken for a crash of the child.
    Background,
}

/// What a child process has written and we have not yet used.
#[derive(Default)]
pub struct Received {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// Whether it has closed its output, so that no more can come.
    pub has_ended: bool,
}

/// What a process needs to hand us a copy of itself.
#[derive(serde::Serialize)]
pub struct Cradle {
    /// The process group that the copy must join.
    pub group: u32,
    /// The path and the inode of the pipes for its input, its output, its stderr and its exit status.
    pub pipes: Vec<(String, u64)>,
}
