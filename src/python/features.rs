//! `schnap.Features`: the columns of `schnap dataset`, for one view at a time.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use super::arguments::{self, Given};
use super::arrays::{self, Matrix, Vector};
use super::job;
use super::names::{self, MOVE_COUNT, Name};
use super::pickles::{Reduced, Saved};
use super::view::{PyView, legal_in};
use crate::error::{Result, bad_input, require};
use crate::features::{Encoder, Extras};
use crate::game::{Move, MoveSet, View};
use crate::input::within;
use crate::parallel;
use crate::stages::{Context, FeatureChoice, python_files, ranking};
use crate::tables::{Cell, Column};

/// The observation that learns best. Each of its columns is 0 or 1.
const USUAL_FEATURES: &str = "situation";

/// Writes a row's values into one that holds only zeros.
#[inline]
fn spread(cells: &[Cell], row: &mut [f32]) {
    for &(column, value) in cells {
        row[column as usize] = value as f32;
    }
}

/// What a learner sees of some views, row by row.
pub struct Sights {
    observations: Vec<f32>,
    masks: Vec<bool>,
    width: usize,
}

impl Sights {
    /// Both name the suits as the encoder's columns do.
    pub fn of(encoder: &Encoder, views: &[View], threads: usize) -> Result<Self> {
        let width = encoder.columns().len();
        let mut sights = Self {
            observations: vec![0.0; views.len() * width],
            masks: vec![false; views.len() * MOVE_COUNT],
            width,
        };
        let size = views.len().div_ceil(threads).max(1);
        let rows = sights
            .observations
            .chunks_mut(size * width)
            .zip(sights.masks.chunks_mut(size * MOVE_COUNT));
        let shares: Vec<_> = rows.map(Mutex::new).collect();
        parallel::map(threads, shares.len(), |place| {
            let (observations, masks) = &mut *shares[place].lock();
            let mut cells = Vec::new();
            for (index, view) in views.iter().skip(place * size).take(size).enumerate() {
                let view = view.with_suits_in(encoder.suit_order(view));
                encoder.observe(&view, &mut cells)?;
                spread(&cells, &mut observations[index * width..][..width]);
                for action in legal_in(&view).iter() {
                    masks[index * MOVE_COUNT + action.index()] = true;
                }
            }
            Ok(())
        })?;
        drop(shares);
        Ok(sights)
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<(Matrix<'_, f32>, Matrix<'_, bool>)> {
        Ok((
            arrays::matrix(py, self.observations, self.width)?,
            arrays::matrix(py, self.masks, MOVE_COUNT)?,
        ))
    }
}

fn view_in(given: Given) -> PyResult<View> {
    let view = given
        .cast::<PyView>()
        .map_err(|_| arguments::wrong("view", "a View, such as game.view()", given))?;
    Ok(view.get().view)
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
    pub fn require_observation(&self) -> Result<()> {
        let features = self.encoder.features().join(",");
        require!(
            self.encoder.can_observe(),
            "an observation of `{features}` would be all zeros, since it is only about a move. Use \
             the default features, and give these, as a schnap.Features, to env.move_rows"
        );
        Ok(())
    }

    /// A row for each of the moves of each view.
    pub fn rows_of_moves<'py>(
        &self,
        py: Python<'py>,
        views: Vec<(&View, MoveSet)>,
    ) -> PyResult<Matrix<'py, f32>> {
        if !self.encoder.tells_moves_apart() {
            return Err(bad_input!(
                "`situation` has the same row for every move; use the features `option` or \
                 `relative` for these"
            )
            .into());
        }
        let width = self.encoder.columns().len();
        let rows = job::run_here(py, || {
            let mut rows = Vec::new();
            let mut cells = Vec::new();
            for (view, moves) in views {
                for action in moves.iter() {
                    self.encoder.encode(view, action, &mut cells)?;
                    let start = rows.len();
                    rows.resize(start + width, 0.0);
                    spread(&cells, &mut rows[start..]);
                }
            }
            Ok(rows)
        })?;
        arrays::matrix(py, rows, width)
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
    /// A ranked set makes the default ranking first, which takes some seconds.
    #[new]
    #[pyo3(signature = (features = None, *, feature_file = None, ranking = None, dir = None, side = None))]
    fn new(
        py: Python<'_>,
        features: Option<Given>,
        feature_file: Option<Given>,
        ranking: Option<Given>,
        dir: Option<Given>,
        side: Option<Given>,
    ) -> PyResult<Self> {
        let list = |given: Given| match given.extract::<Vec<String>>() {
            Ok(names) => Ok(names.join(",")),
            Err(_) => arguments::text("features", given).map(|text| text.to_string()),
        };
        let choice = FeatureChoice {
            features: features.map_or(Ok(USUAL_FEATURES.into()), list)?,
            feature_file: arguments::paths("feature_file", feature_file)?,
            ranking: arguments::path("ranking", ranking)?,
            side: arguments::named("side", side)?.unwrap_or_default(),
            ..FeatureChoice::default()
        };
        let context = &job::context(arguments::path("dir", dir)?);
        let encoder = job::run(py, &context.console, || ranking::encoder(context, &choice))?;
        if side.is_some() && !encoder.depends_on_side() {
            context
                .console
                .warn(format_args!("`side` has no effect: `{}` has only one", choice.features));
            job::pass_on_remarks(py, &context.console)?;
        }
        let needed = choice.feature_file.iter().filter(|_| encoder.python_file().is_some());
        let python_files = needed.flat_map(std::path::absolute).collect();
        Ok(Self { encoder: Arc::new(encoder), python_files })
    }

    /// One row for the view as it is. Columns about the player's own next move are 0.
    ///
    /// A table of the mover's side holds views after a move, so its models need `move_rows`.
    fn observation<'py>(&self, py: Python<'py>, view: Given) -> PyResult<Vector<'py, f32>> {
        self.require_observation()?;
        arrays::vector(py, Sights::of(&self.encoder, &[view_in(view)?], 1)?.observations)
    }

    /// For each action, whether it is legal. Actions name the suits as the observation does.
    fn mask<'py>(&self, py: Python<'py>, view: Given) -> PyResult<Vector<'py, bool>> {
        let view = view_in(view)?;
        let legal = legal_in(&view.with_suits_in(self.encoder.suit_order(&view)));
        arrays::vector(
            py,
            (0..MOVE_COUNT as u32).map(|action| legal.contains(Move::from_index(action))).collect(),
        )
    }

    /// The move that an action stands for in this view.
    #[pyo3(name = "move")]
    fn move_of<'py>(&self, py: Python<'py>, view: Given, action: Given) -> PyResult<Name<'py>> {
        let action =
            within("the action", arguments::whole("action", action)?, 0, MOVE_COUNT as u64 - 1)?;
        let order = self.encoder.suit_order(&view_in(view)?);
        Ok(names::of_move(py, order.undone().action(Move::from_index(action as u32))))
    }

    /// The action that stands for a move in this view.
    fn action(&self, view: Given, r#move: Given) -> PyResult<usize> {
        let order = self.encoder.suit_order(&view_in(view)?);
        Ok(order.action(arguments::text("move", r#move)?.parse()?).index())
    }

    /// A row for each of the view's `legal_moves`, as `schnap dataset` would write it.
    fn move_rows<'py>(&self, py: Python<'py>, view: Given) -> PyResult<Matrix<'py, f32>> {
        let view = &view_in(view)?;
        self.rows_of_moves(py, vec![(view, legal_in(view))])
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
}
