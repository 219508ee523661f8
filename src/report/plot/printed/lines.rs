//! The printed form of a [`LinePlot`], with the legend above it.

use super::frame::{Bounds, GAP, ROUND, XAxis, YAxis, height_of, write_lines};
use super::{Printed, omission};
use crate::report::plot::axis::{Scale, Tick};
use crate::report::plot::draw::COLOURS;
use crate::report::plot::lines::MOST_DOTS;
use crate::report::plot::{LinePlot, Series};
use crate::report::print::{Anchor, Drawing, LINE_HEIGHT, Pen, Point, font, point};
use crate::stats::estimate::Estimate;

/// The length of a curve's sample in the legend.
const SAMPLE: f32 = 20.0;
/// Curves are moved sideways by so much, so that their error bars do not cover each other.
const DODGE: f32 = 1.4;

/// A curve differs from the others in dashes and dots too, for a page printed in grey.
struct Look {
    pen: Pen,
    corners: u8,
}

impl Look {
    fn of_curve(index: usize) -> Self {
        const DASHES: [&[f32]; 3] = [&[], &[4.0, 2.0], &[1.2, 1.5]];
        const CORNERS: [u8; 4] = [ROUND, 3, 4, 5];
        let pen = Pen { colour: COLOURS[index], width: 1.1, dashes: DASHES[index % DASHES.len()] };
        Self { pen, corners: CORNERS[index % CORNERS.len()] }
    }

    fn dot(&self, drawing: &mut Drawing, at: Point) {
        // With few corners, a dot must reach further to look as large.
        let radius = 2.0 + 3.0 / f32::from(self.corners);
        drawing.polygon(at, radius, self.corners, self.pen.colour);
    }
}

struct LegendItem {
    curve: usize,
    name: Vec<String>,
    /// Its top left corner.
    corner: Point,
}

struct Legend {
    items: Vec<LegendItem>,
    height: f32,
}

impl Legend {
    /// Fills rows from left to right with the curves that have a name.
    fn of(curves: &[Series], width: f32) -> Self {
        let mut legend = Self { items: Vec::new(), height: 0.0 };
        let mut corner = point(0.0, 0.0);
        for (curve, series) in curves.iter().enumerate() {
            if series.name.is_empty() {
                continue;
            }
            let name = font::wrap(&series.name, width - SAMPLE - 2.0 * GAP, 2);
            let length = SAMPLE + GAP + font::widest(&name);
            if corner.x + length > width {
                corner = point(0.0, legend.height);
            }
            legend.height = legend.height.max(corner.y + height_of(&name));
            legend.items.push(LegendItem { curve, name, corner });
            corner.x += length + 3.0 * GAP;
        }
        legend
    }

    fn draw(&self, drawing: &mut Drawing, curves: &[Series], left: f32) {
        // It lines up with the box if it has the room.
        let ends = self.items.iter().map(|item| item.corner.x + font::widest(&item.name));
        let spare = drawing.width - SAMPLE - GAP - ends.fold(0.0, f32::max);
        let indent = if spare > left { left } else { 0.0 };

        for LegendItem { curve, name, corner } in &self.items {
            let look = Look::of_curve(*curve);
            let x = indent + corner.x;
            let y = corner.y + LINE_HEIGHT / 2.0;
            drawing.line([point(x, y), point(x + SAMPLE, y)], look.pen);
            if curves[*curve].points.len() <= MOST_DOTS {
                look.dot(drawing, point(x + SAMPLE / 2.0, y));
            }
            write_lines(drawing, name, point(x + SAMPLE + GAP, corner.y), Anchor::Start);
        }
    }
}

/// Named places keep their whole names. A few numbers that are far enough apart, as in a sweep
/// over 1, 2, 4 and 8, each get a tick.
fn x_scale(plot: &LinePlot, width: f32) -> Scale {
    let mut scale = plot.x_scale();
    if !plot.places.is_empty() {
        let places = (0..).zip(&plot.places);
        scale.ticks =
            places.map(|(at, name)| Tick { at: f64::from(at), label: name.clone() }).collect();
        return scale;
    }

    let mut values: Vec<f64> = plot.points().map(|(x, _)| *x).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let ticks: Vec<Tick> = values.iter().map(|&at| Tick { at, label: plot.x.label(at) }).collect();
    let needed = font::widest(ticks.iter().map(|tick| &tick.label)) + GAP;
    let least_gap = f64::from(needed / width) * (scale.range.end - scale.range.start);
    if values.len() <= 12 && values.array_windows().all(|[one, next]| next - one > least_gap) {
        scale.ticks = ticks;
    }
    scale
}

pub fn print(plot: &LinePlot, width: f32) -> Printed {
    let curves = &plot.series[..plot.series.len().min(COLOURS.len())];
    let legend = Legend::of(curves, width);
    let top = legend.height + LINE_HEIGHT / 2.0 + 1.0;
    let bottom = top + (0.42 * width).clamp(115.0, 160.0);

    let points = curves.iter().flat_map(|series| &series.points);
    let estimates: Vec<Estimate> = points.map(|(_, estimate)| *estimate).collect();
    let up = YAxis::new(&plot.y, plot.y.scale(&estimates), top, bottom);
    let left = up.width();
    let across = XAxis::new(&plot.x, x_scale(plot, width - left - 15.0), left, width);

    let mut drawing = Drawing::new(width, bottom + across.height());
    let bounds = Bounds { left, right: across.right, top, bottom };
    up.draw(&mut drawing, bounds);
    across.draw(&mut drawing, bounds);
    legend.draw(&mut drawing, curves, left);

    let has_bars = estimates.iter().any(|estimate| estimate.ci95.is_some());
    for (index, series) in curves.iter().enumerate() {
        let look = Look::of_curve(index);
        let from_middle = index as f32 - (curves.len() - 1) as f32 / 2.0;
        let dodge = if has_bars { DODGE * from_middle } else { 0.0 };

        let mut path = Vec::new();
        for (value, estimate) in &series.points {
            let x = across.x(*value) + dodge;
            path.push(point(x, up.y(estimate.value)));
            if let Some(ends) = estimate.ci95 {
                drawing.line(ends.map(|end| point(x, up.y(end))), Pen::solid(look.pen.colour, 0.7));
            }
        }
        drawing.line(path.clone(), look.pen);
        if path.len() <= MOST_DOTS {
            for at in path {
                look.dot(&mut drawing, at);
            }
        }
    }
    Printed { drawing, omission: omission(curves.len(), plot.series.len(), "curves") }
}
