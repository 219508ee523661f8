//! The names that expressions and clauses can use.

use super::deduction;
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

/// What an expression reads, as far as that decides where it can be used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// Who won which cards.
    pub tricks: bool,
    pub last_trick: bool,
    /// What the opponent's replies after closing rule out.
    pub forced_replies: bool,
    pub sign: bool,
    pub closing: bool,
}

impl Uses {
    /// What the built-in word or function of this name reads.
    pub(super) fn of(name: &str) -> Self {
        let forced_replies = matches!(name, "opponent_may_hold" | "opponent_lacks" | "chance");
        Self {
            tricks: matches!(name, "my_won" | "opponent_won" | "my_tricks" | "opponent_tricks"),
            last_trick: matches!(
                name,
                "last_trick" | "last_lead" | "my_last_card" | "opponent_last_card"
            ),
            forced_replies,
            sign: name == "sign",
            closing: name == "closed",
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.tricks |= other.tricks;
        self.last_trick |= other.last_trick;
        self.forced_replies |= other.forced_replies;
        self.sign |= other.sign;
        self.closing |= other.closing;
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

/// Every word that an expression can use.
pub fn words() -> impl Iterator<Item = &'static Word> + Clone {
    WORDS.iter().chain(HISTORY_WORDS)
}

/// The words that clauses can use too. Never add one: a user's clauses may have an atom of that
/// name, which would change its meaning.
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
    number("opponent_pending", "the opponent's waiting marriage points", |at| {
        at.view.pending(at.me.other()).into()
    }),
    number("stock", "the cards in the stock, the face-up one included", |at| {
        at.view.stock_size().into()
    }),
    number("sign", "1 if I sit in seat 0, else -1; always 1 on the mover's side", |at| {
        if at.me == Seat::P1 { 1.0 } else { -1.0 }
    }),
    fact("leading", "whether I lead this trick", |at| at.view.leader() == at.me),
    fact("phase_two", "whether the stock is used up or closed", |at| !at.view.is_stock_open()),
    fact("closed", "whether the stock is closed", |at| at.view.closed().is_some()),
];

fn last_card_of(view: &View, seat: Seat) -> CardSet {
    view.board.last_trick.map(|trick| trick.card_of(seat)).into_iter().collect()
}

fn tricks_of(view: &View, seat: Seat) -> f64 {
    (view.won(seat).len() / 2) as f64
}

/// What has happened so far, and what follows from it.
const HISTORY_WORDS: &[Word] = &[
    cards("last_trick", "the two cards of the last finished trick, if any", |at| {
        last_card_of(at.view, Seat::P1) | last_card_of(at.view, Seat::P2)
    }),
    cards("last_lead", "the card that was led to that trick", |at| {
        at.view.board.last_trick.map(|trick| trick.lead).into_iter().collect()
    }),
    cards("my_last_card", "my card in that trick", |at| last_card_of(at.view, at.me)),
    cards("opponent_last_card", "the opponent's card in that trick", |at| {
        last_card_of(at.view, at.me.other())
    }),
    number("my_tricks", "how many tricks I have taken", |at| tricks_of(at.view, at.me)),
    number("opponent_tricks", "how many tricks the opponent has taken", |at| {
        tricks_of(at.view, at.me.other())
    }),
    cards("opponent_may_hold", "every card that can be in the opponent's hand", |at| {
        deduction::may_hold(at.view, at.me.other())
    }),
    cards("opponent_lacks", "the whole suits of which the opponent surely has no card", |at| {
        CardSet::DECK - deduction::suits_of(deduction::may_hold(at.view, at.me.other()))
    }),
];
