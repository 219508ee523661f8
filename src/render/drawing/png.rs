//! A drawing as a PNG. It states its resolution, so Word inserts it at the size of the drawing.

use ttf_parser::OutlineBuilder;
use zeno::{Command, Fill, Join, Mask, PathBuilder, Stroke, Style};

use super::font::{self, FACE};
use super::{Colour, Drawing, Lettering, Mark, Point, TEXT_SIZE, point};

const PIXELS_PER_INCH: f32 = 300.0;
const PIXELS_PER_POINT: f32 = PIXELS_PER_INCH / 72.0;
const INCHES_PER_METRE: f32 = 39.3701;

fn in_pixels(at: Point) -> [f32; 2] {
    [at.x * PIXELS_PER_POINT, at.y * PIXELS_PER_POINT]
}

fn path_through(points: &[Point]) -> Vec<Command> {
    let mut path = Vec::new();
    for &at in points {
        if path.is_empty() {
            path.move_to(in_pixels(at));
        } else {
            path.line_to(in_pixels(at));
        }
    }
    path
}

/// Collects the outlines of a text's characters.
struct Outlines<'a> {
    lettering: &'a Lettering,
    /// How far along the baseline the present character begins, as a share of the text's size.
    advanced: f32,
    path: Vec<Command>,
}

impl Outlines<'_> {
    /// The pixel for a point of the present character.
    fn pixel(&self, x: f32, y: f32) -> [f32; 2] {
        let along = TEXT_SIZE * (self.advanced + font::in_ems(x));
        let above = TEXT_SIZE * font::in_ems(y);
        let start = self.lettering.start;
        if self.lettering.is_turned {
            in_pixels(point(start.x - above, start.y - along))
        } else {
            in_pixels(point(start.x + along, start.y - above))
        }
    }
}

impl OutlineBuilder for Outlines<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.pixel(x, y);
        self.path.move_to(to);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.pixel(x, y);
        self.path.line_to(to);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let control = self.pixel(x1, y1);
        let to = self.pixel(x, y);
        self.path.quad_to(control, to);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let first = self.pixel(x1, y1);
        let second = self.pixel(x2, y2);
        let to = self.pixel(x, y);
        self.path.curve_to(first, second, to);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn outline_of(lettering: &Lettering) -> Vec<Command> {
    let mut outlines = Outlines { lettering, advanced: 0.0, path: Vec::new() };
    for character in lettering.text.chars() {
        FACE.outline_glyph(font::glyph(character), &mut outlines);
        outlines.advanced += font::advance(character);
    }
    outlines.path
}

struct Raster {
    width: usize,
    height: usize,
    /// The red, green and blue of each pixel, row by row.
    bytes: Vec<u8>,
}

impl Raster {
    fn paint<'a>(&mut self, path: &'a [Command], style: Style<'a>, colour: Colour) {
        // The mask says how much of each pixel around the path is covered, from 0 to 255.
        let (mask, place) = Mask::new(path).style(style).render();
        let Colour(red, green, blue) = colour;
        for (y, row) in (place.top..).zip(mask.chunks(place.width.max(1) as usize)) {
            for (x, &cover) in (place.left..).zip(row) {
                if cover == 0 || x < 0 || y < 0 || x >= self.width as i32 || y >= self.height as i32
                {
                    continue;
                }
                let cover = u16::from(cover);
                let start = 3 * (y as usize * self.width + x as usize);
                for (old, new) in self.bytes[start..].iter_mut().zip([red, green, blue]) {
                    let mixed = u16::from(*old) * (255 - cover) + u16::from(new) * cover;
                    *old = (mixed / 255) as u8;
                }
            }
        }
    }

    fn encoded(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        let per_metre = (PIXELS_PER_INCH * INCHES_PER_METRE).round() as u32;
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }));
        encoder.write_header()?.write_image_data(&self.bytes)?;
        Ok(file)
    }
}

impl Drawing {
    pub fn png(&self) -> Vec<u8> {
        let [width, height] = in_pixels(point(self.width, self.height)).map(|size| size as usize);
        let mut raster = Raster { width, height, bytes: vec![255; 3 * width * height] };
        for mark in &self.marks {
            match mark {
                Mark::Line { points, pen } => {
                    let dashes: Vec<f32> =
                        pen.dashes.iter().map(|length| length * PIXELS_PER_POINT).collect();
                    let mut stroke = Stroke::new(pen.width * PIXELS_PER_POINT);
                    stroke.join(Join::Round).dash(&dashes, 0.0);
                    raster.paint(&path_through(points), stroke.into(), pen.colour);
                }
                Mark::Area { corners, colour } => {
                    raster.paint(&path_through(corners), Fill::NonZero.into(), *colour);
                }
                Mark::Text(lettering) => {
                    raster.paint(&outline_of(lettering), Fill::NonZero.into(), lettering.colour);
                }
            }
        }
        raster.encoded().expect("a drawing is never empty, and memory takes any bytes")
    }
}
