//! Deals that the user has chosen: by some of their cards, by a condition, or from a file.

use rand::RngCore;

use crate::error::{Error, Result, bad_input, require};
use crate::features::{Scene, Term};
use crate::game::{Card, CardSet, Deal, Game, Rules, Seat};
use crate::input::names::serde_as_text;
use crate::random::{GameRng, below};

/// The cards of the leader's hand, of the follower's and of the stock.
const PARTS: [usize; 3] = [5, 5, 10];

/// A condition is refused unless so many of so many deals meet it.
const LEAST_FITS: usize = 20;
const TRIES: usize = 200_000;

/// A deal in which some cards may be left to chance. The leader has seat 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DealPattern([Option<Card>; 20]);

impl DealPattern {
    pub fn is_whole(&self) -> bool {
        self.0.iter().all(Option::is_some)
    }

    /// The seat of the hand that has more of its cards named, or else the leader's.
    pub fn chosen_seat(&self) -> Seat {
        let named = |first: usize| self.0[first..first + 5].iter().flatten().count();
        Seat::P1.flipped_if(named(5) > named(0))
    }

    /// The other cards are shuffled into the open places.
    fn filled(&self, rng: &mut impl RngCore) -> Deal {
        let is_free = |card: &Card| !self.0.contains(&Some(*card));
        let mut free: Vec<Card> = CardSet::DECK.iter().filter(is_free).collect();
        let mut draw = || free.swap_remove(below(rng, free.len() as u32) as usize);
        Deal::of_deck(self.0.map(|place| place.unwrap_or_else(&mut draw)), Seat::P1)
    }
}

/// One hand or the stock. A single `?` stands for as many cards as are missing.
fn places_in(part: &str, size: usize) -> Result<Vec<Option<Card>>> {
    let pieces = part.split('?').map(Card::parse_list).collect::<Result<Vec<_>>>()?;
    let gap = match &pieces[..] {
        [before, after] => size.saturating_sub(before.len() + after.len()).max(1),
        _ => 1,
    };
    let mut places = Vec::new();
    for (index, cards) in pieces.into_iter().enumerate() {
        if index > 0 {
            places.extend(vec![None; gap]);
        }
        places.extend(cards.into_iter().map(Some));
    }
    Ok(places)
}

impl std::str::FromStr for DealPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('?') {
            return Ok(Self(text.parse::<Deal>()?.deck().map(Some)));
        }
        let parts = text.split('/').zip(PARTS.into_iter().chain([0]));
        let parts = parts.map(|(part, size)| places_in(part, size)).collect::<Result<Vec<_>>>()?;
        require!(
            parts.iter().map(Vec::len).eq(PARTS),
            "a deal is the leader's 5 cards / the follower's 5 / the stock's 10, with the face-up \
             card last and ? for cards that are dealt at random, as in \"AH TH ? / ? / ? JH\". \
             Yours has {:?} cards",
            Vec::from_iter(parts.iter().map(Vec::len))
        );
        let places = parts.concat();
        for (index, place) in places.iter().enumerate() {
            if let Some(card) = place
                && places[..index].contains(place)
            {
                return Err(bad_input!("the deal has {card} more than once; deal each card once"));
            }
        }
        Ok(Self(std::array::from_fn(|index| places[index])))
    }
}

impl std::fmt::Display for DealPattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = self.0.map(|place| place.map_or("?".into(), |card| card.to_string()));
        let parts = [&words[..5], &words[5..10], &words[10..]];
        formatter.write_str(&parts.map(|part| part.join(" ")).join(" / "))
    }
}

serde_as_text!(DealPattern);

pub enum ChosenDeals {
    /// Each deal that fits both is as likely as any other. The condition is about the hand in the
    /// pattern's chosen seat, or without a pattern in seat 0.
    Fitting { pattern: Option<DealPattern>, condition: Option<Term> },
    /// In their order. There is at least one.
    Saved(Vec<Deal>),
}

/// Deals once. Returns nothing if that deal misses the condition.
fn try_deal(
    pattern: Option<&DealPattern>,
    condition: Option<&Term>,
    rules: Rules,
    rng: &mut impl RngCore,
) -> Option<Deal> {
    let (deal, me) = match pattern {
        Some(pattern) => (pattern.filled(rng), pattern.chosen_seat()),
        None => {
            // The condition may ask who leads, so the lead is drawn anew with each try.
            let leader = Seat::P1.flipped_if(below(rng, 2) == 1);
            (Deal::shuffled(rng, leader), Seat::P1)
        }
    };
    let view = &Game::new(rules, deal).state.view(me);
    condition.is_none_or(|condition| condition.holds(Scene { view, me })).then_some(deal)
}

impl ChosenDeals {
    /// Refuses a condition that would keep the dealer searching for ever.
    pub fn fitting(
        pattern: Option<DealPattern>,
        condition: Option<Term>,
        rules: Rules,
    ) -> Result<Self> {
        let rng = &mut GameRng::new(0);
        let tries =
            (0..TRIES).filter_map(|_| try_deal(pattern.as_ref(), condition.as_ref(), rules, rng));
        let fits = tries.take(LEAST_FITS).count();
        require!(
            fits == LEAST_FITS,
            "the condition of --deal-if hardly ever holds: {fits} of {TRIES} deals met it. Loosen \
             it, or name the cards that you want with --deal"
        );
        Ok(Self::Fitting { pattern, condition })
    }

    pub(super) fn deal(&self, number: u64, rules: Rules, rng: &mut impl RngCore) -> Deal {
        match self {
            Self::Saved(deals) => deals[(number % deals.len() as u64) as usize],
            Self::Fitting { pattern, condition } => loop {
                if let Some(deal) = try_deal(pattern.as_ref(), condition.as_ref(), rules, rng) {
                    return deal;
                }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::features::Definitions;

    fn deals(pattern: Option<&str>, condition: Option<&str>, count: u64) -> Vec<Deal> {
        let condition = condition.map(|text| Definitions::expression(text, "test").unwrap());
        let pattern = pattern.map(|text| text.parse().unwrap());
        let chosen = ChosenDeals::fitting(pattern, condition, Rules::Vu2023).unwrap();
        let rng = &mut GameRng::new(5);
        (0..count).map(|number| chosen.deal(number, Rules::Vu2023, rng)).collect()
    }

    /// Each of so many outcomes must be about as frequent as the others, by Pearson's test.
    fn assert_uniform(outcomes: impl Iterator<Item = String>, kinds: usize) {
        let mut counts = BTreeMap::<String, f64>::new();
        outcomes.for_each(|outcome| *counts.entry(outcome).or_default() += 1.0);
        assert_eq!(counts.len(), kinds);
        let even = counts.values().sum::<f64>() / kinds as f64;
        let chi_square: f64 = counts.values().map(|count| (count - even).powi(2) / even).sum();
        let freedom = kinds as f64 - 1.0;
        assert!(chi_square < freedom + 4.0 * (2.0 * freedom).sqrt(), "{chi_square}");
    }

    #[test]
    fn every_deal_that_fits_is_as_likely_as_any_other() {
        // The four aces are open. The condition asks for that of spades in the follower's hand.
        let pattern = Some("? ? TC KC QC / ? JC TD KD QD / ? JD TH KH QH JH TS KS QS JS");
        assert_uniform(deals(pattern, None, 24_000).iter().map(Deal::to_string), 24);
        let with_trump_ace = deals(pattern, Some("hand & trumps"), 24_000);
        assert_uniform(with_trump_ace.iter().map(Deal::to_string), 6);
    }

    #[test]
    fn a_condition_leaves_all_else_to_chance() {
        let strong = deals(None, Some("count(hand & trumps) >= 3"), 20_000);
        let trumps_held = |deal: &Deal| {
            deal.hands[Seat::P1].iter().filter(|card| card.suit() == deal.stock[9].suit()).count()
        };
        assert!(strong.iter().all(|deal| trumps_held(deal) >= 3));
        // Of the hands with three trumps or more, 15 have four and 420 have three.
        let with_four = strong.iter().filter(|deal| trumps_held(deal) == 4).count() as f64;
        assert!((with_four / 20_000.0 - 15.0 / 435.0).abs() < 0.004);
        assert_uniform(
            strong.iter().map(|deal| format!("{:?} {}", deal.leader, deal.stock[9])),
            40,
        );
    }

    #[test]
    fn one_question_mark_fills_its_part() {
        let pattern: DealPattern = "? / AH TH ? / ? JH".parse().unwrap();
        assert_eq!(pattern.to_string(), "? ? ? ? ? / AH TH ? ? ? / ? ? ? ? ? ? ? ? ? JH");
        assert_eq!(pattern.to_string().parse::<DealPattern>().unwrap(), pattern);
        assert_eq!(pattern.chosen_seat(), Seat::P2);
        for wrong in ["? / ?", "? ? / ? / ?", "AH ? / AH ? / ?", "? / ? / ? / ?", "XX ? / ? / ?"] {
            assert!(wrong.parse::<DealPattern>().is_err(), "{wrong}");
        }
    }
}
