//! Threads that stay for many short rounds of work.
//!
//! Starting a thread, or waking one that sleeps, takes as long as a good part of such a round. So
//! these threads stay awake for a moment when they have nothing to do.

use std::ops::Range;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// How long a thread looks out for its turn before it goes to sleep.
const WAKEFUL: Duration = Duration::from_millis(2);

#[derive(Default)]
struct Board {
    /// The tasks of this round that no thread has started.
    open: Range<usize>,
    /// The tasks of this round that are open or under way.
    unfinished: usize,
    is_dismissed: bool,
}

pub struct Crew<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    board: Mutex<Board>,
    changed: Condvar,
}

/// Sends all threads home when one of them leaves, also by a panic.
struct Dismissal<'a>(&'a Crew<'a>);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.board.lock().is_dismissed = true;
        self.0.changed.notify_all();
    }
}

impl Crew<'_> {
    /// Waits until the board is ready. Returns false if the crew is dismissed instead.
    fn wait_until(&self, is_ready: impl Fn(&Board) -> bool) -> bool {
        let must_wait = |board: &mut Board| !board.is_dismissed && !is_ready(board);
        let started = Instant::now();
        while must_wait(&mut self.board.lock()) && started.elapsed() < WAKEFUL {
            std::thread::yield_now();
        }
        let mut board = self.board.lock();
        self.changed.wait_while(&mut board, must_wait);
        !board.is_dismissed
    }

    fn do_open_tasks(&self) {
        loop {
            let Some(task) = self.board.lock().open.next() else { return };
            (self.work)(task);

            let mut board = self.board.lock();
            board.unfinished -= 1;
            if board.unfinished == 0 {
                drop(board);
                self.changed.notify_all();
            }
        }
    }

    fn help(&self) {
        let _dismissal = Dismissal(self);
        while self.wait_until(|board| !board.open.is_empty()) {
            self.do_open_tasks();
        }
    }

    /// Has the work done for each number below `tasks`, and returns when all are finished.
    pub fn run_round(&self, tasks: usize) {
        let mut board = self.board.lock();
        board.open = 0..tasks;
        board.unfinished = tasks;
        drop(board);
        self.changed.notify_all();

        self.do_open_tasks();
        let is_finished = self.wait_until(|board| board.unfinished == 0);
        assert!(is_finished, "a thread of the crew has panicked");
    }
}

/// Calls `lead` with a crew that does `work` on `threads` threads, of which this is one.
pub fn with_crew<T>(
    threads: usize,
    work: impl Fn(usize) + Sync,
    lead: impl FnOnce(&Crew) -> T,
) -> T {
    let crew = Crew { work: &work, board: Mutex::default(), changed: Condvar::new() };
    std::thread::scope(|scope| {
        let _dismissal = Dismissal(&crew);
        for _ in 1..threads {
            // If the system has no thread to spare, the others do its share.
            drop(std::thread::Builder::new().spawn_scoped(scope, || crew.help()));
        }
        lead(&crew)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn each_round_does_each_task_once_before_it_returns() {
        for threads in [1, 2, 5] {
            let counts = Mutex::new([0; 7]);
            let count = |task: usize| counts.lock()[task] += 1;
            with_crew(threads, count, |crew| {
                for round in 1..=50 {
                    crew.run_round(7);
                    assert_eq!(*counts.lock(), [round; 7]);
                }
            });
        }
    }

    #[test]
    #[should_panic(expected = "a thread of the crew has panicked")]
    fn a_panic_on_another_thread_does_not_leave_the_lead_waiting() {
        let lead = std::thread::current().id();
        let both_at_work = Barrier::new(2);
        let work = |_| {
            both_at_work.wait();
            assert_eq!(std::thread::current().id(), lead);
        };
        with_crew(2, work, |crew| crew.run_round(2));
    }
}
