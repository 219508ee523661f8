//! Learning which of a few options a teacher chooses: by trees, or by rules that a theory of the domain explains.

mod explain;
mod theory;

use serde::{Deserialize, Serialize};

pub use self::theory::Theory;
use super::learner::{Learner, LearnerKind};
use super::tree::{self, Growth, Tree};
use crate::error::Result;
use crate::input::names::named;
use crate::tables::sparse::Cell;
use crate::tables::table::{Column, Table};

/// A set of options, the weakest in the lowest bit.
pub type Options = u8;
const SLOTS: usize = 5;

/// What a game tells of each choice.
pub struct Domain {
    /// Facts that hold for all options or none.
    pub situation: &'static [&'static str],
    pub option: &'static [&'static str],
    /// What the teacher can also say of a situation, for the learner to find rules for.
    pub concepts: &'static [&'static str],
    pub theory: &'static str,
}

#[derive(Clone)]
pub struct Case {
    all: Options,
    pub legal: Options,
    facts: Vec<Options>,
}

#[derive(Clone)]
pub struct Lesson {
    pub case: Case,
    pub choice: usize,
    pub concepts: Vec<bool>,
    /// Lessons of one game share this.
    pub group: u32,
}

impl Case {
    /// Each option comes with whether it is legal, and its facts.
    pub fn new<const N: usize>(
        situation: &[bool],
        options: impl Iterator<Item = (bool, [bool; N])>,
    ) -> Self {
        let (mut all, mut legal, mut facts) = (0, 0, [0; N]);
        for (place, (is_legal, holds)) in options.enumerate() {
            (all, legal) = (all | 1 << place, legal | Options::from(is_legal) << place);
            facts
                .iter_mut()
                .zip(holds)
                .for_each(|(fact, holds)| *fact |= Options::from(holds) << place);
        }
        Self {
            all,
            legal,
            facts: situation.iter().map(|&holds| all * Options::from(holds)).chain(facts).collect(),
        }
    }

    pub fn is_forced(&self) -> bool {
        self.legal.count_ones() == 1
    }
}

impl Domain {
    fn facts(&self) -> impl Iterator<Item = &'static str> {
        self.situation.iter().chain(self.option).copied()
    }

    /// The columns and the label that trees see: the bare facts, and no theory.
    pub fn columns(&self) -> (Vec<Column>, Column) {
        let of_options = (1..=SLOTS)
            .flat_map(|slot| self.option.iter().map(move |fact| format!("card{slot}.{fact}")));
        let names =
            ["cards"].iter().chain(self.situation).map(|&name| name.to_owned()).chain(of_options);
        (
            names.map(Column::numeric).collect(),
            Column {
                name: "choice".into(),
                levels: (1..=SLOTS).map(|slot| format!("card{slot}")).collect(),
            },
        )
    }

    fn row(&self, case: &Case) -> Vec<Cell> {
        let (situation, option) = case.facts.split_at(self.situation.len());
        let holds = situation.iter().map(|&fact| fact != 0).chain(
            (0..SLOTS).flat_map(|slot| option.iter().map(move |fact| fact >> slot & 1 == 1)),
        );
        [(0, f64::from(case.all.count_ones()))]
            .into_iter()
            .chain((1..).zip(holds).filter(|cell| cell.1).map(|(column, _)| (column, 1.0)))
            .collect()
    }

    fn trees(&self, lessons: &[Lesson], kind: LearnerKind, seed: u64) -> Result<Imitator> {
        let (columns, label) = self.columns();
        let mut table = Table { columns, label, ..Table::default() };
        lessons.iter().for_each(|lesson| {
            table.push(&self.row(&lesson.case), lesson.choice as f64, lesson.group)
        });
        let learner = Learner { kind, voters: Growth::Id3, ..Learner::default() };
        Ok(Imitator::Trees(
            learner
                .fit_rows(&table, &(0..table.len()).collect::<Vec<_>>(), seed)?
                .into_trees()
                .unwrap_or_default(),
        ))
    }

    pub fn learn(
        &self,
        method: Method,
        theory_text: &str,
        lessons: &[Lesson],
        seed: u64,
    ) -> Result<Imitator> {
        if matches!(method, Method::Tree | Method::Vote) {
            return self.trees(
                lessons,
                if method == Method::Tree { LearnerKind::Id3 } else { LearnerKind::Vote },
                seed,
            );
        }
        let (mut theory, mut text) = (
            Theory::parse(theory_text, self)?,
            format!("{}\n\n# Learned\n", theory_text.trim_end()),
        );
        for (nth, name) in self.concepts.iter().enumerate().filter(|_| method == Method::Concepts) {
            if theory.place(name).is_none() {
                text += &explain::concept(
                    &mut theory,
                    name,
                    &lessons
                        .iter()
                        .map(|lesson| (&lesson.case, lesson.concepts[nth]))
                        .collect::<Vec<_>>(),
                )?;
            }
        }
        Ok(Imitator::Rules(text + &explain::choices(&theory, lessons)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Tree,
    Vote,
    Rules,
    Concepts,
}

named!(Method, "way to imitate", { Tree => "tree", Vote => "vote", Rules => "rules", Concepts => "concepts" });

/// What was learned, as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Imitator {
    Trees(Vec<Tree>),
    /// The theory, followed by the learned rules.
    Rules(String),
}

/// An imitator that is ready to choose.
pub enum Pupil {
    Trees(&'static Domain, Vec<Tree>),
    Rules(Theory),
}

/// How often a pupil chose as the teacher did: the hits and the cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub forced: [u64; 2],
    pub unforced: [u64; 2],
}

impl Agreement {
    /// On all moves, the forced and the unforced.
    pub fn shares(self) -> [f64; 3] {
        let all = [self.forced[0] + self.unforced[0], self.forced[1] + self.unforced[1]];
        [all, self.forced, self.unforced].map(|[hits, cases]| hits as f64 / cases.max(1) as f64)
    }
}

impl Pupil {
    pub fn new(imitator: &Imitator, domain: &'static Domain) -> Result<Self> {
        Ok(match imitator {
            Imitator::Trees(trees) => Self::Trees(domain, trees.clone()),
            Imitator::Rules(text) => Self::Rules(Theory::parse(text, domain)?),
        })
    }

    /// Unless it `is_refereed`, a pupil may choose an option that is not legal.
    pub fn choose(&self, case: &Case, is_refereed: bool) -> usize {
        let allowed = if is_refereed { case.legal } else { case.all };
        match self {
            Self::Rules(theory) => theory.choose(case, allowed),
            Self::Trees(domain, trees) => {
                let mut votes = Vec::new();
                tree::vote(trees, &domain.row(case), &mut votes);
                votes.resize(SLOTS, 0.0);
                (0..SLOTS)
                    .rev()
                    .filter(|slot| allowed >> slot & 1 == 1)
                    .max_by(|&a, &b| votes[a].total_cmp(&votes[b]))
                    .unwrap_or(0)
            }
        }
    }

    /// Without a referee, so that a forced move tests whether the pupil knows the rules.
    pub fn agreement(&self, lessons: &[Lesson]) -> Agreement {
        let mut agreement = Agreement::default();
        for Lesson { case, choice, .. } in lessons {
            let [hits, cases] =
                if case.is_forced() { &mut agreement.forced } else { &mut agreement.unforced };
            (*hits, *cases) = (*hits + u64::from(self.choose(case, false) == *choice), *cases + 1);
        }
        agreement
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;
    use crate::random::GameRng;

    const DOMAIN: Domain = Domain {
        situation: &["wet", "cold"],
        option: &["red"],
        concepts: &["nasty"],
        theory: "legal <- red\nlegal <- ~some(red)\nlow <- lowest(legal)\nhigh <- highest(legal)",
    };

    /// The teacher takes the highest legal option if it is wet and cold, else the lowest.
    fn lessons(seed: u64) -> Vec<Lesson> {
        let mut rng = GameRng::new(seed);
        let lesson = |group| {
            let (weather, red) = ([rng.below(2) == 0, rng.below(2) == 0], rng.below(32));
            let case = Case::new(
                &weather,
                (0..5).map(|slot| (red == 0 || red >> slot & 1 == 1, [red >> slot & 1 == 1])),
            );
            let choice =
                if weather == [true; 2] { case.legal.ilog2() } else { case.legal.trailing_zeros() }
                    as usize;
            Lesson { case, choice, concepts: vec![weather == [true; 2]], group }
        };
        (0..1500).map(lesson).collect()
    }

    #[test]
    fn the_theory_explains_forced_moves_and_a_concept_explains_the_rest() {
        let shares = |method| {
            Pupil::new(&DOMAIN.learn(method, DOMAIN.theory, &lessons(1), 1).unwrap(), &DOMAIN)
                .unwrap()
                .agreement(&lessons(2))
                .shares()
        };
        let [_, forced, unforced] = shares(Method::Rules);
        assert!(forced == 1.0 && (0.7..0.8).contains(&unforced), "{unforced}");
        assert_eq!(shares(Method::Concepts), [1.0; 3]);
        assert!(shares(Method::Tree)[0] > 0.98 && shares(Method::Vote)[0] > 0.98);
    }

    #[test]
    fn rules_chain_forward_and_faults_name_their_line() {
        let theory =
            Theory::parse("a <- wet\nlegal <- a\nb <- cold\na <- b & red", &DOMAIN).unwrap();
        assert_eq!(
            theory.choose(
                &Case::new(&[false, true], [(true, [false]), (true, [true])].into_iter()),
                3
            ),
            1
        );
        for (text, expected) in [
            ("\nlegal <- rde", "line 2: unknown fact `rde`"),
            ("legal = red", "line 1: `legal = red` is not a rule"),
            (
                "a <- wet\nb <- a\nlegal <- ~b\na <- cold",
                "line 4: a rule up to here already relies",
            ),
            ("red <- wet", "given by the game"),
            ("a <- least(red)", "unknown function"),
            ("a <- red", "without one for `legal`"),
        ] {
            let message = Theory::parse(text, &DOMAIN).err().unwrap().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let case = Case::new(&[true, false], [(true, [false]), (true, [true])].into_iter());
        fuzz(&[&format!("{}\nplay <- high & ~cold", DOMAIN.theory)], |text| {
            Theory::parse(text, &DOMAIN).map(|theory| assert!(theory.choose(&case, 3) < 2))
        });
    }
}
