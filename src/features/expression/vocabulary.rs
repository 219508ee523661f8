//! The names that expressions and clauses can use.

use crate::game::{CardSet, Rank, Seat, Suit, View};

/// A view, and the player whom "my" and "hand" refer to.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub view: &'a View,
    pub me: Seat,
}

/// The kind of value that a word has, and how to get it.
#[derive(Clone, Copy)]
pub enum Meaning {
    Cards(fn(Scene) -> CardSet),
    Number(fn(Scene) -> f64),
    /// A number that is 0 or 1.
    Fact(fn(Scene) -> bool),
}

/// A built-in name.
pub struct Word {
    pub name: &'static str,
    pub about: &'static str,
    pub meaning: Meaning,
}

impl Word {
    /// Whether it depends on who won which cards.
    pub(super) fn needs_tricks(&self) -> bool {
        matches!(self.name, "my_won" | "opponent_won")
    }
}

const fn cards(name: &'static str, about: &'static str, value: fn(Scene) -> CardSet) -> Word {
    Word { name, about, meaning: Meaning::Cards(value) }
}

const fn number(name: &'static str, about: &'static str, value: fn(Scene) -> f64) -> Word {
    Word { name, about, meaning: Meaning::Number(value) }
}

const fn fact(name: &'static str, about: &'static str, value: fn(Scene) -> bool) -> Word {
    Word { name, about, meaning: Meaning::Fact(value) }
}

pub const WORDS: &[Word] = &[
    cards("hand", "my cards, as far as the observer knows them", |at| at.view.known_hand(at.me)),
    cards("opponent_known", "the cards known to be in the opponent's hand", |at| {
        at.view.known_hand(at.me.other())
    }),
    cards("unseen", "the cards whose place the observer does not know", |at| at.view.unseen()),
    cards("my_won", "the cards of my tricks", |at| at.view.won(at.me)),
    cards("opponent_won", "the cards of the opponent's tricks", |at| at.view.won(at.me.other())),
    cards("played", "the cards of all tricks", |at| at.view.won(Seat::P1) | at.view.won(Seat::P2)),
    cards("face_up", "the card under the stock, if any", |at| {
        at.view.face_up().into_iter().collect()
    }),
    cards("led", "the card on the table, if any", |at| at.view.led().into_iter().collect()),
    cards("suit_led", "the cards of its suit", |at| {
        at.view.led().map_or(CardSet::EMPTY, |lead| CardSet::of_suit(lead.suit()))
    }),
    cards("beats_led", "the cards that would beat it", |at| {
        at.view.led().map_or(CardSet::EMPTY, |lead| CardSet::beating(lead, at.view.trump()))
    }),
    cards("playable", "the cards that I may play now", |at| {
        if at.me == at.view.seat() { at.view.legal_moves().plain_cards() } else { CardSet::EMPTY }
    }),
    cards("trumps", "the trump suit", |at| CardSet::of_suit(at.view.trump())),
    cards("deck", "all twenty cards", |_| CardSet::DECK),
    cards("aces", "a rank", |_| CardSet::of_rank(Rank::Ace)),
    cards("tens", "a rank", |_| CardSet::of_rank(Rank::Ten)),
    cards("kings", "a rank", |_| CardSet::of_rank(Rank::King)),
    cards("queens", "a rank", |_| CardSet::of_rank(Rank::Queen)),
    cards("jacks", "a rank", |_| CardSet::of_rank(Rank::Jack)),
    cards("clubs", "a suit", |_| CardSet::of_suit(Suit::Clubs)),
    cards("diamonds", "a suit", |_| CardSet::of_suit(Suit::Diamonds)),
    cards("hearts", "a suit", |_| CardSet::of_suit(Suit::Hearts)),
    cards("spades", "a suit", |_| CardSet::of_suit(Suit::Spades)),
    number("my_points", "my counted points", |at| at.view.points(at.me).into()),
    number("opponent_points", "the opponent's counted points", |at| {
        at.view.points(at.me.other()).into()
    }),
    number("my_pending", "my marriage points that wait for a trick", |at| {
        at.view.pending(at.me).into()
    }),
    number("opponent_pending", "the opponent's", |at| at.view.pending(at.me.other()).into()),
    number("stock", "the cards in the stock, the face-up one included", |at| {
        at.view.stock_size().into()
    }),
    number(
        "sign",
        "1 if I sit in seat 0, else -1",
        |at| if at.me == Seat::P1 { 1.0 } else { -1.0 },
    ),
    fact("leading", "whether I lead this trick", |at| at.view.leader() == at.me),
    fact("phase_two", "whether the stock is used up or closed", |at| !at.view.is_stock_open()),
    fact("closed", "whether the stock is closed", |at| at.view.closed().is_some()),
];
