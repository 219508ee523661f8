//! Choosing with what was learned, and comparing that with the teacher.

use serde::{Deserialize, Serialize};

use super::case::{SLOTS, contains};
use crate::error::Result;
use crate::learn::{Case, Domain, Imitator, Lesson, Theory, Tree, tree};

/// An imitator that is ready to choose.
pub enum Pupil {
    Trees(&'static Domain, Vec<Tree>),
    Rules(Theory),
}

/// How often a pupil chose as the teacher did. Each pair is the hits and the cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub forced: [u64; 2],
    pub unforced: [u64; 2],
}

impl Agreement {
    /// The share of hits on all moves, on the forced ones and on the unforced ones.
    pub fn shares(self) -> [f64; 3] {
        let [forced_hits, forced_cases] = self.forced;
        let [unforced_hits, unforced_cases] = self.unforced;
        let all = [forced_hits + unforced_hits, forced_cases + unforced_cases];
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
                // `max_by` takes the last of equals, so in reverse a tie goes to the weakest.
                let slots = (0..SLOTS).rev().filter(|&slot| contains(allowed, slot));
                slots.max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0)
            }
        }
    }

    /// Chooses without a referee, so that a forced move tests whether the pupil knows the rules.
    pub fn agreement(&self, lessons: &[Lesson]) -> Agreement {
        let mut agreement = Agreement::default();
        for Lesson { case, choice, .. } in lessons {
            let [hits, cases] =
                if case.is_forced() { &mut agreement.forced } else { &mut agreement.unforced };
            *hits += u64::from(self.choose(case, false) == *choice);
            *cases += 1;
        }
        agreement
    }
}
