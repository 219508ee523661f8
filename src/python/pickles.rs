//! What pickle stores of our objects. Like any pickle, it is meant for the release that wrote it.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{Features, SavedFeatures};
use super::game::{PyGame, SavedGame};
use super::view::{PyTurn, PyView, SavedView};
use crate::error::{bad_input, failed};

/// What `__reduce__` returns: a function, and its arguments.
pub type Reduced<'py> = (Bound<'py, PyAny>, (String,));

#[derive(Serialize, Deserialize)]
pub enum Saved {
    Features(SavedFeatures),
    Game(SavedGame),
    View(SavedView),
    Rollouts(super::rollouts::Rollouts),
    Turn { view: SavedView, seed: u64, match_score: [u8; 2] },
}

impl Saved {
    pub fn reduced<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let text = serde_json::to_string(self).map_err(|cause| failed!("{cause}"))?;
        Ok((py.import("schnap._native")?.getattr("restore")?, (text,)))
    }
}

pub fn read<T: serde::de::DeserializeOwned>(text: &str) -> crate::error::Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        bad_input!(
            "the pickle is damaged, or another release of schnap wrote it ({cause}); make the \
             object again"
        )
    })
}

#[pyfunction]
pub fn restore<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    Ok(match read(text)? {
        Saved::Features(saved) => Bound::new(py, Features::restored(py, saved)?)?.into_any(),
        Saved::Rollouts(saved) => Bound::new(py, saved)?.into_any(),
        Saved::Game(saved) => Bound::new(py, PyGame::restored(saved)?)?.into_any(),
        Saved::View(saved) => Bound::new(py, PyView::restored(saved)?)?.into_any(),
        Saved::Turn { view, seed, match_score } => {
            PyTurn::of_view(py, PyView::restored(view)?, seed, match_score)?.into_any()
        }
    })
}
