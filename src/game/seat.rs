//! The two seats, and a value for each.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Where a player sits. Files write the seats as 0 and 1, feature names as `p1` and `p2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
#[allow(missing_docs)]
pub enum Seat {
    P1,
    P2,
}

impl Seat {
    /// Both seats.
    pub const BOTH: [Self; 2] = [Self::P1, Self::P2];

    /// The opponent's seat.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        self.flipped_if(true)
    }

    /// The other seat if `flip`, and else this one.
    #[inline]
    pub(crate) const fn flipped_if(self, flip: bool) -> Self {
        if (self as u8 == 1) != flip { Self::P2 } else { Self::P1 }
    }
}

impl From<Seat> for u8 {
    fn from(seat: Seat) -> Self {
        seat as Self
    }
}

impl TryFrom<u8> for Seat {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        match number {
            0 => Ok(Self::P1),
            1 => Ok(Self::P2),
            _ => Err(format!("a seat is 0 or 1, not {number}")),
        }
    }
}

/// One value for each seat.
///
/// ```
/// use schnap::game::{BySeat, Seat};
///
/// let mut points = BySeat::new(Seat::P2, 40, 13);
/// points[Seat::P2.other()] += 7;
/// assert_eq!(points, BySeat([20, 40]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BySeat<T>(pub [T; 2]);

impl<T> BySeat<T> {
    /// The pair in which `seat` has `own` and the opponent has `other`.
    #[inline]
    pub fn new(seat: Seat, own: T, other: T) -> Self {
        Self(if seat == Seat::P1 { [own, other] } else { [other, own] })
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat as usize]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat as usize]
    }
}

impl BySeat<u8> {
    /// A seat's own number, then its opponent's.
    pub(crate) fn seen_by(self, seat: Seat) -> [u8; 2] {
        [self[seat], self[seat.other()]]
    }

    /// A seat's share of the total; 0 if that is 0.
    #[inline]
    pub(crate) fn share(self, seat: Seat) -> f64 {
        let total = f64::from(self[Seat::P1]) + f64::from(self[Seat::P2]);
        f64::from(self[seat]) / total.max(1.0)
    }
}
