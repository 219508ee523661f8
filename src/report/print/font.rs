//! The font of printed plots. It is built in, so that a plot is the same on every computer.
//!
//! It is DejaVu Sans Condensed 2.37, under the licence in `FONT-LICENSE`. fontTools' `pyftsubset`
//! cut it down to Latin, Greek and Cyrillic letters, common signs of mathematics, and the suits.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

use super::TEXT_SIZE;

pub(super) const FILE: &[u8] = include_bytes!("DejaVuSansCondensed.ttf");

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(FILE, 0).expect("the built-in font is valid"));

/// What stands for a character that cannot be shown. Unlike `?`, it keeps two names apart.
pub fn stand_in(character: char) -> String {
    format!("[U+{:04X}]", u32::from(character))
}

/// The text with only characters that the font has.
pub(super) fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        if character.is_control() || character.is_whitespace() {
            printable.push(' ');
        } else if FACE.glyph_index(character).is_some() {
            printable.push(character);
        } else {
            printable += &stand_in(character);
        }
    }
    printable
}

pub(super) fn glyph(character: char) -> GlyphId {
    FACE.glyph_index(character).unwrap_or_default()
}

/// A length in the font's own units as a share of the text's size.
pub(super) fn in_ems(units: impl Into<f32>) -> f32 {
    units.into() / f32::from(FACE.units_per_em())
}

/// How far the next character begins after this one, as a share of the text's size.
pub(super) fn advance(character: char) -> f32 {
    in_ems(FACE.glyph_hor_advance(glyph(character)).unwrap_or_default())
}

/// The width of a text in points.
pub fn width(text: &str) -> f32 {
    TEXT_SIZE * printable(text).chars().map(advance).sum::<f32>()
}

/// The width of the widest text.
pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> f32 {
    texts.into_iter().map(|text| width(text.as_ref())).fold(0.0, f32::max)
}

/// The length in bytes of the longest start of a text that fits. It has at least one character.
fn fitting_start(text: &str, room: f32) -> usize {
    let mut used = 0.0;
    for (index, character) in text.char_indices() {
        used += width(&character.to_string());
        if used > room + 0.01 && index > 0 {
            return index;
        }
    }
    text.len()
}

/// A text in at most `most` lines, broken after a space or a separator where that is possible.
/// If it needs more, its last line keeps the end, where long names usually differ.
pub fn wrap(text: &str, room: f32, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut end = fitting_start(rest, room);
        if end < rest.len() && lines.len() + 1 >= most {
            let backwards: String = rest.chars().rev().collect();
            let kept = fitting_start(&backwards, room - width("…"));
            lines.push(format!("…{}", &rest[rest.len() - kept..]));
            break;
        }
        if end < rest.len()
            && !rest[end..].starts_with(' ')
            && let Some(separator) = rest[..end].rfind([' ', ':', '/', '+', '_', '-', ',', '.'])
        {
            end = separator + 1;
        }
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_font_lacks_is_named_by_its_code() {
        assert_eq!(printable("ε≥½ é♥\t漢"), "ε≥½ é♥ [U+6F22]");
    }

    #[test]
    fn a_long_text_breaks_at_separators_and_keeps_its_end() {
        let room = width("rdeep:samples=8:");
        assert_eq!(wrap("rdeep:samples=8:depth=4", room, 3), ["rdeep:samples=8:", "depth=4"]);
        let lines = wrap(&format!("{}7", "é".repeat(99)), room, 2);
        assert!(lines.len() == 2 && lines[1].starts_with('…') && lines[1].ends_with('7'));
        assert!(widest(&lines) <= room + 0.1);
    }
}
