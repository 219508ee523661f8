//! Named points over a logarithmic x axis.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{
    Axis, COLOURS, Canvas, Drawn, Estimate, GRID, INK, Plot, WIDTH, frame, width_of, write,
};

pub struct Scatter {
    pub x: Axis,
    pub y: Axis,
    pub points: Vec<(String, f64, Estimate)>,
}

const LINE_HEIGHT: i32 = 15;

impl Plot for Scatter {
    fn size(&self) -> (u32, u32) {
        (WIDTH, 560.max(100 + 18 * self.points.len() as u32))
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let mut points: Vec<_> = self
            .points
            .iter()
            .map(|(name, x, estimate)| (name, x.max(1e-3).log10(), *estimate))
            .collect();
        points.sort_by(|a, b| b.2.value.total_cmp(&a.2.value));
        let across =
            self.x.range(points.iter().flat_map(|point| [point.1.floor(), point.1.ceil()]));
        let names = width_of(points.iter().map(|point| point.0));
        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .margin_right(names + 20)
            .x_label_area_size(46)
            .y_label_area_size(70)
            .build_cartesian_2d(
                across,
                self.y.range(points.iter().flat_map(|point| point.2.ends())),
            )?;
        frame(&mut chart, &self.x, &self.y, &|x| {
            if (x - x.round()).abs() < 1e-6 {
                self.x.label(10f64.powf(x.round()))
            } else {
                String::new()
            }
        })?;
        // The names stand in a column, where they cannot cover each other or a point.
        let (column, mut lowest) = ((WIDTH - names) as i32, 0);
        for (name, x, estimate) in &points {
            let at = chart.backend_coord(&(*x, estimate.value));
            lowest = at.1.max(lowest + LINE_HEIGHT);
            canvas.draw(&PathElement::new(
                [at, (column - 20, at.1), (column - 4, lowest)],
                GRID.mix(1.0).stroke_width(2),
            ))?;
            write(canvas, name, (column, lowest), HPos::Left, INK)?;
        }
        chart.draw_series(points.iter().map(|(_, x, estimate)| {
            PathElement::new(estimate.ends().map(|end| (*x, end)), COLOURS[0].stroke_width(2))
        }))?;
        chart
            .draw_series(
                points.iter().map(|(_, x, estimate)| {
                    Circle::new((*x, estimate.value), 4, COLOURS[0].filled())
                }),
            )
            .map(drop)
    }
}
