//! Rules about the options of a choice, and forward chaining with them. `docs/learners.md` has the syntax.
//!
//! A fact is a bit mask: the options that it holds for. So a rule is applied to all options at once.

use super::{Case, Domain, Options};
use crate::error::{Result, bad_input, require};
use crate::input::limits::{self, within};
use crate::input::names::{echo, unknown};

/// The head of the rules that choose. They are tried in order.
pub const PLAY: &str = "play";
/// A theory must say which options are allowed.
pub const LEGAL: &str = "legal";

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    This,
    /// It holds for some option.
    Some,
    /// This is the first option that it holds for.
    Lowest,
    Highest,
}

const SCOPES: [(&str, Scope); 3] =
    [("some", Scope::Some), ("lowest", Scope::Lowest), ("highest", Scope::Highest)];

#[derive(Clone, Copy, PartialEq)]
pub struct Literal {
    pub fact: usize,
    pub scope: Scope,
    pub is_negated: bool,
}

impl Literal {
    pub fn holds_for(self, facts: &[Options], all: Options) -> Options {
        let options = facts[self.fact];
        let options = match self.scope {
            Scope::This => options,
            Scope::Some => all * Options::from(options != 0),
            Scope::Lowest => options & options.wrapping_neg(),
            Scope::Highest => options.checked_ilog2().map_or(0, |place| 1 << place),
        };
        if self.is_negated { all & !options } else { options }
    }
}

fn body_holds_for(body: &[Literal], facts: &[Options], all: Options) -> Options {
    body.iter().fold(all, |options, literal| options & literal.holds_for(facts, all))
}

#[derive(Clone)]
pub struct Theory {
    /// The domain's facts, then those that rules derive.
    pub names: Vec<String>,
    pub given: usize,
    rules: Vec<(usize, Vec<Literal>)>,
    choices: Vec<Vec<Literal>>,
    /// The facts that a rule has negated or counted. A later rule for one would change what that has seen.
    settled: Vec<usize>,
}

impl Theory {
    pub fn parse(text: &str, domain: &Domain) -> Result<Self> {
        let names: Vec<String> = domain.facts().map(String::from).collect();
        let mut theory = Self {
            given: names.len(),
            names,
            rules: Vec::new(),
            choices: Vec::new(),
            settled: Vec::new(),
        };
        for (number, line) in (1..).zip(text.to_lowercase().lines()) {
            let rule = line.split('#').next().unwrap_or_default().trim();
            if !rule.is_empty() {
                theory.add(rule).map_err(|error| error.at(format_args!("line {number}")))?;
            }
        }
        require!(
            theory.place(LEGAL).is_some(),
            "line {}: the rules end without one for `{LEGAL}`; add one such as {LEGAL} <- leading",
            text.lines().count().max(1)
        );
        Ok(theory)
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    fn literal(&self, text: &str) -> Result<Literal> {
        let negated = text.trim().strip_prefix('~');
        let inner = negated.unwrap_or(text).trim();
        let (scope, name) = match inner.strip_suffix(')').and_then(|open| open.split_once('(')) {
            None => (Scope::This, inner),
            Some((word, name)) => {
                let scope = SCOPES.iter().find(|(known, _)| *known == word.trim());
                (
                    scope.ok_or_else(|| unknown("function", word, SCOPES.map(|(word, _)| word)))?.1,
                    name.trim(),
                )
            }
        };
        Ok(Literal {
            fact: self.place(name).ok_or_else(|| unknown("fact", name, &self.names))?,
            scope,
            is_negated: negated.is_some(),
        })
    }

    pub fn add(&mut self, rule: &str) -> Result<()> {
        within("the number of rules", self.rules.len() + self.choices.len() + 1, 1, limits::RULES)?;
        let (head, body) = rule.split_once("<-").ok_or_else(|| {
            bad_input!("`{}` is not a rule. Write head <- a & ~b & some(c)", echo(rule))
        })?;
        let (head, body) = (
            head.trim(),
            body.split('&').map(|text| self.literal(text)).collect::<Result<Vec<_>>>()?,
        );
        require!(
            !head.is_empty() && head.chars().all(|c| c.is_alphanumeric() || c == '_'),
            "`{}` cannot be a fact's name; use letters, digits and _",
            echo(head)
        );
        if head == PLAY {
            self.choices.push(body);
            return Ok(());
        }
        let fact = self.place(head).unwrap_or(self.names.len());
        let mut reached: Vec<usize> = body
            .iter()
            .filter(|literal| {
                literal.is_negated || !matches!(literal.scope, Scope::This | Scope::Some)
            })
            .map(|literal| literal.fact)
            .collect();
        while let Some(next) = reached.pop() {
            if !self.settled.contains(&next) {
                self.settled.push(next);
                reached.extend(
                    self.rules
                        .iter()
                        .filter(|(head, _)| *head == next)
                        .flat_map(|(_, body)| body)
                        .map(|literal| literal.fact),
                );
            }
        }
        require!(fact >= self.given, "`{head}` is given by the game; name the new fact otherwise");
        require!(
            !self.settled.contains(&fact),
            "a rule up to here already relies on where `{head}` does not hold; move this rule above that one"
        );
        self.names.extend((fact == self.names.len()).then(|| head.into()));
        self.rules.push((fact, body));
        Ok(())
    }

    /// Applies the rules until no new fact follows. What is known is chained to its end before each next rule joins.
    pub fn derive(&self, case: &Case) -> Vec<Options> {
        let mut facts = case.facts.clone();
        facts.resize(self.names.len(), 0);
        let mut apply = |(head, body): &(usize, Vec<Literal>)| {
            let new = body_holds_for(body, &facts, case.all) & !facts[*head];
            facts[*head] |= new;
            new != 0
        };
        for (last, rule) in self.rules.iter().enumerate() {
            if apply(rule) {
                while self.rules[..=last].iter().filter(|rule| apply(rule)).count() > 0 {}
            }
        }
        facts
    }

    /// The lowest option that the first fitting `play` rule allows, else the lowest legal one.
    pub fn choose(&self, case: &Case, allowed: Options) -> usize {
        let facts = self.derive(case);
        let legal = self.place(LEGAL).map(|legal| facts[legal]);
        let mut proposals = self
            .choices
            .iter()
            .map(|body| body_holds_for(body, &facts, case.all))
            .chain(legal)
            .map(|options| options & allowed);
        proposals.find(|&options| options != 0).unwrap_or(allowed).trailing_zeros() as usize
    }

    pub fn spell(&self, head: &str, body: &[Literal]) -> String {
        let spelled = |literal: &Literal| {
            let (sign, name) =
                (if literal.is_negated { "~" } else { "" }, &self.names[literal.fact]);
            SCOPES
                .iter()
                .find(|(_, scope)| *scope == literal.scope)
                .map_or(format!("{sign}{name}"), |(word, _)| format!("{sign}{word}({name})"))
        };
        format!("{head} <- {}", body.iter().map(spelled).collect::<Vec<_>>().join(" & "))
    }
}
