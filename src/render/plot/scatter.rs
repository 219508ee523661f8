//! Named points over a logarithmic x axis.

use super::axis::{Scale, Tick, round_numbers};
use super::frame::{Bounds, GAP, ROUND, XAxis, YAxis};
use crate::render::Axis;
use crate::render::drawing::{Anchor, BLUE, Drawing, GREY, INK, LINE_HEIGHT, Pen, font, point};
use crate::stats::Estimate;

/// Zero has no logarithm, so it is drawn at this x, or at the smallest x if that is smaller.
const ALMOST_ZERO: f64 = 1e-3;

#[derive(Clone)]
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

impl Scatter {
    pub(super) fn drawing(&self, width: f32) -> Drawing {
        let dots = self.dots();
        let names: Vec<&String> = dots.iter().map(|dot| dot.name).collect();
        let names = font::labels(&names, 0.4 * width, 1).concat();
        let top = LINE_HEIGHT;
        let bottom = top + (1.3 * LINE_HEIGHT * dots.len() as f32).max(0.45 * width);
        let estimates: Vec<Estimate> = dots.iter().map(|dot| dot.y).collect();
        let up = YAxis::new(&self.y, self.y.scale(&estimates), top, bottom);
        // The names stand in a column, where they cannot cover each other or a dot.
        let column = width - font::widest(&names) - 1.0;
        let across = XAxis::new(&self.x, self.x_scale(&dots), up.width(), column - GAP);

        let mut drawing = Drawing::new(width, bottom + across.height());
        let bounds = Bounds { left: up.width(), right: across.right, top, bottom };
        up.draw(&mut drawing, bounds);
        across.draw(&mut drawing, bounds);
        let mut level = 0.0;
        for (index, (dot, name)) in dots.iter().zip(&names).enumerate() {
            let at = point(across.x(dot.power), up.y(dot.y.value));
            let lowest = bottom - LINE_HEIGHT * (dots.len() - 1 - index) as f32;
            level = at.y.max(level + LINE_HEIGHT).min(lowest);
            drawing.line(
                [at, point(across.right, at.y), point(column - 2.0, level)],
                Pen::solid(GREY, 0.3),
            );
            drawing.text(name, point(column, level), Anchor::Start, INK);
            drawing.line(dot.y.ends().map(|end| point(at.x, up.y(end))), Pen::solid(BLUE, 1.2));
            drawing.polygon(at, 2.3, ROUND, BLUE);
        }
        drawing
    }
}
