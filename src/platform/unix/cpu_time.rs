//! The CPU time of another process, to the nanosecond.

use std::time::Duration;

/// The time that all threads of a process have used so far.
#[cfg(target_os = "linux")]
pub fn of_process(id: u32) -> Option<Duration> {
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
pub fn of_process(id: u32) -> Option<Duration> {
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
pub fn of_process(_id: u32) -> Option<Duration> {
    None
}
