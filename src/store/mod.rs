//! Artifacts: where they go, what they say of their origin, and how they are written without loss.

mod backup;
pub mod bundle;
pub mod clean;
pub mod dataset;
pub mod digest;
pub mod document;
pub mod finder;
pub mod folder;
pub mod lock;
mod migrations;
pub mod python_model;
pub mod receipt;
pub mod shard;
pub mod staged;
pub mod temporary;
pub mod walk;
