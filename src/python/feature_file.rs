//! Calls the functions of a Python `--feature-file`. `python/schnap/feature_file.py` finds them.

use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::view::PyView;
use super::{job, names};
use crate::error::{Error, Result, bad_input};
use crate::features::{Arguments, Call, Function, Module};
use crate::game::View;

/// The view that a feature gets. It has no history, because a search rates positions that no
/// game has led to.
#[pyclass(module = "schnap", frozen, extends = PyView, subclass)]
struct FeatureView;

#[pymethods]
impl FeatureView {
    #[getter]
    fn history(&self) -> Result<()> {
        Err(bad_input!("a feature cannot use the history; `won` has the cards played so far"))
    }
}

/// A view that may lack some of its player's own cards, so that no world can be made from it.
#[pyclass(module = "schnap", frozen, extends = FeatureView)]
struct PositionView;

fn cannot_look_ahead(method: &str) -> Error {
    bad_input!(
        "`{method}` needs the view before a move, with the whole hand; let the function take \
         `(view, move)`"
    )
}

#[pymethods]
impl PositionView {
    fn worlds(&self) -> Result<()> {
        Err(cannot_look_ahead("worlds"))
    }

    #[getter]
    fn world_count(&self) -> Result<()> {
        Err(cannot_look_ahead("world_count"))
    }

    #[pyo3(signature = (*_values, **_keywords))]
    fn sample_world(
        &self,
        _values: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        Err(cannot_look_ahead("sample_world"))
    }

    #[pyo3(signature = (*_values, **_keywords))]
    fn sample_worlds(
        &self,
        _values: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        Err(cannot_look_ahead("sample_worlds"))
    }

    #[pyo3(signature = (*_values, **_keywords))]
    fn rollouts(
        &self,
        _values: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        Err(cannot_look_ahead("rollouts"))
    }

    #[pyo3(signature = (*_values, **_keywords))]
    fn choice(
        &self,
        _values: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        Err(cannot_look_ahead("choice"))
    }
}

fn feature_view(view: View) -> PyClassInitializer<FeatureView> {
    PyClassInitializer::from(PyView::new(view, None)).add_subclass(FeatureView)
}

/// Its random numbers depend neither on the other columns nor on the threads.
fn value_of(feature: &Bound<'_, PyAny>, arguments: Arguments) -> PyResult<f64> {
    let (Arguments::Position(view) | Arguments::Turn(view) | Arguments::Move(view, _)) = arguments;
    super::arguments::seeded_by(&view, || call(feature, arguments))
}

fn call(feature: &Bound<'_, PyAny>, arguments: Arguments) -> PyResult<f64> {
    let py = feature.py();
    let value = match arguments {
        Arguments::Position(view) => {
            feature.call1((Bound::new(py, feature_view(view).add_subclass(PositionView))?,))
        }
        Arguments::Turn(view) => feature.call1((Bound::new(py, feature_view(view))?,)),
        Arguments::Move(view, action) => {
            feature.call1((Bound::new(py, feature_view(view))?, names::of_move(py, action)))
        }
    };
    value?.extract()
}

/// The Python side has put the whole message into the exception.
fn as_error(py: Python<'_>, error: &PyErr) -> Error {
    let message = error.value(py).to_string();
    if message.is_empty() { bad_input!("{error}") } else { Error::Input(message) }
}

fn values(features: &[Py<PyAny>], calls: &[Call]) -> Result<Vec<f64>> {
    let call_each = |py: Python<'_>| {
        let mut values = Vec::with_capacity(calls.len());
        for call in calls {
            let value = value_of(features[call.place].bind(py), call.arguments);
            values.push(value.map_err(|error| as_error(py, &error))?);
        }
        Ok(values)
    };
    Python::attach(|py| job::call_users_code(py, || call_each(py)))
}

fn run_file(py: Python<'_>, path: &Path, text: &str) -> PyResult<Module> {
    let file = py.import("schnap.feature_file")?.call_method1("FeatureFile", (path, text))?;
    let features: Vec<Py<PyAny>> = file.getattr("features")?.extract()?;

    let mut functions = Vec::new();
    for feature in &features {
        let name: String = feature.getattr(py, "name")?.extract(py)?;
        let takes_move = feature.getattr(py, "takes_move")?.extract(py)?;
        functions.push(Function { name: name.to_lowercase(), takes_move });
    }
    Ok(Module {
        functions,
        left_out: file.getattr("left_out")?.extract()?,
        imported: file.getattr("imported")?.extract()?,
        evaluate: Box::new(move |calls| values(&features, calls)),
    })
}

pub fn load(path: &Path, text: &str) -> Result<Module> {
    Python::attach(|py| run_file(py, path, text).map_err(|error| as_error(py, &error)))
}
