//! Learning which of a few options a teacher chooses: by trees, or by rules that build on a theory
//! of the game.

pub mod case;
mod explain;
pub mod pupil;
pub mod theory;

use serde::{Deserialize, Serialize};

use super::{Growth, Tree, tree};
use crate::error::Result;
use crate::input::names::named;
use crate::tables::Table;

pub use self::case::{Case, Domain, Lesson};
pub use self::pupil::{Agreement, Pupil};
pub use self::theory::Theory;

/// The trees in a vote.
const VOTERS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One ID3 tree over the bare facts.
    Tree,
    /// A vote of several such trees.
    Vote,
    /// Rules over what a theory derives from the facts.
    Rules,
    /// The same, after it has learned rules for the domain's concepts.
    Concepts,
}

named!(Method, "way to imitate", {
    Tree => "tree",
    Vote => "vote",
    Rules => "rules",
    Concepts => "concepts"
});

/// What was learned, as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Imitator {
    Trees(Vec<Tree>),
    /// The theory, followed by the learned rules.
    Rules(String),
}

impl Domain {
    /// Learns to choose as the teacher of the lessons does. Trees do not use the theory.
    pub fn learn(
        &self,
        method: Method,
        theory_text: &str,
        lessons: &[Lesson],
        seed: u64,
    ) -> Result<Imitator> {
        let rows: Vec<usize> = (0..lessons.len()).collect();
        Ok(match method {
            Method::Tree => {
                Imitator::Trees(vec![Tree::fit(&self.table(lessons), &rows, Growth::Id3)])
            }
            Method::Vote => {
                let table = self.table(lessons);
                Imitator::Trees(tree::fit_voters(&table, &rows, Growth::Id3, VOTERS, seed))
            }
            Method::Rules => Imitator::Rules(self.rules(theory_text, &[], lessons)?),
            Method::Concepts => Imitator::Rules(self.rules(theory_text, self.concepts, lessons)?),
        })
    }

    /// A row for each lesson, with the teacher's choice as its label.
    fn table(&self, lessons: &[Lesson]) -> Table {
        let (columns, label) = self.columns();
        let mut table = Table { columns, label, ..Table::default() };
        for lesson in lessons {
            table.push(&self.row(&lesson.case), lesson.choice as f64, lesson.group);
        }
        table
    }

    /// The theory, then rules for the concepts that it lacks, then rules for what to choose.
    fn rules(&self, theory_text: &str, concepts: &[&str], lessons: &[Lesson]) -> Result<String> {
        let mut theory = Theory::parse(theory_text, self)?;
        let mut text = format!("{}\n\n# Learned\n", theory_text.trim_end());
        for (nth, name) in concepts.iter().enumerate() {
            if theory.place(name).is_none() {
                text += &explain::concept(&mut theory, name, nth, lessons)?;
            }
        }
        Ok(text + &explain::choices(&theory, lessons))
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
            let weather = [rng.below(2) == 0, rng.below(2) == 0];
            let red = rng.below(32) as u8;
            let is_red = |slot| case::contains(red, slot);
            let options = (0..5).map(|slot| (red == 0 || is_red(slot), [is_red(slot)]));
            let case = Case::new(&weather, options);
            let choice =
                if weather == [true; 2] { case.legal.ilog2() } else { case.legal.trailing_zeros() };
            let choice = choice as usize;
            Lesson { case, choice, concepts: vec![weather == [true; 2]], group }
        };
        (0..1500).map(lesson).collect()
    }

    #[test]
    fn the_theory_explains_forced_moves_and_a_concept_explains_the_rest() {
        let shares = |method| {
            let imitator = DOMAIN.learn(method, DOMAIN.theory, &lessons(1), 1).unwrap();
            Pupil::new(&imitator, &DOMAIN).unwrap().agreement(&lessons(2)).shares()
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
        let case = Case::new(&[false, true], [(true, [false]), (true, [true])].into_iter());
        assert_eq!(theory.choose(&case, 0b11), 1);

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
