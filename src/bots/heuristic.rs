//! Ways to value an unfinished deal.

use crate::game::{Seat, State};
use crate::input::names::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// The share of the counted points.
    Ratio,
    /// That share, averaged with the points in the own hand / 100.
    Hand,
}

named!(Heuristic, "heuristic", { Ratio => "ratio", Hand => "hand" });

impl Heuristic {
    /// How well `seat` stands, from 0 to 1.
    #[inline]
    pub fn standing(self, state: &State, seat: Seat) -> f64 {
        let share = state.points().share(seat);
        match self {
            Self::Ratio => share,
            Self::Hand => (share + f64::from(state.hand(seat).points()) / 100.0) / 2.0,
        }
    }
}
