//! `ml:MODEL`: the move after which a trained model gives the best chance of winning.

use std::sync::Arc;

use super::Resources;
use super::bot::{Bot, Factory, Forfeit, factory, first_best};
use super::options::{Entry, Options, Setting};
use crate::error::Result;
use crate::features::{Encoder, Layout, Model};
use crate::game::{Move, Turn, View};
use crate::learn::predictor::Scratch;
use crate::learn::sparse::Cell;
use crate::random::GameRng;

pub const ENTRY: Entry = Entry {
    name: "ml",
    meaning: "plays the move that a trained model rates best",
    options: &[Setting {
        key: "model",
        default: "",
        meaning: "a name from `schnap train`, or the path of a model file",
    }],
    build,
};

fn build(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let name = options.required("model")?;
    let model = resources.model(name)?;
    let encoder = model.encoder().map_err(|error| error.at(format_args!("model `{name}`")))?;
    if let Some(trained) = model.rules.filter(|&trained| trained != resources.rules()) {
        resources
            .note(format!("model `{name}` was trained under {trained} rules and plays under {}", resources.rules()));
    }
    let shared = Arc::new((model, encoder));
    Ok(factory(move || Ml { shared: shared.clone(), row: Vec::new(), scratch: Scratch::default() }))
}

struct Ml {
    shared: Arc<(Model, Encoder)>,
    row: Vec<Cell>,
    scratch: Scratch,
}

impl Ml {
    fn chance_of_winning(&mut self, view: &View, action: Move) -> f64 {
        let (model, encoder) = &*self.shared;
        let after = view.after(action);
        if let Some(outcome) =
            after.outcome().filter(|_| matches!(encoder.layout(), Layout::Position | Layout::AfterMove))
        {
            // Just past 1 and 0, so that no rounded estimate ties with a certainty.
            return if outcome.winner == view.seat() { 1.0 + f64::EPSILON } else { -f64::EPSILON };
        }
        encoder.encode(if encoder.layout() == Layout::Position { &after } else { view }, action, &mut self.row);
        let own_win = usize::from(encoder.layout().labelled_seat(view.seat()) == view.seat());
        model.predictor.predict(&self.row, &mut self.scratch)[own_win]
    }
}

impl Bot for Ml {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let (view, moves) = (self.shared.1.outlook(&turn.view(), rng), self.shared.1.expressible(turn.legal_moves()));
        first_best(moves.iter(), |action| if moves.len() == 1 { 0.0 } else { self.chance_of_winning(&view, action) })
    }
}
