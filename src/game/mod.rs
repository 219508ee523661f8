//! Schnapsen: cards, the rule sets, the state of a deal and a player's view of it.
//!
//! Each player holds five of twenty cards. The other ten are the stock, whose last card lies face
//! up and names trumps. While the stock is open, any card may answer a lead; afterwards the
//! follower must beat, follow or trump. The first player with 66 counted points wins.
//! `docs/rules.md` has the rules in full.

mod board;
mod card;
mod deal;
mod history;
pub(crate) mod match_chances;
mod moves;
pub(crate) mod position;
pub(crate) mod record;
mod renamed;
mod rules;
mod seat;
mod set;
mod stand_in;
mod state;
pub(crate) mod story;
#[cfg(test)]
pub(crate) mod testing;
mod turn;
mod view;

pub(crate) use self::renamed::SuitOrder;
pub(crate) use board::{Board, WINNING_POINTS, game_points_against, replies};
pub use board::{Closing, Ending, Outcome};
pub use card::{Card, Rank, Suit};
pub use deal::Deal;
pub(crate) use history::Game;
pub use history::History;
pub use moves::{Move, MoveKind};
pub use rules::Rules;
pub use seat::{BySeat, Seat};
pub use set::{CardSet, MoveSet};
pub use state::State;
pub(crate) use state::Stock;
pub use turn::Turn;
pub use view::View;
