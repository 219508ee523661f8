//! Artifacts: where they go, what they say of their origin, and how they are written without loss.

pub mod dataset;
pub mod digest;
pub mod document;
pub mod folder;
pub mod model;
pub mod shard;
pub mod staged;
