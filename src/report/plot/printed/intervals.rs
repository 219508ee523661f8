//! The printed form of [`Intervals`].

use super::frame::{Bounds, GAP, GRID_PEN, ROUND, XAxis, height_of, write_lines};
use super::{MOST_HEIGHT, Printed, omission};
use crate::report::plot::Intervals;
use crate::report::plot::draw::BLUE;
use crate::report::print::{Anchor, Drawing, LINE_HEIGHT, Pen, font, point};
use crate::stats::estimate::Estimate;

/// The share of the width that the names may take.
const FOR_NAMES: f32 = 0.5;
/// The height that is kept free for the axis.
const FOR_AXIS: f32 = 60.0;
const BETWEEN_ROWS: f32 = 2.0;
const TOP: f32 = 2.0;

struct Row {
    name: Vec<String>,
    estimate: Estimate,
    middle: f32,
}

pub fn print(plot: &Intervals, width: f32) -> Printed {
    let mut rows = Vec::new();
    let mut bottom = TOP;
    for (name, estimate) in &plot.rows {
        let name = font::wrap(name, FOR_NAMES * width, 3);
        let height = height_of(&name).max(LINE_HEIGHT) + BETWEEN_ROWS;
        if bottom + height > MOST_HEIGHT - FOR_AXIS {
            break;
        }
        rows.push(Row { name, estimate: *estimate, middle: bottom + height / 2.0 });
        bottom += height;
    }
    bottom += BETWEEN_ROWS;

    let left = font::widest(rows.iter().flat_map(|row| &row.name)) + GAP + 1.0;
    let estimates: Vec<Estimate> = rows.iter().map(|row| row.estimate).collect();
    let axis = XAxis::new(&plot.axis, plot.axis.scale(&estimates), left, width);
    let mut drawing = Drawing::new(width, bottom + axis.height());
    for row in &rows {
        drawing.line([point(left, row.middle), point(axis.right, row.middle)], GRID_PEN);
    }
    axis.draw(&mut drawing, Bounds { left, right: axis.right, top: TOP, bottom });

    for Row { name, estimate, middle } in &rows {
        let corner = point(left - GAP, middle - height_of(name) / 2.0);
        write_lines(&mut drawing, name, corner, Anchor::End);
        if let Some(ends) = estimate.ci95 {
            drawing.line(ends.map(|end| point(axis.x(end), *middle)), Pen::solid(BLUE, 1.2));
        }
        drawing.polygon(point(axis.x(estimate.value), *middle), 2.3, ROUND, BLUE);
    }
    Printed { drawing, omission: omission(rows.len(), plot.rows.len(), "rows") }
}
