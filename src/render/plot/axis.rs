//! Axes: what they measure, how far they reach, and where their ticks go.

use std::ops::Range;

use crate::stats::Estimate;

const MOST_STEPS: f64 = 9.0;

/// What is measured along an axis.
#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    /// Whether values are fractions to be shown as percentages.
    pub is_rate: bool,
    /// A value to mark, such as 50%.
    pub reference: Option<f64>,
    /// The lowest value that there can be, such as rank 1.
    pub floor: Option<f64>,
}

impl Axis {
    /// An axis for any numbers.
    pub fn plain(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// An axis for shares, which stays within 0 and 100%.
    pub fn rate(title: impl Into<String>) -> Self {
        Self { is_rate: true, floor: Some(0.0), ..Self::plain(title) }
    }

    /// An axis for shares with a mark at 50%.
    pub fn win_rate(title: impl Into<String>) -> Self {
        Self { reference: Some(0.5), ..Self::rate(title) }
    }

    /// An axis for places in an order, which never goes below 1.
    pub fn rank(title: impl Into<String>) -> Self {
        Self { floor: Some(1.0), ..Self::plain(title) }
    }

    pub fn label(&self, value: f64) -> String {
        if self.is_rate { short_number(100.0 * value) + "%" } else { short_number(value) }
    }

    /// Cuts a range down to what is possible. A limit that one of the values breaks is dropped,
    /// so that a negative R² still shows where it is.
    pub fn confine(&self, mut range: Range<f64>, values: &[f64]) -> Range<f64> {
        const ROUNDING: f64 = 1e-9;
        if let Some(floor) = self.floor
            && !values.iter().any(|value| *value < floor - ROUNDING)
        {
            range.start = range.start.max(floor);
        }
        if self.is_rate && !values.iter().any(|value| *value > 1.0 + ROUNDING) {
            range.end = range.end.min(1.0);
        }
        range
    }

    /// A range that holds the estimates and the reference, with some room around them.
    pub fn range(&self, estimates: &[Estimate]) -> Range<f64> {
        let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        let mut shown = values.clone();
        shown.extend(estimates.iter().flat_map(|estimate| estimate.ends()));
        shown.extend(self.reference);
        shown.retain(|value| value.is_finite());

        let low = shown.iter().copied().reduce(f64::min).unwrap_or(self.floor.unwrap_or(0.0));
        let high = shown.iter().copied().reduce(f64::max).unwrap_or(low + 1.0);
        let room = if high - low > 1e-9 * high.abs() {
            0.06 * (high - low)
        } else if high == 0.0 {
            0.01
        } else {
            0.1 * high.abs()
        };
        self.confine(low - room..high + room, &values)
    }

    /// A scale for these estimates, with ticks at round numbers.
    pub fn scale(&self, estimates: &[Estimate]) -> Scale {
        self.scale_in_steps_from(0.0, estimates)
    }

    /// The same with ticks that are at least `least_step` apart.
    pub fn scale_in_steps_from(&self, least_step: f64, estimates: &[Estimate]) -> Scale {
        let range = self.range(estimates);
        let places = round_numbers(&range, least_step);
        let ticks = places.into_iter().map(|at| Tick { at, label: self.label(at) }).collect();
        Scale { range, ticks }
    }
}

/// The multiples of a round step, such as 0.2 or 50, that lie in a range.
pub fn round_numbers(range: &Range<f64>, least_step: f64) -> Vec<f64> {
    let rough_step = least_step.max((range.end - range.start) / MOST_STEPS);
    if !rough_step.is_normal() {
        return Vec::new();
    }

    let power = 10_f64.powf(rough_step.log10().floor());
    let mut steps = [power, 2.0 * power, 5.0 * power].into_iter();
    let step = steps.find(|step| *step >= rough_step).unwrap_or(10.0 * power);

    // The small margins keep a tick at the very end from being lost to rounding.
    let first = (range.start / step - 1e-9).ceil() as i64;
    let last = (range.end / step + 1e-9).floor() as i64;
    (first..=last).map(|count| (count as f64 * step).clamp(range.start, range.end)).collect()
}

/// A number of any size in few characters: `0.3`, `0.00001`, `2.5e9`.
pub fn short_number(value: f64) -> String {
    // Twelve digits drop the noise of binary fractions, as in 0.30000000000000004.
    let rounded: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    if rounded == 0.0 {
        "0".into()
    } else if (1e-5..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

#[derive(Clone)]
pub struct Tick {
    pub at: f64,
    pub label: String,
}

/// An axis as it is drawn: its ends and its ticks.
#[derive(Clone)]
pub struct Scale {
    pub range: Range<f64>,
    pub ticks: Vec<Tick>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, values: [f64; 2]) -> String {
        let ticks = axis.scale(&values.map(Estimate::from)).ticks;
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_axis_shows_only_possible_values() {
        let wide = [Estimate::within(0.9, [-0.4, 2.2])];
        assert_eq!(Axis::win_rate("wins").range(&wide), 0.0..1.0);
        assert_eq!(labels(&Axis::rate("share"), [0.0, 1.0]), "0% 20% 40% 60% 80% 100%");
        assert_eq!(Axis::rate("share").range(&[1.0.into()]), 0.9..1.0);
        assert_eq!(Axis::rank("rank").range(&[Estimate::within(1.5, [-3.0, 6.0])]).start, 1.0);
        assert!(Axis::rate("R²").range(&[(-0.3).into(), 0.5.into()]).start < -0.3);
    }

    #[test]
    fn ticks_are_right_for_numbers_of_any_size() {
        let plain = Axis::plain("x");
        assert_eq!(labels(&plain, [0.0, 0.00005]), "0 0.00001 0.00002 0.00003 0.00004 0.00005");
        assert_eq!(labels(&plain, [1e9, 3e9]), "1e9 1.5e9 2e9 2.5e9 3e9");
        assert_eq!(labels(&plain, [-2e-9, 3e-9]), "-2e-9 -1e-9 0 1e-9 2e-9 3e-9");
        assert_eq!(labels(&plain, [100.0, 100.02]), "100 100.005 100.01 100.015 100.02");
    }
}
