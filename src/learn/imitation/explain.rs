//! Explanation-based learning. A case is explained by everything that the theory derives of it.
//! That explanation is then made more general, by dropping its conditions one at a time.

use std::ops::Range;

use super::case::{OptionSet, lowest};
use super::theory::{PLAY, Premise, Scope};
use crate::error::Result;
use crate::learn::{Case, Lesson, Theory};

const MOST_RULES: usize = 24;
/// For each rule, this many cases are tried as its starting point.
const STARTS: usize = 6;
/// More cases than this take longer without changing the rules much.
const MOST_CASES: usize = 6_000;
/// A rule for a concept must be right in this share of the cases that it applies to.
const CONCEPT_PRECISION: f64 = 0.9;

/// A case, with all that the theory says of it.
struct Explained {
    /// The options that each literal holds for.
    holds: Vec<OptionSet>,
    /// The options that a rule should pick.
    wanted: OptionSet,
}

impl Explained {
    fn new(theory: &Theory, literals: &[Premise], case: &Case, wanted: OptionSet) -> Self {
        let facts = theory.derive(case);
        let holds = literals.iter().map(|literal| literal.holds_for(&facts, case.all)).collect();
        Self { holds, wanted }
    }

    /// Whether the literal with this number holds for an option that is wanted.
    fn is_explained_by(&self, literal: usize) -> bool {
        self.holds[literal] & self.wanted != 0
    }

    /// The options that all of these literals hold for.
    fn options(&self, body: &[usize]) -> OptionSet {
        body.iter().fold(OptionSet::MAX, |options, &literal| options & self.holds[literal])
    }
}

/// How a rule does on some cases.
#[derive(Clone, Copy, Default)]
struct Support {
    /// The cases that it applies to.
    fired: usize,
    right: usize,
}

impl Support {
    /// The share that it gets right. With few cases that may be luck, so it is moved toward 1/3.
    fn merit(self) -> f64 {
        (self.right as f64 + 2.0) / (self.fired as f64 + 6.0)
    }

    /// Counts a case in which the rule holds for these options. It picks the lowest of them.
    fn count(&mut self, options: OptionSet, wanted: OptionSet) {
        self.fired += usize::from(options != 0);
        self.right += usize::from(lowest(options) & wanted != 0);
    }
}

struct LearnedRule {
    /// Its conditions, as numbers of literals.
    body: Vec<usize>,
    support: Support,
}

impl LearnedRule {
    /// The rule as a line of a theory, with a comment on how well it does.
    fn line(&self, theory: &Theory, head: &str, literals: &[Premise]) -> String {
        let Support { fired, right } = self.support;
        format!("{}  # right in {right} of {fired}\n", self.spell(theory, head, literals))
    }

    fn spell(&self, theory: &Theory, head: &str, literals: &[Premise]) -> String {
        let body: Vec<Premise> = self.body.iter().map(|&literal| literals[literal]).collect();
        theory.spell(head, &body)
    }
}

/// For each condition of a rule, how the rule would do without it.
fn support_without_each(body: &[usize], cases: &[Explained]) -> Vec<Support> {
    let mut supports = vec![Support::default(); body.len()];
    for case in cases {
        let mut failed: OptionSet = 0;
        let mut failed_twice: OptionSet = 0;
        for &literal in body {
            let fails = !case.holds[literal];
            failed_twice |= failed & fails;
            failed |= fails;
        }
        if failed_twice == OptionSet::MAX {
            continue;
        }

        // Without a condition, an option passes if it failed none, or only that one.
        for (support, &literal) in supports.iter_mut().zip(body) {
            let failed_only_this = !failed_twice & !case.holds[literal];
            support.count(!failed | failed_only_this, case.wanted);
        }
    }
    supports
}

/// Starts from all that holds in one case, and drops the least useful condition until only the
/// first is left. Returns the best rule on the way.
fn generalise(start: &Explained, cases: &[Explained]) -> Option<LearnedRule> {
    let mut body: Vec<usize> =
        (0..start.holds.len()).filter(|&literal| start.is_explained_by(literal)).collect();
    let mut best: Option<LearnedRule> = None;
    while body.len() > 1 {
        let supports = support_without_each(&body, cases);
        let dropped = (1..body.len())
            .max_by(|&a, &b| supports[a].merit().total_cmp(&supports[b].merit()))
            .expect("the body has a second condition");
        body.remove(dropped);

        let support = supports[dropped];
        if best.as_ref().is_none_or(|best| support.merit() >= best.support.merit()) {
            best = Some(LearnedRule { body: body.clone(), support });
        }
    }
    best
}

/// Rules in order, each learned on the cases that the ones before do not apply to. The first
/// literal is in all of them.
fn cover(mut open: Vec<Explained>, least_precision: f64) -> Vec<LearnedRule> {
    let mut rules = Vec::new();
    while rules.len() < MOST_RULES {
        let starts = open.iter().filter(|case| case.is_explained_by(0)).take(STARTS);
        let best = starts
            .filter_map(|start| generalise(start, &open))
            .max_by(|a, b| a.support.merit().total_cmp(&b.support.merit()));
        let Some(rule) = best else { break };

        let Support { fired, right } = rule.support;
        if right == 0 || (right as f64) < least_precision * fired as f64 {
            break;
        }
        open.retain(|case| case.options(&rule.body) == 0);
        rules.push(rule);
    }
    rules
}

/// `legal` first, then each of the facts and its negation.
fn literals(theory: &Theory, facts: Range<usize>, scope: Scope) -> Vec<Premise> {
    let legal = Premise { fact: theory.legal(), scope, is_negated: false };
    let mut literals = vec![legal];
    for fact in facts {
        for is_negated in [false, true] {
            let literal = Premise { fact, scope, is_negated };
            if literal != legal {
                literals.push(literal);
            }
        }
    }
    literals
}

/// Learns when the `nth` concept holds, and adds that to the theory. Returns the new lines.
pub fn concept(theory: &mut Theory, name: &str, nth: usize, lessons: &[Lesson]) -> Result<String> {
    let literals = literals(theory, 0..theory.names.len(), Scope::Some);
    let mut cases = Vec::new();
    for Lesson { case, concepts, .. } in lessons.iter().take(MOST_CASES) {
        // A concept is about the whole situation, so it holds for all options or none.
        let wanted = if concepts[nth] { case.all } else { 0 };
        cases.push(Explained::new(theory, &literals, case, wanted));
    }

    let mut text = String::new();
    for mut rule in cover(cases, CONCEPT_PRECISION) {
        // Some option is always legal, so the first condition is needed only if it is alone.
        if rule.body.len() > 1 {
            rule.body.remove(0);
        }
        theory.add(&rule.spell(theory, name, &literals))?;
        text += &rule.line(theory, name, &literals);
    }
    Ok(text)
}

/// Lines that choose as the teacher does. A forced move needs none: the theory explains it.
pub fn choices(theory: &Theory, lessons: &[Lesson]) -> String {
    let mut literals = literals(theory, theory.given..theory.names.len(), Scope::This);
    // No rule should pick an illegal option.
    literals.retain(|literal| !(literal.fact == theory.legal() && literal.is_negated));

    let cases = lessons
        .iter()
        .filter(|lesson| !lesson.case.is_forced())
        .take(MOST_CASES)
        .map(|lesson| Explained::new(theory, &literals, &lesson.case, 1 << lesson.choice))
        .collect();
    cover(cases, 0.0).iter().map(|rule| rule.line(theory, PLAY, &literals)).collect()
}
