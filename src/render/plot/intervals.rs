//! A row for each name, with a dot for its value and a bar for its interval.

use super::Space;
use super::frame::{Bounds, GAP, GRID_PEN, XAxis, height_of, write_lines};
use super::legend::{Legend, Look};
use crate::render::Axis;
use crate::render::drawing::{Anchor, Drawing, LINE_HEIGHT, Pen, font, point};
use crate::stats::Estimate;

/// The share of the width that the names may take.
const FOR_NAMES: f32 = 0.5;

/// The height that is kept free for the axis.
const FOR_AXIS: f32 = 60.0;

const BETWEEN_ROWS: f32 = 2.0;

const BETWEEN_DOTS: f32 = 6.0;

#[derive(Clone)]
pub struct Intervals {
    pub axis: Axis,
    pub rows: Vec<(String, Estimate)>,
}

/// The same with several dots in each row, each in the colour of its series.
#[derive(Clone)]
pub struct Comparison {
    pub axis: Axis,
    pub series: Vec<String>,
    pub rows: Vec<(String, Vec<Option<Estimate>>)>,
}

impl From<&Intervals> for Comparison {
    fn from(Intervals { axis, rows }: &Intervals) -> Self {
        let rows = rows.iter().map(|(name, estimate)| (name.clone(), vec![Some(*estimate)]));
        Self { axis: axis.clone(), series: Vec::new(), rows: rows.collect() }
    }
}

struct Row<'a> {
    name: Vec<String>,
    estimates: &'a [Option<Estimate>],
    middle: f32,
}

impl Comparison {
    /// All panels have the same axis.
    pub(super) fn panels(&self, Space { width, height }: Space) -> Vec<Drawing> {
        let names: Vec<&String> = self.rows.iter().map(|(name, _)| name).collect();
        let names = font::labels(&names, FOR_NAMES * width, 3);
        let left = font::widest(names.iter().flatten()) + GAP + 1.0;
        let estimates: Vec<Estimate> =
            self.rows.iter().flat_map(|(_, estimates)| estimates).flatten().copied().collect();
        let axis = XAxis::new(&self.axis, self.axis.scale(&estimates), left, width);

        let legend = Legend::of(&self.series, width);
        let top = legend.height + BETWEEN_ROWS;
        let mut panels = Vec::new();
        let mut rows = Vec::new();
        let mut bottom = top;
        for (name, (_, estimates)) in names.into_iter().zip(&self.rows) {
            let for_dots = LINE_HEIGHT + BETWEEN_DOTS * (estimates.len() as f32 - 1.0);
            let row_height = height_of(&name).max(for_dots) + BETWEEN_ROWS;
            if bottom + row_height > height - FOR_AXIS {
                panels.push((std::mem::take(&mut rows), bottom));
                bottom = top;
            }
            rows.push(Row { name, estimates, middle: bottom + row_height / 2.0 });
            bottom += row_height;
        }
        panels.push((rows, bottom));

        let draw = |(rows, bottom): &(Vec<Row>, f32)| {
            let bounds = Bounds { left, right: axis.right, top, bottom: bottom + BETWEEN_ROWS };
            let mut drawing = panel(rows, &axis, bounds, width);
            legend.draw(&mut drawing, true, left);
            drawing
        };
        panels.iter().map(draw).collect()
    }
}

fn panel(rows: &[Row], axis: &XAxis, bounds: Bounds, width: f32) -> Drawing {
    let mut drawing = Drawing::new(width, bounds.bottom + axis.height());
    for row in rows {
        // A line leads to a single dot, and parts rows of several.
        let y = row.middle
            + if row.estimates.len() > 1 {
                BETWEEN_DOTS * (row.estimates.len() as f32 + 1.0) / 2.0
            } else {
                0.0
            };
        drawing.line([point(bounds.left, y), point(bounds.right, y)], GRID_PEN);
    }
    axis.draw(&mut drawing, bounds);
    for Row { name, estimates, middle } in rows {
        let corner = point(bounds.left - GAP, middle - height_of(name) / 2.0);
        write_lines(&mut drawing, name, corner, Anchor::End);
        for (index, estimate) in estimates.iter().enumerate() {
            let Some(estimate) = estimate else { continue };
            let look = Look::of_curve(index);
            let y = middle + BETWEEN_DOTS * (index as f32 - (estimates.len() - 1) as f32 / 2.0);
            if let Some(ends) = estimate.ci95 {
                drawing
                    .line(ends.map(|end| point(axis.x(end), y)), Pen::solid(look.pen.colour, 1.2));
            }
            look.dot(&mut drawing, point(axis.x(estimate.value), y));
        }
    }
    drawing
}
