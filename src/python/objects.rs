//! Bot objects of the calling Python program. They play in other processes, like `py:` bots.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;

use crate::error::{Result, failed};
use crate::outside::python::adapter::MODULES;
use crate::outside::python::entry::BotObject;
use crate::outside::python::pool;
use crate::stages::Context;

/// The source of one of the adapter's modules, which the package shares.
#[pyfunction]
pub fn adapter_source(name: &str) -> Option<&'static str> {
    MODULES.iter().find(|(module, _)| *module == name).map(|(_, source)| *source)
}

/// Ends the processes that wait for bots.
#[pyfunction]
pub fn end_idle_processes(py: Python<'_>) {
    py.detach(|| {
        super::choices::forget_all();
        pool::close();
    });
}

/// Lets specs name some objects. Each is the JSON of `python/schnap/objects.py`.
pub fn admit(
    context: &mut Context,
    objects: BTreeMap<String, String>,
    shares_process: bool,
) -> Result<()> {
    for (name, json) in objects {
        let mut object: BotObject =
            serde_json::from_str(&json).map_err(|cause| failed!("{cause}"))?;
        object.shares_process = shares_process;
        context.outside.objects.insert(name, Arc::new(object));
    }
    Ok(())
}
