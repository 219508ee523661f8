//! What every reader of users' input shares: decoding, suggestions and limits.

pub mod json;
pub mod limits;
pub mod names;
pub mod text;
