//! A choice among a few options, as a game describes it to the learners.

use crate::tables::{Cell, Column};

/// A set of options, with one bit for each. The weakest option has the lowest bit.
pub type OptionSet = u8;
/// The most options that a choice has.
pub(super) const SLOTS: usize = 5;

/// The set that holds only the weakest of these options.
pub(super) fn lowest(options: OptionSet) -> OptionSet {
    options & options.wrapping_neg()
}

pub(super) fn contains(options: OptionSet, slot: usize) -> bool {
    options >> slot & 1 == 1
}

/// The names of the facts that a game tells of each choice.
pub struct Domain {
    /// Facts that hold for all options or none.
    pub situation: &'static [&'static str],
    /// Facts about a single option.
    pub option: &'static [&'static str],
    /// What the teacher can also say of a situation, for the learner to find rules for.
    pub concepts: &'static [&'static str],
    /// The rules that a learner starts from, unless it is given others.
    pub theory: &'static str,
}

/// One choice that is to be made.
#[derive(Clone)]
pub struct Case {
    pub(super) all: OptionSet,
    pub legal: OptionSet,
    /// The options that each of the domain's facts holds for.
    pub(super) facts: Vec<OptionSet>,
}

/// A case, and what the teacher made of it.
#[derive(Clone)]
pub struct Lesson {
    pub case: Case,
    pub choice: usize,
    /// Whether each of the domain's concepts holds.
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
        let mut all = 0;
        let mut legal = 0;
        let mut option_facts = [0; N];
        for (slot, (is_legal, holds)) in options.enumerate() {
            all |= 1 << slot;
            legal |= OptionSet::from(is_legal) << slot;
            for (fact, holds) in option_facts.iter_mut().zip(holds) {
                *fact |= OptionSet::from(holds) << slot;
            }
        }

        let situation_facts = situation.iter().map(|&holds| if holds { all } else { 0 });
        Self { all, legal, facts: situation_facts.chain(option_facts).collect() }
    }

    /// Whether only one option is legal.
    pub fn is_forced(&self) -> bool {
        self.legal.count_ones() == 1
    }
}

impl Domain {
    /// The names of a case's facts, in order.
    pub(super) fn facts(&self) -> impl Iterator<Item = &'static str> {
        self.situation.iter().chain(self.option).copied()
    }

    /// The columns and the label that trees see: the bare facts, and no theory.
    pub fn columns(&self) -> (Vec<Column>, Column) {
        let cards: Vec<String> = (1..=SLOTS).map(|slot| format!("card{slot}")).collect();
        let mut columns = vec![Column::numeric("cards")];
        columns.extend(self.situation.iter().map(|&fact| Column::numeric(fact)));
        for card in &cards {
            for fact in self.option {
                columns.push(Column::numeric(format!("{card}.{fact}")));
            }
        }
        (columns, Column { name: "choice".into(), levels: cards })
    }

    /// A case as a row of those columns.
    pub(super) fn row(&self, case: &Case) -> Vec<Cell> {
        let mut row = vec![(0, f64::from(case.all.count_ones()))];
        let mut column = 0;
        let mut add = |holds: bool| {
            column += 1;
            if holds {
                row.push((column, 1.0));
            }
        };

        let (situation_facts, option_facts) = case.facts.split_at(self.situation.len());
        for &fact in situation_facts {
            add(fact != 0);
        }
        for slot in 0..SLOTS {
            for &fact in option_facts {
                add(contains(fact, slot));
            }
        }
        row
    }
}
