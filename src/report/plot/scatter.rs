//! Named points over a logarithmic x axis.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Plot;
use super::axis::{Axis, Scale, Tick, round_numbers};
use super::draw::{BLUE, Canvas, Drawn, Frame, GRID, INK, WIDTH, width_of, write};
use crate::stats::estimate::Estimate;

const LINE_HEIGHT: i32 = 15;

/// Zero has no logarithm, so it is drawn at this x, or at the smallest x if that is smaller.
const ALMOST_ZERO: f64 = 1e-3;

pub struct Scatter {
    pub x: Axis,
    pub y: Axis,
    /// A name, an x and a y each.
    pub points: Vec<(String, f64, Estimate)>,
}

struct Dot<'a> {
    name: &'a String,
    /// The logarithm of its x.
    power: f64,
    y: Estimate,
}

impl Scatter {
    /// The points from the highest to the lowest.
    fn dots(&self) -> Vec<Dot<'_>> {
        let positive = self.points.iter().map(|(_, x, _)| *x).filter(|x| *x > 0.0);
        let least = positive.fold(ALMOST_ZERO, f64::min);
        let mut dots = Vec::new();
        for (name, x, y) in &self.points {
            dots.push(Dot { name, power: x.max(least).log10(), y: *y });
        }
        dots.sort_by(|a, b| b.y.value.total_cmp(&a.y.value));
        dots
    }

    /// A scale from the power of ten below the dots to the one above them.
    fn x_scale(&self, dots: &[Dot]) -> Scale {
        let powers = dots.iter().flat_map(|dot| [dot.power.floor(), dot.power.ceil()]);
        let range = Axis::default().range(&powers.map(Estimate::from).collect::<Vec<_>>());
        let tick = |at: f64| Tick { at, label: self.x.label(10_f64.powf(at)) };
        Scale { ticks: round_numbers(&range, 1.0).into_iter().map(tick).collect(), range }
    }
}

impl Plot for Scatter {
    fn size(&self) -> (u32, u32) {
        (WIDTH, 560.max(100 + 18 * self.points.len() as u32))
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let dots = self.dots();
        let names_width = width_of(dots.iter().map(|dot| dot.name));
        let frame = Frame {
            x: &self.x,
            y: &self.y,
            across: self.x_scale(&dots),
            up: self.y.scale(&dots.iter().map(|dot| dot.y).collect::<Vec<_>>()),
            left_margin: 10,
            right_margin: names_width + 20,
        };
        let mut chart = frame.draw(canvas)?;

        // The names stand in a column, where they cannot cover each other or a dot.
        let column = (WIDTH - names_width) as i32;
        let mut name_y = 0;
        for dot in &dots {
            let (x, y) = chart.backend_coord(&(dot.power, dot.y.value));
            name_y = y.max(name_y + LINE_HEIGHT);
            let guide = [(x, y), (column - 20, y), (column - 4, name_y)];
            canvas.draw(&PathElement::new(guide, GRID.stroke_width(2)))?;
            write(canvas, dot.name, (column, name_y), HPos::Left, INK)?;
        }

        for dot in &dots {
            let bar = dot.y.ends().map(|end| (dot.power, end));
            chart.draw_series([PathElement::new(bar, BLUE.stroke_width(2))])?;
            chart.draw_series([Circle::new((dot.power, dot.y.value), 4, BLUE.filled())])?;
        }
        Ok(())
    }
}
