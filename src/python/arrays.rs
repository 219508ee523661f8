//! NumPy arrays for Python, and from it.

use super::arguments::of_wrong_type;
use pyo3::exceptions::PyValueError;
use std::sync::atomic::{AtomicBool, Ordering};

use numpy::{
    Element, IntoPyArray, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use super::arguments::Given;
use crate::error::{bad_input, failed};

pub type Matrix<'py, T> = Bound<'py, PyArray2<T>>;
pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// The first array runs Python code, and the numpy crate panics if Ctrl-C comes just then. That
/// only reaches the main thread, so another thread makes the first one.
fn prepare(py: Python<'_>) -> PyResult<()> {
    static IS_READY: AtomicBool = AtomicBool::new(false);
    if !IS_READY.load(Ordering::Relaxed) {
        py.import("numpy")?;
        let first = || Python::attach(|py| drop(vec![0_u8].into_pyarray(py).readonly()));
        py.detach(|| std::thread::spawn(first).join())
            .map_err(|_| failed!("NumPy does not work; install it again"))?;
        IS_READY.store(true, Ordering::Relaxed);
    }
    Ok(())
}

pub fn vector<T: Element>(py: Python<'_>, values: Vec<T>) -> PyResult<Vector<'_, T>> {
    prepare(py)?;
    Ok(values.into_pyarray(py))
}

pub fn matrix<T: Element>(py: Python<'_>, values: Vec<T>, width: usize) -> PyResult<Matrix<'_, T>> {
    let rows = values.len() / width;
    vector(py, values)?.reshape([rows, width])
}

/// So many whole numbers of any width, in an array or a list. `whose` starts a message.
pub fn actions(whose: &str, given: Given, count: usize) -> PyResult<Vec<i64>> {
    prepare(given.py())?;
    let array = given.py().import("numpy")?.call_method1("asarray", (given,)).map_err(|error| {
        let is_uneven = error.is_instance_of::<PyValueError>(given.py());
        if is_uneven {
            of_wrong_type(format!(
                "{whose} must be one array; of a pair such as (actions, state), give the first"
            ))
        } else {
            error
        }
    })?;
    let array = array.cast_into::<PyUntypedArray>()?;
    if !matches!(array.dtype().kind(), b'i' | b'u') {
        let kind = array.dtype();
        return Err(of_wrong_type(format!(
            "{whose} must be whole numbers, which are places in a mask, not {kind}"
        )));
    }
    if array.shape() != [count] {
        let shape = array.getattr("shape")?;
        return Err(bad_input!(
            "{whose} have the shape {shape}; give one for each row: ({count},)"
        )
        .into());
    }
    Ok(array.call_method1("astype", ("int64",))?.cast_into::<PyArray1<i64>>()?.to_vec()?)
}
