//! Phase two, where nine in ten of the solver's positions lie. Bit tricks find sure tricks and order the leads.

use super::Solver;
use super::node::Node;
use super::table::Score;
use crate::game::{Card, CardSet, Move, MoveSet, Rank, WINNING_POINTS};

/// By the cards of two suits, their points plus the two that any reply brings.
static LEAST_GAIN: [u8; 1024] = {
    let (mut gains, mut index) = ([0; 1024], 0);
    while index < 1024 * 10 {
        let (cards, card) = (index / 10, index % 10);
        gains[cards] += (cards >> card & 1) as u8 * (Card::from_index(card as u32).points() + 2);
        index += 1;
    }
    gains
};

/// The cards that rank below one of these in the same suit.
#[inline(always)]
fn below(CardSet(cards): CardSet) -> CardSet {
    let shifted =
        |ranks: u32| cards << ranks & ((31 >> ranks << ranks) * CardSet::of_rank(Rank::Ace).0);
    CardSet(shifted(1) | shifted(2) | shifted(3) | shifted(4))
}

impl Solver {
    /// The leader's cards that take a trick now, and those of them that can be cashed one after another.
    #[inline(always)]
    fn takers(&self, [own, other]: [CardSet; 2]) -> (CardSet, CardSet) {
        let (trumps, beaten) = (CardSet::of_suit(self.trump), below(other));
        if (other & trumps).is_empty() {
            return (own - beaten, own - beaten);
        }
        let suits_held =
            CardSet(((beaten | other).0 >> Rank::Jack as u32 & CardSet::of_rank(Rank::Ace).0) * 31);
        let takers = (own - beaten) & suits_held;
        // A second lead in a side suit might be trumped.
        (takers, takers - (below(takers) - trumps))
    }

    #[inline(always)]
    pub(super) fn last_trick(&self, node: &Node) -> i8 {
        let [lead, reply] = node.hands.map(|hand| Card::from_index(hand.0.trailing_zeros()));
        let is_lost = CardSet::beating(lead, self.trump).contains(reply);
        let taker = if is_lost { node.swapped() } else { *node };
        let reached =
            taker.points[0] + taker.pending[0] + lead.points() + reply.points() >= WINNING_POINTS;
        let value = if reached { taker.best_case() } else { taker.for_last_trick() };
        if is_lost { -value } else { value }
    }

    /// [`Solver::reaches`] without a stock, for a target that reaching 66 now would meet.
    pub(super) fn search_ending(&mut self, node: &Node, target: i8) -> bool {
        let (takers, CardSet(sure)) = self.takers(node.hands);
        let gain = LEAST_GAIN[sure as usize % 1024] + LEAST_GAIN[(sure >> 10) as usize % 1024];
        if sure != 0 && node.points[0] + node.pending[0] + gain >= WINNING_POINTS {
            return true;
        }
        // Three tricks are searched sooner than they are looked up.
        let (entry, score) = (
            (node.hands[0].len() > 3).then(|| self.table.get(self.key(node))),
            Score::new(node.points, node.pending),
        );
        if let Some(known) = entry.and_then(|entry| entry.answer(score, target)) {
            return known;
        }
        let (mut left, mut reached) = (self.leads(node), false);
        let (takers, trumps) =
            (MoveSet::playing(takers), MoveSet::playing(CardSet::of_suit(self.trump)));
        while !left.is_empty() && !reached {
            let action = Move::from_index(
                left.declarations()
                    .or(left & takers & trumps)
                    .or(left & takers)
                    .or(left)
                    .0
                    .trailing_zeros(),
            );
            left -= MoveSet::only(action);
            reached = self.lead_reaches(Node { stock: 0, ..*node }, action, target);
        }
        if let Some(mut entry) = entry {
            entry.note(score, target, reached);
            self.table.put(entry);
        }
        reached
    }
}
