//! A child process that is asked one line at a time, with a limit on every wait.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::input::limits::REPLY_BYTES;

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

/// A shell that leads the bot's process group, and kills that group when its input closes. The system closes it
/// however this process ends, so neither the bot nor its children outlive even a `kill -9`.
struct Guardian(Child);

impl Guardian {
    fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        // `wait` closes the input first.
        self.0.wait().ok();
    }
}

pub struct Process {
    child: Child,
    _guardian: Guardian,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    received: Vec<u8>,
    /// The length of the last answer, which is at the start of `received`.
    answer_length: usize,
    stderr: Vec<u8>,
    console: BotConsole,
}

/// Appends what is ready. False at the end of the stream.
fn read_ready(source: &mut impl Read, buffer: &mut Vec<u8>) -> bool {
    let mut chunk = [0; 8192];
    match source.read(&mut chunk) {
        Ok(length) => {
            buffer.extend_from_slice(&chunk[..length]);
            length > 0
        }
        Err(cause) => matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
    }
}

impl Process {
    fn spawn(program: &Program, console: BotConsole) -> io::Result<Self> {
        let guardian = Guardian::start()?;
        let mut command = Command::new(&program.path);
        // Python's sets would otherwise change their order from run to run.
        command
            .args(&program.arguments)
            .env("PYTHONHASHSEED", "0")
            .process_group(guardian.0.id() as i32);
        let stderr =
            if console == BotConsole::Attached { Stdio::inherit() } else { Stdio::piped() };
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr).spawn()?;
        let input = child.stdin.take().expect("it is piped");
        let output = child.stdout.take().expect("it is piped");
        let errors = child.stderr.take();
        rustix::io::ioctl_fionbio(&input, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        if let Some(errors) = &errors {
            rustix::io::ioctl_fionbio(errors, true)?;
        }
        Ok(Self {
            child,
            _guardian: guardian,
            input: Some(input),
            output,
            errors,
            console,
            answer_length: 0,
            received: Vec::new(),
            stderr: Vec::new(),
        })
    }

    pub fn start(program: &Program, console: BotConsole) -> Result<Self, String> {
        Self::spawn(program, console).map_err(|cause| {
            let path = &program.path;
            format!("cannot run `{path}`: {cause}. Check its path, and that it is executable")
        })
    }

    /// Whether there was more.
    fn take_in_stderr(&mut self) -> bool {
        let before = self.stderr.len();
        self.errors.take_if(|errors| !read_ready(errors, &mut self.stderr));
        let grew = self.stderr.len() > before;
        if self.console == BotConsole::Echoed {
            io::stderr().write_all(&self.stderr[before..]).ok();
        }
        self.stderr.drain(..self.stderr.len().saturating_sub(KEPT_OUTPUT));
        grew
    }

    /// Waits until the bot has written, or can take more if `is_writing`. True if stderr has something.
    fn wait(&self, is_writing: bool, longest: Duration) -> bool {
        let mut watched = vec![PollFd::new(&self.output, PollFlags::IN)];
        watched.extend(self.errors.iter().map(|errors| PollFd::new(errors, PollFlags::IN)));
        watched.extend(
            self.input
                .iter()
                .filter(|_| is_writing)
                .map(|input| PollFd::new(input, PollFlags::OUT)),
        );
        poll(&mut watched, Timespec::try_from(longest).ok().as_ref()).ok();
        self.errors.is_some() && !watched[1].revents().is_empty()
    }

    /// Its exit status, if it ends within the grace.
    fn ending(&mut self) -> Option<String> {
        let started = Instant::now();
        while started.elapsed() < GRACE {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status.to_string());
            }
            self.take_in_stderr();
            std::thread::sleep(Duration::from_millis(1));
        }
        None
    }

    /// Sends a message and waits for one line, which is then `answer()`.
    pub fn exchange(&mut self, message: &[u8], limit: Duration) -> Result<(), Silence> {
        self.received.drain(..std::mem::take(&mut self.answer_length));
        let started = Instant::now();
        let mut unsent = message;
        loop {
            if let Some(input) = self.input.as_mut().filter(|_| !unsent.is_empty()) {
                match input.write(unsent) {
                    Ok(written) => unsent = &unsent[written..],
                    Err(cause)
                        if matches!(
                            cause.kind(),
                            ErrorKind::WouldBlock | ErrorKind::Interrupted
                        ) => {}
                    // It has stopped listening; what it wrote before may still say why.
                    Err(_) => unsent = &[],
                }
            }
            self.received.drain(..self.received.len() - self.received.trim_ascii_start().len());
            if let Some(end) = memchr::memchr(b'\n', &self.received).filter(|_| unsent.is_empty()) {
                self.answer_length = end + 1;
                return Ok(());
            }
            if self.received.len() > REPLY_BYTES {
                return Err(Silence::Broken(format!(
                    "it wrote over {REPLY_BYTES} bytes without ending the line"
                )));
            }
            if self.wait(
                !unsent.is_empty(),
                limit.checked_sub(started.elapsed()).ok_or(Silence::Late)?,
            ) {
                self.take_in_stderr();
            }
            if !read_ready(&mut self.output, &mut self.received) {
                return Err(Silence::Broken(match self.ending() {
                    Some(status) => format!("it ended without an answer ({status})"),
                    None => "it closed its output".into(),
                }));
            }
        }
    }

    /// The line that answered the last message, with its newline.
    pub fn answer(&self) -> &[u8] {
        &self.received[..self.answer_length]
    }

    /// What it has printed since the last call. Also after `kill`.
    pub fn take_output(&mut self) -> Vec<u8> {
        // A pipe holds at most this many chunks, unless a child of the bot keeps writing.
        for _ in 0..128 {
            if !self.take_in_stderr() {
                break;
            }
        }
        std::mem::take(&mut self.stderr)
    }

    /// The CPU time that it has used so far, if the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        let figures =
            std::fs::read_to_string(format!("/proc/{}/schedstat", self.child.id())).ok()?;
        figures.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    }

    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        if self.ending().is_none() {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
