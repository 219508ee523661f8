//! A child process that never blocks us and never outlives us.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::cpu_time;
use super::guardian::Guardian;
use crate::platform::{Cradle, Ground, Received};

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

/// A pipe for the input, the output and stderr, one for the exit status, and one to the guardian.
const FILES_OF_A_CHILD: u64 = 5;
/// For the run's own files.
const SPARE_FILES: u64 = 64;

/// How many children we can have at once. The first call raises the limit on open files, which is
/// only 256 on macOS.
pub fn most_at_once() -> usize {
    /// macOS refuses more, even where it names no highest limit.
    const MOST_FILES: u64 = 10_240;
    static FILES: LazyLock<u64> = LazyLock::new(|| {
        let limit = getrlimit(Resource::Nofile);
        let now = limit.current.unwrap_or(MOST_FILES);
        let wanted = limit.maximum.unwrap_or(MOST_FILES).min(MOST_FILES).max(now);
        let raised = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
        if raised.is_ok() { wanted } else { now }
    });
    (FILES.saturating_sub(SPARE_FILES) / FILES_OF_A_CHILD) as usize
}

enum Origin {
    Spawned(Child),
    /// Another process has forked it, and writes its exit status to this pipe.
    Forked {
        id: u32,
        status: PipeReader,
        ended: Option<ExitStatus>,
    },
}

pub struct PipedChild {
    origin: Origin,
    guardian: Guardian,
    input: Option<File>,
    output: OwnedFd,
    errors: Option<OwnedFd>,
}

impl PipedChild {
    fn new(
        origin: Origin,
        guardian: Guardian,
        [input, output]: [OwnedFd; 2],
        errors: Option<OwnedFd>,
    ) -> io::Result<Self> {
        for pipe in [&input, &output].into_iter().chain(&errors) {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(Self { origin, guardian, input: Some(input.into()), output, errors })
    }

    /// Starts the command with pipes for its input and output. The caller chooses its stderr.
    pub fn spawn(command: &mut Command, ground: Ground) -> io::Result<Self> {
        most_at_once();
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child;
        let guardian;
        match ground {
            Ground::Background => {
                guardian = Guardian::of_new_group()?;
                child = command.process_group(guardian.id() as i32).spawn()?;
            }
            // Only our own process group may read the terminal, so the child stays in it.
            Ground::Foreground => {
                child = command.spawn()?;
                guardian = Guardian::of_process(child.id())?;
            }
        }

        let input = child.stdin.take().expect("the input is piped").into();
        let output = child.stdout.take().expect("the output is piped").into();
        let errors = child.stderr.take().map(OwnedFd::from);
        Self::new(Origin::Spawned(child), guardian, [input, output], errors)
    }

    /// Takes over the copy that `fork` has another process make of itself, and whose number it
    /// returns. Only on Linux is a fork safe once libraries are loaded.
    pub fn forked(fork: impl FnOnce(&Cradle) -> Option<u32>) -> Option<Self> {
        if !cfg!(target_os = "linux") {
            return None;
        }
        let (its_input, input) = io::pipe().ok()?;
        let (output, its_output) = io::pipe().ok()?;
        let (errors, its_errors) = io::pipe().ok()?;
        let (status, its_status) = io::pipe().ok()?;
        ioctl_fionbio(&status, true).ok()?;

        let guardian = Guardian::of_new_group().ok()?;
        let mut cradle = Cradle { group: guardian.id(), pipes: Vec::new() };
        for pipe in [its_input.as_fd(), its_output.as_fd(), its_errors.as_fd(), its_status.as_fd()]
        {
            let path = format!("/proc/{}/fd/{}", std::process::id(), pipe.as_raw_fd());
            let inode = std::fs::metadata(&path).ok()?.ino();
            cradle.pipes.push((path, inode));
        }
        let origin = Origin::Forked { id: fork(&cradle)?, status, ended: None };
        Self::new(origin, guardian, [input.into(), output.into()], Some(errors.into())).ok()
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
        if !self.guardian.is_ours() {
            return Some(ExitStatus::default());
        }
        match &mut self.origin {
            Origin::Spawned(child) => {
                let status = child.try_wait().ok()??;
                self.guardian.note_end();
                Some(status)
            }
            Origin::Forked { ended: Some(status), .. } => Some(*status),
            Origin::Forked { status, ended, .. } => {
                let mut digits = [0; 16];
                let length = status.read(&mut digits).ok()?;
                // If its parent is gone, nobody knows more than that it is about to be killed.
                let told = String::from_utf8_lossy(&digits[..length]).parse();
                Some(*ended.insert(ExitStatus::from_raw(told.unwrap_or(libc::SIGKILL))))
            }
        }
    }

    /// Ends it at once. What it has written to stderr can still be received.
    pub fn kill(&mut self) {
        self.guardian.kill_group();
        if let Origin::Spawned(child) = &mut self.origin {
            child.kill().ok();
            self.guardian.note_end();
            child.wait().ok();
        }
    }

    /// The CPU time that it has used so far, with that of its own children.
    pub fn cpu_time(&self) -> Option<Duration> {
        cpu_time::of_process_tree(match &self.origin {
            Origin::Spawned(child) => child.id(),
            Origin::Forked { id, .. } => *id,
        })
    }
}
