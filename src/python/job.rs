//! Runs long work without the interpreter's lock, so that Ctrl-C and other threads get their turn.

use std::cell::{OnceCell, RefCell};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::error::{Result, failed};
use crate::interrupt::{self, Interrupt};
use crate::parallel;
use crate::stages::{Console, Context};
use crate::store::Folder;

/// How often Python is asked whether Ctrl-C was pressed.
const SIGNAL_TIME: Duration = Duration::from_millis(50);
/// As much as a main thread has. Features that are written in Python run on this thread.
const STACK_BYTES: usize = 16 << 20;

/// The context of a call that the user gave no settings but the folder.
pub fn context(dir: Option<PathBuf>) -> Context {
    let dir = dir.unwrap_or_else(|| Folder::DEFAULT.into());
    Context {
        // Another thread may change the working folder meanwhile.
        folder: Folder(std::path::absolute(&dir).unwrap_or(dir)),
        threads: parallel::cores(),
        console: Console::holding_remarks(false),
        ..Context::plain()
    }
}

/// A notebook does not show this process's stderr, so notes and warnings go through Python.
pub fn pass_on_remarks(py: Python<'_>, console: &Console) -> PyResult<()> {
    for remark in console.take_remarks() {
        py.import("schnap.errors")?.call_method1("tell", (remark.is_warning, remark.text))?;
    }
    Ok(())
}

/// A thread of a job that is in a feature of the user's.
struct Caller {
    /// As Python's `threading.get_ident` gives it.
    thread: u64,
    job: Interrupt,
}

static CALLERS: Mutex<Vec<Caller>> = Mutex::new(Vec::new());

/// Calls the user's Python code so that Ctrl-C can reach it, even in an endless loop.
pub fn call_users_code<T>(py: Python<'_>, call: impl FnOnce() -> T) -> T {
    thread_local! {
        static THREAD: OnceCell<Option<u64>> = const { OnceCell::new() };
    }
    let ask_python = || py.import("threading").ok()?.call_method0("get_ident").ok()?.extract().ok();
    let Some(thread) = THREAD.with(|known| *known.get_or_init(ask_python)) else { return call() };

    CALLERS.lock().push(Caller { thread, job: Interrupt::of_this_thread() });
    let outcome = call();
    CALLERS.lock().retain(|caller| caller.thread != thread);
    outcome
}

fn stop_users_code(py: Python<'_>, job: &Interrupt) -> PyResult<()> {
    let mut threads = Vec::new();
    for caller in CALLERS.lock().iter() {
        if caller.job.is_same(job) {
            threads.push(caller.thread);
        }
    }
    py.import("schnap.errors")?.call_method1("interrupt_threads", (threads,))?;
    Ok(())
}

/// Does the work on a thread of its own. After Ctrl-C, it waits until the work has stopped, so
/// that nothing is still writing files when the exception arrives.
pub fn run<T: Send>(
    py: Python<'_>,
    console: &Console,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let interrupt = Interrupt::of_new_job();
    let (outcome, exception) = py.detach(|| {
        std::thread::scope(|scope| {
            // Nothing is ever sent. The channel closes when the work ends, however it does.
            let (alive, watcher) = mpsc::channel::<()>();
            let worker =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _alive = alive;
                    interrupt.watch();
                    work()
                });
            let worker = match worker {
                Ok(worker) => worker,
                Err(cause) => return (Err(failed!("cannot start a thread: {cause}")), None),
            };

            let mut exception = None;
            while watcher.recv_timeout(SIGNAL_TIME) == Err(RecvTimeoutError::Timeout) {
                let checked = Python::attach(|py| {
                    py.check_signals()?;
                    pass_on_remarks(py, console)
                });
                if let Err(raised) = checked {
                    interrupt.raise();
                    exception.get_or_insert(raised);
                }
                if exception.is_some() {
                    // If this fails, the job still ends once the user's function returns.
                    Python::attach(|py| stop_users_code(py, &interrupt).ok());
                }
            }
            (worker.join().unwrap_or_else(|panic| resume_unwind(panic)), exception)
        })
    });

    if let Some(exception) = exception {
        return Err(exception);
    }
    pass_on_remarks(py, console)?;
    Ok(outcome?)
}

thread_local! {
    /// When this thread last asked Python about Ctrl-C, and the exception if that had come.
    static LOOKED: RefCell<(Instant, Option<PyErr>)> = RefCell::new((Instant::now(), None));
}

fn look_for_signals() {
    if LOOKED.with_borrow(|(time, raised)| raised.is_some() || time.elapsed() < SIGNAL_TIME) {
        return;
    }
    let raised = Python::attach(|py| py.check_signals()).err();
    if raised.is_some() {
        Interrupt::of_this_thread().raise();
    }
    LOOKED.set((Instant::now(), raised));
}

/// Does the work on this very thread, for calls that are mostly too short to start another.
pub fn run_here<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let outer = Interrupt::of_this_thread();
    // A feature in Python may call us from within a job, whose flag then holds.
    if outer.is_of_a_job() {
        return Ok(py.detach(work)?);
    }
    Interrupt::of_new_job().watch();
    interrupt::LOOKOUT.set(Some(look_for_signals));
    let outcome = py.detach(work);
    interrupt::LOOKOUT.set(None);
    outer.watch();
    match LOOKED.with_borrow_mut(|(_, raised)| raised.take()) {
        Some(raised) => Err(raised),
        None => Ok(outcome?),
    }
}
