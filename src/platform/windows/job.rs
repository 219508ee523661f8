//! A job object: a group of processes that the system ends when our handle to it closes.
//!
//! The handle closes however we end, so no process of the job outlives even a killed runner.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes,
};

use crate::platform::Ground;

/// Windows counts time in units of 100 ns.
const NANOSECONDS_IN_UNIT: u64 = 100;

// The standard library keeps no handle to a child's first thread, so the whole process is resumed.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Most calls to Windows return 0 when they fail.
fn checked(outcome: i32) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub struct Job(OwnedHandle);

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null.
        let handle = unsafe { CreateJobObjectW(null(), null()) };
        if handle.is_null() {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the handle is new, so nothing else closes it.
        let job = Self(unsafe { OwnedHandle::from_raw_handle(handle) });

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag keeps a crash from opening a dialogue that waits for a click.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the record is of the kind and the size that are named.
        checked(unsafe {
            SetInformationJobObject(
                handle,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(job)
    }

    /// Starts a process in the job. It starts paused, so that it has no child before it is in.
    pub fn spawn(&self, command: &mut Command, ground: Ground) -> io::Result<Child> {
        let flags = match ground {
            Ground::Foreground => CREATE_SUSPENDED,
            Ground::Background => CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP,
        };
        let mut child = command.creation_flags(flags).spawn()?;
        if let Err(cause) = self.take_in_and_resume(&child) {
            child.kill().ok();
            return Err(cause);
        }
        Ok(child)
    }

    fn take_in_and_resume(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle())
        })?;
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it stays paused (status {status:#x})"))),
        }
    }

    /// Ends all its processes.
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// The CPU time of all its processes. The `python.exe` of a virtual environment only starts the
    /// real one, so the time of the `first` process alone would not do.
    pub fn cpu_time(&self, first: &Child) -> Option<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the record is of the kind and the size that are named.
        checked(unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut account).cast(),
                size_of_val(&account) as u32,
                null_mut(),
            )
        })
        .ok()?;

        let units = match account.TotalUserTime + account.TotalKernelTime {
            // Wine keeps no account for a job.
            0 => units_of_process(first)?,
            units => units as u64,
        };
        Some(Duration::from_nanos(units * NANOSECONDS_IN_UNIT))
    }
}

fn units_of_process(child: &Child) -> Option<u64> {
    let [mut started, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the call only writes to the four variables.
    checked(unsafe {
        GetProcessTimes(child.as_raw_handle(), &mut started, &mut ended, &mut kernel, &mut user)
    })
    .ok()?;

    let units = |time: FILETIME| (u64::from(time.dwHighDateTime) << 32) | time.dwLowDateTime as u64;
    Some(units(kernel) + units(user))
}
