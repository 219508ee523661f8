//! The same view with other names for its seats or its suits. Neither changes how a deal goes.

use super::board::Trick;
use super::{Board, BySeat, Card, CardSet, Closing, Outcome, Seat, Suit, View};
#[cfg(feature = "python")]
use super::{Game, Move};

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

/// New names for the suits: the first here becomes clubs, the second diamonds, and so on.
#[derive(Clone, Copy)]
pub(crate) struct SuitOrder(pub [Suit; 4]);

impl SuitOrder {
    #[inline]
    fn cards(self, old: CardSet) -> CardSet {
        let mut new = 0;
        for (place, suit) in self.0.into_iter().enumerate() {
            new |= old.ranks_in(suit) << (5 * place);
        }
        CardSet(new)
    }

    #[inline]
    fn card(self, old: Card) -> Card {
        Card::from_index(self.cards(CardSet::only(old)).0.trailing_zeros())
    }
}

#[cfg(feature = "python")]
impl SuitOrder {
    /// Each suit keeps its name.
    pub const REAL: Self = Self([Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades]);

    /// The order that gives each suit its old name back.
    pub fn undone(self) -> Self {
        let mut back = Self::REAL.0;
        for (new, old) in Self::REAL.0.into_iter().zip(self.0) {
            back[old as usize] = new;
        }
        Self(back)
    }

    pub fn action(self, old: Move) -> Move {
        let Some(card) = old.card().map(|card| self.card(card)) else { return old };
        Move::marry(card).filter(|_| old.is_marriage()).unwrap_or(Move::play(card))
    }

    /// The same game, as it would have gone with these names from the start.
    pub fn game(self, old: &Game) -> Game {
        let mut game =
            Game::new(old.state.board.rules, old.deal.with_cards(|card| self.card(card)));
        game.starts_in_phase_two = old.starts_in_phase_two;
        old.moves().iter().for_each(|&action| game.play_unchecked(self.action(action)));
        game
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

    #[must_use]
    pub(crate) fn with_suits_in(&self, order: SuitOrder) -> Self {
        let cards = |old| order.cards(old);
        let card = |old| order.card(old);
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
