//! A row for each name, with a dot for its value and a bar for its interval.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Scale};
use super::draw::{BLUE, Canvas, Drawn, Frame, INK, WIDTH, width_of, write};
use super::{Plot, Printable};
use crate::stats::estimate::Estimate;

#[derive(Clone)]
pub struct Intervals {
    pub axis: Axis,
    pub rows: Vec<(String, Estimate)>,
}

impl Plot for Intervals {
    fn printable(&self) -> Option<Printable> {
        Some(Printable::Intervals(self.clone()))
    }

    fn size(&self) -> (u32, u32) {
        (WIDTH, 80 + 22 * self.rows.len() as u32)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let estimates: Vec<Estimate> = self.rows.iter().map(|(_, estimate)| *estimate).collect();
        let across = self.axis.scale(&estimates);
        let left = across.range.start;
        let top_row = self.rows.len() as f64;
        let frame = Frame {
            x: &self.axis,
            y: &Axis::default(),
            across,
            up: Scale { range: 0.3..top_row + 0.7, ticks: Vec::new() },
            left_margin: width_of(self.rows.iter().map(|(name, _)| name)),
            right_margin: 30,
        };
        let mut chart = frame.draw(canvas)?;

        for (index, (name, estimate)) in self.rows.iter().enumerate() {
            let height = top_row - index as f64;
            let bar = estimate.ends().map(|end| (end, height));
            chart.draw_series([PathElement::new(bar, BLUE.stroke_width(2))])?;
            chart.draw_series([Circle::new((estimate.value, height), 4, BLUE.filled())])?;

            let (x, y) = chart.backend_coord(&(left, height));
            write(canvas, name, (x - 8, y), HPos::Right, INK)?;
        }
        Ok(())
    }
}
