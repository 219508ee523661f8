//! Cards, moves, seats and rules as Python has them: texts and small numbers.

use super::arguments::{self, Given};
use crate::error::require;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};

use crate::error::{Result, bad_input};
use crate::game::{Card, CardSet, Move, MoveSet, Rules, Seat};

/// The number of different moves. A move's index is its action in an environment.
pub const MOVE_COUNT: usize = Move::CLOSE.index() + 1;

/// Made once, so that listing moves makes no new strings.
static MOVE_NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();

pub type Name<'py> = Bound<'py, PyString>;

pub fn of_move(py: Python<'_>, action: Move) -> Name<'_> {
    let names = MOVE_NAMES.get_or_init(py, || {
        let moves = (0..MOVE_COUNT as u32).map(Move::from_index);
        moves.map(|action| PyString::intern(py, &action.to_string()).unbind()).collect()
    });
    names[action.index()].bind(py).clone()
}

pub fn of_moves(py: Python<'_>, moves: MoveSet) -> Vec<Name<'_>> {
    moves.iter().map(|action| of_move(py, action)).collect()
}

/// A card has the name of the move that plays it.
pub fn of_card(py: Python<'_>, card: Card) -> Name<'_> {
    of_move(py, Move::play(card))
}

pub fn of_cards(py: Python<'_>, cards: CardSet) -> Vec<Name<'_>> {
    of_moves(py, MoveSet::playing(cards))
}

pub fn all_moves(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
    PyTuple::new(py, (0..MOVE_COUNT as u32).map(|index| of_move(py, Move::from_index(index))))
}

pub fn all_rules(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
    PyTuple::new(py, Rules::ALL.iter().map(|rules| rules.name()))
}

pub fn seat(number: u64) -> Result<Seat> {
    match number {
        0 => Ok(Seat::P1),
        1 => Ok(Seat::P2),
        _ => Err(bad_input!("there is no seat {number}; the seats are 0 and 1")),
    }
}

/// The move of this name, if it is one of the legal ones.
pub fn legal_move(name: Given, legal: MoveSet) -> PyResult<Move> {
    let action: Move = arguments::text("move", name)?.parse()?;
    if legal.contains(action) {
        Ok(action)
    } else if legal.is_empty() {
        Err(bad_input!("illegal move {action}; the deal is over, or it is the other's turn").into())
    } else {
        Err(bad_input!("illegal move {action}; legal are {legal}").into())
    }
}

/// The points of the card that a move plays: 11 for "AH", 4 for "marry:KH", 0 for "exchange".
#[pyfunction]
pub fn card_points(r#move: Given) -> PyResult<u8> {
    Ok(arguments::text("move", r#move)?.parse::<Move>()?.card().map_or(0, Card::points))
}

pub fn require_turn(legal: MoveSet) -> Result<()> {
    require!(!legal.is_empty(), "the deal is over, or it is the other's turn");
    Ok(())
}
