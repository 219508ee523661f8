//! Explanation-based learning: a case is explained by all that the theory derives of it, and that explanation is
//! then generalised by dropping its conditions one at a time.

use super::theory::{LEGAL, Literal, PLAY, Scope, Theory};
use super::{Case, Lesson, Options};
use crate::error::Result;

const MOST_RULES: usize = 24;
/// The unexplained cases that each get a try at the next rule.
const SEEDS: usize = 6;
/// More cases than this take longer without changing the rules much.
const MOST_CASES: usize = 6_000;

/// A case with the options that each literal holds for, and those that a rule should pick.
struct Explained {
    holds: Vec<Options>,
    wanted: Options,
}

struct Rule {
    body: Vec<usize>,
    right: usize,
    fired: usize,
}

impl Rule {
    /// The precision, drawn toward a third for a rule that few cases support.
    fn merit(&self) -> f64 {
        (self.right as f64 + 2.0) / (self.fired as f64 + 6.0)
    }

    fn count(&mut self, options: Options, wanted: Options) {
        self.fired += usize::from(options != 0);
        self.right += usize::from(options & options.wrapping_neg() & wanted != 0);
    }
}

impl Explained {
    fn options(&self, body: &[usize]) -> Options {
        body.iter().fold(Options::MAX, |options, &literal| options & self.holds[literal])
    }
}

/// The best rule on the way from a case's whole explanation to its first condition alone.
fn generalise(seed: &Explained, cases: &[Explained]) -> Rule {
    let mut body: Vec<usize> =
        (0..seed.holds.len()).filter(|&literal| seed.holds[literal] & seed.wanted != 0).collect();
    let mut best = Rule { body: body.clone(), right: 0, fired: usize::MAX / 2 };
    while body.len() > 1 {
        let mut shorter: Vec<Rule> =
            (0..body.len()).map(|_| Rule { body: Vec::new(), right: 0, fired: 0 }).collect();
        for case in cases {
            // An option survives dropping a condition if it fails no other.
            let (mut failed, mut failed_twice) = (0, 0);
            body.iter().map(|&literal| !case.holds[literal]).for_each(|fails| {
                (failed, failed_twice) = (failed | fails, failed_twice | failed & fails)
            });
            if failed_twice != Options::MAX {
                shorter.iter_mut().zip(&body).for_each(|(rule, &literal)| {
                    rule.count(!failed | !failed_twice & !case.holds[literal], case.wanted)
                });
            }
        }
        let dropped = (1..body.len())
            .max_by(|&a, &b| shorter[a].merit().total_cmp(&shorter[b].merit()))
            .unwrap_or(1);
        body.remove(dropped);
        if shorter[dropped].merit() >= best.merit() {
            best = Rule { body: body.clone(), ..shorter.swap_remove(dropped) };
        }
    }
    best
}

/// Rules in order, each learned on the cases that the ones before leave open. `literals[0]` is in all of them.
fn cover(
    theory: &Theory,
    literals: &[Literal],
    cases: &[(&Case, Options)],
    least_precision: f64,
) -> Vec<(Vec<Literal>, String)> {
    let explain = |&(case, wanted): &(&Case, Options)| {
        let facts = theory.derive(case);
        Explained {
            holds: literals.iter().map(|literal| literal.holds_for(&facts, case.all)).collect(),
            wanted,
        }
    };
    let (mut open, mut rules): (Vec<Explained>, _) =
        (cases.iter().take(MOST_CASES).map(explain).collect(), Vec::new());
    while rules.len() < MOST_RULES {
        let seeds = open.iter().filter(|case| case.holds[0] & case.wanted != 0).take(SEEDS);
        let best = seeds
            .map(|seed| generalise(seed, &open))
            .max_by(|a, b| a.merit().total_cmp(&b.merit()));
        let Some(rule) = best.filter(|rule| {
            rule.right > 0 && rule.right as f64 >= least_precision * rule.fired as f64
        }) else {
            break;
        };
        open.retain(|case| case.options(&rule.body) == 0);
        rules.push((
            rule.body.iter().map(|&literal| literals[literal]).collect(),
            format!("right in {} of {}", rule.right, rule.fired),
        ));
    }
    rules
}

fn both_ways(facts: std::ops::Range<usize>, scope: Scope) -> impl Iterator<Item = Literal> {
    facts.flat_map(move |fact| [false, true].map(|is_negated| Literal { fact, scope, is_negated }))
}

/// Learns when a concept holds of a whole situation, adds that to the theory, and returns the new lines.
pub fn concept(theory: &mut Theory, name: &str, cases: &[(&Case, bool)]) -> Result<String> {
    let anchor =
        Literal { fact: theory.place(LEGAL).unwrap_or(0), scope: Scope::Some, is_negated: false };
    let literals: Vec<Literal> = [anchor]
        .into_iter()
        .chain(both_ways(0..theory.names.len(), Scope::Some).filter(|other| *other != anchor))
        .collect();
    let cases: Vec<_> =
        cases.iter().map(|&(case, holds)| (case, case.all * Options::from(holds))).collect();
    let mut text = String::new();
    for (body, support) in cover(theory, &literals, &cases, 0.9) {
        let rule = theory.spell(name, &body[usize::from(body.len() > 1)..]);
        theory.add(&rule)?;
        text += &format!("{rule}  # {support}\n");
    }
    Ok(text)
}

/// Lines that choose as the teacher does. A forced move needs none: the theory explains it.
pub fn choices(theory: &Theory, lessons: &[Lesson]) -> String {
    let legal =
        Literal { fact: theory.place(LEGAL).unwrap_or(0), scope: Scope::This, is_negated: false };
    let literals: Vec<Literal> = [legal]
        .into_iter()
        .chain(
            both_ways(theory.given..theory.names.len(), Scope::This)
                .filter(|other| other.fact != legal.fact),
        )
        .collect();
    let cases: Vec<_> = lessons
        .iter()
        .filter(|lesson| !lesson.case.is_forced())
        .map(|lesson| (&lesson.case, 1 << lesson.choice))
        .collect();
    cover(theory, &literals, &cases, 0.0)
        .iter()
        .map(|(body, support)| format!("{}  # {support}\n", theory.spell(PLAY, body)))
        .collect()
}
