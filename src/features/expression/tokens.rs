//! Cuts an expression into tokens, each with its place.

/// What is wrong, and the bytes of the line that it is about.
#[derive(Debug)]
pub struct Fault {
    pub span: (usize, usize),
    pub message: String,
}

/// A word, a number or an operator. The one at the end of the line is empty.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn fault(self, message: impl ToString) -> Fault {
        Fault { span: (self.start, self.start + self.text.len()), message: message.to_string() }
    }

    pub fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}

const OPERATORS: [&str; 20] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "&", "|", "~", "!", "+", "-", "*", "/", "(", ")",
    ",", ";",
];

pub fn cut(line: &str, from: usize) -> Result<Vec<Token<'_>>, Fault> {
    let (mut tokens, mut rest) = (Vec::new(), line[from..].trim_start());
    while let Some(first) = rest.chars().next() {
        let start = line.len() - rest.len();
        let word = rest
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')
            .unwrap_or(rest.len());
        let length = OPERATORS
            .iter()
            .find(|operator| rest.starts_with(**operator))
            .map_or(word, |operator| operator.len());
        if length == 0 {
            let hint = if first == '=' { "compare with ==" } else { "remove it" };
            return Err(Token { text: &rest[..first.len_utf8()], start }
                .fault(format!("this character means nothing here; {hint}")));
        }
        tokens.push(Token { text: &rest[..length], start });
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { text: "", start: line.trim_end().len().max(from) });
    Ok(tokens)
}
