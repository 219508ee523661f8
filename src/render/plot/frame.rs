//! The box that data is drawn in, with its grid, its ticks and the titles of its axes.

use super::axis::{Scale, Tick};
use crate::render::Axis;
use crate::render::drawing::{
    Anchor, Drawing, GREY, GRID, INK, LINE_HEIGHT, Pen, Point, font, point,
};

/// The space between a label and what it belongs to.
pub const GAP: f32 = 4.0;
/// A polygon with so many corners looks round.
pub const ROUND: u8 = 24;

pub const GRID_PEN: Pen = Pen::solid(GRID, 0.5);
const AXIS_PEN: Pen = Pen::solid(GREY, 0.6);
const REFERENCE_PEN: Pen = Pen { colour: GREY, width: 0.8, dashes: &[3.0, 2.0] };

/// The edges of the box.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: f32,
    pub right: f32,
    pub top: f32,
    pub bottom: f32,
}

/// How far along a scale a value lies, from 0 to 1.
fn share(scale: &Scale, value: f64) -> f32 {
    let share = (value - scale.range.start) / (scale.range.end - scale.range.start);
    if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) as f32 }
}

/// A tick's label, with a true minus sign if it is a negative number.
fn label_of(tick: &Tick) -> String {
    match tick.label.strip_prefix('-') {
        Some(size) if tick.at < 0.0 => format!("−{size}"),
        _ => tick.label.clone(),
    }
}

pub fn height_of(lines: &[String]) -> f32 {
    LINE_HEIGHT * lines.len() as f32
}

/// Writes lines below each other, with the top of the first at `at`.
pub fn write_lines(drawing: &mut Drawing, lines: &[String], at: Point, anchor: Anchor) {
    for (index, line) in lines.iter().enumerate() {
        let y = at.y + LINE_HEIGHT * (index as f32 + 0.5);
        drawing.text(line, point(at.x, y), anchor, INK);
    }
}

/// Writes lines that read upwards at the left edge, with their middles level with `y`.
pub fn write_turned_title(drawing: &mut Drawing, lines: &[String], y: f32) {
    for (index, line) in lines.iter().enumerate() {
        let x = LINE_HEIGHT * (index as f32 + 0.5);
        drawing.turned_text(line, point(x, y), Anchor::Middle, INK);
    }
}

/// The x axis, with as many of its ticks as have room for their labels.
pub struct XAxis {
    scale: Scale,
    reference: Option<f64>,
    /// The lines of each tick's label.
    labels: Vec<Vec<String>>,
    title: Vec<String>,
    left: f32,
    pub right: f32,
}

impl XAxis {
    /// Room at the right edge for half of the last label.
    const OVERHANG: f32 = 12.0;
    /// A wider label is broken into lines before any tick is dropped.
    const WIDE_LABEL: f32 = 44.0;

    pub fn new(axis: &Axis, scale: Scale, left: f32, width: f32) -> Self {
        let right = width - Self::OVERHANG;
        let title = font::wrap(&axis.title, right - left, 2);
        let mut x_axis =
            Self { scale, reference: axis.reference, labels: Vec::new(), title, left, right };

        let ticks = &x_axis.scale.ticks;
        let needed = font::widest(ticks.iter().map(label_of)).min(Self::WIDE_LABEL);
        let step = ((needed + GAP) / x_axis.least_distance(ticks)).ceil().max(1.0) as usize;
        x_axis.scale.ticks = ticks.iter().step_by(step).cloned().collect();

        let room = x_axis.least_distance(&x_axis.scale.ticks) - GAP;
        let names: Vec<String> = x_axis.scale.ticks.iter().map(label_of).collect();
        x_axis.labels = font::labels(&names, room, 3);
        x_axis
    }

    fn least_distance(&self, ticks: &[Tick]) -> f32 {
        let distances = ticks.array_windows().map(|[one, next]| self.x(next.at) - self.x(one.at));
        distances.fold(self.right - self.left, f32::min)
    }

    pub fn x(&self, value: f64) -> f32 {
        self.left + (self.right - self.left) * share(&self.scale, value)
    }

    fn labels_height(&self) -> f32 {
        GAP + self.labels.iter().map(|lines| height_of(lines)).fold(0.0, f32::max)
    }

    /// The room that it takes below the box.
    pub fn height(&self) -> f32 {
        self.labels_height() + height_of(&self.title) + 2.0
    }

    pub fn draw(&self, drawing: &mut Drawing, bounds: Bounds) {
        let Bounds { left, right, top, bottom } = bounds;
        for (tick, lines) in self.scale.ticks.iter().zip(&self.labels) {
            let x = self.x(tick.at);
            drawing.line([point(x, top), point(x, bottom)], GRID_PEN);
            drawing.line([point(x, bottom), point(x, bottom + 2.5)], AXIS_PEN);

            // A wide label at either end moves inwards, to stay on the page.
            let half = font::widest(lines) / 2.0 + 0.1;
            let middle = x.min(drawing.width - half).max(half);
            write_lines(drawing, lines, point(middle, bottom + GAP), Anchor::Middle);
        }
        if let Some(x) = self.reference.map(|value| self.x(value)) {
            drawing.line([point(x, top), point(x, bottom)], REFERENCE_PEN);
        }
        drawing.line([point(left, top), point(left, bottom), point(right, bottom)], AXIS_PEN);

        let below = point((left + right) / 2.0, bottom + self.labels_height() + 1.0);
        write_lines(drawing, &self.title, below, Anchor::Middle);
    }
}

/// The y axis of a box whose top and bottom are known.
pub struct YAxis {
    scale: Scale,
    reference: Option<f64>,
    title: Vec<String>,
    top: f32,
    bottom: f32,
}

impl YAxis {
    pub fn new(axis: &Axis, scale: Scale, top: f32, bottom: f32) -> Self {
        let title = font::wrap(&axis.title, bottom - top, 2);
        Self { scale, reference: axis.reference, title, top, bottom }
    }

    pub fn y(&self, value: f64) -> f32 {
        self.bottom - (self.bottom - self.top) * share(&self.scale, value)
    }

    /// The room that it takes to the left of the box.
    pub fn width(&self) -> f32 {
        let labels = font::widest(self.scale.ticks.iter().map(label_of));
        height_of(&self.title) + labels + 2.0 * GAP
    }

    pub fn draw(&self, drawing: &mut Drawing, Bounds { left, right, .. }: Bounds) {
        for tick in &self.scale.ticks {
            let y = self.y(tick.at);
            drawing.line([point(left, y), point(right, y)], GRID_PEN);
            drawing.text(&label_of(tick), point(left - GAP, y), Anchor::End, INK);
        }
        if let Some(y) = self.reference.map(|value| self.y(value)) {
            drawing.line([point(left, y), point(right, y)], REFERENCE_PEN);
        }
        write_turned_title(drawing, &self.title, (self.top + self.bottom) / 2.0);
    }
}
