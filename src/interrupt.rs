//! Stopping a job from another thread, as Ctrl-C in a Python session must. The command line has
//! no need of this: it ends the whole process.

use std::cell::Cell;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::error::{Result, failed};

/// Copies share one flag. The threads that a job starts take a copy from their parent.
#[derive(Clone, Default)]
pub struct Interrupt(Option<Arc<AtomicBool>>);

thread_local! {
    static WATCHED: RefCell<Interrupt> = RefCell::default();
    /// On a thread that must look out for Ctrl-C itself. It raises the flag if need be.
    pub static LOOKOUT: Cell<Option<fn()>> = const { Cell::new(None) };
}

impl Interrupt {
    pub fn of_this_thread() -> Self {
        WATCHED.with_borrow(Self::clone)
    }

    /// Makes [`check`] on this thread go by this flag.
    pub fn watch(&self) {
        WATCHED.set(self.clone());
    }
}

#[cfg(feature = "python")]
impl Interrupt {
    pub fn of_new_job() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn is_of_a_job(&self) -> bool {
        self.0.is_some()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    pub fn raise(&self) {
        if let Some(flag) = &self.0 {
            flag.store(true, Ordering::Relaxed);
        }
    }
}

/// Fails once this thread's job has been told to stop. Long loops call it now and then.
pub fn check() -> Result<()> {
    if let Some(look) = LOOKOUT.get() {
        look();
    }
    if WATCHED.with_borrow(|interrupt| {
        interrupt.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }) {
        return Err(failed!("interrupted"));
    }
    Ok(())
}

/// For a loop that cannot fail. It may stop early, since [`check`] will keep its result from being stored.
pub fn is_raised() -> bool {
    check().is_err()
}

/// Runs a library's work, which never calls [`check`]. If the job is told to stop, the work is left to
/// end by itself.
pub fn abandonable<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if Interrupt::of_this_thread().0.is_none() {
        return work();
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()).ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(failed!("a library broke down")),
        }
    }
}

/// The first few items, and the others until the job is told to stop. For work that cannot fail, as a search must name some move.
pub fn while_wanted<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    // Asking for each would slow a tight loop down.
    const BETWEEN_CHECKS: usize = 64;
    let is_wanted = |index: usize| !(index + 1).is_multiple_of(BETWEEN_CHECKS) || !is_raised();
    items
        .into_iter()
        .enumerate()
        .take_while(move |(index, _)| is_wanted(*index))
        .map(|(_, item)| item)
}
