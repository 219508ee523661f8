//! Users' own features: named expressions over a view's numbers and card sets.
//!
//! An expression is evaluated on a [`View`](crate::game::View), so it cannot reach a hidden card.

pub mod advice;
mod deduction;
pub mod definitions;
mod parser;
pub mod term;
mod tokens;
pub mod vocabulary;

pub use definitions::{Definition, Definitions};
pub use term::{FUNCTIONS, Term};
