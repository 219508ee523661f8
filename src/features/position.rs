//! The twenty features of a position, after Fechner and Herlan.

use super::feature::{Cells, Feature, Layout, Reading, crossed, names};
use crate::game::Seat::{P1, P2};
use crate::game::{BySeat, Card, CardSet, Rank, Seat, Suit, View};

const fn number(name: &'static str, meaning: &'static str, value: fn(&View) -> f64) -> Feature {
    Feature { name, meaning, layout: Layout::Position, reading: Reading::Number(value) }
}

const fn group(
    name: &'static str,
    meaning: &'static str,
    items: fn() -> Vec<String>,
    fill: fn(&View, &mut Cells),
) -> Feature {
    Feature { name, meaning, layout: Layout::Position, reading: Reading::Group { items, fill } }
}

/// In the order of their columns.
pub const FEATURES: &[Feature] = &[
    number("trump_count", "share of the hand that is trumps", |view| {
        hand_share(view, CardSet::of_suit(view.trump()))
    }),
    number("cheap_cards", "share of the hand that is kings, queens or jacks", |view| {
        hand_share(view, CardSet::DECK - high())
    }),
    number("high_cards", "share of the hand that is aces or tens", |view| hand_share(view, high())),
    group("marriage", "whether the hand holds a marriage", no_yes, |view, cells| {
        cells.mark(!hand(view).married_kings().is_empty());
    }),
    number("p1_near33", "seat 0's points / 33, at most 1", |view| nearness(view, P1, 33.0)),
    number("p1_near66", "seat 0's points / 66, at most 1", |view| nearness(view, P1, 66.0)),
    number("p2_near33", "seat 1's points / 33, at most 1", |view| nearness(view, P2, 33.0)),
    number("p2_near66", "seat 1's points / 66, at most 1", |view| nearness(view, P2, 66.0)),
    group("trump_jack", "whether the hand holds the trump jack", no_yes, |view, cells| {
        cells.mark(hand(view).contains(view.board.trump_jack()));
    }),
    number("p1_points", "seat 0's share of the counted points", |view| view.board.points.share(P1)),
    number("p2_points", "seat 1's share of the counted points", |view| view.board.points.share(P2)),
    number("p1_pending", "seat 0's share of the pending points", |view| {
        view.board.pending.share(P1)
    }),
    number("p2_pending", "seat 1's share of the pending points", |view| {
        view.board.pending.share(P2)
    }),
    group(
        "trump_suit",
        "the trump suit",
        || names(Suit::ALL),
        |view, cells| cells.mark(view.trump() as u8),
    ),
    group(
        "phase",
        "phase one or two",
        || names(["one", "two"]),
        |view, cells| cells.mark(!view.is_stock_open()),
    ),
    number("stock_size", "cards in the stock / 10", |view| f64::from(view.stock_size()) / 10.0),
    group("leader", "who leads the trick", seats, |view, cells| cells.mark(view.leader() as u8)),
    group("turn", "who is to move", seats, |view, cells| cells.mark(view.to_move() as u8)),
    group(
        "opponent_card",
        "the card led, or none",
        || [names(CardSet::DECK.iter()), names(["none"])].concat(),
        |view, cells| {
            cells.mark(view.led().map_or(20, |card| card.index()));
        },
    ),
    group(
        "perspective",
        "where each card is, as far as the observer knows",
        || crossed(names(CardSet::DECK.iter()), &PLACES),
        perspective,
    ),
];

const PLACES: [&str; 6] = ["unknown", "face_up", "p1_hand", "p2_hand", "p1_won", "p2_won"];

fn no_yes() -> Vec<String> {
    names(["no", "yes"])
}

fn seats() -> Vec<String> {
    names(["p1", "p2"])
}

fn high() -> CardSet {
    CardSet::of_rank(Rank::Ace) | CardSet::of_rank(Rank::Ten)
}

/// The cards of the player to move, as far as the observer knows them.
fn hand(view: &View) -> CardSet {
    view.known_hand(view.to_move())
}

/// The share of the hand that is of this kind.
fn hand_share(view: &View, kind: CardSet) -> f64 {
    (hand(view) & kind).len() as f64 / hand(view).len().max(1) as f64
}

/// How far a seat has come toward `goal` points, from 0 to 1.
fn nearness(view: &View, seat: Seat, goal: f64) -> f64 {
    (f64::from(view.points(seat)) / goal).min(1.0)
}

fn perspective(view: &View, cells: &mut Cells) {
    // A led card stays in its owner's hand until the trick ends.
    let mut hands = BySeat(Seat::BOTH.map(|seat| view.known_hand(seat)));
    hands[view.leader()] |= view.led().into_iter().collect();
    let known =
        [view.face_up().into_iter().collect(), hands[P1], hands[P2], view.won(P1), view.won(P2)];
    for card in CardSet::DECK.iter() {
        cells.mark(card.index() * PLACES.len() + place_of(card, known));
    }
}

/// Which of the sets has the card, counted from 1; 0 if none has. At most one may have it.
#[inline]
pub(super) fn place_of(card: Card, sets: [CardSet; 5]) -> usize {
    // A sum has no branch to guess wrong, so it is faster than a search.
    (0..5).map(|nth| (nth + 1) * usize::from(sets[nth].contains(card))).sum()
}
