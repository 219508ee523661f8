//! The whole truth about a deal in progress.

use super::{Board, BySeat, Card, CardSet, Deal, Move, MoveSet, Outcome, Rules, Seat, View};
use crate::error::{Result, require};

/// The face-down cards of the stock at five bits each, the next one lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Stock(u64);

impl Stock {
    #[inline]
    pub fn put_on_top(&mut self, card: Card) {
        self.0 = self.0 << 5 | card.index() as u64;
    }

    #[inline]
    pub fn draw(&mut self) -> Card {
        let top = Card::from_index(self.0 as u32 & 31);
        self.0 >>= 5;
        top
    }

    /// The stock from which these cards are drawn in this order.
    #[inline]
    pub fn top_first(cards: &[Card]) -> Self {
        let mut stock = Self::default();
        for &card in cards.iter().rev() {
            stock.put_on_top(card);
        }
        stock
    }
}

/// A deal in progress, hidden cards included. Copy it to try a move. Bots get a [`View`] instead.
///
/// ```
/// use schnap::GameRng;
/// use schnap::game::{Deal, Rules, Seat, State};
///
/// let mut rng = GameRng::new(7);
/// let mut state = State::new(Rules::Standard, &Deal::shuffled(&mut rng, Seat::P1));
/// while state.outcome().is_none() {
///     state.play(state.legal_moves().choose(&mut rng))?;
/// }
/// assert!(state.legal_moves().is_empty());
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    pub(crate) board: Board,
    /// A card on the table is in no hand.
    pub(crate) hands: BySeat<CardSet>,
    pub(crate) stock: Stock,
}

impl State {
    /// The state before the first move.
    #[inline]
    pub fn new(rules: Rules, deal: &Deal) -> Self {
        let [first, second] = deal.hands.0;
        Self {
            board: Board::new(rules, deal.stock[9], deal.leader),
            hands: BySeat([CardSet::from_iter(first), CardSet::from_iter(second)]),
            stock: Stock::top_first(&deal.stock[..9]),
        }
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Seat {
        self.board.to_move()
    }

    /// The cards that a player holds.
    #[inline]
    pub fn hand(&self, seat: Seat) -> CardSet {
        self.hands[seat]
    }

    /// The counted points.
    #[inline]
    pub fn points(&self) -> BySeat<u8> {
        self.board.points
    }

    /// The result, once the deal is over.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.board.outcome
    }

    /// The moves of the player to move; none once the deal is over.
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveSet {
        if self.outcome().is_some() {
            MoveSet::EMPTY
        } else {
            self.board.legal_moves(self.hands[self.to_move()])
        }
    }

    /// What one player knows.
    #[inline]
    pub fn view(&self, seat: Seat) -> View {
        let opponent = seat.other();
        let all_dealt = self.board.stock_size == 0;
        let opponent_known =
            if all_dealt { self.hands[opponent] } else { self.board.known_hand(opponent) };
        View { board: self.board, seat, hand: self.hands[seat], opponent_known }
    }

    /// Makes a move.
    ///
    /// # Errors
    /// If the move is not legal; the state is then unchanged.
    pub fn play(&mut self, action: Move) -> Result<()> {
        let legal = self.legal_moves();
        require!(!legal.is_empty(), "{action} comes after the end of the deal");
        require!(legal.contains(action), "{action} is not legal here; the legal moves are {legal}");
        self.play_unchecked(action);
        Ok(())
    }

    /// Makes a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, action: Move) {
        debug_assert!(self.legal_moves().contains(action));
        match self.board.led {
            None => self.lead(action),
            Some(lead) => self.follow(lead, Card::from_index(action.index() as u32)),
        }
    }

    /// The state after a legal move.
    #[inline(always)]
    #[must_use]
    pub(crate) fn after(mut self, action: Move) -> Self {
        self.play_unchecked(action);
        self
    }

    /// Makes a legal move of the leader.
    #[inline(always)]
    pub(crate) fn lead(&mut self, action: Move) {
        self.board.lead(action, &mut self.hands[self.board.leader]);
    }

    /// Completes the trick with a legal reply, and lets both players draw if they may.
    #[inline(always)]
    pub(crate) fn follow(&mut self, lead: Card, reply: Card) {
        self.hands[self.board.leader.other()] -= CardSet::only(reply);
        if self.board.follow(lead, reply) {
            let winner = self.board.leader;
            self.hands[winner] |= CardSet::only(self.stock.draw());
            let second =
                if self.board.stock_size == 0 { self.board.trump_card } else { self.stock.draw() };
            self.hands[winner.other()] |= CardSet::only(second);
        }
    }

    /// Gives each side half of all counted points and none pending, as a start in phase two does.
    pub(crate) fn level_points(&mut self) {
        let half = (self.board.points[Seat::P1] + self.board.points[Seat::P2]) / 2;
        self.board.points = BySeat([half; 2]);
        self.board.pending = BySeat::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::MoveKind;
    use crate::game::testing::any_game;
    use crate::input::for_all;

    /// The cards in the stock, on the table, in the hands and in the tricks.
    fn every_card(state: State) -> Vec<Card> {
        let State { board, hands, mut stock } = state;
        let mut cards: Vec<Card> = (1..board.stock_size).map(|_| stock.draw()).collect();
        if board.stock_size > 0 {
            cards.push(board.trump_card);
        }
        cards.extend(board.led);
        for seat in Seat::BOTH {
            cards.extend(hands[seat].iter().chain(board.won[seat].iter()));
        }
        cards
    }

    #[test]
    fn every_card_is_in_exactly_one_place() {
        for_all(600, any_game(), |game| {
            for (_, _, state) in game.transitions() {
                let cards = every_card(state);
                assert_eq!(cards.len(), 20);
                assert_eq!(CardSet::from_iter(cards), CardSet::DECK);
            }
        });
    }

    #[test]
    fn a_players_points_are_those_of_their_tricks_and_marriages() {
        for_all(600, any_game(), |game| {
            let mut declared = BySeat([0, 0]);
            for (before, action, State { board, .. }) in game.transitions() {
                if let MoveKind::Marry(card) = action.kind() {
                    declared[before.to_move()] +=
                        if card.suit() == board.trump() { 40 } else { 20 };
                }
                for seat in Seat::BOTH {
                    let earned = declared[seat] + board.won[seat].points();
                    assert_eq!(board.points[seat] + board.pending[seat], earned);
                }
            }
        });
    }

    #[test]
    fn what_the_board_says_of_a_hand_is_true() {
        for_all(600, any_game(), |game| {
            for (state, _) in game.steps() {
                for seat in Seat::BOTH {
                    assert!((state.board.known_hand(seat) - state.hand(seat)).is_empty());
                    assert!((state.board.lacks[seat] & state.hand(seat)).is_empty());
                }
            }
        });
    }

    #[test]
    fn an_illegal_move_is_refused_and_changes_nothing() {
        for_all(100, any_game(), |game| {
            for (state, _) in game.steps() {
                for action in (0..30).map(Move::from_index) {
                    let mut tried = state;
                    let is_legal = state.legal_moves().contains(action);
                    assert_eq!(tried.play(action).is_ok(), is_legal);
                    assert_eq!(tried != state, is_legal);
                }
            }
        });
    }
}
