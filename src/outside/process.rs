//! A child process that is asked one line at a time, with a limit on every wait.

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::input::REPLY_BYTES;
use crate::platform::child::PipedChild;
use crate::platform::{Ground, Received};

/// How much of the end of what a bot prints is kept until it is taken.
pub const KEPT_OUTPUT: usize = 1 << 20;
/// How long a bot gets to leave by itself.
const GRACE: Duration = Duration::from_millis(500);

/// What becomes of what a bot prints, which is what it writes to stderr.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BotConsole {
    /// It is kept for `take_output`.
    #[default]
    Captured,
    /// It is kept, and shown on our stderr as it comes.
    Echoed,
    /// The bot has our stderr itself, and a person may be debugging it.
    Attached,
}

/// Why there is no answer.
pub enum Silence {
    Late,
    Broken(String),
}

#[derive(Clone)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
}

/// A running bot. Neither it nor its children outlive this, however we end.
pub struct Process {
    child: PipedChild,
    console: BotConsole,
    received: Received,
    /// The length of the last answer, which is at the start of the received output.
    answer_length: usize,
}

impl Process {
    pub fn start(program: &Program, console: BotConsole) -> Result<Self, String> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments);
        // Python's sets would otherwise change their order from run to run.
        command.env("PYTHONHASHSEED", "0");

        let started = match console {
            BotConsole::Attached => {
                PipedChild::spawn(command.stderr(Stdio::inherit()), Ground::Foreground)
            }
            BotConsole::Captured | BotConsole::Echoed => {
                PipedChild::spawn(command.stderr(Stdio::piped()), Ground::Background)
            }
        };
        match started {
            Ok(child) => {
                Ok(Self { child, console, received: Received::default(), answer_length: 0 })
            }
            Err(cause) => Err(format!(
                "cannot run `{}`: {cause}. Check its path, and that it is executable",
                program.path
            )),
        }
    }

    /// Deals with what it has printed since the received stderr had this length.
    fn note_printing(&mut self, length_before: usize) {
        let printed = &mut self.received.errors;
        if self.console == BotConsole::Echoed && printed.len() > length_before {
            // A Windows console refuses bytes that are not UTF-8, and all that follow them.
            let text = &printed[length_before..];
            if io::stderr().write_all(text).is_err() {
                io::stderr().write_all(String::from_utf8_lossy(text).as_bytes()).ok();
            }
        }
        // Cutting moves all that is kept, so it is done seldom.
        if printed.len() > 2 * KEPT_OUTPUT {
            printed.drain(..printed.len() - KEPT_OUTPUT);
        }
    }

    /// Takes in what it has printed, without waiting for more.
    fn take_in_printing(&mut self) {
        // A pipe holds at most this many pieces, unless the bot keeps writing.
        const MOST_PIECES: usize = 128;

        let length_before = self.received.errors.len();
        for _ in 0..MOST_PIECES {
            if !self.child.receive_errors(&mut self.received) {
                break;
            }
        }
        self.note_printing(length_before);
    }

    /// Its exit status, if it ends within the grace.
    fn ending(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = self.child.status();
            self.take_in_printing();
            if status.is_some() || started.elapsed() > GRACE {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The length of the first line that it has written, once that is whole. Skips blank lines.
    fn first_line(&mut self) -> Option<usize> {
        let output = &mut self.received.output;
        output.drain(..output.len() - output.trim_ascii_start().len());
        memchr::memchr(b'\n', output).map(|end| end + 1)
    }

    /// Sends a message and waits for one line, which is then `answer()`.
    pub fn exchange(&mut self, message: &[u8], limit: Duration) -> Result<(), Silence> {
        self.received.output.drain(..self.answer_length);
        self.answer_length = 0;

        let started = Instant::now();
        let mut unsent = message;
        loop {
            if !unsent.is_empty() {
                unsent = self.child.send(unsent);
            }
            if let Some(length) = self.first_line()
                && unsent.is_empty()
            {
                self.answer_length = length;
                return Ok(());
            }
            if self.received.output.len() > REPLY_BYTES {
                return Err(Silence::Broken(format!(
                    "it wrote over {REPLY_BYTES} bytes without ending the line"
                )));
            }
            if self.received.has_ended {
                return Err(Silence::Broken(match self.ending() {
                    Some(status) => format!("it ended without an answer ({status})"),
                    None => "it closed its output".into(),
                }));
            }

            let time_left = limit.checked_sub(started.elapsed()).ok_or(Silence::Late)?;
            let length_before = self.received.errors.len();
            self.child.receive(&mut self.received, !unsent.is_empty(), time_left);
            self.note_printing(length_before);
        }
    }

    /// The line that answered the last message, with its newline.
    pub fn answer(&self) -> &[u8] {
        &self.received.output[..self.answer_length]
    }

    /// What it has printed since the last call. Also after `kill`.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.take_in_printing();
        let mut printed = std::mem::take(&mut self.received.errors);
        printed.drain(..printed.len().saturating_sub(KEPT_OUTPUT));
        printed
    }

    /// The CPU time that it has used so far, if the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.child.cpu_time()
    }

    pub fn kill(&mut self) {
        self.child.kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.close_input();
        if self.ending().is_none() {
            self.child.kill();
        }
    }
}
