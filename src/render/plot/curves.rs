//! How a [`LinePlot`] is drawn, with the legend above it.

use super::axis::{Scale, Tick};
use super::frame::{Bounds, GAP, XAxis, YAxis};
use super::legend::{Legend, Look};
use super::lines::MOST_DOTS;
use crate::render::drawing::{COLOURS, Drawing, LINE_HEIGHT, Pen, font, point};
use crate::render::{LinePlot, Series};
use crate::stats::Estimate;

/// Curves are moved sideways by so much, so that their error bars do not cover each other.
const DODGE: f32 = 1.4;

/// Named places keep their whole names. A few numbers that are far enough apart, as in a sweep
/// over 1, 2, 4 and 8, each get a tick.
fn x_scale(plot: &LinePlot, width: f32) -> Scale {
    if !plot.places.is_empty() {
        let ticks = (0..)
            .zip(&plot.places)
            .map(|(at, name)| Tick { at: f64::from(at), label: name.clone() });
        return Scale { range: -0.5..plot.places.len() as f64 - 0.5, ticks: ticks.collect() };
    }
    // There is no epoch 1.5, so counts get ticks at whole numbers only.
    let are_counts = plot.points().all(|(x, _)| x.fract() == 0.0);
    let xs: Vec<Estimate> = plot.points().map(|(x, _)| Estimate::from(*x)).collect();
    let mut scale = plot.x.scale_in_steps_from(if are_counts { 1.0 } else { 0.0 }, &xs);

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

/// A panel has as many curves as there are colours. All panels have the same axes.
pub fn panels(plot: &LinePlot, width: f32) -> Vec<Drawing> {
    plot.series.chunks(COLOURS.len()).map(|curves| panel(plot, curves, width)).collect()
}

fn panel(plot: &LinePlot, curves: &[Series], width: f32) -> Drawing {
    let legend =
        Legend::of(&Vec::from_iter(curves.iter().map(|series| series.name.clone())), width);
    let top = legend.height + LINE_HEIGHT / 2.0 + 1.0;
    let bottom = top + (0.42 * width).clamp(115.0, 160.0);

    let estimates: Vec<Estimate> = plot.points().map(|(_, estimate)| *estimate).collect();
    let up = YAxis::new(&plot.y, plot.y.scale(&estimates), top, bottom);
    let left = up.width();
    let across = XAxis::new(&plot.x, x_scale(plot, width - left - 15.0), left, width);

    let mut drawing = Drawing::new(width, bottom + across.height());
    let bounds = Bounds { left, right: across.right, top, bottom };
    up.draw(&mut drawing, bounds);
    across.draw(&mut drawing, bounds);
    legend.draw(&mut drawing, curves.iter().any(|series| series.points.len() <= MOST_DOTS), left);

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
    drawing
}
