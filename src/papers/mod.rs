//! The studies that come with the program, and the stages that only one paper needs.

mod bridge;
mod card_values;
mod counts;
mod draughts;
mod euchre;
mod search;
mod trees;

use crate::study::{self, StepKind};

/// Each study's name and file.
pub const SHIPPED: &[(&str, &str)] = &[
    ("starter", include_str!("../../configs/starter.toml")),
    ("features", include_str!("../../configs/features.toml")),
    ("generations", include_str!("../../configs/generations.toml")),
    ("worksheets", include_str!("../../configs/worksheets.toml")),
    ("ladder", include_str!("../../configs/ladder.toml")),
    ("methods", include_str!("../../configs/methods.toml")),
    ("euchre", include_str!("../../configs/euchre.toml")),
    ("bridge", include_str!("../../configs/bridge.toml")),
    ("draughts", include_str!("../../configs/draughts.toml")),
    ("regression", include_str!("../../configs/regression.toml")),
];

const KINDS: &[StepKind] = &[
    StepKind::new::<search::Agreement>("agreement"),
    StepKind::new::<card_values::CardValues>("card-values"),
    StepKind::new::<counts::Counts>("counts"),
    StepKind::new::<euchre::Euchre>("euchre"),
    StepKind::new::<bridge::Bridge>("bridge"),
    StepKind::new::<draughts::Draughts>("draughts"),
];

/// Every kind of stage.
pub fn kinds() -> Vec<StepKind> {
    [study::KINDS, KINDS].concat()
}

/// A file of answers from other programs.
#[cfg(test)]
fn reference(name: &str) -> String {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reference");
    std::fs::read_to_string(format!(
        "{}/{name}",
        std::env::var("SCHNAP_REFERENCE").unwrap_or(committed.into())
    ))
    .unwrap()
}
