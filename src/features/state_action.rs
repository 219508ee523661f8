//! The 173 columns of the course framework: the position before the trick, from the mover's side,
//! and both moves.

use super::Feature;
use super::feature::{Cells, Layout, Reading, crossed, names};
use super::position::place_of;
use crate::game::Rank::{self, Ace, Jack, King, Queen, Ten};
use crate::game::Suit::{self, Clubs, Diamonds, Hearts, Spades};
use crate::game::{Card, Move, MoveKind, View};

const fn feature(name: &'static str, meaning: &'static str, reading: Reading) -> Feature {
    Feature { name, meaning, layout: Layout::Action, reading }
}

pub const FEATURES: &[Feature] = &[
    feature(
        "mover_points",
        "the mover's counted points",
        Reading::Number(|view| view.points(view.seat()).into()),
    ),
    feature(
        "mover_pending",
        "the mover's pending points",
        Reading::Number(|view| view.pending(view.seat()).into()),
    ),
    feature(
        "other_points",
        "the opponent's counted points",
        Reading::Number(|view| opponent_score(view).counted.into()),
    ),
    feature(
        "other_pending",
        "the opponent's pending points",
        Reading::Number(|view| opponent_score(view).pending.into()),
    ),
    feature(
        "trump",
        "the trump suit",
        Reading::Group {
            items: || names(SUITS),
            fill: |view, cells| cells.mark(suit_slot(view.trump())),
        },
    ),
    feature(
        "stage",
        "phase two or one",
        Reading::Group {
            items: || names(["two", "one"]),
            fill: |view, cells| cells.mark(view.is_stock_open()),
        },
    ),
    feature("stock_cards", "cards in the stock", Reading::Number(|view| view.stock_size().into())),
    feature(
        "role",
        "whether the mover follows or leads",
        Reading::Group {
            items: || names(["follower", "leader"]),
            fill: |view, cells| cells.mark(view.led().is_none()),
        },
    ),
    feature(
        "cards",
        "where each card was before the trick",
        Reading::Group { items: || crossed(names(deck()), &PLACES), fill: cards },
    ),
    feature(
        "lead",
        "the leader's move: kind, rank and suit",
        Reading::MoveGroup { items: move_items, fill: lead },
    ),
    feature(
        "reply",
        "the follower's move: kind, rank and suit",
        Reading::MoveGroup { items: move_items, fill: reply },
    ),
];

/// The suits in the framework's order.
const SUITS: [Suit; 4] = [Diamonds, Spades, Clubs, Hearts];
const PLACES: [&str; 6] =
    ["unknown", "face_up", "other_won", "other_hand", "mover_won", "mover_hand"];
const KINDS: [&str; 3] = ["plain", "exchange", "marriage"];
/// The framework keeps a slot for each rank of a full deck.
const RANKS: [&str; 13] = ["K", "Q", "J", "T", "9", "8", "7", "6", "5", "4", "3", "2", "A"];

/// A rank's place in [`RANKS`].
fn rank_slot(rank: Rank) -> usize {
    match rank {
        King => 0,
        Queen => 1,
        Jack => 2,
        Ten => 3,
        Ace => 12,
    }
}

fn suit_slot(suit: Suit) -> usize {
    SUITS.iter().take_while(|&&other| other != suit).count()
}

/// The cards in the framework's order.
fn deck() -> impl Iterator<Item = Card> {
    [Hearts, Clubs, Spades, Diamonds]
        .into_iter()
        .flat_map(|suit| [Jack, Queen, King, Ten, Ace].map(|rank| Card::new(rank, suit)))
}

/// A player's points.
struct Points {
    counted: u8,
    pending: u8,
}

/// The opponent's points before the trick, so without a marriage that they have just led.
fn opponent_score(view: &View) -> Points {
    let counted = view.points(view.seat().other());
    let pending = view.pending(view.seat().other());
    let declared = match view.led() {
        Some(card) if view.board.led_marriage => view.board.marriage_points(card.suit()),
        _ => 0,
    };
    if pending >= declared {
        Points { counted, pending: pending - declared }
    } else {
        Points { counted: counted.saturating_sub(declared), pending }
    }
}

fn cards(view: &View, cells: &mut Cells) {
    let me = view.seat();
    let other = me.other();
    let other_hand = if view.stock_size() == 0 {
        view.opponent_known() | view.led().into_iter().collect()
    } else {
        view.board.shown[other] - view.won(me) - view.won(other)
    };
    let known = [
        view.face_up().into_iter().collect(),
        view.won(other),
        other_hand,
        view.won(me),
        view.hand(),
    ];
    for (nth, card) in deck().enumerate() {
        cells.mark(nth * PLACES.len() + place_of(card, known));
    }
}

fn move_items() -> Vec<String> {
    [
        names(KINDS),
        crossed(names(["rank"]), &RANKS),
        crossed(names(["suit"]), &SUITS.map(Suit::name)),
    ]
    .concat()
}

fn mark_move(view: &View, action: Move, cells: &mut Cells) {
    // The kind is a place in `KINDS`. The framework names a marriage by its queen.
    let (kind, card): (usize, _) = match action.kind() {
        MoveKind::Play(card) => (0, card),
        MoveKind::Exchange => (1, view.board.trump_jack()),
        MoveKind::Marry(card) => (2, Card::new(Queen, card.suit())),
        MoveKind::Close => return,
    };
    cells.mark(kind);
    cells.mark(KINDS.len() + rank_slot(card.rank()));
    cells.mark(KINDS.len() + RANKS.len() + suit_slot(card.suit()));
}

fn lead(view: &View, action: Move, cells: &mut Cells) {
    mark_move(view, view.board.lead_move().unwrap_or(action), cells);
}

fn reply(view: &View, action: Move, cells: &mut Cells) {
    if view.led().is_some() {
        mark_move(view, action, cells);
    }
}
