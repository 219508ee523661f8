//! Among moves that are equal against perfect play, finds the one that is easiest to answer badly.

use super::policy::worth;
use crate::game::{MoveSet, Seat, State};
use crate::search::ByMove;

/// The share of the opponent's moves that are taken to be random.
const ERROR_RATE: f64 = 0.3;

/// Of some moves in phase two, those after which an opponent who sometimes errs loses most.
pub fn best(world: &State, moves: MoveSet) -> MoveSet {
    if moves.len() == 1 {
        return moves;
    }
    ByMove::new(moves, |action| expected_worth(&world.after(action), world.to_move())).best(moves)
}

/// What `seat` can expect in phase two against an opponent who sometimes errs.
fn expected_worth(state: &State, seat: Seat) -> f64 {
    if let Some(outcome) = state.outcome() {
        return worth(outcome.value_for(seat));
    }
    let moves = state.legal_moves();
    let values = moves.iter().map(|action| expected_worth(&state.after(action), seat));
    if state.to_move() == seat {
        return values.fold(0.0, f64::max);
    }

    let mut least: f64 = 1.0;
    let mut sum = 0.0;
    for value in values {
        least = least.min(value);
        sum += value;
    }
    (1.0 - ERROR_RATE) * least + ERROR_RATE * sum / moves.len() as f64
}
