//! Rules about the options of a choice, and forward chaining with them. `docs/learners.md` has the
//! syntax.
//!
//! A fact is stored as the set of options that it holds for, so a rule applies to all at once.

use super::case::{OptionSet, lowest};
use crate::error::{Result, bad_input, require};
use crate::input::{echo, limits, unknown, within};
use crate::learn::{Case, Domain};

/// The head of the rules that choose. They are tried in order.
pub const PLAY: &str = "play";
/// A theory must say which options are allowed.
const LEGAL: &str = "legal";

/// How a condition reads its fact.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// It holds for this option.
    This,
    /// It holds for some option.
    Some,
    /// This is the weakest option that it holds for.
    Lowest,
    /// This is the strongest option that it holds for.
    Highest,
}

/// The scopes that are written as functions, as in `some(trump)`.
const FUNCTIONS: [(&str, Scope); 3] =
    [("some", Scope::Some), ("lowest", Scope::Lowest), ("highest", Scope::Highest)];

impl Scope {
    fn of_function(word: &str) -> Result<Self> {
        match FUNCTIONS.iter().find(|(name, _)| *name == word.trim()) {
            Some(&(_, scope)) => Ok(scope),
            None => Err(unknown("function", word, FUNCTIONS.map(|(name, _)| name))),
        }
    }
}

/// One condition of a rule.
#[derive(Clone, Copy, PartialEq)]
pub struct Premise {
    /// A place in the theory's names.
    pub fact: usize,
    pub scope: Scope,
    pub is_negated: bool,
}

impl Premise {
    /// The options, out of `all`, that meet the condition.
    pub fn holds_for(self, facts: &[OptionSet], all: OptionSet) -> OptionSet {
        let options = facts[self.fact];
        let options = match self.scope {
            _ if options == 0 => 0,
            Scope::This => options,
            Scope::Some => all,
            Scope::Lowest => lowest(options),
            Scope::Highest => 1 << options.ilog2(),
        };
        if self.is_negated { all & !options } else { options }
    }

    /// Whether it could stop being true if its fact came to hold for more options.
    fn relies_on_absence(self) -> bool {
        self.is_negated || matches!(self.scope, Scope::Lowest | Scope::Highest)
    }
}

/// The options that meet all of the conditions.
fn body_holds_for(body: &[Premise], facts: &[OptionSet], all: OptionSet) -> OptionSet {
    body.iter().fold(all, |options, literal| options & literal.holds_for(facts, all))
}

/// A rule that derives a fact.
#[derive(Clone)]
struct FactRule {
    fact: usize,
    body: Vec<Premise>,
}

impl FactRule {
    /// Returns whether the fact now holds for more options.
    fn apply(&self, facts: &mut [OptionSet], all: OptionSet) -> bool {
        let new = body_holds_for(&self.body, facts, all) & !facts[self.fact];
        facts[self.fact] |= new;
        new != 0
    }
}

#[derive(Clone)]
pub struct Theory {
    /// The domain's facts, then those that rules derive.
    pub names: Vec<String>,
    /// How many of the names are the domain's.
    pub given: usize,
    rules: Vec<FactRule>,
    /// The bodies of the `play` rules.
    choices: Vec<Vec<Premise>>,
    /// The facts that may get no more rules, because a rule relies on where they do not hold.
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

    /// The number of the fact with this name.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// The number of the fact `legal`.
    pub fn legal(&self) -> usize {
        self.place(LEGAL).expect("a parsed theory defines `legal`")
    }

    /// Reads a condition such as `~some(trump)`.
    fn literal(&self, text: &str) -> Result<Premise> {
        let negated = text.trim().strip_prefix('~');
        let inner = negated.unwrap_or(text).trim();
        let call = inner.strip_suffix(')').and_then(|open| open.split_once('('));
        let (scope, name) = match call {
            Some((function, name)) => (Scope::of_function(function)?, name.trim()),
            None => (Scope::This, inner),
        };
        let fact = self.place(name).ok_or_else(|| unknown("fact", name, &self.names))?;
        Ok(Premise { fact, scope, is_negated: negated.is_some() })
    }

    /// Reads one rule and adds it.
    pub fn add(&mut self, rule: &str) -> Result<()> {
        within("the number of rules", self.rules.len() + self.choices.len() + 1, 1, limits::RULES)?;
        let Some((head, conditions)) = rule.split_once("<-") else {
            return Err(bad_input!(
                "`{}` is not a rule. Write head <- a & ~b & some(c)",
                echo(rule)
            ));
        };
        let mut body = Vec::new();
        for condition in conditions.split('&') {
            body.push(self.literal(condition)?);
        }

        let head = head.trim();
        require!(
            !head.is_empty() && head.chars().all(|c| c.is_alphanumeric() || c == '_'),
            "`{}` cannot be a fact's name; use letters, digits and _",
            echo(head)
        );
        if head == PLAY {
            self.choices.push(body);
            return Ok(());
        }

        for literal in &body {
            if literal.relies_on_absence() {
                self.settle(literal.fact);
            }
        }
        let fact = self.place(head).unwrap_or_else(|| {
            self.names.push(head.into());
            self.names.len() - 1
        });
        require!(fact >= self.given, "`{head}` is given by the game; name the new fact otherwise");
        require!(
            !self.settled.contains(&fact),
            "a rule up to here already relies on where `{head}` does not hold; move this rule \
             above that one"
        );
        self.rules.push(FactRule { fact, body });
        Ok(())
    }

    /// Forbids more rules for a fact, and for the facts that it follows from.
    fn settle(&mut self, fact: usize) {
        let mut reached = vec![fact];
        while let Some(fact) = reached.pop() {
            if self.settled.contains(&fact) {
                continue;
            }
            self.settled.push(fact);
            for rule in self.rules.iter().filter(|rule| rule.fact == fact) {
                reached.extend(rule.body.iter().map(|literal| literal.fact));
            }
        }
    }

    /// The options that each fact holds for in a case.
    ///
    /// The rules join one at a time. After each, all rules so far are applied until nothing new
    /// follows, so that a later rule which negates a fact sees all of it.
    pub fn derive(&self, case: &Case) -> Vec<OptionSet> {
        let mut facts = case.facts.clone();
        facts.resize(self.names.len(), 0);
        for (newest, rule) in self.rules.iter().enumerate() {
            let mut has_changed = rule.apply(&mut facts, case.all);
            while has_changed {
                has_changed = false;
                for rule in &self.rules[..=newest] {
                    has_changed |= rule.apply(&mut facts, case.all);
                }
            }
        }
        facts
    }

    /// The lowest allowed option of the first `play` rule that has one, else the lowest legal one.
    pub fn choose(&self, case: &Case, allowed: OptionSet) -> usize {
        let facts = self.derive(case);
        for body in &self.choices {
            let options = body_holds_for(body, &facts, case.all) & allowed;
            if options != 0 {
                return options.trailing_zeros() as usize;
            }
        }

        let legal = facts[self.legal()] & allowed;
        let options = if legal != 0 { legal } else { allowed };
        options.trailing_zeros() as usize
    }

    /// Writes a rule so that [`Self::add`] can read it.
    pub fn spell(&self, head: &str, body: &[Premise]) -> String {
        let mut conditions = Vec::new();
        for literal in body {
            let sign = if literal.is_negated { "~" } else { "" };
            let name = &self.names[literal.fact];
            conditions.push(match FUNCTIONS.iter().find(|(_, scope)| *scope == literal.scope) {
                Some((function, _)) => format!("{sign}{function}({name})"),
                None => format!("{sign}{name}"),
            });
        }
        format!("{head} <- {}", conditions.join(" & "))
    }
}
