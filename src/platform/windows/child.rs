//! A child process that never blocks us and never outlives us.
//!
//! Windows cannot wait for these pipes with a time limit. So the input and the output each have a
//! thread, which ends when the child does. We look at stderr ourselves, so that whatever the child
//! printed before an answer is there when the answer is.

use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use windows_sys::Win32::System::Pipes::PeekNamedPipe;

use super::job::Job;
use crate::platform::{Cradle, Ground, Received};

const CHUNK_BYTES: usize = 8192;
/// How long we wait for output before we look at stderr and the input again.
const LONGEST_WAIT: Duration = Duration::from_millis(5);

/// Whether reading from a pipe would give something at once.
fn is_ready(pipe: &ChildStderr) -> bool {
    let mut bytes = 0;
    // SAFETY: the handle is open, and only `bytes` is written to. The other places may be null.
    unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut());
    }
    bytes > 0
}

fn start_reader(mut pipe: ChildStdout) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, pieces) = mpsc::sync_channel(1);
    thread::Builder::new().spawn(move || {
        let mut chunk = [0; CHUNK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut chunk) {
            if sender.send(chunk[..length].to_vec()).is_err() {
                return;
            }
        }
    })?;
    Ok(pieces)
}

fn start_writer(mut pipe: ChildStdin) -> io::Result<SyncSender<Vec<u8>>> {
    let (sender, messages) = mpsc::sync_channel::<Vec<u8>>(1);
    thread::Builder::new().spawn(move || {
        for message in messages {
            if pipe.write_all(&message).is_err() {
                return;
            }
        }
    })?;
    Ok(sender)
}

/// Windows has no limit that a run could reach.
pub fn most_at_once() -> usize {
    usize::MAX
}

pub struct PipedChild {
    child: Child,
    job: Job,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    errors: Option<ChildStderr>,
}

impl PipedChild {
    /// Starts the command with pipes for its input and output. The caller chooses its stderr.
    pub fn spawn(command: &mut Command, ground: Ground) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        // Python would use an old code page for its pipes, and crash on `print("♥")`.
        command.env("PYTHONIOENCODING", "utf-8");
        let job = Job::new()?;
        let mut child = job.spawn(command, ground)?;

        let input = start_writer(child.stdin.take().expect("the input is piped"))?;
        let output = start_reader(child.stdout.take().expect("the output is piped"))?;
        let errors = child.stderr.take();
        Ok(Self { child, job, input: Some(input), output, errors })
    }

    /// Windows cannot fork.
    pub fn forked(_fork: impl FnOnce(&Cradle) -> Option<u32>) -> Option<Self> {
        None
    }

    /// Writes what the child can take now, and returns the rest.
    pub fn send<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let Some(input) = &self.input else { return &[] };
        match input.try_send(bytes.to_vec()) {
            Err(TrySendError::Full(_)) => bytes,
            // If it has stopped listening, what it wrote before may still say why.
            Ok(()) | Err(TrySendError::Disconnected(_)) => &[],
        }
    }

    /// Waits a moment for the child to write, and takes that in.
    pub fn receive(&mut self, received: &mut Received, _is_sending: bool, longest: Duration) {
        let is_printing = self.receive_errors(received);
        let wait = if is_printing { Duration::ZERO } else { longest.min(LONGEST_WAIT) };
        match self.output.recv_timeout(wait) {
            Ok(piece) => received.output.extend(piece),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => received.has_ended = true,
        }
    }

    /// Takes in a piece of stderr, if one is ready. Returns whether there was one.
    pub fn receive_errors(&mut self, received: &mut Received) -> bool {
        let Some(errors) = &mut self.errors else { return false };
        if !is_ready(errors) {
            return false;
        }
        let mut chunk = [0; CHUNK_BYTES];
        let length = errors.read(&mut chunk).unwrap_or(0);
        received.errors.extend_from_slice(&chunk[..length]);
        length > 0
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Absent while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// Ends it at once. What it has written to stderr can still be received.
    pub fn kill(&mut self) {
        self.job.kill();
        self.child.wait().ok();
    }

    /// The CPU time that it and its own children have used so far.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.job.cpu_time(&self.child)
    }
}
