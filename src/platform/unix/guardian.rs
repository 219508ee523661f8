//! A shell that kills processes when its input closes. The system closes that input however we
//! end, so they do not outlive even a `kill -9`.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

pub struct Guardian {
    shell: Child,
    leads_group: bool,
    /// Our process's number when it was started.
    owner: u32,
}

impl Guardian {
    /// For the shell's `kill`, a `victim` of 0 is its own process group.
    fn start(victim: u32) -> io::Result<Self> {
        let script = format!("trap '' HUP INT TERM; read line || kill -s KILL {victim}");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { shell: shell.spawn()?, leads_group: victim == 0, owner: std::process::id() })
    }

    /// It guards every process that joins the group with its [`id`](Self::id).
    pub fn of_new_group() -> io::Result<Self> {
        Self::start(0)
    }

    pub fn of_process(id: u32) -> io::Result<Self> {
        Self::start(id)
    }

    pub fn id(&self) -> u32 {
        self.shell.id()
    }

    /// False in a fork of the Python program that uses us, which must leave our children alone.
    pub fn is_ours(&self) -> bool {
        self.owner == std::process::id()
    }

    /// Hears that the child has ended, whose number the system may now give to another process.
    pub fn note_end(&mut self) {
        if !self.leads_group
            && let Some(mut input) = self.shell.stdin.take()
        {
            input.write_all(b"\n").ok();
        }
    }

    /// Ends the group that it leads, if it leads one.
    pub fn kill_group(&self) {
        if self.leads_group && self.is_ours() {
            kill_process_group(Pid::from_child(&self.shell), Signal::KILL).ok();
        }
    }
}

impl Drop for Guardian {
    fn drop(&mut self) {
        // Closing its input would not do: a fork of ours may hold that pipe open.
        self.kill_group();
        self.shell.wait().ok();
    }
}
