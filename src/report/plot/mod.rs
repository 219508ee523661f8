//! Plots as SVG, drawn with plotters. They need no fonts to make.

mod axis;
mod draw;
mod heat;
mod intervals;
mod lines;
mod printed;
mod scatter;
mod tree;

use plotters::prelude::*;

pub use axis::Axis;
use draw::{Canvas, Drawn};
pub use heat::HeatMap;
pub use intervals::Intervals;
pub use lines::{LinePlot, Series};
pub use printed::{Printable, Printed};
pub use scatter::Scatter;
pub use tree::TreePlot;

/// Something that can be drawn.
pub trait Plot {
    /// The width and the height in pixels.
    fn size(&self) -> (u32, u32);

    fn draw(&self, canvas: &Canvas) -> Drawn;

    /// The same plot for a paper, if it has such a form.
    fn printable(&self) -> Option<Printable> {
        None
    }

    fn svg(&self) -> String {
        let mut svg = String::new();
        let paint = |canvas: Canvas| {
            canvas.fill(&WHITE)?;
            self.draw(&canvas)?;
            canvas.present()
        };
        paint(SVGBackend::with_string(&mut svg, self.size()).into_drawing_area())
            .expect("writing to a string cannot fail");
        svg
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::estimate::Estimate;

    #[test]
    fn names_stay_text_and_no_data_is_too_little() {
        let name = || String::from("<script>&\u{1}");
        for count in [0, 1, 3] {
            let points = vec![Estimate::within(0.5, [0.5; 2]); count];
            let named: Vec<_> = points.iter().map(|&point| (name(), point)).collect();
            let series = vec![Series {
                name: name(),
                points: points.iter().map(|&point| (1.0, point)).collect(),
            }];
            let x = Axis::plain(name());
            let y = Axis::win_rate(name());
            for svg in [
                Intervals { axis: y.clone(), rows: named.clone() }.svg(),
                LinePlot { x: x.clone(), y: y.clone(), places: vec![name(); count], series }.svg(),
                Scatter {
                    x,
                    y: y.clone(),
                    points: named.into_iter().map(|(name, point)| (name, 0.0, point)).collect(),
                }
                .svg(),
                HeatMap {
                    value: y,
                    rows: (name(), vec![name(); count]),
                    columns: (name(), vec![name()]),
                    cells: vec![Some(0.5); count],
                }
                .svg(),
            ] {
                assert!(
                    svg.contains("&lt;script&gt;&amp; ")
                        && !svg.contains("<script")
                        && !svg.contains("NaN")
                );
            }
        }
    }
}
