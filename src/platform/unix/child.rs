//! A child process that never blocks us and never outlives us.

use std::io::{self, ErrorKind, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::cpu_time;
use crate::platform::{Ground, Received};

/// A shell that kills processes when its input closes. The system closes that input however we
/// end, so they do not outlive even a `kill -9`.
struct Guardian(Child);

impl Guardian {
    /// The `victim` is a process's number, or 0 for the new process group that the guardian leads.
    fn start(victim: u32) -> io::Result<Self> {
        let script = format!("trap '' HUP INT TERM; read line || kill -s KILL {victim}");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self(shell.spawn()?))
    }

    /// Lets it go without killing anything.
    fn dismiss(&mut self) {
        if let Some(mut input) = self.0.stdin.take() {
            input.write_all(b"\n").ok();
        }
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        // `wait` closes the input first.
        self.0.wait().ok();
    }
}

/// Appends what is ready. False at the end of the stream.
fn read_ready(source: impl AsFd, buffer: &mut Vec<u8>) -> bool {
    let mut chunk = [MaybeUninit::uninit(); 8192];
    match rustix::io::read(source, &mut chunk) {
        Ok((bytes, _unused)) => {
            buffer.extend_from_slice(bytes);
            !bytes.is_empty()
        }
        Err(cause) => cause == Errno::AGAIN || cause == Errno::INTR,
    }
}

pub struct PipedChild {
    child: Child,
    guardian: Guardian,
    ground: Ground,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
}

impl PipedChild {
    /// Starts the command with pipes for its input and output. The caller chooses its stderr.
    pub fn spawn(command: &mut Command, ground: Ground) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child;
        let guardian;
        match ground {
            Ground::Background => {
                guardian = Guardian::start(0)?;
                child = command.process_group(guardian.0.id() as i32).spawn()?;
            }
            // Only our own process group may read the terminal, so the child stays in it.
            Ground::Foreground => {
                child = command.spawn()?;
                guardian = Guardian::start(child.id())?;
            }
        }

        let input = child.stdin.take().expect("the input is piped");
        let output = child.stdout.take().expect("the output is piped");
        let errors = child.stderr.take();
        ioctl_fionbio(&input, true)?;
        ioctl_fionbio(&output, true)?;
        if let Some(errors) = &errors {
            ioctl_fionbio(errors, true)?;
        }
        Ok(Self { child, guardian, ground, input: Some(input), output, errors })
    }

    /// Writes what the child can take now, and returns the rest.
    pub fn send<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let Some(input) = &mut self.input else { return &[] };
        match input.write(bytes) {
            Ok(written) => &bytes[written..],
            Err(cause)
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                bytes
            }
            // It has stopped listening; what it wrote before may still say why.
            Err(_) => &[],
        }
    }

    /// Waits until the child has written, or can take more if `is_sending`, and takes that in.
    pub fn receive(&mut self, received: &mut Received, is_sending: bool, longest: Duration) {
        // The list is an array, so that a move allocates nothing. Only `count` places are in use.
        let mut watched = [(); 3].map(|()| PollFd::new(&self.output, PollFlags::IN));
        let mut count = 1;
        if let Some(errors) = &self.errors {
            watched[count] = PollFd::new(errors, PollFlags::IN);
            count += 1;
        }
        if is_sending && let Some(input) = &self.input {
            watched[count] = PollFd::new(input, PollFlags::OUT);
            count += 1;
        }
        // macOS refuses a wait of more than 24 days. The caller waits again if need be.
        let longest = Timespec::try_from(longest.min(Duration::from_secs(3600))).ok();
        poll(&mut watched[..count], longest.as_ref()).ok();

        let [has_output, has_errors, _] = watched.map(|pipe| !pipe.revents().is_empty());
        if has_errors {
            self.receive_errors(received);
        }
        if has_output {
            received.has_ended = !read_ready(&self.output, &mut received.output);
        }
    }

    /// Takes in a piece of stderr, if one is ready. Returns whether there was one.
    pub fn receive_errors(&mut self, received: &mut Received) -> bool {
        let before = received.errors.len();
        if let Some(errors) = &self.errors
            && !read_ready(errors, &mut received.errors)
        {
            self.errors = None;
        }
        received.errors.len() > before
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Absent while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok()??;
        // The system may now give the child's number to another process.
        if self.ground == Ground::Foreground {
            self.guardian.dismiss();
        }
        Some(status)
    }

    /// Ends it at once. What it has written to stderr can still be received.
    pub fn kill(&mut self) {
        self.child.kill().ok();
        if self.ground == Ground::Foreground {
            self.guardian.dismiss();
        }
        self.child.wait().ok();
    }

    /// The CPU time that it has used so far, with that of its own children.
    pub fn cpu_time(&self) -> Option<Duration> {
        cpu_time::of_process_tree(self.child.id())
    }
}
