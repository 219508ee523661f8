//! A view turned into named columns. `docs/features.md` describes them.

pub mod all_cards;
pub mod cases;
mod encoder;
pub mod expression;
mod feature;
mod model;
pub mod naming;
mod position;
#[cfg(test)]
mod properties;
pub mod python;
pub mod relative;
pub mod row_writer;
pub mod sets;
mod side;
mod state_action;
mod target;

pub use self::expression::vocabulary::{Meaning, Scene, WORDS};
pub use self::expression::{Definitions, FUNCTIONS, Term};
#[cfg(feature = "python")]
pub use self::python::Module;
pub use self::python::{Arguments, Call, Function, PythonFile, PythonFiles, is_python};
pub use self::relative::{Relative, SITUATION_COLUMNS};
pub use self::row_writer::RowWriter;
pub use encoder::{Encoder, Extras};
pub use feature::Feature;
pub use model::{Model, UNPROVEN_COLUMNS};
pub use side::FeatureSide;
pub use target::{Target, worth_of};

/// Every built-in feature.
pub fn catalogue() -> impl Iterator<Item = &'static Feature> + Clone {
    position::FEATURES.iter().chain(state_action::FEATURES).chain(relative::FEATURES)
}
