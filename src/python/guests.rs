//! Bot objects of the calling Python program, as players.

use std::sync::Arc;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::view::{PyTurn, PyView};
use super::{course, job};
use crate::bots::{Bot, Factory, Forfeit};
use crate::error::{Result, bad_input};
use crate::game::{History, Move, Turn};
use crate::input::echo;
use crate::interrupt::{self, Interrupt};
use crate::outside::connection::OutsideBot;
use crate::random::GameRng;
use crate::stages::Context;

/// One copy of a `schnap.Bot`, in the `Seated` of `python/schnap/guests.py`.
struct Guest {
    seated: Py<PyAny>,
    /// Drawn at the first move of each deal, as for a bot in another process.
    seed: Option<u32>,
}

/// Ctrl-C is no fault of the bot: it also stops the job, which then counts no further game.
pub fn as_forfeit(py: Python<'_>, error: PyErr) -> Forfeit {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        Interrupt::of_this_thread().raise();
    }
    let mut forfeit = Forfeit::new(format!("it raised {error}"));
    if let Some(traceback) = error.traceback(py) {
        forfeit.stderr = traceback.format().unwrap_or_default();
    }
    forfeit
}

/// The move that a bot returned, if it is a legal one.
fn read_move(answer: &Bound<'_, PyAny>, turn: &Turn) -> Result<Move, Forfeit> {
    let text = answer.cast::<PyString>().ok().and_then(|text| text.to_cow().ok());
    match text.and_then(|text| text.parse().ok()) {
        Some(action) if turn.legal_moves().contains(action) => Ok(action),
        _ => Err(Forfeit::new(format!(
            "illegal move {}; legal were {}",
            echo(&answer.to_string()),
            turn.legal_moves()
        ))),
    }
}

impl Bot for Guest {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let is_new_deal = self.seed.is_none();
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        Python::attach(|py| {
            let seated = self.seated.bind(py);
            let ask = || {
                if is_new_deal {
                    seated.call_method1("begin", (seed,))?;
                }
                let story = turn.history().map(|history| history.game());
                let turn = PyTurn::new(py, turn.view(), story, turn.match_score(), seed)?;
                seated.call_method1(pyo3::intern!(py, "choose"), (turn,))
            };
            read_move(&job::call_users_code(py, ask).map_err(|error| as_forfeit(py, error))?, turn)
        })
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.seed = None;
        Python::attach(|py| {
            let view = PyView::new(history.view(), Some(history.game()));
            let told = job::call_users_code(py, || self.seated.call_method1(py, "finish", (view,)));
            told.map(drop).map_err(|error| as_forfeit(py, error))
        })
    }
}

fn factory(make: &Bound<'_, PyAny>, outside: Arc<OutsideBot>) -> Factory {
    let make = make.clone().unbind();
    let make = move || -> Result<Box<dyn Bot>> {
        let seated = Python::attach(|py| make.call0(py).map_err(|error| bad_input!("{error}")))?;
        Ok(Box::new(Guest { seated, seed: None }))
    };
    Factory { make: Arc::new(make), outside: vec![outside] }
}

/// Lets specs name a bot object. `make` is called for each seat, and returns a new copy of it. For
/// a bot of the course framework, it is the `CourseGuest` of `python/schnap/course.py`.
pub fn admit_as(context: &mut Context, name: &str, make: &Bound<'_, PyAny>) -> PyResult<()> {
    // Like a bot in another process, it may depend on anything, so its results are never reused.
    let outside = Arc::new(OutsideBot::without_files());
    let factory =
        if make.is_instance(&make.py().import("schnap.course")?.getattr("CourseGuest")?)? {
            course::factory(context, name, make, outside)?
        } else {
            factory(make, outside)
        };
    context.outside.guests.insert(name.into(), factory);
    // Python runs one thread at a time, and its bots share the generators that we seed.
    context.threads = 1;
    Ok(())
}

/// The `Generators` of `python/schnap/generators.py`, which bot objects borrow from the user.
pub struct Generators(Py<PyAny>);

impl Generators {
    /// Does work in which bot objects may play on this thread.
    pub fn lend<T>(&self, py: Python<'_>, work: impl FnOnce() -> Result<T>) -> PyResult<T> {
        self.0.call_method0(py, "lend")?;
        let outer = Interrupt::of_this_thread();
        Interrupt::default().watch();
        let outcome = work();
        let was_interrupted = interrupt::check().is_err();
        outer.watch();
        self.0.call_method0(py, "give_back")?;

        if was_interrupted {
            return Err(PyKeyboardInterrupt::new_err(()));
        }
        Ok(outcome?)
    }
}

/// The spec for a bot that is given as a spec or as an object. An object comes with generators.
pub fn admit(
    context: &mut Context,
    bot: &Bound<'_, PyAny>,
) -> PyResult<(String, Option<Generators>)> {
    let guest_list = bot.py().import("schnap.guests")?.call_method0("GuestList")?;
    let spec = guest_list.call_method1("spec_of", (bot,))?.extract()?;
    let mut generators = None;
    for entry in guest_list.getattr("by_name")?.call_method0("items")?.try_iter()? {
        let (name, make): (String, Bound<'_, PyAny>) = entry?.extract()?;
        admit_as(context, &name, &make)?;
        generators = Some(Generators(guest_list.getattr("generators")?.unbind()));
    }
    Ok((spec, generators))
}
