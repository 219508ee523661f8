//! `schnap.Features`: the columns of `schnap dataset`, for one view at a time.

use super::pickles::{Reduced, Saved};
use crate::error::require;
use crate::features::Extras;
use crate::stages::python_files;
use crate::tables::Column;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use super::job;
use super::view::PyView;
use crate::error::Result;
use crate::features::Encoder;
use crate::stages::{Context, FeatureChoice, ranking};
use crate::tables::Cell;

/// Writes a row's values into one that holds only zeros.
#[inline]
pub fn spread(cells: &[Cell], row: &mut [f32]) {
    for &(column, value) in cells {
        row[column as usize] = value as f32;
    }
}

/// The argument `feature_file`.
#[derive(FromPyObject)]
pub enum FeatureFiles {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

/// The features that Python's keyword arguments name.
pub fn choice_of(
    features: &str,
    feature_file: Option<FeatureFiles>,
    ranking: Option<PathBuf>,
    side: Option<&str>,
) -> Result<FeatureChoice> {
    let side = side.map(str::parse).transpose()?.unwrap_or_default();
    Ok(FeatureChoice {
        features: features.into(),
        feature_file: match feature_file {
            None => Vec::new(),
            Some(FeatureFiles::One(file)) => vec![file],
            Some(FeatureFiles::Several(files)) => files,
        },
        ranking,
        side,
        ..FeatureChoice::default()
    })
}

/// A set or list of features, as `--features` takes it, which turns views into numbers.
#[pyclass(module = "schnap", frozen)]
pub struct Features {
    pub encoder: Arc<Encoder>,
    /// Where its Python functions are, if it has any.
    python_files: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedFeatures {
    columns: Vec<String>,
    extras: Extras,
    python_files: Vec<PathBuf>,
}

impl Features {
    /// A ranked set makes the default ranking first, which takes some seconds.
    pub fn of_choice(py: Python<'_>, context: &Context, choice: &FeatureChoice) -> PyResult<Self> {
        let encoder = job::run(py, &context.console, || ranking::encoder(context, choice))?;
        let needed = choice.feature_file.iter().filter(|_| encoder.python_file().is_some());
        let python_files = needed.flat_map(std::path::absolute).collect();
        Ok(Self { encoder: Arc::new(encoder), python_files })
    }

    pub fn saved(&self) -> SavedFeatures {
        SavedFeatures {
            columns: self.encoder.columns().to_vec(),
            extras: self.encoder.extras().clone(),
            python_files: self.python_files.clone(),
        }
    }

    pub fn restored(py: Python<'_>, saved: SavedFeatures) -> Result<Self> {
        let SavedFeatures { columns, mut extras, python_files } = saved;
        if let Some(file) =
            py.detach(|| python_files::load_all(&Context::plain(), &python_files))?
        {
            require!(
                Some(&file) == extras.python.as_ref(),
                "{} has changed since these features were made; make them again",
                file.file
            );
            extras.python = Some(file);
        }
        let columns: Vec<Column> = columns.iter().map(Column::numeric).collect();
        Ok(Self { encoder: Arc::new(Encoder::of_columns(&columns, &extras)?), python_files })
    }
}

#[pymethods]
impl Features {
    #[new]
    #[pyo3(signature = (
        features = "state-action", *, feature_file = None, ranking = None, dir = None,
        side = None,
    ))]
    fn new(
        py: Python<'_>,
        features: &str,
        feature_file: Option<FeatureFiles>,
        ranking: Option<PathBuf>,
        dir: Option<PathBuf>,
        side: Option<&str>,
    ) -> PyResult<Self> {
        let choice = choice_of(features, feature_file, ranking, side)?;
        Self::of_choice(py, &job::context(dir), &choice)
    }

    /// It never changes, so the copies of a bot can share it.
    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        Saved::Features(self.saved()).reduced(py)
    }

    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.encoder.columns().to_vec()
    }

    /// One row for the view as it is. Columns about the player's own next move are 0.
    ///
    /// A table of the mover's side holds views after a move, so its models need `move_rows`.
    fn observation<'py>(
        &self,
        py: Python<'py>,
        view: &PyView,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let mut cells = Vec::new();
        self.encoder.observe(&view.view, &mut cells)?;
        let mut row = vec![0.0; self.encoder.columns().len()];
        spread(&cells, &mut row);
        Ok(row.into_pyarray(py))
    }

    /// A row for each of the view's `legal_moves`, as `schnap dataset` would write it.
    fn move_rows<'py>(
        &self,
        py: Python<'py>,
        view: &PyView,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let width = self.encoder.columns().len();
        let mut rows = vec![0.0; view.legal().len() * width];
        let mut cells = Vec::new();
        for (action, row) in view.legal().iter().zip(rows.chunks_exact_mut(width)) {
            self.encoder.encode(&view.view, action, &mut cells)?;
            spread(&cells, row);
        }
        rows.into_pyarray(py).reshape([view.legal().len(), width])
    }
}
