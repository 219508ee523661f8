//! Output for a reader that would garble UTF-8, as PowerShell does with what it redirects.

use std::fmt::Write;

/// The text with a stand-in for each sign that we use. Letters, as in a user's names, stay.
pub fn signs(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '–' | '─' => plain.push('-'),
            '±' => plain.push_str("+/-"),
            '×' => plain.push('x'),
            '²' | '₂' => plain.push('2'),
            'µ' => plain.push('u'),
            '…' => plain.push_str("..."),
            '♣' => plain.push('C'),
            '♦' => plain.push('D'),
            '♥' => plain.push('H'),
            '♠' => plain.push('S'),
            other => plain.push(other),
        }
    }
    plain
}

/// The same JSON value, with an escape for each character outside ASCII.
pub fn json(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii() {
            escaped.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            write!(escaped, "\\u{unit:04x}").expect("a string takes any text");
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_get_stand_ins_and_json_keeps_its_value() {
        assert_eq!(signs("1–2 µs, R², A♥, Zoë"), "1-2 us, R2, AH, Zoë");

        let text = "Zoë \\♥ 🂡";
        let escaped = json(&serde_json::to_string(text).unwrap());
        assert!(escaped.is_ascii());
        assert_eq!(serde_json::from_str::<String>(&escaped).unwrap(), text);
    }
}
