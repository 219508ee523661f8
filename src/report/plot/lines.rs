//! Curves, with error bars where their points have intervals.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Axis, COLOURS, Canvas, Drawn, Estimate, INK, Plot, WIDTH, frame, width_of, write};

pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
}

pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    /// Names for the places 0, 1, 2 and so on, if x is not a number.
    pub places: Vec<String>,
    pub series: Vec<Series>,
}

impl Lines {
    /// One curve over named places. Names that are all numbers are placed by their values.
    pub fn over(x: Axis, y: Axis, points: Vec<(String, Estimate)>) -> Self {
        let numbers: Option<Vec<f64>> = points
            .iter()
            .map(|(name, _)| name.parse().ok().filter(|x: &f64| x.is_finite()))
            .collect();
        let places = if numbers.is_some() {
            Vec::new()
        } else {
            points.iter().map(|(name, _)| name.clone()).collect()
        };
        let xs = numbers.unwrap_or_else(|| (0..points.len()).map(|place| place as f64).collect());
        let mut points: Vec<(f64, Estimate)> =
            xs.into_iter().zip(points.into_iter().map(|(_, point)| point)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { x, y, places, series: vec![Series { name: String::new(), points }] }
    }

    fn x_label(&self, x: f64) -> String {
        let is_whole = |x: f64| (x - x.round()).abs() < 1e-6;
        let counts =
            self.series.iter().flat_map(|series| &series.points).all(|point| is_whole(point.0));
        match self.places.get(x.round() as usize) {
            _ if counts && !is_whole(x) => String::new(),
            Some(name) if x > -0.5 => super::tidy(name, 16),
            _ if self.places.is_empty() => self.x.label(x),
            _ => String::new(),
        }
    }
}

impl Plot for Lines {
    fn size(&self) -> (u32, u32) {
        (WIDTH, 400.max(40 + 20 * self.series.len() as u32))
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let legend = 30 + width_of(self.series.iter().map(|series| &series.name));
        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .margin_right(legend)
            .x_label_area_size(46)
            .y_label_area_size(70)
            .build_cartesian_2d(
                self.x.range(points().map(|point| point.0)),
                self.y.range(points().flat_map(|point| point.1.ends())),
            )?;
        frame(&mut chart, &self.x, &self.y, &|x| self.x_label(*x))?;
        for (index, series) in self.series.iter().enumerate() {
            // Past the last colour, lines are thinner.
            let (colour, thickness) =
                (COLOURS[index % COLOURS.len()], if index < COLOURS.len() { 2 } else { 1 });
            let path: Vec<(f64, f64)> =
                series.points.iter().map(|(x, estimate)| (*x, estimate.value)).collect();
            chart.draw_series(
                path.iter()
                    .filter(|_| path.len() <= 30)
                    .map(|&point| Circle::new(point, 3, colour.filled())),
            )?;
            chart.draw_series([PathElement::new(path, colour.stroke_width(thickness))])?;
            let bars = series
                .points
                .iter()
                .filter_map(|(x, estimate)| Some(estimate.ci95?.map(|end| (*x, end))));
            chart.draw_series(bars.map(|ends| PathElement::new(ends, colour)))?;
            if !series.name.is_empty() {
                let (x, y) = ((WIDTH - legend) as i32 + 8, 22 + 20 * index as i32);
                canvas.draw(&PathElement::new(
                    [(x, y), (x + 18, y)],
                    colour.stroke_width(thickness + 1),
                ))?;
                write(canvas, &series.name, (x + 24, y), HPos::Left, INK)?;
            }
        }
        Ok(())
    }
}
