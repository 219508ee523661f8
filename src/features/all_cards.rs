//! What a critic sees of a position: every card's place, from the side of the player to move.
//!
//! It sees which cards are in the stock, but not their order. Changing anything here needs new
//! built-in critics.

use super::RowWriter;
use crate::game::{CardSet, Rules, Seat, State, Suit, WINNING_POINTS};
use crate::search::{Solver, awaits_draw, face_down};
use crate::tables::Cell;

pub const COLUMNS: usize = 1_162;

/// The ways to hold some of a suit's five cards.
const HOLDINGS: usize = 32;
/// The ways in which each card of a suit is in one hand, in the other, or in neither.
const SPLITS: usize = 243;

/// Where the five cards of one suit are, with a bit for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SuitPlaces {
    /// This comes first so that sorting puts trumps first.
    is_plain: bool,
    led: usize,
    own: usize,
    other: usize,
    /// Empty once the stock is closed, since those cards are then out of the game.
    stock: usize,
}

impl SuitPlaces {
    fn of(state: &State, stock: CardSet, suit: Suit) -> Self {
        let bits = |cards: CardSet| (cards.0 >> (5 * suit as u32)) as usize % HOLDINGS;
        let mover = state.to_move();
        Self {
            is_plain: suit != state.board.trump(),
            led: state.board.led.map_or(0, |card| bits(CardSet::only(card))),
            own: bits(state.hands[mover]),
            other: bits(state.hands[mover.other()]),
            stock: bits(stock),
        }
    }

    /// Who holds each card, as a number with five digits in base 3.
    fn split(self) -> usize {
        let holder = |rank: usize| (self.own >> rank & 1) + 2 * (self.other >> rank & 1);
        (0..5).fold(0, |digits, rank| 3 * digits + holder(rank))
    }
}

fn ranks(bits: usize) -> impl Iterator<Item = usize> {
    (0..5).filter(move |rank| bits >> rank & 1 == 1)
}

fn write_cards(row: &mut RowWriter, state: &State) {
    let board = &state.board;
    let stock = if board.is_open() { face_down(state) } else { CardSet::EMPTY };
    // Sorted suits make positions alike that differ only in the suits' names.
    let mut suits: [SuitPlaces; 4] =
        std::array::from_fn(|index| SuitPlaces::of(state, stock, Suit::ALL[index]));
    suits.sort_unstable();

    for suit in suits {
        row.mark(HOLDINGS, [suit.own]);
        row.mark(HOLDINGS, [suit.other]);
        row.mark(HOLDINGS, (suit.stock > 0).then_some(suit.stock));
        row.mark(5, ranks(suit.led));
    }
    let [trumps, plain @ ..] = suits;
    row.mark(SPLITS, [trumps.split()]);
    row.mark(SPLITS, plain.map(SuitPlaces::split));
    row.mark(5, board.is_open().then_some(board.trump_card.rank() as usize));
}

fn write_side(row: &mut RowWriter, state: &State, seat: Seat) {
    let board = &state.board;
    let points = board.points[seat].min(WINNING_POINTS);
    let total = (points + board.pending[seat]).min(WINNING_POINTS);
    row.mark(34, [usize::from(total / 2)]);
    row.mark(3, [usize::from(board.pending[seat] / 20).min(2)]);
    row.number(f32::from(points) / 33.0);
    row.number(f32::from(total) / 33.0);

    let hand = state.hands[seat];
    row.number(f32::from(hand.points()) / 33.0);
    row.mark(6, [(hand & CardSet::of_suit(board.trump())).len()]);
    row.mark(3, [hand.married_kings().len()]);
    row.mark(1, board.closed.filter(|closing| closing.by == seat).map(|_| 0));
}

/// The perfect result as one of six, if the order of the stock no longer matters.
fn solved(state: &State, solver: &mut Solver) -> Option<usize> {
    if state.board.is_open() && face_down(state).len() > 1 {
        return None;
    }
    let game_points = solver.value(state, state.to_move());
    Some((game_points + if game_points < 0 { 3 } else { 2 }) as usize)
}

/// Appends the cells of a position that is not over.
pub fn write(state: &State, solver: &mut Solver, cells: &mut Vec<Cell<f32>>) {
    let board = &state.board;
    let mut row = RowWriter::new(cells, 0);
    write_cards(&mut row, state);
    write_side(&mut row, state, state.to_move());
    write_side(&mut row, state, state.to_move().other());

    let tricks_left = usize::from(board.tricks_left) - 1;
    let follows = usize::from(board.led.is_some());
    let moment = if awaits_draw(state) { 2 } else { follows };
    row.mark(3 * 10, [3 * tricks_left + moment]);
    row.mark(2, [usize::from(board.rules == Rules::Vu2019)]);
    row.mark(1, board.rules.allows_closing().then_some(0));

    // Real bots miss the perfect result more often in long endings, and with a closed stock. The
    // network learns how far to trust it in each case.
    let result = solved(state, solver);
    let ending = if board.closed.is_some() { 6 + tricks_left } else { tricks_left };
    row.mark(2, result.map(|result| result / 3));
    row.mark(11 * 2 * 6, result.map(|result| (2 * ending + follows) * 6 + result));
    debug_assert_eq!(row.columns(), COLUMNS);
}
