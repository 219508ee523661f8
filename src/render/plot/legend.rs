//! What tells the series of a plot apart, and the legend above it.

use super::frame::{GAP, ROUND, height_of, write_lines};
use crate::render::drawing::{Anchor, COLOURS, Drawing, LINE_HEIGHT, Pen, Point, font, point};

/// The length of a curve's sample in the legend.
const SAMPLE: f32 = 20.0;

/// A curve differs from the others in dashes and dots too, for a page printed in grey.
pub struct Look {
    pub pen: Pen,
    corners: u8,
}

impl Look {
    pub fn of_curve(index: usize) -> Self {
        const DASHES: [&[f32]; 3] = [&[], &[4.0, 2.0], &[1.2, 1.5]];
        const CORNERS: [u8; 4] = [ROUND, 3, 4, 5];
        let pen = Pen { colour: COLOURS[index], width: 1.1, dashes: DASHES[index % DASHES.len()] };
        Self { pen, corners: CORNERS[index % CORNERS.len()] }
    }

    pub fn dot(&self, drawing: &mut Drawing, at: Point) {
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

pub struct Legend {
    items: Vec<LegendItem>,
    pub height: f32,
}

impl Legend {
    /// Fills rows from left to right with the curves that have a name.
    pub fn of(names: &[String], width: f32) -> Self {
        let mut legend = Self { items: Vec::new(), height: 0.0 };
        let mut corner = point(0.0, 0.0);

        for (curve, name) in
            font::labels(names, width - SAMPLE - 2.0 * GAP, 2).into_iter().enumerate()
        {
            if name.is_empty() {
                continue;
            }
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

    pub fn draw(&self, drawing: &mut Drawing, has_dots: bool, left: f32) {
        // It lines up with the box if it has the room.
        let ends = self.items.iter().map(|item| item.corner.x + font::widest(&item.name));
        let spare = drawing.width - SAMPLE - GAP - ends.fold(0.0, f32::max);
        let indent = if spare > left { left } else { 0.0 };

        for LegendItem { curve, name, corner } in &self.items {
            let look = Look::of_curve(*curve);
            let x = indent + corner.x;
            let y = corner.y + LINE_HEIGHT / 2.0;
            drawing.line([point(x, y), point(x + SAMPLE, y)], look.pen);
            if has_dots {
                look.dot(drawing, point(x + SAMPLE / 2.0, y));
            }
            write_lines(drawing, name, point(x + SAMPLE + GAP, corner.y), Anchor::Start);
        }
    }
}
