//! The CPU time of this thread. Windows tells seconds only in steps of 1/64, but cycles exactly.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Threading::GetCurrentThread;
use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;

fn cycles() -> Option<u64> {
    let mut cycles = 0;
    // SAFETY: the handle stands for this thread, and the call only writes to the variable.
    let is_known = unsafe { QueryThreadCycleTime(GetCurrentThread(), &mut cycles) } != 0;
    is_known.then_some(cycles)
}

/// The most that a few short spells of work show, since a thread that has to wait counts fewer.
fn cycles_a_second() -> Option<f64> {
    let mut most: f64 = 0.0;
    for _ in 0..5 {
        let started = Instant::now();
        let before = cycles()?;
        while started.elapsed() < Duration::from_micros(500) {
            std::hint::spin_loop();
        }
        most = most.max(cycles()?.saturating_sub(before) as f64 / started.elapsed().as_secs_f64());
    }
    (most > 0.0).then_some(most)
}

/// The time that this thread has used so far.
pub fn of_this_thread() -> Option<Duration> {
    static RATE: LazyLock<Option<f64>> = LazyLock::new(cycles_a_second);
    let rate = (*RATE)?;
    Duration::try_from_secs_f64(cycles()? as f64 / rate).ok()
}
