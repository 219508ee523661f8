//! Ways to value a position where a search or a rollout stops.

use super::judge::Judge;
use super::options::{BotOption, ValueKind, WORD};
use super::{ModelUse, Options, Resources};
use crate::error::{Result, require};
use crate::game::{Seat, State};

pub const HEURISTIC: BotOption = BotOption {
    key: "heuristic",
    default: "ratio",
    meaning: "the value where it stops: ratio, hand, or a model, as from `schnap evolve`",
    kind: ValueKind::WordOrModel(&["ratio", "hand"]),
    ..WORD
};

#[derive(Clone)]
pub enum Heuristic {
    /// The share of the counted points.
    Ratio,
    /// That share, averaged with the points in the own hand / 100.
    Hand,
    Model(Box<Judge>),
}

impl Heuristic {
    pub fn new(options: &Options, resources: &dyn Resources) -> Result<Self> {
        match options.required(HEURISTIC.key)? {
            name if name.eq_ignore_ascii_case("ratio") => Ok(Self::Ratio),
            name if name.eq_ignore_ascii_case("hand") => Ok(Self::Hand),
            name => {
                let judge = resources
                    .model(name, ModelUse::Rating)
                    .and_then(Judge::new)
                    .map_err(|error| error.at("heuristic (ratio, hand or a model)"))?;
                require!(
                    judge.encoder().is_positional(),
                    "the model `{name}` rates moves, but a heuristic rates positions; use other \
                     features"
                );
                Ok(Self::Model(Box::new(judge)))
            }
        }
    }

    /// How well `seat` stands, from 0 to 1.
    #[inline(always)]
    pub fn standing(&mut self, state: &State, seat: Seat) -> f64 {
        let share = state.points().share(seat);
        match self {
            Self::Ratio => share,
            Self::Hand => (share + f64::from(state.hand(seat).points()) / 100.0) / 2.0,
            Self::Model(judge) => judge.rate_world(state, seat),
        }
    }
}
