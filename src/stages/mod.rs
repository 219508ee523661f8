//! The stages of an experiment. Each has one settings type, which implements [`Stage`].
//!
//! A front end, such as the command line or a study, only fills in a [`Request`] key by key, runs
//! it, and shows the outcome. So a default or a check is written once and holds everywhere.

pub mod champion;
pub mod checks;
pub mod console;
pub mod context;
pub mod critic;
pub mod dataset;
pub mod evolve;
pub mod explain;
pub mod exploit;
pub mod features;
pub mod games;
pub mod imitate;
pub mod iteration;
pub mod keys;
mod learner_keys;
mod learning;
pub mod memory;
mod model_files;
pub mod outside_settings;
pub mod players;
pub mod python_files;
pub mod ranking;
mod request;
pub mod selfplay;
pub mod strength;
pub mod table_input;
pub mod tournament;
pub mod training;
pub mod trial;

pub use request::{GivenKeys, Request, Stage};
