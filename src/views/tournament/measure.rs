//! How results in each measure are written and drawn.

use crate::render::Cell;
use crate::render::plot::Axis;
use crate::render::words::{in_points, signed, signed_interval};
use crate::stats::{Estimate, Measure};

impl Measure {
    /// What one bot's result is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Wins => "win rate",
            Self::GamePoints => "game-point margin",
            Self::CardPoints => "card-point margin",
        }
    }

    /// Several results, at the start of a sentence.
    pub fn title(self) -> String {
        let (first, rest) = self.noun().split_at(1);
        format!("{}{rest}s", first.to_uppercase())
    }

    /// What a difference of two results is counted in.
    pub fn gap_unit(self) -> String {
        if self.is_wins() { "percentage points".into() } else { self.in_words() }
    }

    /// A result and its interval.
    pub fn cells(self, value: f64, ci95: [f64; 2]) -> [Cell; 2] {
        if self.is_wins() {
            [Cell::Rate(value), Cell::RateRange(ci95)]
        } else {
            self.gap_cells(value, ci95)
        }
    }

    /// A difference of two results, and its interval.
    pub fn gap_cells(self, value: f64, ci95: [f64; 2]) -> [Cell; 2] {
        if self.is_wins() {
            return [Cell::points(value), Cell::range_of_points(ci95)];
        }
        [Cell::Number(value, self.decimals()), Cell::Range(ci95, self.decimals())]
    }

    /// The same for a sentence.
    pub fn gap_words(self, value: f64, ci95: [f64; 2]) -> [String; 2] {
        if self.is_wins() {
            return in_points(value, ci95);
        }
        [signed(value, self.decimals()), signed_interval(ci95, self.decimals())]
    }

    /// The same for a plot.
    pub fn gap_estimate(self, value: f64, ci95: [f64; 2]) -> Estimate {
        let scale = if self.is_wins() { 100.0 } else { 1.0 };
        Estimate::within(scale * value, ci95.map(|end| scale * end))
    }

    fn decimals(self) -> usize {
        if self == Self::GamePoints { 2 } else { 1 }
    }

    /// An axis of results, with a mark where equal bots would be.
    pub fn axis(self, title: impl Into<String>) -> Axis {
        Axis { is_rate: self.is_wins(), reference: Some(self.even()), ..Axis::plain(title) }
    }
}
