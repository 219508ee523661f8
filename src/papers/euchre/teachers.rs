//! The bots that stand in for the paper's players, and their choices as lessons.

use super::game::{ACE, Card, Hand, JACK};
use crate::learn::imitation::{Case, Domain, Lesson};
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

pub fn case(hand: &Hand) -> Case {
    let (played, best, has_colour) =
        (hand.trick.len(), hand.best_place(), |card: Card| card.suit + hand.trump == 3);
    let led = |holds: &dyn Fn(Card) -> bool| hand.trick.first().is_some_and(|&lead| holds(lead));
    let of_lead =
        [led(&|lead| lead.suit == hand.trump), led(&has_colour), led(&|lead| lead.rank == JACK)];
    let situation = [
        &[played == 0, played == 1, played == 2, played == 3, best == Some(0), best == Some(1)][..],
        &of_lead,
    ]
    .concat();
    let option = |&card: &Card| {
        let facts = [
            card.suit == hand.trump,
            has_colour(card),
            card.rank == JACK,
            card.rank == ACE,
            led(&|lead| lead.suit == card.suit),
            hand.would_win(card),
        ];
        (hand.is_legal(card), facts)
    };
    Case::new(&situation, hand.held().iter().map(option))
}

fn is_partner_winning(hand: &Hand) -> bool {
    hand.best_place().is_some_and(|best| best + 2 == hand.trick.len())
}

fn places(hand: &Hand, holds: impl Fn(Card) -> bool) -> Vec<usize> {
    (0..hand.held().len())
        .filter(|&place| hand.is_legal(hand.held()[place]) && holds(hand.held()[place]))
        .collect()
}

/// Leads a side ace, else its highest card. Wins as cheaply as it can, unless the partner is winning.
fn skilled(hand: &Hand) -> usize {
    let legal = places(hand, |_| true);
    let wanted = match hand.trick.len() {
        0 => places(hand, |card| card.rank == ACE && !hand.is_trump(card))
            .first()
            .or(legal.last())
            .copied(),
        _ => {
            places(hand, |card| hand.would_win(card) && !is_partner_winning(hand)).first().copied()
        }
    };
    wanted.unwrap_or(legal[0])
}

/// Teacher 0 always plays with skill, each later one a ninth less often, and else any legal card.
fn choice(teacher: usize, hand: &Hand, rng: &mut GameRng) -> usize {
    let legal = places(hand, |_| true);
    if rng.below(TEACHERS as u32 - 1) as usize >= teacher {
        skilled(hand)
    } else {
        legal[rng.below(legal.len() as u32) as usize]
    }
}

/// Positions from played hands, with at least two cards held. As in the paper, every other one is forced.
pub fn positions(count: usize, rng: &mut GameRng) -> Vec<Hand> {
    let mut positions = Vec::new();
    while positions.len() < count {
        let mut hand = Hand::shuffled(rng);
        (0..rng.below(16)).for_each(|_| hand.play(choice(TEACHERS / 2, &hand, rng)));
        if case(&hand).is_forced() == (positions.len() % 2 == 1) {
            positions.push(hand);
        }
    }
    positions
}

pub fn lessons(teacher: usize, positions: &[Hand], rng: &mut GameRng) -> Vec<Lesson> {
    let lesson = |(group, hand): (u32, &Hand)| {
        let trump_led = hand.trick.first().is_some_and(|&lead| hand.is_trump(lead));
        let may_trump = !hand.trick.is_empty()
            && !trump_led
            && !places(hand, |card| hand.is_trump(card)).is_empty();
        Lesson {
            case: case(hand),
            choice: choice(teacher, hand, rng),
            concepts: vec![is_partner_winning(hand), may_trump, trump_led],
            group,
        }
    };
    (0..).zip(positions).map(lesson).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::imitation::Theory;

    #[test]
    fn the_theory_derives_exactly_the_legal_cards() {
        let theory = Theory::parse(DOMAIN.theory, &DOMAIN).unwrap();
        for case in positions(3000, &mut GameRng::new(1)).iter().map(case) {
            assert_eq!(theory.derive(&case)[theory.place("legal").unwrap()], case.legal);
        }
    }
}
