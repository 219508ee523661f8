//! Holding rows out of training.

use rand::seq::SliceRandom;

use crate::error::{Result, require};
use crate::input::names::named;
use crate::input::within;
use crate::random::{Purpose, stream};
use crate::tables::Table;

/// What is kept together. Split by row, a model can recognise the games of its validation rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Game,
    Row,
}

named!(Unit, "split", { Game => "game", Row => "row" });

/// Row numbers to learn from and to judge on.
#[derive(Clone, Debug)]
pub struct Split {
    pub training: Vec<usize>,
    pub held_out: Vec<usize>,
}

/// The units of a table in a random order.
pub struct Shuffle {
    /// For each row, the place of its unit in that order.
    place_of_row: Vec<usize>,
    units: usize,
}

impl Shuffle {
    pub fn new(table: &Table, unit: Unit, seed: u64) -> Result<Self> {
        let unit_of = |row: usize| match unit {
            Unit::Game => table.groups[row],
            Unit::Row => row as u32,
        };
        let mut units: Vec<u32> = (0..table.len()).map(unit_of).collect();
        units.sort_unstable();
        units.dedup();
        require!(
            units.len() > 1,
            "the table has a single {unit}, so none can be held out; add more"
        );

        let mut places: Vec<usize> = (0..units.len()).collect();
        places.shuffle(&mut stream(seed, Purpose::Split, 0));
        let place_of_row =
            (0..table.len()).map(|row| places[units.partition_point(|&unit| unit < unit_of(row))]);
        Ok(Self { place_of_row: place_of_row.collect(), units: units.len() })
    }

    /// The units in a share: at least one, and never all.
    fn count_of(&self, share: f64) -> usize {
        ((self.units as f64 * share).round() as usize).clamp(1, self.units - 1)
    }

    /// Holds out a share of the units.
    pub fn hold_out(&self, share: f64) -> Split {
        let count = self.count_of(share);
        self.holding_out(|place| place < count)
    }

    /// Splits the training rows of [`Self::hold_out`] once more, if they have units enough.
    pub fn hold_out_again(&self, share: f64) -> Split {
        let first = self.count_of(share);
        let second = first.min((self.units - first) / 2);
        if second == 0 {
            return self.hold_out(share);
        }
        let mut split = self.holding_out(|place| place < first + second);
        split.held_out.retain(|&row| self.place_of_row[row] >= first);
        split
    }

    /// Splits that each hold out another part, and together every unit once.
    pub fn folds(&self, count: usize) -> Result<Vec<Split>> {
        within("the number of folds", count, 2, self.units)?;
        Ok((0..count).map(|fold| self.holding_out(|place| place % count == fold)).collect())
    }

    fn holding_out(&self, is_held: impl Fn(usize) -> bool) -> Split {
        let (held_out, training) =
            (0..self.place_of_row.len()).partition(|&row| is_held(self.place_of_row[row]));
        Split { training, held_out }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;

    #[test]
    fn only_a_split_by_row_puts_a_game_on_both_sides() {
        let table = noisy_table(1000, 1);
        for (unit, expect_shared) in [(Unit::Game, false), (Unit::Row, true)] {
            let Split { training, held_out } = Shuffle::new(&table, unit, 3).unwrap().hold_out(0.1);
            let shared = held_out
                .iter()
                .any(|&a| training.iter().any(|&b| table.groups[a] == table.groups[b]));
            assert_eq!((held_out.len(), training.len(), shared), (100, 900, expect_shared));
        }
    }
}
