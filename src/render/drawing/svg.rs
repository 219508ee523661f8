//! A drawing as SVG. Its text stays text, so a browser can show any script in it.

use super::{Colour, Drawing, Lettering, Mark, Point, TEXT_SIZE, font, rounded};
use crate::render::html_text;

/// On a screen, text of the size for print would be too small.
const PIXELS_PER_POINT: f32 = 1.5;

/// The built-in font, or else one that is about as narrow.
const FONTS: &str = "DejaVu Sans Condensed, Arial, Helvetica, sans-serif";

fn hex(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn listed(points: &[Point]) -> String {
    let pairs: Vec<String> =
        points.iter().map(|at| format!("{},{}", rounded(at.x), rounded(at.y))).collect();
    pairs.join(" ")
}

/// The reader's font may differ from ours, so the text is held to the length that it was laid out
/// for.
fn text(Lettering { text, start, colour, is_turned }: &Lettering) -> String {
    let [x, y, length] = [start.x, start.y, font::width(text)].map(rounded);
    let turn = if *is_turned { format!(" transform='rotate(-90 {x} {y})'") } else { String::new() };
    format!(
        "<text x='{x}' y='{y}' textLength='{length}' fill='{}'{turn}>{}</text>",
        hex(*colour),
        html_text(text)
    )
}

impl Drawing {
    pub fn svg(&self) -> String {
        let Self { width, height, marks } = self;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{:.0}' height='{:.0}' \
 viewBox='0 0 {width} {height}' font-family='{FONTS}' \
 font-size='{TEXT_SIZE}' stroke-linejoin='round'>\n<rect width='100%' \
 height='100%' fill='#fff'/>\n",
            width * PIXELS_PER_POINT,
            height * PIXELS_PER_POINT
        );
        for mark in marks {
            svg += &match mark {
                Mark::Line { points, pen } => {
                    let dashes: Vec<String> = pen.dashes.iter().map(f32::to_string).collect();
                    format!(
                        "<polyline points='{}' fill='none' stroke='{}' stroke-width='{}' \
                         stroke-dasharray='{}'/>",
                        listed(points),
                        hex(pen.colour),
                        pen.width,
                        if dashes.is_empty() { "none".into() } else { dashes.join(" ") }
                    )
                }
                Mark::Area { corners, colour } => {
                    format!("<polygon points='{}' fill='{}'/>", listed(corners), hex(*colour))
                }
                Mark::Text(lettering) => text(lettering),
            };
            svg.push('\n');
        }
        svg + "</svg>\n"
    }
}
