//! The studies that come with the program, and the stages that only one paper needs.

mod search;

use crate::experiment::study::{self, Kind};

/// Each study's name and file.
pub const SHIPPED: &[(&str, &str)] = &[
    ("starter", include_str!("../../configs/starter.toml")),
    ("features", include_str!("../../configs/features.toml")),
    ("generations", include_str!("../../configs/generations.toml")),
    ("worksheets", include_str!("../../configs/worksheets.toml")),
    ("ladder", include_str!("../../configs/ladder.toml")),
    ("regression", include_str!("../../configs/regression.toml")),
];

/// Every kind of stage.
pub fn kinds() -> Vec<Kind> {
    [study::KINDS, &[Kind::new::<search::Agreement>("agreement")]].concat()
}
