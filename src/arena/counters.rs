//! What is counted of each player's moves.
//!
//! The referee shows every move to each of [`COUNTERS`]. The columns of `games.csv`, the tally,
//! the summary and its table all follow that list, so a new counter is one more entry there.

use std::ops::AddAssign;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::game::{Move, MoveKind, State};

pub struct Counter {
    /// The key in JSON, and after `a_` and `b_` the column in `games.csv`.
    pub name: &'static str,
    /// Whether a move counts, given the state before it.
    pub applies: fn(&State, Move) -> bool,
}

pub const COUNTERS: &[Counter] = &[
    Counter { name: "marriages", applies: |_, action| matches!(action.kind(), MoveKind::Marry(_)) },
    Counter { name: "exchanges", applies: |_, action| action == Move::EXCHANGE },
    Counter { name: "closings", applies: |_, action| action == Move::CLOSE },
];

/// A value for each of [`COUNTERS`]. It is stored under the counters' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts<T>(pub [T; COUNTERS.len()]);

impl Counts<u8> {
    /// Counts a move that is about to be played. The list is a constant, so the compiler turns
    /// this loop into plain comparisons.
    #[inline(always)]
    pub fn observe(&mut self, state: &State, action: Move) {
        for (index, counter) in COUNTERS.iter().enumerate() {
            if (counter.applies)(state, action) {
                std::hint::cold_path();
                self.0[index] += 1;
            }
        }
    }
}

impl<T: Copy> Counts<T> {
    pub fn by_name(self) -> impl Iterator<Item = (&'static str, T)> {
        COUNTERS.iter().map(|counter| counter.name).zip(self.0)
    }
}

impl<T: AddAssign + Copy> AddAssign for Counts<T> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        for (counter, sum) in self.0.iter_mut().enumerate() {
            *sum += other.0[counter];
        }
    }
}

impl<T: Copy + Serialize> Serialize for Counts<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.by_name())
    }
}

/// A file that is older than a counter lacks its name. That is allowed where `T` is an `Option`.
impl<'de, T: Default + DeserializeOwned> Deserialize<'de> for Counts<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = Map::deserialize(deserializer)?;
        let mut counts = Self::default();
        for (count, Counter { name, .. }) in counts.0.iter_mut().zip(COUNTERS) {
            *count = T::deserialize(fields.remove(*name).unwrap_or(Value::Null))
                .map_err(|_| D::Error::custom(format!("`{name}` is missing or is not a count")))?;
        }
        Ok(counts)
    }
}
