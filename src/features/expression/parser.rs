//! Reads one expression by precedence climbing, checking kinds as it goes.

use super::tokens::{SyntaxError, Token, cut, is_word_character};
use super::vocabulary::{Uses, words};
use crate::features::{FUNCTIONS, Term};
use crate::game::{Card, CardSet};
use crate::input::{EXPRESSION_SIZE, NESTING, echo, nearest};

/// The operators, from those that bind most loosely to those that bind most tightly.
const LEVELS: [&[&str]; 7] = [
    &["or", "||"],
    &["and", "&&"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["|"],
    &["&"],
    &["+", "-"],
    &["*", "/"],
];
/// The level of `<` and its like.
const COMPARISONS: usize = 2;

/// A definition that has been read.
#[derive(Clone)]
pub struct NamedTerm {
    pub name: String,
    pub term: Term,
    /// How many terms it has, those of the definitions that it uses included.
    size: usize,
    pub uses: Uses,
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    earlier: &'a [NamedTerm],
    size: usize,
    uses: Uses,
}

/// Reads the expression that begins at byte `from` of the line, and gives it the name.
pub fn parse(
    name: &str,
    line: &str,
    from: usize,
    earlier: &[NamedTerm],
) -> Result<NamedTerm, SyntaxError> {
    let mut parser =
        Parser { tokens: cut(line, from)?, next: 0, earlier, size: 0, uses: Uses::default() };
    let term = parser.expression(0, 0)?;
    parser.expect("", "expected an operator or the end of the line")?;
    Ok(NamedTerm { name: name.into(), term, size: parser.size, uses: parser.uses })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn expect(&mut self, text: &str, otherwise: &str) -> Result<(), SyntaxError> {
        let token = self.take();
        if token.is(text) { Ok(()) } else { Err(token.fault(otherwise)) }
    }

    /// The level of the next token, if it is an operator of level `loosest` or tighter.
    fn next_level(&self, loosest: usize) -> Option<usize> {
        let token = self.peek();
        (loosest..LEVELS.len()).find(|&level| LEVELS[level].iter().any(|text| token.is(text)))
    }

    /// Reads operands for as long as operators of level `loosest` or tighter join them.
    fn expression(&mut self, loosest: usize, depth: usize) -> Result<Term, SyntaxError> {
        let mut term = self.operand(depth)?;
        let mut previous_level = None;
        while let Some(level) = self.next_level(loosest) {
            let operator = self.take();
            if level == COMPARISONS && previous_level == Some(COMPARISONS) {
                return Err(operator.fault("comparisons do not chain; join two with `and`"));
            }
            previous_level = Some(level);

            let right = self.expression(level + 1, depth)?;
            let joined = term.joined(&operator.text.to_lowercase(), right);
            term = joined.ok_or_else(|| wrong_operands(operator))?;
        }
        Ok(term)
    }

    fn operand(&mut self, depth: usize) -> Result<Term, SyntaxError> {
        let token = self.take();
        let text = token.text.to_lowercase();
        // Users define no functions, so a name before `(` is always a built-in one.
        let is_call = self.peek().is("(");
        self.size += match self.defined(&text) {
            Some(named) if !is_call => named.size,
            _ => 1,
        };
        if depth >= NESTING || self.size > EXPRESSION_SIZE {
            return Err(token.fault(format!(
                "the expression is past the limits of {NESTING} levels and {EXPRESSION_SIZE} \
                 terms; simplify it"
            )));
        }

        match text.as_str() {
            "(" => {
                let inner = self.expression(0, depth + 1)?;
                self.expect(")", "expected `)`")?;
                Ok(inner)
            }
            "-" | "~" | "not" | "!" => {
                let inner = if text == "not" {
                    self.expression(COMPARISONS, depth + 1)?
                } else {
                    self.operand(depth + 1)?
                };
                inner
                    .prefixed(&text)
                    .ok_or_else(|| token.fault("`-` goes before a number and `~` before cards"))
            }
            _ if !text.starts_with(is_word_character) => {
                Err(token.fault("expected a number, a name or `(`"))
            }
            _ if is_call => self.call(token, depth + 1),
            _ => self.word(token, &text),
        }
    }

    fn defined(&self, name: &str) -> Option<&'a NamedTerm> {
        self.earlier.iter().find(|named| named.name == name)
    }

    /// A number, a name or a card. The user's own names come before the built-in ones.
    fn word(&mut self, token: Token, text: &str) -> Result<Term, SyntaxError> {
        if let Ok(number) = text.parse::<f64>()
            && number.is_finite()
        {
            return Ok(Term::number(move |_| number));
        }
        if let Some(named) = self.defined(text) {
            self.uses.add(named.uses);
            return Ok(named.term.clone());
        }
        if let Some(word) = words().find(|word| word.name == text) {
            self.uses.add(Uses::of(word.name));
            return Ok(Term::of(word.meaning));
        }
        if let Ok(card) = text.parse::<Card>() {
            return Ok(Term::cards(move |_| CardSet::only(card)));
        }

        let own = self.earlier.iter().map(|named| named.name.as_str());
        let known = words().map(|word| word.name).chain(own);
        Err(unknown(token, "name", nearest(text, known)))
    }

    fn call(&mut self, name: Token, depth: usize) -> Result<Term, SyntaxError> {
        let Some(function) = FUNCTIONS.iter().find(|function| name.is(function.name)) else {
            let known = FUNCTIONS.iter().map(|function| function.name);
            return Err(unknown(name, "function", nearest(name.text, known)));
        };

        let mut arguments = Vec::new();
        while arguments.is_empty() || self.peek().is(",") || self.peek().is(";") {
            // This skips the `(` before the first argument, and the separator before the others.
            self.take();
            arguments.push(self.expression(0, depth)?);
        }
        self.expect(")", "expected `,` or `)`")?;
        self.uses.add(Uses::of(function.name));
        Term::call(function.name, arguments).ok_or_else(|| {
            name.fault(format!("these arguments do not fit; write {}", function.usage()))
        })
    }
}

fn wrong_operands(operator: Token) -> SyntaxError {
    let remedy = match operator.text {
        "&" | "|" => "joins two sets of cards; for conditions write `and` or `or`",
        _ => "needs a number on each side; count(…) or points(…) makes one of cards",
    };
    operator.fault(format!("`{}` {remedy}", operator.text))
}

fn unknown(token: Token, kind: &str, nearest: Option<&str>) -> SyntaxError {
    let hint = nearest.map_or(".".into(), |name| format!("; did you mean `{name}`?"));
    token.fault(format!(
        "unknown {kind} `{}`{hint} `schnap features` lists what a player can see",
        echo(token.text)
    ))
}
