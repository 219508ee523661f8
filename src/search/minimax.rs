//! Textbook minimax and alpha-beta on open cards, with an optional cut-off.

use crate::game::{Move, Seat, State};

/// Values a position that the search does not play out, for a seat, between -1 and 1.
pub type Evaluate<'a> = &'a dyn Fn(&State, Seat) -> f64;

/// A minimax search that counts its work. With `pruning` it is alpha-beta.
pub struct Search<'a> {
    pruning: bool,
    evaluate: Evaluate<'a>,
    /// The positions visited so far.
    pub nodes: u64,
}

impl<'a> Search<'a> {
    /// More moves than a deal has.
    pub const TO_THE_END: u32 = 32;

    pub fn new(pruning: bool, evaluate: Evaluate<'a>) -> Self {
        Self { pruning, evaluate, nodes: 0 }
    }

    /// The mover's game points after `action`, looking `depth` moves ahead, that one counted.
    /// With pruning, a value of `floor` or less only says that the move is no better than that.
    pub fn move_value(&mut self, state: &State, action: Move, depth: u32, floor: f64) -> f64 {
        self.value(&state.after(action), state.to_move(), depth - 1, floor, f64::INFINITY)
    }

    /// The value for `seat`. The search already has ways for `seat` to get at least `floor`, and
    /// for the opponent to hold it to `ceiling`.
    fn value(
        &mut self,
        state: &State,
        seat: Seat,
        depth: u32,
        mut floor: f64,
        mut ceiling: f64,
    ) -> f64 {
        self.nodes += 1;
        if let Some(outcome) = state.outcome() {
            return f64::from(outcome.value_for(seat));
        }
        if depth == 0 {
            return (self.evaluate)(state, seat);
        }

        let maximising = state.to_move() == seat;
        let mut best = if maximising { f64::NEG_INFINITY } else { f64::INFINITY };
        for action in state.legal_moves().iter() {
            let value = self.value(&state.after(action), seat, depth - 1, floor, ceiling);
            if maximising {
                best = best.max(value);
                floor = floor.max(value);
            } else {
                best = best.min(value);
                ceiling = ceiling.min(value);
            }
            if self.pruning && floor >= ceiling {
                break;
            }
        }
        best
    }
}

/// The mover's exact game points after a move.
pub fn exact_move_value(state: &State, action: Move) -> i8 {
    let mut search = Search::new(true, &|_, _| 0.0);
    search.move_value(state, action, Search::TO_THE_END, f64::NEG_INFINITY) as i8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;

    #[test]
    fn pruning_changes_no_value_and_saves_nodes() {
        let lead = |state: &State, seat: Seat| (f64::from(state.points()[seat]) - 33.0) / 100.0;
        let mut plain = Search::new(false, &lead);
        let mut pruned = Search::new(true, &lead);
        for state in random_states(150).filter(|state| !state.board.is_open()) {
            for (action, depth) in
                state.legal_moves().iter().zip([Search::TO_THE_END, 3, 4].into_iter().cycle())
            {
                let expected = plain.move_value(&state, action, depth, f64::NEG_INFINITY);
                assert_eq!(pruned.move_value(&state, action, depth, f64::NEG_INFINITY), expected);
            }
        }
        assert!(pruned.nodes * 2 < plain.nodes);
    }
}
