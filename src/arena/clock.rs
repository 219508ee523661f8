//! The CPU time that a bot takes for its moves.

use std::time::{Duration, Instant};

use crate::bots::Player;
use crate::platform::cpu_time;

/// A thread that has had to wait for the CPU has lost more time than this.
const SHORTEST_WAIT: Duration = Duration::from_micros(5);

/// How long a player's timed moves took.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    pub moves: u64,
    pub spent: Duration,
}

impl Clock {
    pub fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.spent += other.spent;
    }

    /// Adds what an outside bot has computed in its own processes, once they have ended.
    pub fn add_processes_of(&mut self, player: &Player) {
        self.spent += player.time_in_processes();
    }

    /// The mean, or 0 if no move was timed.
    pub fn seconds_per_move(&self) -> f64 {
        self.spent.as_secs_f64() / self.moves.max(1) as f64
    }
}

/// Times the moves of one deal, without the time in which this thread did not run.
///
/// Asking the system for CPU time takes far longer than a simple bot's move. So moves are timed by
/// the clock on the wall, and only after a long one is the system asked how much of it was waiting.
pub struct Stopwatch {
    asked_at: Instant,
    cpu_time: Option<Duration>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { cpu_time: cpu_time::of_this_thread(), asked_at: Instant::now() }
    }

    /// The CPU time of a move that began at `started`, and has just ended.
    pub fn since(&mut self, started: Instant) -> Duration {
        let elapsed = started.elapsed();
        if elapsed < SHORTEST_WAIT {
            return elapsed;
        }
        let before = std::mem::replace(self, Self::start());
        let (Some(then), Some(now)) = (before.cpu_time, self.cpu_time) else { return elapsed };
        let waited = (self.asked_at - before.asked_at).saturating_sub(now.saturating_sub(then));
        elapsed.saturating_sub(waited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_is_not_counted() {
        let mut stopwatch = Stopwatch::start();
        let started = Instant::now();
        std::thread::sleep(Duration::from_millis(100));
        let is_told = cpu_time::of_this_thread().is_some();
        assert_eq!(stopwatch.since(started) < Duration::from_millis(50), is_told);
    }
}
