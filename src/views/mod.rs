//! A record as tables, plots and sentences, for the terminal, the pages and the paper alike.

pub mod advice;
pub mod analysis;
mod claims;
pub mod collection;
mod effects;
pub mod explanation;
mod exploit;
mod labels;
mod making;
pub mod models;
pub mod outcomes;
pub mod portrait;
mod ranking;
#[cfg(feature = "python")]
pub mod stored;
pub mod study;
mod tournament;
pub mod training;
pub mod transcript;
mod tuning;

pub use self::outcomes::{Show, Shown};
