//! Plots for a printed page. A plot for the screen grows to hold its names, and would have tiny
//! text if it were shrunk to a column. These are laid out for the width that they get.

mod frame;
mod heat;
mod intervals;
mod lines;

use super::{HeatMap, Intervals, LinePlot};
use crate::report::print::Drawing;

/// With its caption, a plot of this height in points fits on a page.
const MOST_HEIGHT: f32 = 420.0;

/// A plot that has a printed form.
#[derive(Clone)]
pub enum Printable {
    Intervals(Intervals),
    Lines(LinePlot),
    Heat(HeatMap),
}

pub struct Printed {
    pub drawing: Drawing,
    /// A sentence for the caption, if not everything has found room.
    pub omission: Option<String>,
}

impl Printable {
    /// Whether it would lose much by being only `width` points wide.
    pub fn is_cramped(&self, width: f32) -> bool {
        match self {
            Self::Heat(map) => !heat::has_room_for_figures(map, width),
            Self::Intervals(_) | Self::Lines(_) => false,
        }
    }

    pub fn print(&self, width: f32) -> Printed {
        match self {
            Self::Intervals(plot) => intervals::print(plot, width),
            Self::Lines(plot) => lines::print(plot, width),
            Self::Heat(map) => Printed { drawing: heat::print(map, width), omission: None },
        }
    }
}

fn omission(drawn: usize, all: usize, things: &str) -> Option<String> {
    (drawn < all).then(|| format!("Only the first {drawn} of {all} {things} are drawn."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::plot::Axis;
    use crate::stats::estimate::Estimate;

    fn plots(name: &str, count: usize) -> [Printable; 3] {
        let names: Vec<String> = (0..count).map(|index| format!("{name}{index}")).collect();
        let estimate = Estimate::within(0.9, [0.0, 1.0]);
        let rows: Vec<_> = names.iter().map(|name| (name.clone(), estimate)).collect();
        let curves = names.iter().map(|name| (name.clone(), rows.clone())).collect();
        let axis = Axis::win_rate(name);
        let map = HeatMap {
            value: axis.clone(),
            rows: (name.into(), names.clone()),
            columns: (name.into(), names),
            cells: vec![Some(1.0); count * count],
        };
        [
            Printable::Lines(LinePlot::over_each(Axis::plain(name), axis.clone(), curves)),
            Printable::Intervals(Intervals { axis, rows }),
            Printable::Heat(map),
        ]
    }

    #[test]
    fn any_names_and_any_number_of_them_stay_on_the_page() {
        for name in ["", "ε≥漢", &"W".repeat(120)] {
            for count in [0, 1, 6, 50] {
                for (index, plot) in plots(name, count).iter().enumerate() {
                    let drawing = plot.print(220.0).drawing;
                    assert!(drawing.holds_its_text(), "{name} {count} {index}");
                    assert!(drawing.height <= MOST_HEIGHT, "{name} {count} {index}");
                }
            }
        }
    }

    #[test]
    fn what_is_left_out_is_told() {
        let [lines, ..] = plots("bot", 9);
        assert_eq!(lines.print(220.0).omission.unwrap(), "Only the first 8 of 9 curves are drawn.");
    }
}
