//! A row for each name, with a dot for its value and a bar for its interval.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Axis, COLOURS, Canvas, Drawn, Estimate, INK, Plot, WIDTH, frame, width_of, write};

pub struct Intervals {
    pub axis: Axis,
    pub rows: Vec<(String, Estimate)>,
}

impl Plot for Intervals {
    fn size(&self) -> (u32, u32) {
        (WIDTH, 80 + 22 * self.rows.len() as u32)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let across = self.axis.range(self.rows.iter().flat_map(|(_, estimate)| estimate.ends()));
        let (left, count) = (across.start, self.rows.len() as f64);
        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .margin_right(30)
            .margin_left(width_of(self.rows.iter().map(|(name, _)| name)))
            .x_label_area_size(46)
            .build_cartesian_2d(across, 0.3..count + 0.7)?;
        frame(&mut chart, &self.axis, &Axis::default(), &|value| self.axis.label(*value))?;
        for (index, (name, estimate)) in self.rows.iter().enumerate() {
            let height = count - index as f64;
            chart.draw_series([PathElement::new(
                estimate.ends().map(|end| (end, height)),
                COLOURS[0].stroke_width(2),
            )])?;
            chart.draw_series([Circle::new((estimate.value, height), 4, COLOURS[0].filled())])?;
            let (x, y) = chart.backend_coord(&(left, height));
            write(canvas, name, (x - 8, y), HPos::Right, INK)?;
        }
        Ok(())
    }
}
