//! A drawing at the size at which it is printed, and its forms as PDF and PNG.
//!
//! Lengths are in points, of which 72 make an inch. The origin is at the top left.

pub mod font;
mod pdf;
mod png;

use plotters::style::RGBColor;

/// The size of all text. Publishers ask for at least 8 points.
pub const TEXT_SIZE: f32 = 8.5;
/// The distance from one line of text to the next.
pub const LINE_HEIGHT: f32 = 10.5;

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

pub fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: RGBColor,
    pub width: f32,
    /// The lengths of its dashes and gaps in turn. Empty for a solid line.
    pub dashes: &'static [f32],
}

impl Pen {
    pub const fn solid(colour: RGBColor, width: f32) -> Self {
        Self { colour, width, dashes: &[] }
    }
}

/// Which part of a text lies at the point that it is written at.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text, of characters that the font has.
struct Lettering {
    text: String,
    /// Where its baseline begins.
    start: Point,
    colour: RGBColor,
    /// Whether it reads upwards.
    is_turned: bool,
}

enum Mark {
    Line { points: Vec<Point>, pen: Pen },
    Area { corners: Vec<Point>, colour: RGBColor },
    Text(Lettering),
}

pub struct Drawing {
    pub width: f32,
    pub height: f32,
    /// Later marks cover earlier ones.
    marks: Vec<Mark>,
}

impl Drawing {
    /// How far the middle of a digit lies above the baseline.
    const HALF_A_DIGIT: f32 = 0.36 * TEXT_SIZE;

    pub fn new(width: f32, height: f32) -> Self {
        Self { width, height: height.ceil(), marks: Vec::new() }
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, pen: Pen) {
        let points = points.into();
        if points.len() > 1 {
            self.marks.push(Mark::Line { points, pen });
        }
    }

    pub fn rectangle(&mut self, from: Point, to: Point, colour: RGBColor) {
        let corners = vec![from, point(to.x, from.y), to, point(from.x, to.y)];
        self.marks.push(Mark::Area { corners, colour });
    }

    /// A regular polygon with a corner at the top. With many corners it looks like a dot.
    pub fn polygon(&mut self, centre: Point, radius: f32, count: u8, colour: RGBColor) {
        let mut corners = Vec::new();
        for corner in 0..count {
            let angle = std::f32::consts::TAU * f32::from(corner) / f32::from(count);
            let x = centre.x + radius * libm::sinf(angle);
            let y = centre.y - radius * libm::cosf(angle);
            corners.push(point(x, y));
        }
        self.marks.push(Mark::Area { corners, colour });
    }

    /// Writes a line of text whose middle is level with `at`.
    pub fn text(&mut self, text: &str, at: Point, anchor: Anchor, colour: RGBColor) {
        let start = point(at.x - anchor.offset(text), at.y + Self::HALF_A_DIGIT);
        let text = font::printable(text);
        self.marks.push(Mark::Text(Lettering { text, start, colour, is_turned: false }));
    }

    /// The same for a text that reads upwards.
    pub fn turned_text(&mut self, text: &str, at: Point, anchor: Anchor, colour: RGBColor) {
        let start = point(at.x + Self::HALF_A_DIGIT, at.y + anchor.offset(text));
        let text = font::printable(text);
        self.marks.push(Mark::Text(Lettering { text, start, colour, is_turned: true }));
    }

    /// Whether all of its text lies on the page.
    #[cfg(test)]
    pub fn holds_its_text(&self) -> bool {
        self.marks.iter().all(|mark| {
            let Mark::Text(Lettering { text, start, is_turned, .. }) = mark else { return true };
            let length = font::width(text);
            let end = if *is_turned {
                point(start.x - TEXT_SIZE * 0.8, start.y - length)
            } else {
                point(start.x + length, start.y - TEXT_SIZE * 0.8)
            };
            let is_inside = |at: Point| {
                (0.0..=self.width).contains(&at.x) && (0.0..=self.height).contains(&at.y)
            };
            is_inside(*start) && is_inside(end)
        })
    }
}

impl Anchor {
    /// How far from its start a text has this part.
    fn offset(self, text: &str) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Middle => font::width(text) / 2.0,
            Self::End => font::width(text),
        }
    }
}

/// Both PDF and PNG compress their contents in the zlib format.
fn compress(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}
