//! Results on stdout, for people or as JSON.

use std::io::{ErrorKind, Write};

use serde::Serialize;

use crate::error::{Result, failed};

pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Prints text. It is no error if the reader has stopped reading, as `head` does.
    pub fn text(&self, text: &str) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(failed!("cannot write to stdout: {cause}"))
            }
            _ => Ok(()),
        }
    }

    /// Prints a value as JSON on one line.
    pub fn json_line(&self, value: &impl Serialize) -> Result<()> {
        self.text(&(serde_json::to_string(value).expect("results have text keys") + "\n"))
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
        self.text(&(serde_json::to_string_pretty(value).expect("results have text keys") + "\n"))
    }
}
