//! Stopping a job from another thread, as Ctrl-C in a Python session must. The command line has
//! no need of this: it ends the whole process.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Result, failed};

/// Copies share one flag. The threads that a job starts take a copy from their parent.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

thread_local! {
    static WATCHED: RefCell<Interrupt> = RefCell::default();
}

impl Interrupt {
    pub fn of_this_thread() -> Self {
        WATCHED.with_borrow(Self::clone)
    }

    /// Makes [`check`] on this thread go by this flag.
    pub fn watch(&self) {
        WATCHED.set(self.clone());
    }

    #[cfg(feature = "python")]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[cfg(feature = "python")]
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Fails once this thread's job has been told to stop. Long loops call it now and then.
pub fn check() -> Result<()> {
    if WATCHED.with_borrow(|interrupt| interrupt.0.load(Ordering::Relaxed)) {
        return Err(failed!("interrupted"));
    }
    Ok(())
}
