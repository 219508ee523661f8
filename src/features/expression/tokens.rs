//! Cuts an expression into tokens, each with its place.

use std::ops::Range;

/// What is wrong, and the bytes of the line that it is about.
#[derive(Debug)]
pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
}

/// A word, a number or an operator. The one at the end of the line is empty.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    /// An error that points at this token.
    pub fn fault(self, message: impl ToString) -> SyntaxError {
        SyntaxError { span: self.start..self.start + self.text.len(), message: message.to_string() }
    }

    pub fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}

/// The longer ones come first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 20] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "&", "|", "~", "!", "+", "-", "*", "/", "(", ")",
    ",", ";",
];

/// Whether a character can be part of a name or a number.
pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}

/// The tokens from byte `from` of the line to its end.
pub fn cut(line: &str, from: usize) -> Result<Vec<Token<'_>>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = line[from..].trim_start();
    while let Some(first) = rest.chars().next() {
        let start = line.len() - rest.len();
        let length = match OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
            Some(operator) => operator.len(),
            None => rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()),
        };
        if length == 0 {
            let stray = Token { text: &rest[..first.len_utf8()], start };
            let hint = match first {
                '=' => "compare with ==",
                '–' | '—' | '−' => "write -",
                '≥' | '≤' | '≠' => "write >=, <= or !=",
                _ => "remove it",
            };
            return Err(stray.fault(format!("this character means nothing here; {hint}")));
        }
        tokens.push(Token { text: &rest[..length], start });
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { text: "", start: line.trim_end().len().max(from) });
    Ok(tokens)
}
