//! Bot objects of the course framework, as players. The adapter of `py:` bots serves them, here
//! in the calling Python.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::guests::as_forfeit;
use super::job;
use crate::bots::{Bot, Factory, Forfeit};
use crate::error::{Error, Result, bad_input, failed};
use crate::outside::connection::OutsideBot;
use crate::outside::python::adapter::MODULES;
use crate::outside::python::bot::{Channel, PythonBot};
use crate::outside::python::framework::{Framework, KING_SCRIPT, QUEEN_SCRIPT};
use crate::stages::Context;

/// The name and the source of each of the adapter's modules.
#[pyfunction]
pub fn adapter_modules() -> Vec<(&'static str, &'static str)> {
    MODULES.to_vec()
}

/// One copy of the bot, in the `CourseSeat` of `python/schnap/course.py`.
struct SeatChannel {
    seat: Py<PyAny>,
    outside: Arc<OutsideBot>,
    answer: Vec<u8>,
}

impl Channel for SeatChannel {
    fn is_running(&self) -> bool {
        true
    }

    fn ask_move(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        self.ask(line)
    }

    fn ask(&mut self, line: &[u8]) -> Result<&[u8], Forfeit> {
        self.answer = Python::attach(|py| {
            let line = PyBytes::new(py, line);
            let answer = job::call_users_code(py, || self.seat.call_method1(py, "answer", (line,)));
            answer.and_then(|answer| answer.extract(py)).map_err(|error| as_forfeit(py, error))
        })?;
        Ok(&self.answer)
    }

    fn forfeit(&mut self, reason: String) -> Forfeit {
        Forfeit::new(reason)
    }

    fn give_up(&mut self, reason: String) -> Forfeit {
        Forfeit::new(reason)
    }

    fn stop_run(&mut self, error: Error) -> Forfeit {
        let forfeit = Forfeit::new(error.to_string());
        self.outside.note_own_fault(error);
        forfeit
    }

    fn take_output(&mut self) -> Vec<u8> {
        Vec::new()
    }
}

/// As a `py:` bot does, the bot implies the rules of its framework unless the user chose some.
fn settle_rules(context: &mut Context, name: &str, framework: &Framework) -> Result<()> {
    if context.chosen_rules.is_none() && framework.rules() != context.rules() {
        context.console.note(format_args!(
            "{name} implies the {} rules of its framework; rules= chooses others",
            framework.rules()
        ));
    }
    let rules = *context.chosen_rules.get_or_insert(framework.rules());
    framework.require_fit(rules).map_err(|error| error.at(format_args!("bot `{name}`")))?;
    for warning in framework.warnings(name, rules) {
        context.console.warn(warning);
    }
    Ok(())
}

pub fn factory(
    context: &mut Context,
    name: &str,
    guest: &Bound<'_, PyAny>,
    outside: Arc<OutsideBot>,
) -> PyResult<Factory> {
    let scripts = (KING_SCRIPT.as_str(), QUEEN_SCRIPT.as_str());
    let found: String = guest.call_method1("examine", scripts)?.extract()?;
    let framework: Framework = serde_json::from_str(&found).map_err(|cause| failed!("{cause}"))?;
    settle_rules(context, name, &framework)?;

    let script = framework.script(context.rules());
    let framework = Arc::new(framework);
    let guest = guest.clone().unbind();
    let shared = Arc::clone(&outside);
    let make = move || -> Result<Box<dyn Bot>> {
        let seat = Python::attach(|py| {
            guest.call_method1(py, "seat", (script,)).map_err(|error| bad_input!("{error}"))
        })?;
        let channel = SeatChannel { seat, outside: Arc::clone(&shared), answer: Vec::new() };
        Ok(Box::new(PythonBot::new(channel, Arc::clone(&framework))))
    };
    Ok(Factory { make: Arc::new(make), outside: vec![outside] })
}
