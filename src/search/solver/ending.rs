//! Phase two, where nine in ten of the solver's positions lie.
//!
//! Without a stock, some leads are sure to take their trick. Finding them often settles a position
//! at once, and otherwise tells which leads to try first.

use super::node::{ByRole, Node};
use super::table::PackedScore;
use crate::game::{Card, CardSet, Move, MoveSet, Rank, WINNING_POINTS};
use crate::search::Solver;

/// For each set of cards from two suits, the least that their tricks bring: each card's own
/// points, and two for the cheapest reply.
static LEAST_GAIN: [u8; 1024] = {
    let mut gains = [0; 1024];
    let mut cards = 0;
    while cards < 1024 {
        let mut index = 0;
        while index < 10 {
            let card = Card::from_index(index);
            if CardSet(cards as u32).contains(card) {
                gains[cards] += card.points() + 2;
            }
            index += 1;
        }
        cards += 1;
    }
    gains
};

/// The least that the tricks taken with these cards bring.
#[inline(always)]
fn least_gain(CardSet(cards): CardSet) -> u8 {
    LEAST_GAIN[cards as usize % 1024] + LEAST_GAIN[(cards >> 10) as usize % 1024]
}

/// The lowest bit of each suit. Multiplying five bits by this repeats them in every suit.
const EACH_SUIT: u32 = CardSet::of_rank(Rank::Ace).0;

/// The cards that rank below one of these in the same suit.
#[inline(always)]
fn below(CardSet(cards): CardSet) -> CardSet {
    // A shift lowers every card by some ranks. The mask drops those that slid into the next suit.
    let lowered = |ranks: u32| cards << ranks & ((0b11111 >> ranks << ranks) * EACH_SUIT);
    CardSet(lowered(1) | lowered(2) | lowered(3) | lowered(4))
}

/// The whole suit of each jack in the set.
#[inline(always)]
fn suits_of_jacks(CardSet(cards): CardSet) -> CardSet {
    CardSet((cards >> Rank::Jack as u32 & EACH_SUIT) * 0b11111)
}

/// The leader's cards that are sure to take a trick.
struct Takers {
    /// Those that do so if they are led now.
    now: CardSet,
    /// Those of them that can all be led, one after another.
    in_a_row: CardSet,
}

impl Solver {
    #[inline(always)]
    fn takers(&self, hands: ByRole<CardSet>) -> Takers {
        let trumps = CardSet::of_suit(self.trump);
        let beaten = below(hands.follower);
        let unbeaten = hands.leader - beaten;
        if (hands.follower & trumps).is_empty() {
            return Takers { now: unbeaten, in_a_row: unbeaten };
        }

        // The follower cannot trump a suit that they hold, which is one whose jack they have or
        // beat.
        let now = unbeaten & suits_of_jacks(beaten | hands.follower);
        // A second lead in a side suit might be trumped.
        Takers { now, in_a_row: now - (below(now) - trumps) }
    }

    /// The leader's game points when each player has one card left.
    #[inline(always)]
    pub(super) fn last_trick(&self, node: &Node) -> i8 {
        let lead = Card::from_index(node.hands.leader.0.trailing_zeros());
        let reply = Card::from_index(node.hands.follower.0.trailing_zeros());
        let is_lost = CardSet::beating(lead, self.trump).contains(reply);

        let taker = if is_lost { node.swapped() } else { *node };
        let reached = taker.leader_total() + lead.points() + reply.points() >= WINNING_POINTS;
        let value = if reached { taker.best_case() } else { taker.for_last_trick() };
        if is_lost { -value } else { value }
    }

    /// [`Solver::reaches`] without a stock, for a target that reaching 66 now would meet.
    pub(super) fn search_ending(&mut self, node: &Node, target: i8) -> bool {
        let takers = self.takers(node.hands);
        let gain = least_gain(takers.in_a_row);
        if !takers.in_a_row.is_empty() && node.leader_total() + gain >= WINNING_POINTS {
            return true;
        }

        // With three cards or fewer, searching is faster than a table lookup.
        let memo = (node.hands.leader.len() > 3).then(|| self.table.get(self.key(node)));
        let score = PackedScore::of(node);
        if let Some(known) = memo.and_then(|memo| memo.answer(score, target)) {
            return known;
        }

        let mut left = self.leads(node);
        let mut reached = false;
        let taking = MoveSet::playing(takers.now);
        let trumps = MoveSet::playing(CardSet::of_suit(self.trump));
        while !left.is_empty() && !reached {
            let preferred =
                left.declarations().or(left & taking & trumps).or(left & taking).or(left);
            let action = Move::from_index(preferred.0.trailing_zeros());
            left -= MoveSet::only(action);
            // Saying again that the stock is empty lets the compiler drop the code for drawing.
            reached = self.lead_reaches(Node { stock: 0, ..*node }, action, target);
        }

        if let Some(mut memo) = memo {
            memo.note(score, target, reached);
            self.table.put(memo);
        }
        reached
    }
}
