//! The CPU time of this thread or of another process, to the nanosecond.

use std::time::Duration;

/// The time that all threads of a process have used so far.
#[cfg(target_os = "linux")]
fn of_process(id: u32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call only writes to the variable that it is given.
    let is_known = unsafe {
        libc::clock_getcpuclockid(id as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The time that all threads of a process have used so far.
#[cfg(target_os = "macos")]
fn of_process(id: u32) -> Option<Duration> {
    /// The length of a tick in nanoseconds, which is 1 on Intel but not on ARM.
    #[repr(C)]
    struct Tick {
        numerator: u32,
        denominator: u32,
    }
    unsafe extern "C" {
        fn mach_timebase_info(tick: &mut Tick) -> libc::c_int;
    }

    let mut tick = Tick { numerator: 0, denominator: 0 };
    // SAFETY: the record holds only integers, so zeros are valid.
    let mut usage: libc::rusage_info_v0 = unsafe { std::mem::zeroed() };
    // SAFETY: each call only fills in its record, which is of the version that we ask for.
    let is_known = unsafe {
        libc::proc_pid_rusage(id as libc::c_int, libc::RUSAGE_INFO_V0, (&raw mut usage).cast()) == 0
            && mach_timebase_info(&mut tick) == 0
    };
    if !is_known {
        return None;
    }

    let ticks = usage.ri_user_time + usage.ri_system_time;
    let nanoseconds = (ticks * u64::from(tick.numerator)).checked_div(tick.denominator.into())?;
    Some(Duration::from_nanos(nanoseconds))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn of_process(_id: u32) -> Option<Duration> {
    None
}

/// The same with that of the processes below it, such as the bot that a shell script has started.
pub fn of_process_tree(id: u32) -> Option<Duration> {
    let below: Duration = children_of(id).into_iter().filter_map(of_process_tree).sum();
    Some(of_process(id)? + below)
}

#[cfg(not(target_os = "macos"))]
fn children_of(id: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
        let listed = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(listed.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
    }
    children
}

#[cfg(target_os = "macos")]
fn children_of(id: u32) -> Vec<u32> {
    let mut children = [0_u32; 256];
    let bytes = size_of_val(&children) as libc::c_int;
    // SAFETY: the call writes at most so many bytes into the list.
    unsafe { libc::proc_listchildpids(id as libc::pid_t, children.as_mut_ptr().cast(), bytes) };
    children.into_iter().filter(|&child| child != 0).collect()
}

/// The time that this thread has used so far.
pub fn of_this_thread() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}
