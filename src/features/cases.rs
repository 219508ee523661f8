//! The choice of a card as a case for the imitation learners.

use crate::game::{Card, CardSet, Rank, View};
use crate::learn::{Case, Domain};

/// The facts that rules about Schnapsen can use.
pub static DOMAIN: Domain = Domain {
    situation: &["leading", "phase_two", "trump_led", "ace_led", "ten_led", "ahead"],
    option: &["trump", "ace", "ten", "king", "queen", "jack", "suit_led", "higher_rank", "married"],
    concepts: &["can_take", "prize_led", "can_marry"],
    theory: include_str!("../../configs/schnapsen.rules"),
};

fn is_led(view: &View, rank: Rank) -> bool {
    view.led().is_some_and(|lead| lead.rank() == rank)
}

/// Whether each of the domain's facts about the situation holds.
fn situation(view: &View) -> [bool; 6] {
    [
        view.led().is_none(),
        !view.is_stock_open(),
        view.led().is_some_and(|lead| lead.suit() == view.trump()),
        is_led(view, Rank::Ace),
        is_led(view, Rank::Ten),
        view.points(view.seat()) > view.points(view.seat().other()),
    ]
}

/// Whether each of the domain's facts about an option holds for a card.
fn option(view: &View, card: Card) -> [bool; 9] {
    let couple = CardSet::couple(card.suit());
    [
        card.suit() == view.trump(),
        card.rank() == Rank::Ace,
        card.rank() == Rank::Ten,
        card.rank() == Rank::King,
        card.rank() == Rank::Queen,
        card.rank() == Rank::Jack,
        view.led().is_some_and(|lead| lead.suit() == card.suit()),
        view.led().is_some_and(|lead| card.points() > lead.points()),
        couple.contains(card) && view.hand() & couple == couple,
    ]
}

/// The case, and the card that each of its options stands for.
pub fn case(view: &View) -> (Case, Vec<Card>) {
    let mut cards: Vec<Card> = view.hand().iter().collect();
    cards.sort_by_key(|card| (card.suit() == view.trump(), card.points()));

    let legal = view.legal_moves().plain_cards();
    let options = cards.iter().map(|&card| (legal.contains(card), option(view, card)));
    (Case::new(&situation(view), options), cards)
}

/// Whether each of the domain's concepts holds.
pub fn concepts(view: &View) -> Vec<bool> {
    let moves = view.legal_moves();
    let can_take = view.led().is_some_and(|lead| {
        !(moves.plain_cards() & CardSet::beating(lead, view.trump())).is_empty()
    });
    vec![
        can_take,
        is_led(view, Rank::Ace) || is_led(view, Rank::Ten),
        moves.iter().any(|action| action.is_marriage()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;
    use crate::learn::Theory;

    #[test]
    fn the_theory_derives_exactly_the_legal_cards() {
        let theory = Theory::parse(DOMAIN.theory, &DOMAIN).unwrap();
        for (case, _) in random_states(200).map(|state| case(&state.view(state.to_move()))) {
            assert_eq!(theory.derive(&case)[theory.place("legal").unwrap()], case.legal);
        }
    }
}
