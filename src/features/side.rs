//! Whose side the twenty features are taken from.

use crate::game::SuitOrder;
use crate::game::{Suit, View};
use crate::input::names::named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FeatureSide {
    /// As Fechner and Herlan have it: the hand is that of the player to move, while `p1` and the
    /// label are seat 0.
    Paper,
    /// The hand, `p1` and the label are all the player who has just moved.
    #[default]
    Mover,
}

named!(FeatureSide, "side", { Paper => "paper", Mover => "mover" });

/// The end of each of the twenty features' columns on the mover's side. So a table still tells its
/// side after it has lost its `.meta.json`, and so does a scikit-learn model that was fitted on it.
const MOVER_ENDING: &str = ".mover";

impl FeatureSide {
    /// The side of a stored file that names none. The first release had no other.
    pub fn unnamed() -> Self {
        Self::Paper
    }

    /// The side that a column's name tells.
    pub(super) fn of_column(name: &str) -> Self {
        if name.to_lowercase().ends_with(MOVER_ENDING) { Self::Mover } else { Self::Paper }
    }

    pub(super) fn column_ending(self) -> &'static str {
        match self {
            Self::Paper => "",
            Self::Mover => MOVER_ENDING,
        }
    }

    /// What columns call the four suits.
    pub(super) fn suit_names(self) -> [&'static str; 4] {
        match self {
            Self::Paper => ["C", "D", "H", "S"],
            Self::Mover => ["0", "1", "2", "3"],
        }
    }

    /// As in "the features are taken from …".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Paper => "the paper's side",
            Self::Mover => "the mover's side",
        }
    }
}

/// The suits in the order of their roles: trumps, the suit led, and then the suits
/// of which the player holds most. What a model learns about one suit then holds for all.
pub(super) fn suits_by_role(view: &View) -> SuitOrder {
    let me = view.seat();
    let priority = |suit: Suit| {
        let held = view.hand().ranks_in(suit);
        (
            suit != view.trump(),
            view.led().is_none_or(|card| card.suit() != suit),
            held.count_zeros(),
            // The rest only breaks ties, so that the suits' real names never decide.
            held,
            view.opponent_known().ranks_in(suit),
            view.won(me).ranks_in(suit),
            view.won(me.other()).ranks_in(suit),
        )
    };
    let mut order = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
    order.sort_by_key(|&suit| priority(suit));
    SuitOrder(order)
}
