//! The stages of an experiment: each reads the artifacts of the one before and writes its own.

pub mod analysis;
pub mod console;
pub mod context;
pub mod dataset;
pub mod evolve;
pub mod imitate;
pub mod iteration;
pub mod overview;
pub mod players;
pub mod ranking;
pub mod records;
pub mod replay;
pub mod selfplay;
pub mod shard;
pub mod study;
pub mod tournament;
pub mod training;
pub mod trial;
