//! A child process that is asked one line at a time, with a limit on every wait.

use crate::interrupt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::input::REPLY_BYTES;
use crate::platform::child::PipedChild;
use crate::platform::{Ground, Received};

/// How much of the end of what a bot prints is kept until it is taken.
pub const KEPT_OUTPUT: usize = 1 << 20;
/// How long a bot gets to leave by itself.
const GRACE: Duration = Duration::from_millis(500);

/// How soon a wait notices Ctrl-C.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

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
    /// `was_starved` if it hardly got to compute meanwhile, as when the laptop was asleep.
    Late {
        limit: Duration,
        was_starved: bool,
    },
    Broken(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
    /// Where it starts, if not in our own working folder.
    pub folder: Option<PathBuf>,
    /// Environment variables that it gets unless the user has set them.
    pub defaults: &'static [(&'static str, &'static str)],
}

/// The time that is left for an answer.
struct Patience {
    limit: Duration,
    started: Instant,
    /// The process's CPU time after a quarter of the limit. Asking at every move would cost too much.
    cpu_time: Option<Option<Duration>>,
}

impl Patience {
    fn new(limit: Duration) -> Self {
        Self { limit, started: Instant::now(), cpu_time: None }
    }

    /// How long to wait before asking again.
    fn next_wait(&mut self, child: &PipedChild) -> Result<Duration, Silence> {
        let Self { limit, started, .. } = *self;
        let elapsed = started.elapsed();
        if elapsed > limit / 4 {
            let then = *self.cpu_time.get_or_insert_with(|| child.cpu_time());
            if elapsed > limit {
                let used = child.cpu_time().zip(then).map(|(now, then)| now.saturating_sub(then));
                let was_starved = used.is_some_and(|used| used < limit / 8);
                return Err(Silence::Late { limit, was_starved });
            }
        }
        Ok((limit - elapsed).min(limit / 8).min(LONGEST_WAIT))
    }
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
    pub fn of(child: PipedChild, console: BotConsole) -> Self {
        Self { child, console, received: Received::default(), answer_length: 0 }
    }

    /// For a process that was started for another bot. It cannot become attached.
    pub fn set_console(&mut self, console: BotConsole) {
        self.console = console;
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.status().is_some()
    }

    pub fn start(program: &Program, console: BotConsole) -> Result<Self, String> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments);
        // Python's sets would otherwise change their order from run to run.
        command.env("PYTHONHASHSEED", "0");
        let unset = program.defaults.iter().filter(|(name, _)| std::env::var_os(name).is_none());
        command.envs(unset.copied());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }

        let started = match console {
            BotConsole::Attached => {
                PipedChild::spawn(command.stderr(Stdio::inherit()), Ground::Foreground)
            }
            BotConsole::Captured | BotConsole::Echoed => {
                PipedChild::spawn(command.stderr(Stdio::piped()), Ground::Background)
            }
        };
        match started {
            Ok(child) => Ok(Self::of(child, console)),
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
        self.exchange_at_length(message, limit, || None)
    }

    /// The same for an answer that takes many steps. `next_step` is asked now and then, and gives
    /// the limit for a step that has begun since it was last asked.
    pub fn exchange_at_length(
        &mut self,
        message: &[u8],
        limit: Duration,
        mut next_step: impl FnMut() -> Option<Duration>,
    ) -> Result<(), Silence> {
        self.received.output.drain(..self.answer_length);
        self.answer_length = 0;

        let mut patience = Patience::new(limit);
        let mut has_waited = false;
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

            if has_waited {
                interrupt::check().map_err(|error| Silence::Broken(error.to_string()))?;
                if let Some(limit) = next_step() {
                    patience = Patience::new(limit);
                }
            }
            has_waited = true;

            let time_left = patience.next_wait(&self.child)?;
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
