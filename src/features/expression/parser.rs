//! Reads one expression by precedence climbing, checking kinds as it goes.

use super::term::{FUNCTIONS, Term};
use super::tokens::{Fault, Token, cut};
use super::vocabulary::WORDS;
use crate::game::{Card, CardSet};
use crate::input::limits::{EXPRESSION_SIZE, NESTING};
use crate::input::names::{echo, nearest};

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 7] = [
    &["or", "||"],
    &["and", "&&"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["|"],
    &["&"],
    &["+", "-"],
    &["*", "/"],
];
const COMPARISONS: usize = 2;

/// An earlier definition.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub term: Term,
    pub size: usize,
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    earlier: &'a [Named],
    size: usize,
}

/// The expression that begins at byte `from` of the line, and its size.
pub fn parse(line: &str, from: usize, earlier: &[Named]) -> Result<(Term, usize), Fault> {
    let mut parser = Parser { tokens: cut(line, from)?, next: 0, earlier, size: 0 };
    let term = parser.expression(0, 0)?;
    parser.expect("", "expected an operator or the end of the line")?;
    Ok((term, parser.size))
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

    fn expect(&mut self, text: &str, otherwise: &str) -> Result<(), Fault> {
        let token = self.take();
        if token.is(text) { Ok(()) } else { Err(token.fault(otherwise)) }
    }

    fn expression(&mut self, loosest: usize, depth: usize) -> Result<Term, Fault> {
        let mut term = self.operand(depth)?;
        let mut has_compared = false;
        while let Some(level) = (loosest..LEVELS.len())
            .find(|&level| LEVELS[level].iter().any(|text| self.peek().is(text)))
        {
            let operator = self.take();
            if std::mem::replace(&mut has_compared, level == COMPARISONS) && level == COMPARISONS {
                return Err(operator.fault("comparisons do not chain; join two with `and`"));
            }
            let remedy = match operator.text {
                "&" | "|" => "joins two sets of cards; for conditions write `and` or `or`",
                _ => "needs a number on each side; count(…) or points(…) makes one of cards",
            };
            let joined =
                term.joined(&operator.text.to_lowercase(), self.expression(level + 1, depth)?);
            term = joined.ok_or_else(|| operator.fault(format!("`{}` {remedy}", operator.text)))?;
        }
        Ok(term)
    }

    fn operand(&mut self, depth: usize) -> Result<Term, Fault> {
        let token = self.take();
        let text = token.text.to_lowercase();
        self.size +=
            self.earlier.iter().find(|named| named.name == text).map_or(1, |named| named.size);
        if depth >= NESTING || self.size > EXPRESSION_SIZE {
            return Err(token.fault(format!(
                "the expression is past the limits of {NESTING} levels and {EXPRESSION_SIZE} terms; simplify it"
            )));
        }
        match text.as_str() {
            "(" => {
                let inner = self.expression(0, depth + 1)?;
                self.expect(")", "expected `)`").map(|()| inner)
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
            _ if !text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.') => {
                Err(token.fault("expected a number, a name or `(`"))
            }
            _ if self.peek().is("(") => self.call(token, depth + 1),
            _ => self.word(&text).ok_or_else(|| {
                let known = WORDS
                    .iter()
                    .map(|word| word.name)
                    .chain(self.earlier.iter().map(|named| named.name.as_str()));
                unknown(token, "name", nearest(&text, known))
            }),
        }
    }

    fn word(&self, text: &str) -> Option<Term> {
        let number = text
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map(|number| Term::number(move |_| number));
        let defined =
            || self.earlier.iter().find(|named| named.name == text).map(|named| named.term.clone());
        let built_in =
            || WORDS.iter().find(|word| word.name == text).map(|word| Term::of(word.meaning));
        let card =
            || text.parse::<Card>().ok().map(|card| Term::cards(move |_| CardSet::only(card)));
        number.or_else(defined).or_else(built_in).or_else(card)
    }

    fn call(&mut self, name: Token, depth: usize) -> Result<Term, Fault> {
        let found = FUNCTIONS.iter().find(|(function, _)| name.is(function));
        let (function, usage) = found.ok_or_else(|| {
            unknown(name, "function", nearest(name.text, FUNCTIONS.map(|(name, _)| name)))
        })?;
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.peek().is(",") || self.peek().is(";") {
            self.take();
            arguments.push(self.expression(0, depth)?);
        }
        self.expect(")", "expected `,` or `)`")?;
        Term::call(function, arguments)
            .ok_or_else(|| name.fault(format!("these arguments do not fit; write {usage}")))
    }
}

fn unknown(token: Token, kind: &str, nearest: Option<&str>) -> Fault {
    let hint = nearest.map_or(".".into(), |name| format!("; did you mean `{name}`?"));
    token.fault(format!(
        "unknown {kind} `{}`{hint} `schnap features` lists what a player can see",
        echo(token.text)
    ))
}
