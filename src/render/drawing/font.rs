//! The font of plots. It is built in, so that a plot is the same on every computer.
//!
//! It is DejaVu Sans Condensed 2.37, under the licence in `FONT-LICENSE`. fontTools' `pyftsubset`
//! cut it down to Latin, Greek and Cyrillic letters, common signs of mathematics, and the suits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

use super::TEXT_SIZE;

pub const FILE: &[u8] = include_bytes!("DejaVuSansCondensed.ttf");

pub static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(FILE, 0).expect("the built-in font is valid"));

const SEPARATORS: [char; 8] = [' ', ':', '/', '+', '_', '-', ',', '.'];

/// What stands for a character that cannot be shown. Unlike `?`, it keeps two names apart.
pub fn stand_in(character: char) -> String {
    format!("[U+{:04X}]", u32::from(character))
}

/// The text with only characters that the font has.
pub fn printable(text: &str) -> String {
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

pub fn glyph(character: char) -> GlyphId {
    FACE.glyph_index(character).unwrap_or_default()
}

/// A length in the font's own units as a share of the text's size.
pub fn in_ems(units: impl Into<f32>) -> f32 {
    units.into() / f32::from(FACE.units_per_em())
}

/// How far the next character begins after this one, as a share of the text's size. What the font
/// lacks counts as a square, as Chinese characters are.
pub fn advance(character: char) -> f32 {
    FACE.glyph_index(character).and_then(|glyph| FACE.glyph_hor_advance(glyph)).map_or(1.0, in_ems)
}

/// The width of a text in points.
pub fn width(text: &str) -> f32 {
    TEXT_SIZE * text.chars().map(advance).sum::<f32>()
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

/// A text in as many lines as it needs, broken after a separator where that is possible.
fn lines_of(text: &str, room: f32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut end = fitting_start(rest, room);
        if end < rest.len()
            && !rest[end..].starts_with(' ')
            && let Some(separator) = rest[..end].rfind(SEPARATORS)
        {
            end = separator + 1;
        }
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// The parts of a name that are kept or left out as a whole.
fn pieces(name: &str) -> Vec<&str> {
    const LONGEST: usize = 10;

    let mut pieces = Vec::new();
    let mut start = 0;
    for (index, character) in name.char_indices() {
        let end = index + character.len_utf8();
        let is_in_code = name[start..end].ends_with("[U+");
        let is_boundary = SEPARATORS.contains(&character) && !is_in_code || character == ']';
        if is_boundary || character.len_utf8() > 2 || end - start >= LONGEST || end == name.len() {
            pieces.push(&name[start..end]);
            start = end;
        }
    }
    pieces
}

/// Each name in at most `most` lines. A name that needs more loses what it shares with the most
/// others, and its start last of all. No two different names come out alike.
pub fn labels<S: AsRef<str>>(names: &[S], room: f32, most: usize) -> Vec<Vec<String>> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names {
        for piece in BTreeSet::from_iter(pieces(name.as_ref())) {
            *counts.entry(piece).or_default() += 1;
        }
    }

    let shortened = |name: &str, ending: &str| {
        let mut kept = pieces(name);
        let mut order: Vec<usize> = (0..kept.len()).collect();
        // Of pieces that are shared alike, those in the middle go first.
        order.sort_by_key(|&place| {
            (place == 0, Reverse(counts[kept[place]]), place.abs_diff(kept.len() / 2))
        });
        let mut lines = lines_of(&format!("{name}{ending}"), room);
        for place in order {
            if lines.len() <= most {
                break;
            }
            kept[place] = "…";
            let mut text = kept.clone();
            text.dedup_by(|a, b| [*a, *b] == ["…"; 2]);
            lines = lines_of(&(text.concat() + ending), room);
        }
        lines.truncate(most);
        lines
    };
    let mut owners = BTreeMap::new();
    let mut labels = Vec::new();
    for (number, name) in (1..).zip(names.iter().map(AsRef::as_ref)) {
        let label = shortened(name, "");
        let is_own = *owners.entry(label.clone()).or_insert(name) == name;
        labels.push(if is_own { label } else { shortened(name, &format!(" ({number})")) });
    }
    labels
}

/// One text in at most `most` lines.
pub fn wrap(text: &str, room: f32, most: usize) -> Vec<String> {
    labels(&[text], room, most).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_font_lacks_is_named_by_its_code() {
        assert_eq!(printable("ε≥½ é♥\t漢"), "ε≥½ é♥ [U+6F22]");
    }

    #[test]
    fn a_long_name_keeps_its_start_and_what_tells_it_apart() {
        let room = width("rdeep:samples=8:");
        assert_eq!(wrap("rdeep:samples=8:depth=4", room, 3), ["rdeep:samples=8:", "depth=4"]);

        let names = [1, 8].map(|samples| format!("rdeep:depth=4:samples={samples}:heuristic=mine"));
        assert_eq!(
            labels(&names, 1.5 * room, 1).concat(),
            ["rdeep:…samples=1:…mine", "rdeep:…samples=8:…mine"]
        );

        let chinese =
            labels(&["我的第一个很长的机器人名字", "我的第二个很长的机器人名字"], 50.0, 1).concat();
        assert!(chinese[0].starts_with('我') && chinese[0].contains('一'), "{chinese:?}");
        assert!(chinese[1].starts_with('我') && chinese[1].contains('二'), "{chinese:?}");
    }
}
