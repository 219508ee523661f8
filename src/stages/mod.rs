//! The stages of an experiment: each reads the artifacts of the one before and writes its own.

pub mod console;
pub mod context;
pub mod dataset;
pub mod evolve;
pub mod features;
pub mod imitate;
pub mod iteration;
pub mod overview;
pub mod players;
pub mod ranking;
pub mod selfplay;
pub mod table_input;
pub mod tournament;
pub mod training;
pub mod trial;
