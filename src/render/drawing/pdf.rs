//! A drawing as a PDF of one page. Its text can be searched, and its font is embedded.

use std::collections::BTreeSet;

use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str};

use super::font::{self, FACE};
use super::{Colour, Drawing, Lettering, Mark, Point, TEXT_SIZE, rounded};

// The numbers by which the objects of the file refer to each other.
const CATALOG: Ref = Ref::new(1);
const PAGES: Ref = Ref::new(2);
const PAGE: Ref = Ref::new(3);
const CONTENT: Ref = Ref::new(4);
pub const FONT: Ref = Ref::new(5);
const GLYPHS: Ref = Ref::new(6);
const DESCRIPTOR: Ref = Ref::new(7);
const FONT_FILE: Ref = Ref::new(8);
const CHARACTERS: Ref = Ref::new(9);

/// Six capitals and a plus mark a font of which only a part is embedded.
const FONT_NAME: Name = Name(b"SCHNAP+DejaVuSansCondensed");
const FONT_ON_PAGE: Name = Name(b"F1");
/// Says that text is given as the numbers of the font's own glyphs.
const BY_GLYPH: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

fn shares(Colour(red, green, blue): Colour) -> [f32; 3] {
    [red, green, blue].map(|part| rounded(f32::from(part) / 255.0))
}

/// PDF measures a font in thousandths of the text's size.
fn thousandths(units: i16) -> f32 {
    (1000.0 * font::in_ems(units)).round()
}

fn embed_font(pdf: &mut Pdf, used: &BTreeSet<char>) {
    pdf.type0_font(FONT)
        .base_font(FONT_NAME)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(GLYPHS)
        .to_unicode(CHARACTERS);

    let mut glyphs = pdf.cid_font(GLYPHS);
    glyphs
        .subtype(CidFontType::Type2)
        .base_font(FONT_NAME)
        .system_info(BY_GLYPH)
        .font_descriptor(DESCRIPTOR)
        .cid_to_gid_map_predefined(Name(b"Identity"));
    let mut widths = glyphs.widths();
    let mut characters = UnicodeCmap::new(Name(b"Characters"), BY_GLYPH);
    for &character in used {
        let glyph = font::glyph(character).0;
        widths.consecutive(glyph, [(1000.0 * font::advance(character)).round()]);
        characters.pair(glyph, character);
    }
    drop(widths);
    drop(glyphs);
    pdf.cmap(CHARACTERS, &characters.finish());

    let bounds = FACE.global_bounding_box();
    let [left, bottom, right, top] =
        [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(thousandths);
    pdf.font_descriptor(DESCRIPTOR)
        .name(FONT_NAME)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(thousandths(FACE.ascender()))
        .descent(thousandths(FACE.descender()))
        .cap_height(729.0)
        .stem_v(80.0)
        .font_file2(FONT_FILE);
    pdf.stream(FONT_FILE, &compress(font::FILE))
        .filter(Filter::FlateDecode)
        .pair(Name(b"Length1"), font::FILE.len() as i32);
}

impl Drawing {
    /// PDF has its origin at the bottom left.
    fn on_page(&self, at: Point) -> Point {
        Point { x: rounded(at.x), y: rounded(self.height - at.y) }
    }

    fn trace(&self, content: &mut Content, points: &[Point]) {
        for (index, &at) in points.iter().enumerate() {
            let Point { x, y } = self.on_page(at);
            if index == 0 {
                content.move_to(x, y);
            } else {
                content.line_to(x, y);
            }
        }
    }

    fn letter(&self, content: &mut Content, lettering: &Lettering) {
        let Point { x, y } = self.on_page(lettering.start);
        let matrix = if lettering.is_turned {
            [0.0, 1.0, -1.0, 0.0, x, y]
        } else {
            [1.0, 0.0, 0.0, 1.0, x, y]
        };
        let mut glyphs = Vec::new();
        for character in lettering.text.chars() {
            glyphs.extend(font::glyph(character).0.to_be_bytes());
        }

        let [red, green, blue] = shares(lettering.colour);
        content.set_fill_rgb(red, green, blue).begin_text().set_font(FONT_ON_PAGE, TEXT_SIZE);
        content.set_text_matrix(matrix).show(Str(&glyphs)).end_text();
    }

    pub fn pdf(&self) -> Vec<u8> {
        let mut content = Content::new();
        content.set_line_join(LineJoinStyle::RoundJoin);
        let mut used = BTreeSet::new();
        for mark in &self.marks {
            match mark {
                Mark::Line { points, pen } => {
                    let [red, green, blue] = shares(pen.colour);
                    content.set_stroke_rgb(red, green, blue).set_line_width(pen.width);
                    content.set_dash_pattern(pen.dashes.iter().copied(), 0.0);
                    self.trace(&mut content, points);
                    content.stroke();
                }
                Mark::Area { corners, colour } => {
                    let [red, green, blue] = shares(*colour);
                    content.set_fill_rgb(red, green, blue);
                    self.trace(&mut content, corners);
                    content.fill_nonzero();
                }
                Mark::Text(lettering) => {
                    self.letter(&mut content, lettering);
                    used.extend(lettering.text.chars());
                }
            }
        }

        let mut pdf = Pdf::new();
        // pdflatex warns of a picture whose version is above its own, which is 1.5.
        pdf.set_version(1, 4);
        pdf.catalog(CATALOG).pages(PAGES);
        pdf.pages(PAGES).kids([PAGE]).count(1);
        pdf.page(PAGE)
            .parent(PAGES)
            .media_box(Rect::new(0.0, 0.0, self.width, self.height))
            .contents(CONTENT)
            .resources()
            .fonts()
            .pair(FONT_ON_PAGE, FONT);
        pdf.stream(CONTENT, &compress(&content.finish())).filter(Filter::FlateDecode);
        embed_font(&mut pdf, &used);
        pdf.finish()
    }
}
