//! What every reader of users' input shares: decoding, suggestions and limits.

pub mod json;
pub mod limits;
#[cfg(test)]
pub mod mutations;
pub mod names;
pub mod text;
