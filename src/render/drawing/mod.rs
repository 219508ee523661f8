//! A drawing at the size at which it is printed, and its forms as SVG, PDF and PNG.
//!
//! Lengths are in points, of which 72 make an inch. The origin is at the top left.

pub mod font;
pub mod pdf;
mod png;
mod svg;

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

/// Red, green and blue.
#[derive(Clone, Copy)]
pub struct Colour(pub u8, pub u8, pub u8);

pub const WHITE: Colour = Colour(255, 255, 255);
pub const INK: Colour = Colour(0x1c, 0x21, 0x28);
pub const GRID: Colour = Colour(0xe4, 0xe8, 0xec);
pub const BLUE: Colour = Colour(0, 114, 178);
pub const ORANGE: Colour = Colour(213, 94, 0);
pub const GREY: Colour = Colour(140, 140, 140);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
pub const COLOURS: [Colour; 8] = [
    BLUE,
    ORANGE,
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
    Colour(0, 0, 0),
    GREY,
];

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f32,
    /// The lengths of its dashes and gaps in turn. Empty for a solid line.
    pub dashes: &'static [f32],
}

impl Pen {
    pub const fn solid(colour: Colour, width: f32) -> Self {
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

/// One line of text.
struct Lettering {
    text: String,
    /// Where its baseline begins.
    start: Point,
    colour: Colour,
    /// Whether it reads upwards.
    is_turned: bool,
}

enum Mark {
    Line { points: Vec<Point>, pen: Pen },
    Area { corners: Vec<Point>, colour: Colour },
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

    pub fn rectangle(&mut self, from: Point, to: Point, colour: Colour) {
        let corners = vec![from, point(to.x, from.y), to, point(from.x, to.y)];
        self.marks.push(Mark::Area { corners, colour });
    }

    /// A regular polygon with a corner at the top. With many corners it looks like a dot.
    pub fn polygon(&mut self, centre: Point, radius: f32, count: u8, colour: Colour) {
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
    pub fn text(&mut self, text: &str, at: Point, anchor: Anchor, colour: Colour) {
        let start = point(at.x - anchor.offset(text), at.y + Self::HALF_A_DIGIT);
        let text = text.replace(is_unwritable, " ");
        self.marks.push(Mark::Text(Lettering { text, start, colour, is_turned: false }));
    }

    /// The same for a text that reads upwards.
    pub fn turned_text(&mut self, text: &str, at: Point, anchor: Anchor, colour: Colour) {
        let start = point(at.x + Self::HALF_A_DIGIT, at.y + anchor.offset(text));
        let text = text.replace(is_unwritable, " ");
        self.marks.push(Mark::Text(Lettering { text, start, colour, is_turned: true }));
    }

    /// Some drawings below each other.
    pub fn stacked(panels: Vec<Self>) -> Self {
        let mut whole = Self::new(0.0, 0.0);
        for Self { width, height, mut marks } in panels {
            for mark in &mut marks {
                let points = match mark {
                    Mark::Line { points, .. } | Mark::Area { corners: points, .. } => {
                        &mut points[..]
                    }
                    Mark::Text(lettering) => std::slice::from_mut(&mut lettering.start),
                };
                for at in points {
                    at.y += whole.height;
                }
            }
            whole.marks.append(&mut marks);
            whole.width = whole.width.max(width);
            whole.height += height + LINE_HEIGHT / 2.0;
        }
        whole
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

/// XML cannot hold these.
fn is_unwritable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Two decimals are finer than any printer, and keep a file small.
fn rounded(length: f32) -> f32 {
    (100.0 * length).round() / 100.0
}
