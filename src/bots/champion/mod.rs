//! `champion`: an actor names the candidates, and a search in the likely worlds decides.
//!
//! The actor is a network that sees only a player's view. The critic is one that sees all cards of
//! a made-up world. `selfplay::champion` teaches both.

pub mod actor;
mod belief;
pub mod chances;
pub mod critic;
mod critic_inputs;
mod lookahead;
pub mod networks;
pub mod prospects;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::belief::Belief;
use self::lookahead::Lookahead;
use self::search::Search;
use super::bot::{factory, first_best};
use super::options::{
    BotType, CLOSES, Duty, FILE, FLAG, NUMBER, WORD, idle_if_all_cards_are_known,
};
use super::rand::allowed;
use super::{Bot, Forfeit, Goal, Networks, Options, Player, Resources, traps};
use crate::error::{Result, bad_input};
use crate::game::{CardSet, Move, MoveSet, Turn, View};
use crate::input::names::named;
use crate::input::{echo, limits};
use crate::random::GameRng;
use crate::search::{ByMove, Worlds};

pub const CHAMPION: BotType = BotType {
    name: "champion",
    meaning: "the strongest: networks of its own, a search in likely worlds, and exact endings",
    options: &[
        NUMBER
            .option(
                "worlds",
                "800",
                "the most worlds to search for a decision; 0 trusts the actor and sets no traps",
            )
            .idle(|options, duty| {
                idle_if_all_cards_are_known(options, duty).filter(|_| !has_no_search(options))
            }),
        FLAG.option("infer", "yes", "whether to weigh worlds by the opponent's moves")
            .idle(why_search_is_idle),
        WORD.option(
            "goal",
            "win",
            "win: to win the deal, or in a match the match; points: for game points",
        )
        .idle(why_search_is_idle),
        FILE.option("networks", "", "a file from `schnap champion` (default: the built-in one)")
            .idle(idle_if_all_cards_are_known),
        CLOSES,
    ],
    build: |options, resources| {
        let networks = networks_of(options, resources)?;
        let manner = Manner {
            worlds: options.number("worlds", 0, limits::SAMPLES)? as usize,
            infers: options.flag("infer")?,
            aim: options.required("goal")?.parse()?,
            closes: options.flag("close")?,
        };
        Ok(factory(move || Champion::new(manner, networks.clone())))
    },
};

fn has_no_search(options: &Options) -> bool {
    options.number("worlds", 0, limits::SAMPLES).is_ok_and(|worlds| worlds == 0)
}

fn why_search_is_idle(options: &Options, duty: Duty) -> Option<&'static str> {
    if has_no_search(options) {
        return Some("with worlds=0 there is no search");
    }
    idle_if_all_cards_are_known(options, duty)
}

fn networks_of(options: &Options, resources: &dyn Resources) -> Result<Arc<Networks>> {
    let Some(path) = options.text("networks") else { return Ok(networks::built_in()) };
    let networks = Networks::unpack(&resources.bytes(path)?).ok_or_else(|| {
        bad_input!("{} does not hold its networks; `schnap champion` makes such a file", echo(path))
    })?;
    Ok(Arc::new(networks))
}

/// A player that follows an actor which is not stored, and searches only in phase two.
pub fn without_search(networks: Arc<Networks>) -> Player {
    let manner = Manner { worlds: 0, infers: false, aim: Aim::Win, closes: true };
    Player::new("actor", move || Champion::new(manner, networks.clone()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    Win,
    Points,
}

named!(Aim, "goal", { Win => "win", Points => "points" });

/// How it plays, as the options say.
#[derive(Clone, Copy)]
struct Manner {
    worlds: usize,
    infers: bool,
    aim: Aim,
    closes: bool,
}

struct Champion {
    manner: Manner,
    networks: Arc<Networks>,
    lookahead: Lookahead,
}

impl Champion {
    fn new(manner: Manner, networks: Arc<Networks>) -> Self {
        Self { manner, networks, lookahead: Lookahead::default() }
    }

    fn goal(&self, turn: &Turn) -> Goal {
        match self.manner.aim {
            Aim::Points => Goal::POINTS,
            Aim::Win if turn.is_in_match() => Goal::of_match(turn.match_score()),
            Aim::Win => Goal::DEAL,
        }
    }

    fn ratings(&mut self, view: &View) -> ByMove {
        let ratings = self.lookahead.actor.rate(&self.networks.actor, &[*view])[0];
        let legal = view.legal_moves();
        ByMove::new(legal, |action| ratings[legal.place_of(action)].into())
    }

    /// With all cards known: the most game points, which serves every goal.
    fn solve(&mut self, view: &View, moves: MoveSet) -> MoveSet {
        let world = Worlds::new(view).with(CardSet::EMPTY, &[]);
        let solver = &mut self.lookahead.critic.solver;
        let best =
            ByMove::new(moves, |action| solver.move_value(&world, action).into()).best(moves);
        if self.manner.worlds == 0 { best } else { traps::best(&world, best) }
    }
}

impl Bot for Champion {
    fn choose(&mut self, turn: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
        let view = turn.view();
        let mut moves = allowed(turn, self.manner.closes);
        if view.stock_size() == 0 {
            return first_best(self.solve(&view, moves).iter(), |_| 0.0);
        }

        let ratings = self.ratings(&view);
        let goal = self.goal(turn);
        moves = search::candidates(&view, moves, &ratings, goal);
        if moves.len() > 1 && self.manner.worlds > 0 {
            let networks = &*self.networks;
            let belief = if self.manner.infers {
                Belief::from_moves(turn, &networks.actor, &mut self.lookahead.actor)
            } else {
                Belief::even(&view)
            };
            let search =
                Search { networks, view, belief, ratings, goal, worlds: self.manner.worlds };
            moves = search.best(moves, &mut self.lookahead);
        }
        first_best(moves.iter(), |action| ratings[action])
    }
}
