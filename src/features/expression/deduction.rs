//! What a player can work out about cards, from their view alone.

use crate::game::{CardSet, Seat, View};

/// How many cards a player holds.
fn hand_size(view: &View, seat: Seat) -> usize {
    let has_led = view.led().is_some() && view.leader() == seat;
    let before_the_trick = if !view.is_stock_open() {
        usize::from(view.board.tricks_left)
    } else if view.outcome().is_some() && view.led().is_none() {
        // Nobody draws after the trick that ends the deal.
        4
    } else {
        5
    };
    before_the_trick.saturating_sub(usize::from(has_led))
}

/// How many of a player's cards the view does not show.
fn hidden_count(view: &View, seat: Seat) -> usize {
    hand_size(view, seat).saturating_sub(view.known_hand(seat).len())
}

/// The unseen cards that a player's hidden ones are among.
fn candidates(view: &View, seat: Seat) -> CardSet {
    if hidden_count(view, seat) == 0 {
        return CardSet::EMPTY;
    }
    view.unseen() - view.board.lacks[seat]
}

/// Every card that can be in a player's hand.
pub fn may_hold(view: &View, seat: Seat) -> CardSet {
    view.known_hand(seat) | candidates(view, seat)
}

/// The chance that a player holds at least one of the cards, if every hand that fits the view is
/// equally likely.
pub fn chance_of_any(view: &View, seat: Seat, cards: CardSet) -> f64 {
    if !(cards & view.known_hand(seat)).is_empty() {
        return 1.0;
    }
    let all = candidates(view, seat).len();
    let misses = (candidates(view, seat) - cards).len();

    // Deal the hidden cards one by one. Each of them must be a miss.
    let mut none = 1.0;
    for dealt in 0..hidden_count(view, seat).min(all) {
        none *= misses.saturating_sub(dealt) as f64 / (all - dealt) as f64;
    }
    1.0 - none
}

/// The whole suit of each of the cards.
pub fn suits_of(cards: CardSet) -> CardSet {
    let mut suits = CardSet::EMPTY;
    for card in cards.iter() {
        suits |= CardSet::of_suit(card.suit());
    }
    suits
}

/// The cards that beat at least one of these in its own suit.
pub fn above(cards: CardSet) -> CardSet {
    let mut higher = CardSet::EMPTY;
    for card in cards.iter() {
        higher |= CardSet::above(card);
    }
    higher
}

/// The cards that lose to at least one of these in their own suit.
pub fn below(cards: CardSet) -> CardSet {
    let mut lower = CardSet::EMPTY;
    for card in cards.iter() {
        lower |= CardSet::of_suit(card.suit()) - CardSet::above(card) - CardSet::only(card);
    }
    lower
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{random_games, random_states};
    use crate::search::Worlds;

    #[test]
    fn a_chance_is_the_share_of_the_possible_hands() {
        for (nth, state) in (1..).zip(random_states(24)) {
            let view = state.view(state.to_move());
            let cards =
                CardSet(0x9e37_79b9_u32.wrapping_mul(nth) >> 12) & CardSet(0b1011_0110_1101);
            let worlds = Worlds::new(&view);
            let hands: Vec<_> =
                worlds.holdings().map(|held| held | view.opponent_known()).collect();
            let hits = hands.iter().filter(|&&hand| !(hand & cards).is_empty()).count();

            let found = chance_of_any(&view, view.seat().other(), cards);
            assert!((found - hits as f64 / hands.len() as f64).abs() < 1e-12, "{view:?}");
            let possible = hands.into_iter().fold(CardSet::EMPTY, |all, hand| all | hand);
            assert_eq!(may_hold(&view, view.seat().other()), possible);
        }
    }

    #[test]
    fn after_a_move_the_chances_add_up_to_the_opponents_real_hand() {
        for game in random_games(200) {
            for (before, action, after) in game.transitions() {
                let view = before.view(before.to_move()).after(action);
                let opponent = view.seat().other();
                let chance = |card| chance_of_any(&view, opponent, CardSet::only(card));
                let expected: f64 = CardSet::DECK.iter().map(chance).sum();
                assert!((expected - after.hand(opponent).len() as f64).abs() < 1e-9, "{view:?}");
                assert!((after.hand(opponent) - may_hold(&view, opponent)).is_empty());
            }
        }
    }
}
