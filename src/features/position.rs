//! The twenty features of a position, after Fechner and Herlan.

use super::feature::{Cells, Layout, Reading, crossed, names};
use super::{Feature, FeatureSide};
use crate::game::Seat::{self, P1, P2};
use crate::game::{BySeat, Card, CardSet, Rank, View};

const fn feature(name: &'static str, meaning: &'static str, reading: Reading) -> Feature {
    Feature { name, meaning, layout: Layout::Position, reading }
}

const fn number(name: &'static str, meaning: &'static str, value: fn(&View) -> f64) -> Feature {
    feature(name, meaning, Reading::Number(value))
}

const fn group(
    name: &'static str,
    meaning: &'static str,
    items: fn() -> Vec<String>,
    fill: fn(&View, &mut Cells),
) -> Feature {
    feature(name, meaning, Reading::Group { items, fill })
}

/// In the order of their columns.
pub const FEATURES: &[Feature] = &[
    feature(
        "trump_count",
        "share of the hand that is trumps",
        Reading::HandShare(|view| CardSet::of_suit(view.trump())),
    ),
    feature(
        "cheap_cards",
        "share of the hand that is kings, queens or jacks",
        Reading::HandShare(|_| CardSet::DECK - high()),
    ),
    feature("high_cards", "share of the hand that is aces or tens", Reading::HandShare(|_| high())),
    feature(
        "marriage",
        "whether the hand holds a marriage",
        Reading::HandFact(|_, hand| !hand.married_kings().is_empty()),
    ),
    number("p1_near33", "p1's points / 33, at most 1", |view| nearness(view, P1, 33.0)),
    number("p1_near66", "p1's points / 66, at most 1", |view| nearness(view, P1, 66.0)),
    number("p2_near33", "p2's points / 33, at most 1", |view| nearness(view, P2, 33.0)),
    number("p2_near66", "p2's points / 66, at most 1", |view| nearness(view, P2, 66.0)),
    feature(
        "trump_jack",
        "whether the hand holds the trump jack",
        Reading::HandFact(|view, hand| hand.contains(view.board.trump_jack())),
    ),
    number("p1_points", "p1's share of the counted points", |view| view.board.points.share(P1)),
    number("p2_points", "p2's share of the counted points", |view| view.board.points.share(P2)),
    number("p1_pending", "p1's share of the pending points", |view| view.board.pending.share(P1)),
    number("p2_pending", "p2's share of the pending points", |view| view.board.pending.share(P2)),
    feature(
        "trump_suit",
        "the trump suit",
        Reading::CardGroup {
            items: |side| names(side.suit_names()),
            fill: |view, _, cells| cells.mark(view.trump() as u8),
        },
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
    feature(
        "opponent_card",
        "the card led, or none",
        Reading::CardGroup {
            items: |side| [card_names(side), names(["none"])].concat(),
            fill: |view, _, cells| cells.mark(view.led().map_or(20, |card| card.index())),
        },
    ),
    feature(
        "perspective",
        "where each card is, as far as the observer knows",
        Reading::CardGroup { items: |side| crossed(card_names(side), &PLACES), fill: perspective },
    ),
];

const PLACES: [&str; 6] = ["unknown", "face_up", "p1_hand", "p2_hand", "p1_won", "p2_won"];

fn card_names(side: FeatureSide) -> Vec<String> {
    let suits = side.suit_names();
    let name = |card: Card| format!("{}{}", card.rank(), suits[card.suit() as usize]);
    CardSet::DECK.iter().map(name).collect()
}

fn seats() -> Vec<String> {
    names(["p1", "p2"])
}

fn high() -> CardSet {
    CardSet::of_rank(Rank::Ace) | CardSet::of_rank(Rank::Ten)
}

/// How far a seat has come toward `goal` points, from 0 to 1.
fn nearness(view: &View, seat: Seat, goal: f64) -> f64 {
    (f64::from(view.points(seat)) / goal).min(1.0)
}

fn perspective(view: &View, side: FeatureSide, cells: &mut Cells) {
    let led: CardSet = view.led().into_iter().collect();
    let mut hands = BySeat(Seat::BOTH.map(|seat| view.known_hand(seat)));
    let mut placed = CardSet::DECK;
    match side {
        // A led card stays in its owner's hand until the trick ends.
        FeatureSide::Paper => hands[view.leader()] |= led,
        // That would make all of the mover's leads look alike, so here it has no place at all.
        FeatureSide::Mover => placed -= led,
    }

    let known =
        [view.face_up().into_iter().collect(), hands[P1], hands[P2], view.won(P1), view.won(P2)];
    for card in placed.iter() {
        cells.mark(card.index() * PLACES.len() + place_of(card, known));
    }
}

/// Which of the sets has the card, counted from 1; 0 if none has. At most one may have it.
#[inline]
pub(super) fn place_of(card: Card, sets: [CardSet; 5]) -> usize {
    // A sum has no branch to guess wrong, so it is faster than a search.
    (0..5).map(|nth| (nth + 1) * usize::from(sets[nth].contains(card))).sum()
}
