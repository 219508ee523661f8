//! A child process that is asked one line at a time, with a limit on every wait.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::bots::Forfeit;
use crate::input::limits::REPLY_BYTES;

/// How much of the end of stderr is kept.
const KEPT_STDERR: usize = 4096;
/// How long a bot gets to leave by itself.
const GRACE: Duration = Duration::from_millis(500);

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
    stderr: Vec<u8>,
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
    fn spawn(program: &Program) -> io::Result<Self> {
        let guardian = Guardian::start()?;
        let mut command = Command::new(&program.path);
        // Python's sets would otherwise change their order from run to run.
        command
            .args(&program.arguments)
            .env("PYTHONHASHSEED", "0")
            .process_group(guardian.0.id() as i32);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.expect("all three are piped");
        rustix::io::ioctl_fionbio(&input, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        rustix::io::ioctl_fionbio(&errors, true)?;
        Ok(Self {
            child,
            _guardian: guardian,
            input: Some(input),
            output,
            errors: Some(errors),
            received: Vec::new(),
            stderr: Vec::new(),
        })
    }

    pub fn start(program: &Program) -> Result<Self, Forfeit> {
        Self::spawn(program).map_err(|cause| {
            Forfeit::new(format!(
                "cannot run `{}`: {cause}. Check its path, and that it is executable",
                program.path
            ))
        })
    }

    /// Whether there was more.
    fn take_in_stderr(&mut self) -> bool {
        let before = self.stderr.len();
        self.errors.take_if(|errors| !read_ready(errors, &mut self.stderr));
        let grew = self.stderr.len() > before;
        self.stderr.drain(..self.stderr.len().saturating_sub(KEPT_STDERR));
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

    fn exchange(&mut self, message: &str, limit: Duration) -> Result<Vec<u8>, String> {
        let (started, mut unsent) = (Instant::now(), message.as_bytes());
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
                return Ok(self.received.drain(..=end).collect());
            }
            if self.received.len() > REPLY_BYTES {
                return Err(format!("it wrote over {REPLY_BYTES} bytes without ending the line"));
            }
            let late = || {
                format!(
                    "it did not answer within {} s. Flush each answer, or raise --move-time",
                    limit.as_secs_f64()
                )
            };
            if self.wait(!unsent.is_empty(), limit.checked_sub(started.elapsed()).ok_or_else(late)?)
            {
                self.take_in_stderr();
            }
            if !read_ready(&mut self.output, &mut self.received) {
                return Err(self.ending().map_or("it closed its output".into(), |status| {
                    format!("it ended without an answer ({status})")
                }));
            }
        }
    }

    /// Sends a line and reads the answer. After a fault, the process is of no more use.
    pub fn ask<T>(
        &mut self,
        message: &str,
        limit: Duration,
        read: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<T, Forfeit> {
        self.exchange(message, limit).and_then(|line| read(&line)).map_err(|reason| {
            self.child.kill().ok();
            self.child.wait().ok();
            // A pipe holds at most this many chunks, unless a child of the bot keeps writing.
            (0..128).take_while(|_| self.take_in_stderr()).count();
            Forfeit { reason, stderr: String::from_utf8_lossy(&self.stderr).into() }
        })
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
