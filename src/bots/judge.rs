//! A trained model's chance that a player wins.

use std::sync::Arc;

use crate::error::Result;
use crate::features::{Encoder, Model};
use crate::game::{Move, View};
use crate::learn::predictor::{Predictor, Scratch};
use crate::tables::sparse::Cell;

struct SharedModel {
    predictor: Predictor,
    encoder: Encoder,
}

pub struct Judge {
    shared: Arc<SharedModel>,
    row: Vec<Cell>,
    scratch: Scratch,
}

/// A copy shares the model, and has buffers of its own.
impl Clone for Judge {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), row: Vec::new(), scratch: Scratch::default() }
    }
}

impl Judge {
    pub fn new(model: Model) -> Result<Self> {
        let encoder = model.encoder()?;
        if let Some(file) = encoder.python_file() {
            file.require_loaded()?;
        }
        Ok(Self {
            shared: Arc::new(SharedModel { predictor: model.predictor()?.clone(), encoder }),
            row: Vec::new(),
            scratch: Scratch::default(),
        })
    }

    pub fn encoder(&self) -> &Encoder {
        &self.shared.encoder
    }

    /// The chance of the view's player after a move of theirs. A model of positions takes no
    /// move, and rates the view itself.
    pub fn chance(&mut self, view: &View, action: Option<Move>) -> f64 {
        let SharedModel { predictor, encoder } = &*self.shared;
        let encoded = match action {
            Some(action) => encoder.encode(view, action, &mut self.row),
            None => encoder.encode_position(view, &mut self.row),
        };
        // A search cannot stop halfway. It goes on, and its player then refuses to move.
        if let Err(error) = encoded
            && let Some(file) = encoder.python_file()
        {
            file.note_fault(error);
        }

        // Class 1 is a win for the seat that the labels speak of, which need not be ours.
        let is_our_label = encoder.layout().labelled_seat(view.seat()) == view.seat();
        predictor.predict(&self.row, &mut self.scratch)[usize::from(is_our_label)]
    }
}
