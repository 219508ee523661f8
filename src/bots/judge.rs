//! A trained model's chance that a player wins. For a model of game points, that means the points
//! that it expects, on a scale from 0 to 1.

use crate::features::{Target, worth_of};
use crate::game::Outcome;
use std::sync::Arc;

use crate::error::Result;
use crate::features::{Encoder, FeatureSide, Model};
use crate::game::{Move, Seat, State, View};
use crate::learn::{Predictor, Scratch};
use crate::tables::Cell;

struct SharedModel {
    predictor: Predictor,
    encoder: Encoder,
    /// For a model of game points, those of each class. A regression has no classes.
    game_points: Option<Vec<f64>>,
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
        let game_points = (Target::of_label(&model.label) == Some(Target::GamePoints))
            .then(|| model.label.levels.iter().flat_map(|level| level.parse()).collect());
        Ok(Self {
            shared: Arc::new(SharedModel {
                predictor: model.predictor()?.clone(),
                encoder,
                game_points,
            }),
            row: Vec::new(),
            scratch: Scratch::default(),
        })
    }

    pub fn encoder(&self) -> &Encoder {
        &self.shared.encoder
    }

    /// What a finished deal is worth to a player.
    fn worth(&self, outcome: Outcome, seat: Seat) -> f64 {
        match self.shared.game_points {
            Some(_) => worth_of(outcome.value_for(seat).into()),
            None => (outcome.winner == seat).into(),
        }
    }

    /// The chance that the view's player wins after this move.
    pub fn rate_move(&mut self, view: &View, action: Move) -> f64 {
        if !self.encoder().is_positional() {
            return self.chance(view, Some(action));
        }
        let after = view.after(action);
        // A sure win scores just over 1 and a sure loss just under 0, so no estimate ties them.
        match after.outcome() {
            Some(outcome) if outcome.winner == view.seat() => {
                self.worth(outcome, view.seat()) + 1e-9
            }
            Some(outcome) => self.worth(outcome, view.seat()) - 1e-9,
            None => self.chance(&after, None),
        }
    }

    /// The chance that `seat` wins a world in which a search has stopped.
    pub fn rate_world(&mut self, world: &State, seat: Seat) -> f64 {
        if self.encoder().side() == FeatureSide::Paper {
            return self.chance(&world.view(seat), None);
        }
        if let Some(outcome) = world.outcome() {
            return self.worth(outcome, seat);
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
        let SharedModel { predictor, encoder, game_points } = &*self.shared;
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
        let answer = predictor.predict(&self.row, &mut self.scratch);
        let expected = match game_points.as_deref() {
            None => return answer[usize::from(is_our_label)],
            Some([]) => answer[0],
            Some(points) => points.iter().zip(answer).map(|(points, chance)| points * chance).sum(),
        };
        worth_of(if is_our_label { expected } else { -expected })
    }
}
