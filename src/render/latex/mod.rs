//! Text and tables as LaTeX that needs no package. Whatever a user wrote stays text.

pub mod characters;

use std::collections::BTreeSet;

use super::drawing::font::stand_in;

/// The size of the text in tables, in points. Widths are reckoned for this size.
const TABLE_TEXT: f32 = 9.0;
/// In a paragraph or a caption, a wider word may be broken.
const WIDEST_WORD: f32 = 100.0;

/// A piece of text that stays on one line.
#[derive(Default)]
struct Piece {
    latex: String,
    width: f32,
    /// Whether a space comes before it. If not, it is the rest of a word that may be broken.
    starts_word: bool,
    /// Whether this is a good place to break a word, as it is after a colon.
    ends_in_separator: bool,
}

pub fn width_of(text: &str) -> f32 {
    TABLE_TEXT * text.chars().map(characters::width).sum::<f32>()
}

fn is_space(character: char) -> bool {
    character != '\u{a0}' && (character.is_whitespace() || character.is_control())
}

/// A piece for each character of a word.
fn letters(word: &str) -> Vec<Piece> {
    let mut letters = Vec::new();
    let mut rest = word.chars().peekable();
    while let Some(character) = rest.next() {
        let mut width = width_of(&character.to_string());
        let accented = rest.peek().and_then(|&mark| characters::combined(character, mark));
        let mut latex = if let Some(accented) = accented {
            rest.next();
            accented
        } else if let Some(command) = characters::command(character) {
            command
        } else {
            width = width_of(&stand_in(character));
            format!("{{{}}}", stand_in(character))
        };

        // TeX would join two hyphens into a dash, and two commas into a quotation mark.
        let joins = |character: &char| "-–—,'".contains(*character);
        if joins(&character) && rest.peek().is_some_and(joins) {
            latex += "{}";
        }
        let ends_in_separator = ":/\\+_-,=".contains(character);
        letters.push(Piece { latex, width, starts_word: false, ends_in_separator });
    }
    letters
}

/// The words of a text. One that is wider than `room` comes in several pieces.
fn pieces(text: &str, room: f32) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for word in text.split(is_space).filter(|word| !word.is_empty()) {
        let letters = letters(word);
        let must_break = letters.iter().map(|letter| letter.width).sum::<f32>() > room + 0.01;
        let mut piece = Piece { starts_word: true, ..Piece::default() };
        for letter in letters {
            let is_full = piece.width > 0.0 && piece.width + letter.width > room;
            if must_break && (is_full || piece.ends_in_separator) {
                pieces.push(std::mem::take(&mut piece));
            }
            piece.latex += &letter.latex;
            piece.width += letter.width;
            piece.ends_in_separator = letter.ends_in_separator;
        }
        pieces.push(piece);
    }
    pieces
}

/// A text for lines that are `room` points wide.
pub fn breakable(text: &str, room: f32) -> String {
    let mut latex = String::new();
    for (index, piece) in pieces(text, room).iter().enumerate() {
        if index > 0 {
            latex += if piece.starts_word { " " } else { "\\allowbreak{}" };
        }
        latex += &piece.latex;
    }
    latex
}

/// How many such lines it takes.
pub fn count_lines(text: &str, room: f32) -> usize {
    let mut lines = 1;
    let mut used = 0.0;
    for piece in pieces(text, room) {
        let space = if piece.starts_word && used > 0.0 { width_of(" ") } else { 0.0 };
        used += space + piece.width;
        if used > room + 0.01 {
            lines += 1;
            used = piece.width;
        }
    }
    lines
}

/// The width of a text on one line, and at least that of the real thing.
pub fn line_width(text: &str) -> f32 {
    let words = pieces(text, f32::INFINITY);
    let spaces = width_of(" ") * words.len().saturating_sub(1) as f32;
    spaces + words.iter().map(|word| word.width).sum::<f32>()
}

pub fn widest_word(text: &str) -> f32 {
    pieces(text, f32::INFINITY).iter().map(|word| word.width).fold(0.0, f32::max)
}

/// A text that is not to be broken inside a word.
pub fn line(text: &str) -> String {
    breakable(text, f32::INFINITY)
}

/// A text for a paragraph, a heading or a caption.
pub fn prose(text: &str) -> String {
    // The p of a p-value is set in italics.
    breakable(text, WIDEST_WORD).replace("p~=~", "$p$~=~").replace("p~$<$~", "$p$~$<$~")
}

/// The characters of a text that are shown by their codes.
pub fn unprintable(text: &str) -> BTreeSet<char> {
    let mut found: BTreeSet<char> = text.chars().collect();
    found.retain(|&character| {
        let is_known = characters::command(character).is_some() || characters::is_accent(character);
        !is_known && !is_space(character)
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_becomes_ascii_that_shows_it() {
        assert_eq!(line("ε≥0.5 ♥ Δ"), r"$\varepsilon$$\geq$0.5 $\heartsuit$ $\Delta$");
        assert_eq!(line("_%&#$\\"), r"\_\%\&\#$\$$\textbackslash{}");
        assert_eq!(line("é e\u{301} í ç"), r"{\'{e}} {\'{e}} {\'{\i}} {\c{c}}");
        assert_eq!(line("a--b\n漢"), "a-{}-b {[U+6F22]}");
        assert_eq!(unprintable("aε漢\n"), BTreeSet::from(['漢']));

        let all: String = ('\0'..'\u{2700}').collect();
        assert!(line(&all).chars().all(|character| matches!(character, ' '..='~')));
    }

    #[test]
    fn only_a_word_that_is_too_wide_is_broken() {
        assert_eq!(breakable("rdeep:depth=4", 99.0), "rdeep:depth=4");
        assert_eq!(breakable("rdeep:depth=4", 40.0), r"rdeep:\allowbreak{}depth=\allowbreak{}4");
        assert!(pieces(&"W".repeat(50), 40.0).iter().all(|piece| piece.width <= 40.0));
        assert_eq!(count_lines(&"W".repeat(50), 40.0), 13);
    }
}
