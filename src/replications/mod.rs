//! The studies that come with the program, and the stages that only one paper needs.

mod bridge;
mod card_values;
mod counts;
mod draughts;
mod euchre;
mod search;
pub mod shipped;
mod trees;

use crate::study::{self, Job, StepKind};

const KINDS: &[StepKind] = &[
    StepKind::new::<search::SearchComparison>("agreement"),
    StepKind::new::<card_values::CardValues>("card-values"),
    StepKind::new::<counts::CountsStep>("counts"),
    StepKind::new::<euchre::Euchre>("euchre"),
    StepKind::new::<bridge::Bridge>("bridge"),
    StepKind::new::<draughts::Draughts>("draughts"),
];

/// Every kind of stage.
pub fn kinds() -> Vec<StepKind> {
    [study::KINDS, KINDS].concat()
}

/// Rule sets are for Schnapsen, so a stage that plays another game says that it uses none.
fn warn_of_unused_rules(job: &Job, game: &str) {
    if let Some(rules) = job.context.chosen_rules {
        job.context.console.warn(format_args!(
            "the rules `{rules}` are not used by the stage `{}`, which plays {game}",
            job.name
        ));
    }
}

/// A file of answers from other programs.
#[cfg(test)]
fn reference(name: &str) -> String {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reference");
    let folder = std::env::var("SCHNAP_REFERENCE").unwrap_or(committed.into());
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}
