//! The same view with other names for its seats or its suits. Neither changes how a deal goes.

use super::board::Trick;
use super::{Board, BySeat, Card, CardSet, Closing, Outcome, Seat, Suit, View};

fn swapped<T>(BySeat([first, second]): BySeat<T>) -> BySeat<T> {
    BySeat([second, first])
}

impl CardSet {
    /// The cards of one suit as five bits, the ace lowest.
    #[inline]
    pub(crate) fn ranks_in(self, suit: Suit) -> u32 {
        self.0 >> (5 * suit as u32) & 31
    }
}

impl View {
    /// The view as it would be if its player sat in seat 0.
    #[must_use]
    pub(crate) fn in_first_seat(&self) -> Self {
        if self.seat == Seat::P1 {
            return *self;
        }
        let old = self.board;
        let board = Board {
            leader: old.leader.other(),
            points: swapped(old.points),
            pending: swapped(old.pending),
            won: swapped(old.won),
            shown: swapped(old.shown),
            lacks: swapped(old.lacks),
            last_trick: old.last_trick.map(|trick| Trick { leader: trick.leader.other(), ..trick }),
            closed: old.closed.map(|closing| Closing { by: closing.by.other(), ..closing }),
            outcome: old.outcome.map(|end| Outcome { winner: end.winner.other(), ..end }),
            ..old
        };
        Self { board, seat: Seat::P1, ..*self }
    }

    /// The view with the first suit of `order` renamed to clubs, the second to diamonds, and so on.
    #[must_use]
    pub(crate) fn with_suits_in(&self, order: [Suit; 4]) -> Self {
        let cards = |old: CardSet| {
            let mut new = 0;
            for (place, suit) in order.into_iter().enumerate() {
                new |= old.ranks_in(suit) << (5 * place);
            }
            CardSet(new)
        };
        let card = |old: Card| Card::from_index(cards(CardSet::only(old)).0.trailing_zeros());
        let both = |BySeat([first, second]): BySeat<CardSet>| BySeat([cards(first), cards(second)]);
        let trick = |old: Trick| Trick { lead: card(old.lead), reply: card(old.reply), ..old };

        let old = self.board;
        let board = Board {
            trump_card: card(old.trump_card),
            led: old.led.map(card),
            won: both(old.won),
            shown: both(old.shown),
            lacks: both(old.lacks),
            last_trick: old.last_trick.map(trick),
            ..old
        };
        Self { board, hand: cards(self.hand), opponent_known: cards(self.opponent_known), ..*self }
    }
}
