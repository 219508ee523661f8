//! Upper bounds on input, each far above real use. `docs/formats.md` lists them.

use std::fmt::Display;

use crate::error::{Result, require};

/// Tables and record files, which are read as streams.
pub const STREAM_BYTES: u64 = 16 << 30;
/// Models, rankings and summaries, which are read whole.
pub const DOCUMENT_BYTES: u64 = 512 << 20;
/// Studies, positions, clauses and feature definitions, which people write.
pub const SOURCE_BYTES: u64 = 1 << 20;
pub const LINE_BYTES: u64 = 4 << 20;
/// An outside bot's answer.
pub const REPLY_BYTES: usize = 1 << 20;
pub const SHARDS: u64 = 10_000;
pub const NESTING: usize = 64;
/// The operations in one expression, with the definitions that it uses written out.
pub const EXPRESSION_SIZE: usize = 2_000;
pub const CLAUSES: usize = 20_000;
/// In a domain theory.
pub const RULES: usize = 300;
pub const STRATEGIES: usize = 64;
pub const SWEEP: usize = 2_500;
pub const STAGES: usize = 1_000;
pub const GENERATIONS: usize = 200;
pub const COLUMNS: usize = 20_000;
/// RFE keeps a square matrix of the columns.
pub const RANKED_COLUMNS: usize = 2_000;
pub const CLASSES: usize = 256;
pub const LAYERS: usize = 16;
pub const LAYER_SIZE: usize = 4_096;
pub const WEIGHTS: usize = 20_000_000;
pub const EPOCHS: usize = 1_000_000;
pub const GAMES: u64 = 10_000_000_000;
pub const DATASET_GAMES: u64 = 2_000_000;
/// The games of all repeats of a stage together.
pub const WATCHED_GAMES: u64 = 200_000_000;
/// The models of one stage: its repeats times its varied values.
pub const TRAININGS: usize = 10_000;
pub const REPEATS: usize = 1_000;
pub const SAMPLES: u32 = 100_000;
pub const ITERATIONS: u32 = 2_000_000;
pub const BOTS: usize = 500;
pub const MOVE_SECONDS: f64 = 86_400.0;
pub const THREADS: usize = 1_024;
pub const NAME_BYTES: usize = 120;

/// Refuses a value outside `low..=high`.
pub fn within<T: PartialOrd + Display>(what: &str, value: T, low: T, high: T) -> Result<T> {
    require!(
        value >= low && value <= high,
        "{what} is {value}; choose a value from {low} to {high}"
    );
    Ok(value)
}
