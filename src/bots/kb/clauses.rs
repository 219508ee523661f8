//! Reads a file of propositional clauses. `docs/bots.md` gives the syntax.

use std::collections::BTreeSet;

use crate::error::{Result, bad_input, require};
use crate::features::{Meaning, WORDS};
use crate::game::{Card, CardSet, Move};
use crate::input::{echo, limits, nearest, within};

/// A proposition: about one card, or about the position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Atom {
    pub name: String,
    pub card: Option<Card>,
}

/// An atom or its negation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub atom: Atom,
    pub is_positive: bool,
}

/// Says that at least one of its literals is true.
#[derive(Clone, Debug)]
pub struct Clause {
    pub line: usize,
    pub literals: Vec<Literal>,
}

impl Atom {
    /// What settles the atom in a position, if it is a built-in one. A set of cards may be named
    /// in the singular.
    pub fn meaning(&self) -> Option<Meaning> {
        let word = WORDS
            .iter()
            .find(|word| word.name == self.name || word.name.strip_suffix('s') == Some(&self.name));
        word.map(|word| word.meaning)
    }

    /// The move that the atom stands for, if any.
    pub fn action(&self) -> Option<Move> {
        match (self.name.as_str(), self.card) {
            ("play", Some(card)) => Some(Move::play(card)),
            ("marry", Some(card)) => Move::marry(card),
            (name, None) => name.parse().ok().filter(|action: &Move| action.card().is_none()),
            _ => None,
        }
    }
}

const VARIABLE: &str = "x";

/// One literal, with `any` in the place of X.
fn literal(text: &str, any: Card) -> Result<Literal> {
    let text = text.trim();
    let negated = ["~", "!", "not "].iter().find_map(|mark| text.strip_prefix(mark));
    let atom = negated.unwrap_or(text).trim();
    let (name, card) = match atom.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((name, card)) => {
            (name.trim(), Some(if card.trim() == VARIABLE { any } else { card.parse()? }))
        }
        None => (atom, None),
    };
    require!(
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'),
        "`{}` is not a literal. Write a | ~b(X) | c(AH), or a & b(X) -> c(X)",
        echo(text)
    );

    let atom = Atom { name: name.into(), card };
    let is_about_cards =
        matches!(atom.meaning(), Some(Meaning::Cards(_))) || ["play", "marry"].contains(&name);
    let is_about_position =
        matches!(atom.meaning(), Some(Meaning::Fact(_))) || ["exchange", "close"].contains(&name);
    require!(
        !matches!(atom.meaning(), Some(Meaning::Number(_))),
        "`{name}` is a number, not true or false; remove it"
    );
    require!(
        card.is_some() || !is_about_cards,
        "`{name}` is about a card; write {name}(X) or {name}(AH)"
    );
    require!(
        card.is_none() || !is_about_position,
        "`{name}` is about the position; write it without a card"
    );
    Ok(Literal { atom, is_positive: negated.is_none() })
}

/// The clauses of one line: one for each card if it has an X.
fn clauses_of(text: &str, line: usize) -> Result<Vec<Clause>> {
    let mut clauses: Vec<Clause> = Vec::new();
    for card in CardSet::DECK.iter() {
        // `a & b -> c` says the same as `~a | ~b | c`.
        let mut literals = Vec::new();
        let mut conclusions = text;
        if let Some((premises, rest)) = text.split_once("->") {
            for premise in premises.split('&') {
                let Literal { atom, is_positive } = literal(premise, card)?;
                literals.push(Literal { atom, is_positive: !is_positive });
            }
            conclusions = rest;
        }
        for conclusion in conclusions.split('|') {
            literals.push(literal(conclusion, card)?);
        }

        if clauses.last().is_none_or(|last| last.literals != literals) {
            clauses.push(Clause { line, literals });
        }
    }
    Ok(clauses)
}

/// The strategies of a file in their order. Each has the clauses above the first `[heading]`, and
/// its own.
pub fn parse(text: &str) -> Result<Vec<Vec<Clause>>> {
    let mut shared = Vec::new();
    let mut strategies: Vec<Vec<Clause>> = Vec::new();
    for (line, text) in (1..).zip(text.to_lowercase().lines()) {
        let text = text.split('#').next().unwrap_or_default().trim();
        if text.starts_with('[') && text.ends_with(']') {
            within("the number of strategies", strategies.len() + 1, 1, limits::STRATEGIES)?;
            strategies.push(shared.clone());
        } else if !text.is_empty() {
            let clauses = strategies.last_mut().unwrap_or(&mut shared);
            clauses.extend(
                clauses_of(text, line).map_err(|error| error.at(format_args!("line {line}")))?,
            );
            within(
                "the number of clauses, with X written out,",
                clauses.len(),
                1,
                limits::CLAUSES,
            )?;
        }
    }
    Ok(if strategies.is_empty() { vec![shared] } else { strategies })
}

/// Refuses what could never have an effect, which is most often a typing mistake.
pub fn require_useful(strategies: &[Vec<Clause>]) -> Result<()> {
    let literals = || strategies.iter().flatten().flat_map(|clause| &clause.literals);
    let stated: BTreeSet<(&str, bool)> =
        literals().map(|literal| (literal.atom.name.as_str(), literal.is_positive)).collect();
    let moves = ["play", "marry", "exchange", "close"];

    for Clause { line, literals } in strategies.iter().flatten() {
        for Literal { atom, is_positive } in literals {
            // A word of the user's own matters only if one clause concludes it and another uses it.
            let name = atom.name.as_str();
            let is_built_in = atom.meaning().is_some() || moves.contains(&name);
            if is_built_in || stated.contains(&(name, !is_positive)) {
                continue;
            }

            let own_words = stated.iter().map(|(other, _)| *other);
            let words = own_words.chain(WORDS.iter().map(|word| word.name)).chain(moves);
            let hint = match nearest(name, words.filter(|other| *other != name)) {
                Some(near) => format!("; did you mean `{near}`?"),
                None => String::new(),
            };
            let lack =
                if *is_positive { "no clause draws anything from" } else { "no clause concludes" };
            return Err(bad_input!(
                "line {line}: {lack} `{}`, so this one has no effect{hint}",
                echo(name)
            ));
        }
    }
    require!(
        literals().any(|literal| literal.is_positive && literal.atom.action().is_some()),
        "no clause concludes a move; add one such as jack(X) -> play(X)"
    );
    Ok(())
}
