//! `ml:MODEL`: the move after which a trained model gives the best chance of winning. A model
//! that imitates plays the move that it expects of its teacher.

use std::sync::Arc;

use super::bot::{factory, first_best};
use super::judge::Judge;
use super::options::{BotType, FILE, MODEL};
use super::{Bot, Factory, Forfeit, ModelUse, Options, Resources};
use crate::error::Result;
use crate::features::cases;
use crate::game::{Move, Turn};
use crate::learn::{Pupil, Skill};
use crate::random::GameRng;

pub const ML: BotType = BotType {
    name: "ml",
    meaning: "plays the move that a trained model rates best",
    options: &[
        MODEL.option("model", "", "the name of a stored model, or the path of its file"),
        FILE.option(
            "feature_file",
            "",
            "the Python file of the model's features, instead of --feature-file",
        ),
    ],
    build,
};

fn build(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let name = options.required("model")?;
    let model = match options.text("feature_file") {
        Some(file) => resources.model_with_features(name, file)?,
        None => resources.model(name, ModelUse::Rating)?,
    };
    if let Some(trained) = model.rules.filter(|&trained| trained != resources.rules()) {
        resources.note(format!(
            "model `{name}` was trained under {trained} rules and plays under {}",
            resources.rules()
        ));
    }
    let built = match &model.skill {
        Skill::Imitates(imitator) => Pupil::new(imitator, &cases::DOMAIN)
            .map(Arc::new)
            .map(|pupil| factory(move || Imitating { pupil: pupil.clone() })),
        _ => Judge::new(model).map(|judge| factory(move || Ml { judge: judge.clone() })),
    };
    built.map_err(|error| error.at(format_args!("model `{name}`")))
}

struct Ml {
    judge: Judge,
}

impl Bot for Ml {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let view = self.judge.encoder().outlook(&turn.view(), rng);
        let moves = self.judge.encoder().expressible(turn.legal_moves());
        first_best(self.judge.encoder().candidates(moves), |action| {
            if moves.len() == 1 { 0.0 } else { self.judge.rate_move(&view, action) }
        })
    }
}

/// It has learned only which card to play. So it always exchanges, and declares a marriage
/// whenever its card allows one.
struct Imitating {
    pupil: Arc<Pupil>,
}

impl Bot for Imitating {
    fn choose(&mut self, turn: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
        let (case, cards) = cases::case(&turn.view());
        let card = cards[self.pupil.choose(&case, true)];
        let legal = turn.legal_moves();
        if legal.contains(Move::EXCHANGE) {
            return Ok(Move::EXCHANGE);
        }
        match Move::marry(card) {
            Some(marriage) if legal.contains(marriage) => Ok(marriage),
            _ => Ok(Move::play(card)),
        }
    }
}
