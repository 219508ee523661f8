//! What one player knows.

use super::{Board, Card, CardSet, Closing, Move, MoveSet, Outcome, Rules, Seat, Suit};

/// A deal as one player knows it. It has no room for a hidden card, so a bot that gets one cannot
/// cheat.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State};
///
/// let deal: Deal = "AH TH KC QC JD / AS TS KD QD JS / AC TC JC AD TD KH JH KS QS QH".parse()?;
/// let mut state = State::new(Rules::Vu2019, &deal);
/// state.play("marry:KC".parse()?)?;
///
/// // The marriage has shown the queen to the follower.
/// let view = state.view(Seat::P2);
/// assert_eq!(view.led(), Some("KC".parse()?));
/// assert_eq!(view.opponent_known().to_string(), "QC");
/// assert_eq!(view.unseen().len(), 12);
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    pub(crate) board: Board,
    pub(crate) seat: Seat,
    pub(crate) hand: CardSet,
    pub(crate) opponent_known: CardSet,
}

impl View {
    /// The rule set in force.
    pub fn rules(&self) -> Rules {
        self.board.rules
    }

    /// Whose view this is.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The player's own cards.
    pub fn hand(&self) -> CardSet {
        self.hand
    }

    /// The cards known to be in the opponent's hand.
    pub fn opponent_known(&self) -> CardSet {
        self.opponent_known
    }

    /// The cards whose place the player does not know: in the opponent's hand, or in the stock.
    #[inline]
    pub fn unseen(&self) -> CardSet {
        let on_table: CardSet = self.face_up().into_iter().chain(self.led()).collect();
        CardSet::DECK
            - self.hand
            - self.opponent_known
            - self.won(Seat::P1)
            - self.won(Seat::P2)
            - on_table
    }

    /// The trump suit.
    pub fn trump(&self) -> Suit {
        self.board.trump()
    }

    /// The card under the stock, until it is drawn.
    #[inline]
    pub fn face_up(&self) -> Option<Card> {
        if self.board.stock_size > 0 { Some(self.board.trump_card) } else { None }
    }

    /// The cards in the stock, the face-up one included.
    pub fn stock_size(&self) -> u8 {
        self.board.stock_size
    }

    /// Whether the stock is neither used up nor closed (phase one).
    pub fn is_stock_open(&self) -> bool {
        self.board.is_open()
    }

    /// The closing of the stock, if there was one.
    pub fn closed(&self) -> Option<Closing> {
        self.board.closed
    }

    /// The card that waits for a reply.
    #[inline]
    pub fn led(&self) -> Option<Card> {
        self.board.led
    }

    /// Who leads this trick.
    pub fn leader(&self) -> Seat {
        self.board.leader
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Seat {
        self.board.to_move()
    }

    /// A player's counted points.
    pub fn points(&self, seat: Seat) -> u8 {
        self.board.points[seat]
    }

    /// A player's marriage points that wait for a trick.
    pub fn pending(&self, seat: Seat) -> u8 {
        self.board.pending[seat]
    }

    /// The cards of a player's tricks.
    #[inline]
    pub fn won(&self, seat: Seat) -> CardSet {
        self.board.won[seat]
    }

    /// The result, once the deal is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.board.outcome
    }

    /// The player's moves; none if it is not their turn.
    #[inline]
    pub fn legal_moves(&self) -> MoveSet {
        let on_turn = self.board.outcome.is_none() && self.to_move() == self.seat;
        if on_turn { self.board.legal_moves(self.hand) } else { MoveSet::EMPTY }
    }

    /// The cards that this player knows `seat` to hold.
    #[inline]
    pub(crate) fn known_hand(&self, seat: Seat) -> CardSet {
        if seat == self.seat { self.hand } else { self.opponent_known }
    }

    /// Whether it is known how the tricks so far went. A written position need not tell.
    pub(crate) fn has_history(&self) -> bool {
        self.board.last_trick.is_some() || (self.won(Seat::P1) | self.won(Seat::P2)).is_empty()
    }

    /// The view after one of the player's legal moves. Face-down cards drawn after it stay unknown.
    #[must_use]
    pub(crate) fn after(mut self, action: Move) -> Self {
        match (self.board.led, action.card()) {
            (Some(lead), Some(reply)) => {
                self.hand -= CardSet::only(reply);
                if self.board.follow(lead, reply) && self.board.stock_size == 0 {
                    let won_trick = self.board.leader == self.seat;
                    let takes_face_up =
                        if won_trick { &mut self.opponent_known } else { &mut self.hand };
                    *takes_face_up |= CardSet::only(self.board.trump_card);
                }
            }
            _ => self.board.lead(action, &mut self.hand),
        }
        self
    }
}
