//! Plots. Each is laid out for the space that it gets, and leaves nothing out: what does not fit
//! goes into further panels.

pub mod axis;
mod curves;
mod frame;
mod grid;
pub mod heat;
pub mod intervals;
mod legend;
pub mod lines;
pub mod scatter;
mod tree;

pub use self::axis::Axis;
pub use self::heat::HeatMap;
pub use self::intervals::{Comparison, Intervals};
pub use self::lines::{LinePlot, Series};
pub use self::scatter::Scatter;
pub use self::tree::TreePlot;
use super::drawing::{Drawing, font};

/// The widths of plots on a computer's screen and on a phone's, in points.
pub const WIDE: f32 = 500.0;
pub const NARROW: f32 = 240.0;

/// With its caption, a plot of this height fits on a page.
const PRINTED_HEIGHT: f32 = 420.0;

/// The most that a panel may take, in points.
#[derive(Clone, Copy)]
struct Space {
    width: f32,
    height: f32,
}

#[derive(Clone)]
pub enum Plot {
    Intervals(Intervals),
    Comparison(Comparison),
    Lines(LinePlot),
    Heat(HeatMap),
    Scatter(Scatter),
    Tree(TreePlot),
}

impl Plot {
    fn panels(&self, space: Space) -> Vec<Drawing> {
        match self {
            Self::Intervals(plot) => Comparison::from(plot).panels(space),
            Self::Comparison(plot) => plot.panels(space),
            Self::Lines(plot) => curves::panels(plot, space.width),
            Self::Heat(map) => grid::panels(map, space),
            Self::Scatter(plot) => vec![plot.drawing(space.width)],
            Self::Tree(tree) => vec![tree.drawing()],
        }
    }

    fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::new();
        match self {
            Self::Intervals(Intervals { axis, rows }) => {
                texts.push(&mut axis.title);
                texts.extend(rows.iter_mut().map(|(name, _)| name));
            }
            Self::Comparison(Comparison { axis, series, rows }) => {
                texts.extend([&mut axis.title].into_iter().chain(series));
                texts.extend(rows.iter_mut().map(|(name, _)| name));
            }
            Self::Lines(LinePlot { x, y, places, series }) => {
                texts.extend([&mut x.title, &mut y.title].into_iter().chain(places));
                texts.extend(series.iter_mut().map(|series| &mut series.name));
            }
            Self::Heat(HeatMap { value, rows, columns, .. }) => {
                texts.extend([&mut value.title, &mut rows.0, &mut columns.0]);
                texts.extend(rows.1.iter_mut().chain(&mut columns.1));
            }
            Self::Scatter(Scatter { x, y, points }) => {
                texts.extend([&mut x.title, &mut y.title]);
                texts.extend(points.iter_mut().map(|(name, ..)| name));
            }
            Self::Tree(tree) => texts.extend(tree.texts()),
        }
        texts
    }

    /// One drawing of any height.
    pub fn on_screen(&self, width: f32) -> Drawing {
        Drawing::stacked(self.panels(Space { width, height: f32::MAX }))
    }

    pub fn svg(&self) -> String {
        self.on_screen(WIDE).svg()
    }

    /// Whether it would lose much by being only `width` points wide.
    pub fn is_cramped(&self, width: f32) -> bool {
        match self {
            Self::Heat(map) => !grid::has_room_for_figures(map, width),
            Self::Scatter(_) => width < NARROW,
            _ => false,
        }
    }

    /// A drawing for each page, with only the characters of the built-in font.
    pub fn printed(&self, width: f32) -> Vec<Drawing> {
        let mut plot = self.clone();
        for text in plot.texts() {
            *text = font::printable(text);
        }
        plot.panels(Space { width, height: PRINTED_HEIGHT })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Estimate;

    fn plots(name: &str, count: usize) -> [Plot; 3] {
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
            Plot::Lines(LinePlot::over_each(Axis::plain(name), axis.clone(), curves)),
            Plot::Intervals(Intervals { axis, rows }),
            Plot::Heat(map),
        ]
    }

    #[test]
    fn any_names_and_any_number_of_them_stay_on_the_page() {
        for name in ["", "ε≥漢", &"W".repeat(120)] {
            for count in [0, 1, 6, 50] {
                for (index, plot) in plots(name, count).iter().enumerate() {
                    for drawing in plot.printed(220.0) {
                        assert!(drawing.holds_its_text(), "{name} {count} {index}");
                        assert!(drawing.height <= PRINTED_HEIGHT, "{name} {count} {index}");
                    }
                }
            }
        }
    }

    #[test]
    fn no_row_and_no_curve_is_left_out() {
        for plot in plots("bot", 50) {
            let printed: String = plot.printed(220.0).iter().map(Drawing::svg).collect();
            assert!((0..50).all(|index| printed.contains(&format!(">bot{index}<"))));
        }
    }

    #[test]
    fn names_stay_text() {
        for plot in plots("<script>&\u{1}", 3) {
            let svg = plot.svg();
            assert!(svg.contains("&lt;script&gt;&amp; "));
            assert!(!svg.contains("<script") && !svg.contains("NaN"));
        }
    }
}
