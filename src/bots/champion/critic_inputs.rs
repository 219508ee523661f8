//! What the champion's critic is shown: all cards, and some facts that are hard to learn from them.
//!
//! Changing anything here needs new built-in networks.

use crate::features::{RowWriter, all_cards};
use crate::game::{Card, CardSet, Rank, Seat, State, WINNING_POINTS};
use crate::search::{Solver, face_down};
use crate::tables::Cell;

pub const COLUMNS: usize = all_cards::COLUMNS + 104;

/// The least that a card brings which is given to a trick.
const CHEAPEST_CARD: u8 = 2;

fn total(state: &State, seat: Seat) -> u8 {
    state.board.points[seat] + state.board.pending[seat]
}

fn write_side(row: &mut RowWriter, state: &State, seat: Seat, stock: CardSet) {
    let hand = state.hands[seat];
    // A player whose cards are known is easier to play against.
    let known = state.board.known_hand(seat).len().min(3);
    row.mark(3, known.checked_sub(1));
    row.mark(1, (total(state, seat) % 2 == 1).then_some(0));

    // The marriages of which it holds one card, and may still draw the other.
    let hoped = (hand | stock).married_kings() - hand.married_kings() - stock.married_kings();
    let in_trumps = (hoped & CardSet::of_suit(state.board.trump())).len();
    row.mark(8, [4 * in_trumps + hoped.len() - in_trumps]);

    // How near 66 it gets with the cards that the other hand cannot beat in their suit.
    let mut reach = total(state, seat);
    for card in hand.iter() {
        if (CardSet::above(card) & state.hands[seat.other()]).is_empty() {
            reach += card.points() + CHEAPEST_CARD;
        }
    }
    row.mark(12, [usize::from(reach.min(WINNING_POINTS) / 6)]);
}

/// The lead's rank, whether it is a trump, and whether the reply can beat it in suit or trump it.
fn duel(state: &State, lead: Card) -> usize {
    let hand = state.hands[state.to_move()];
    let trump = state.board.trump();
    let can_beat = !(hand & CardSet::above(lead)).is_empty();
    let can_trump = !(hand & CardSet::of_suit(trump)).is_empty();
    let facts = [lead.suit() == trump, can_beat, can_trump];
    facts.into_iter().fold(lead.rank() as usize, |item, fact| 2 * item + usize::from(fact))
}

/// Whether a reply can take the trick with enough points to win.
fn reply_can_win(state: &State, lead: Card) -> bool {
    let follower = state.to_move();
    let replies = state.board.answers(state.hands[follower], lead);
    let takers = replies & CardSet::beating(lead, state.board.trump());
    let before = total(state, follower) + lead.points();
    takers.iter().any(|card| before + card.points() >= WINNING_POINTS)
}

/// Where the trump jack is, and the rank of the card that it can be exchanged for.
fn exchange(state: &State, stock: CardSet) -> Option<usize> {
    let board = &state.board;
    if !board.is_open() || board.trump_card.rank() == Rank::Jack {
        return None;
    }
    let places = [state.hands[state.to_move()], state.hands[state.to_move().other()], stock];
    let place = places.iter().position(|cards| cards.contains(board.trump_jack()))?;
    Some(5 * place + board.trump_card.rank() as usize)
}

/// Appends the cells of a position that is not over.
pub fn write(state: &State, solver: &mut Solver, cells: &mut Vec<Cell<f32>>) {
    all_cards::write(state, solver, cells);

    let stock = if state.board.is_open() { face_down(state) } else { CardSet::EMPTY };
    let led = state.board.led;
    let mut row = RowWriter::new(cells, all_cards::COLUMNS);
    write_side(&mut row, state, state.to_move(), stock);
    write_side(&mut row, state, state.to_move().other(), stock);
    row.mark(40, led.map(|lead| duel(state, lead)));
    row.mark(1, led.filter(|&lead| reply_can_win(state, lead)).map(|_| 0));
    row.mark(15, exchange(state, stock));
    debug_assert_eq!(row.columns(), COLUMNS);
}
