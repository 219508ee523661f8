//! A trained model's chance that a player wins.

use std::sync::Arc;

use crate::error::Result;
use crate::features::{Encoder, FeatureSide, Model};
use crate::game::{Move, Seat, State, View};
use crate::learn::{Predictor, Scratch};
use crate::tables::Cell;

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

    /// The chance that the view's player wins after this move.
    pub fn rate_move(&mut self, view: &View, action: Move) -> f64 {
        if !self.encoder().is_positional() {
            return self.chance(view, Some(action));
        }
        let after = view.after(action);
        // A sure win scores just over 1 and a sure loss just under 0, so no estimate ties them.
        match after.outcome() {
            Some(outcome) if outcome.winner == view.seat() => 1.0 + 1e-9,
            Some(_) => -1e-9,
            None => self.chance(&after, None),
        }
    }

    /// The chance that `seat` wins a world in which a search has stopped.
    pub fn rate_world(&mut self, world: &State, seat: Seat) -> f64 {
        if self.encoder().side() == FeatureSide::Paper {
            return self.chance(&world.view(seat), None);
        }
        if let Some(outcome) = world.outcome() {
            return f64::from(outcome.winner == seat);
        }

        // Such a model has only ever seen a player who has just moved, and who has not drawn yet.
        // So the player to move tries each move, and the best one counts.
        let mover = world.to_move();
        let mut view = world.view(mover);
        if self.encoder().extras().sampled_world {
            view.opponent_known = world.hand(mover.other());
        }
        let mut best: f64 = 0.0;
        for action in self.encoder().expressible(world.legal_moves()).iter() {
            best = best.max(self.rate_move(&view, action).min(1.0));
        }
        if mover == seat { best } else { 1.0 - best }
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
