//! A study's figure in a table and in a sentence.

use std::fmt;

use super::Cell;
use crate::results::Figure;
use crate::stats::Estimate;

impl Figure {
    fn decimals(self) -> usize {
        let Estimate { value, ci95 } = self.estimate;
        match value.abs() {
            _ if value.fract() == 0.0 && ci95.is_none_or(|ends| ends == [value; 2]) => 0,
            100.0.. => 0,
            1.0.. => 2,
            0.0 | 0.001.. => 3,
            _ => 6,
        }
    }

    /// Its value, and its interval.
    pub fn cells(self) -> [Cell; 2] {
        let Estimate { value, ci95 } = self.estimate;
        if self.is_difference {
            [
                Cell::points(value),
                self.estimate.cut_to(-1.0, 1.0).ci95.map(Cell::range_of_points).into(),
            ]
        } else if self.is_rate {
            [Cell::Rate(value), ci95.map(Cell::RateRange).into()]
        } else {
            [
                Cell::Number(value, self.decimals()),
                ci95.map(|ends| Cell::Range(ends, self.decimals())).into(),
            ]
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, interval] = self.cells();
        match self.estimate {
            _ if self.is_difference => write!(formatter, "{value} points")?,
            Estimate { value, ci95: None }
                if !self.is_rate && value != 0.0 && value.abs() < 1e-3 =>
            {
                write!(formatter, "{value:.1e}")?
            }
            _ => write!(formatter, "{value}")?,
        }
        if interval == Cell::Empty { Ok(()) } else { write!(formatter, " ({interval})") }
    }
}
