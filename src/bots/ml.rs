//! `ml:MODEL`: the move after which a trained model gives the best chance of winning, or that it takes its teacher to make.

use std::sync::Arc;

use super::Resources;
use super::bot::{Bot, Factory, Forfeit, factory, first_best};
use super::judge::Judge;
use super::options::{BotOption, BotType, MODEL, Options};
use crate::error::Result;
use crate::features::cases;
use crate::game::{Move, Turn, View};
use crate::learn::imitation::Pupil;
use crate::learn::skill::Skill;
use crate::random::GameRng;

pub const ML: BotType = BotType {
    name: "ml",
    meaning: "plays the move that a trained model rates best",
    options: &[BotOption {
        key: "model",
        meaning: "the name of a stored model, or the path of its file",
        ..MODEL
    }],
    build,
};

fn build(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let name = options.required("model")?;
    let model = resources.rating_model(name)?;
    if let Some(trained) = model.rules.filter(|&trained| trained != resources.rules()) {
        resources.note(format!(
            "model `{name}` was trained under {trained} rules and plays under {}",
            resources.rules()
        ));
    }
    let built = match &model.skill {
        Skill::Imitates(imitator) => Pupil::new(imitator, &cases::DOMAIN)
            .map(Arc::new)
            .map(|pupil| factory(move || Imitating(pupil.clone()))),
        _ => Judge::new(model).map(|judge| factory(move || Ml(judge.clone()))),
    };
    built.map_err(|error| error.at(format_args!("model `{name}`")))
}

struct Ml(Judge);

impl Ml {
    fn chance_of_winning(&mut self, view: &View, action: Move) -> f64 {
        if !self.0.encoder().is_positional() {
            return self.0.chance(view, Some(action));
        }
        let after = view.after(action);
        // Just past 1 and 0, so that no rounded estimate ties with a certainty.
        let certainty = |won: bool| if won { 1.0 + 1e-9 } else { -1e-9 };
        after.outcome().map_or_else(
            || self.0.chance(&after, None),
            |outcome| certainty(outcome.winner == view.seat()),
        )
    }
}

impl Bot for Ml {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let (view, moves) = (
            self.0.encoder().outlook(&turn.view(), rng),
            self.0.encoder().expressible(turn.legal_moves()),
        );
        first_best(moves.iter(), |action| {
            if moves.len() == 1 { 0.0 } else { self.chance_of_winning(&view, action) }
        })
    }
}

/// It has learned only which card to play, so it always exchanges, and declares whenever its card allows.
struct Imitating(Arc<Pupil>);

impl Bot for Imitating {
    fn choose(&mut self, turn: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
        let (case, cards) = cases::case(&turn.view());
        let card = cards[self.0.choose(&case, true)];
        Ok([Some(Move::EXCHANGE), Move::marry(card)]
            .into_iter()
            .flatten()
            .find(|&action| turn.legal_moves().contains(action))
            .unwrap_or(Move::play(card)))
    }
}
