//! Results on stdout, for people or as JSON.

use std::io::{ErrorKind, Write, stdout};

use serde::Serialize;

use crate::error::{Result, failed};
use crate::platform;
use crate::views::Shown;

pub struct Printer {
    pub json: bool,
}

/// It is no error if the reader has stopped reading, as `head` does.
fn print(text: &str) -> Result<()> {
    let mut stdout = stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(failed!("cannot write to stdout: {cause}"))
        }
        _ => Ok(()),
    }
}

fn print_json(json: serde_json::Result<String>) -> Result<()> {
    let line = json.expect("results have text keys") + "\n";
    print(&platform::json_for(&stdout(), &line))
}

impl Printer {
    /// Prints a result, and then fails if it says so.
    pub fn show(&self, Shown { json, text, failure }: Shown) -> Result<()> {
        self.result(&json, || text)?;
        failure.map_or(Ok(()), Err)
    }

    /// Prints text for people.
    pub fn text(&self, text: &str) -> Result<()> {
        print(&platform::text_for(&stdout(), text))
    }

    /// Prints a value as JSON on one line.
    pub fn json_line(&self, value: &impl Serialize) -> Result<()> {
        print_json(serde_json::to_string(value))
    }

    /// Prints one of several results: as JSON, each has one line.
    pub fn item(&self, value: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        if self.json { self.json_line(value) } else { self.text(&readable()) }
    }

    /// Prints one of the two forms of a result.
    pub fn result(&self, value: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        if !self.json {
            return self.text(&readable());
        }
        print_json(serde_json::to_string_pretty(value))
    }
}
