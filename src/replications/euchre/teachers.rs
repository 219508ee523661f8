//! The bots that stand in for the paper's players, and their choices as lessons.

use super::game::{ACE, EuchreCard, EuchreHand, JACK};
use crate::learn::{Case, Domain, Lesson};
use crate::random::GameRng;

pub static DOMAIN: Domain = Domain {
    situation: &[
        "leading",
        "second",
        "third",
        "fourth",
        "first_is_best",
        "second_is_best",
        "led_trump_suit",
        "led_trump_colour",
        "led_jack",
    ],
    option: &["trump_suit", "trump_colour", "jack", "ace", "printed_suit_led", "would_win"],
    concepts: &["partner_winning", "may_trump", "trump_led"],
    theory: include_str!("theory.rules"),
};

/// Nine of falling skill, then one that plays at random.
pub const TEACHERS: usize = 10;

/// What a learner sees of a position, in the order of the names in [`DOMAIN`].
pub fn case(hand: &EuchreHand) -> Case {
    let played = hand.trick.len();
    let best = hand.best_place();
    let lead = hand.trick.first().copied();
    let situation = [
        played == 0,
        played == 1,
        played == 2,
        played == 3,
        best == Some(0),
        best == Some(1),
        lead.is_some_and(|lead| lead.suit == hand.trump),
        lead.is_some_and(|lead| hand.has_trump_colour(lead)),
        lead.is_some_and(|lead| lead.rank == JACK),
    ];

    let option = |&card: &EuchreCard| {
        let facts = [
            card.suit == hand.trump,
            hand.has_trump_colour(card),
            card.rank == JACK,
            card.rank == ACE,
            lead.is_some_and(|lead| lead.suit == card.suit),
            hand.would_win(card),
        ];
        (hand.is_legal(card), facts)
    };
    Case::new(&situation, hand.held().iter().map(option))
}

fn is_partner_winning(hand: &EuchreHand) -> bool {
    hand.best_place().is_some_and(|best| best + 2 == hand.trick.len())
}

/// The places, among the cards held, of the legal ones for which `holds` is true.
fn legal_places(hand: &EuchreHand, holds: impl Fn(EuchreCard) -> bool) -> Vec<usize> {
    (0..hand.held().len())
        .filter(|&place| hand.is_legal(hand.held()[place]) && holds(hand.held()[place]))
        .collect()
}

/// Leads a side ace, else its highest card. Wins as cheaply as it can, unless its partner is ahead.
fn skilled(hand: &EuchreHand) -> usize {
    let legal = legal_places(hand, |_| true);
    if hand.trick.is_empty() {
        let side_aces = legal_places(hand, |card| card.rank == ACE && !hand.is_trump(card));
        let highest = legal[legal.len() - 1];
        return side_aces.first().copied().unwrap_or(highest);
    }

    let winners = legal_places(hand, |card| hand.would_win(card));
    match winners.first() {
        Some(&cheapest) if !is_partner_winning(hand) => cheapest,
        _ => legal[0],
    }
}

/// Teacher 0 always plays with skill, each later one a ninth less often, and else any legal card.
fn choice(teacher: usize, hand: &EuchreHand, rng: &mut GameRng) -> usize {
    let legal = legal_places(hand, |_| true);
    if rng.below(TEACHERS as u32 - 1) as usize >= teacher {
        skilled(hand)
    } else {
        legal[rng.below(legal.len() as u32) as usize]
    }
}

/// Positions from played hands, with at least two cards held.
/// As in the paper, every other one is forced: only one card is legal.
pub fn positions(count: usize, rng: &mut GameRng) -> Vec<EuchreHand> {
    let mut positions = Vec::new();
    while positions.len() < count {
        let mut hand = EuchreHand::shuffled(rng);
        for _ in 0..rng.below(16) {
            hand.play(choice(TEACHERS / 2, &hand, rng));
        }
        if case(&hand).is_forced() == (positions.len() % 2 == 1) {
            positions.push(hand);
        }
    }
    positions
}

/// A teacher's choice in each position.
pub fn lessons(teacher: usize, positions: &[EuchreHand], rng: &mut GameRng) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    for (group, hand) in (0..).zip(positions) {
        let trump_led = hand.trick.first().is_some_and(|&lead| hand.is_trump(lead));
        let may_trump = !hand.trick.is_empty()
            && !trump_led
            && !legal_places(hand, |card| hand.is_trump(card)).is_empty();
        lessons.push(Lesson {
            case: case(hand),
            choice: choice(teacher, hand, rng),
            concepts: vec![is_partner_winning(hand), may_trump, trump_led],
            group,
        });
    }
    lessons
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::Theory;

    #[test]
    fn the_theory_derives_exactly_the_legal_cards() {
        let theory = Theory::parse(DOMAIN.theory, &DOMAIN).unwrap();
        for case in positions(3000, &mut GameRng::new(1)).iter().map(case) {
            assert_eq!(theory.derive(&case)[theory.place("legal").unwrap()], case.legal);
        }
    }
}
