//! Arguments from Python, with our own message if one has the wrong type.

use crate::game::View;
use pyo3::sync::PyOnceLock;
use std::cell::Cell;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBool;
use serde::de::DeserializeOwned;

use crate::error::bad_input;
use crate::input::json::from_loose_value;
use crate::input::names::echo;

pyo3::import_exception!(schnap.errors, ArgumentError);

pub fn of_wrong_type(message: String) -> PyErr {
    ArgumentError::new_err(message)
}

/// An argument of any type, which one of the functions here then reads.
pub type Given<'a, 'py> = &'a Bound<'py, PyAny>;

pub fn wrong(name: &str, wanted: &str, value: Given) -> PyErr {
    let shown = value.repr().map(|text| echo(&text.to_string())).unwrap_or_default();
    of_wrong_type(format!("`{name}` must be {wanted}, not {shown}"))
}

pub fn whole(name: &str, value: Given) -> PyResult<u64> {
    let number = value.extract().ok().filter(|_| !value.is_instance_of::<PyBool>());
    number.ok_or_else(|| wrong(name, "a whole number from 0 to 2**64 - 1", value))
}

pub fn whole_or_none(name: &str, value: Option<Given>) -> PyResult<Option<u64>> {
    value.map(|value| whole(name, value)).transpose()
}

pub fn text(name: &str, value: Given) -> PyResult<PyBackedStr> {
    value.extract().map_err(|_| wrong(name, "a text", value))
}

/// A text that names something, such as a rule set.
pub fn named<T: std::str::FromStr<Err = crate::error::Error>>(
    name: &str,
    value: Option<Given>,
) -> PyResult<Option<T>> {
    value.map(|value| Ok(text(name, value)?.parse()?)).transpose()
}

pub fn switch(name: &str, value: Option<Given>) -> PyResult<bool> {
    value
        .map_or(Ok(false), |value| value.extract().map_err(|_| wrong(name, "True or False", value)))
}

pub fn path(name: &str, value: Option<Given>) -> PyResult<Option<PathBuf>> {
    value.map(|value| value.extract().map_err(|_| wrong(name, "a path", value))).transpose()
}

/// None, one path or several.
pub fn paths(name: &str, value: Option<Given>) -> PyResult<Vec<PathBuf>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    let found = value.extract().map(|one| vec![one]).or_else(|_| value.extract());
    found.map_err(|_| wrong(name, "a path, or a list of paths", value))
}

/// A JSON object, as a dict or as its text.
pub fn object<T: DeserializeOwned>(name: &str, value: Given) -> PyResult<T> {
    let as_json =
        || value.py().import("schnap.settings")?.call_method1("as_json", (value,))?.extract();
    let text: String = value
        .extract()
        .or_else(|_| as_json())
        .map_err(|_: PyErr| wrong(name, "a dict, or its JSON", value))?;
    let parsed: serde_json::Value = serde_json::from_str(&text)
        .map_err(|cause| bad_input!("the {name} is no JSON: {cause}"))?;
    if !parsed.is_object() {
        return Err(wrong(name, "a dict, or its JSON", value));
    }
    Ok(from_loose_value(parsed).map_err(|error| error.at(name))?)
}

thread_local! {
/// The next seed, while this thread is in a feature of the user's.
static OF_FEATURE: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Makes a call whose random numbers must follow from a view alone, as a feature's must.
pub fn seeded_by<T>(view: &View, call: impl FnOnce() -> T) -> T {
    let outer =
        OF_FEATURE.replace(Some(u64::from(view.hand().0) << 32 | u64::from(view.unseen().0)));
    let outcome = call();
    OF_FEATURE.set(outer);
    outcome
}

/// The seed that was given. Without one it is fresh, unless a feature or a bot in a tournament asks.
pub fn seed(py: Python<'_>, value: Option<Given>) -> PyResult<u64> {
    // The step is large and odd, so that neighbouring views share no seeds.
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    if let Some(value) = value {
        return whole("seed", value);
    }
    if let Some(seed) = OF_FEATURE.get() {
        OF_FEATURE.set(Some(seed.wrapping_add(STEP)));
        return Ok(seed);
    }

    static FRESH: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FRESH.import(py, "schnap.seeds", "fresh")?.call0()?.extract()
}
