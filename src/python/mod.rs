//! `schnap._native`, the part of the Python package that is written in Rust. It only converts:
//! every rule, feature and statistic is that of the command line. `python/schnap` has the rest.

mod arguments;
mod arrays;
mod choices;
mod environment;
mod errors;
mod feature_file;
mod features;
mod game;
mod job;
mod names;
mod objects;
mod pickles;
mod rollouts;
mod stages;
mod view;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `schnap` command with these arguments, and returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_with(arguments))
}

/// Makes `py:` bots run on this Python, unless the user names another.
#[pyfunction]
fn set_usual_python(path: String) {
    crate::outside::python::interpreter::set_usual(path);
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    crate::features::python::set_loader(feature_file::load);
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MOVES", names::all_moves(module.py())?)?;
    module.add("RULES", names::all_rules(module.py())?)?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<view::PyView>()?;
    module.add_class::<view::PyTurn>()?;
    module.add_class::<rollouts::Rollouts>()?;
    module.add_class::<features::Features>()?;
    module.add_class::<environment::Deals>()?;
    module.add_function(wrap_pyfunction!(names::card_points, module)?)?;
    for function in [
        wrap_pyfunction!(stages::call, module),
        wrap_pyfunction!(stages::describe, module),
        wrap_pyfunction!(stages::load, module),
        wrap_pyfunction!(stages::stored_names, module),
    ] {
        module.add_function(function?)?;
    }
    module.add_function(wrap_pyfunction!(view::read_retelling, module)?)?;
    module.add_function(wrap_pyfunction!(objects::adapter_source, module)?)?;
    module.add_function(wrap_pyfunction!(objects::end_idle_processes, module)?)?;
    module.add_function(wrap_pyfunction!(pickles::restore, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(set_usual_python, module)?)
}
