//! What every reader of users' input shares: decoding, suggestions and limits.

pub mod json;
pub mod limits;
#[cfg(test)]
pub mod mutations;
pub mod names;
pub mod text;

pub use self::limits::{EXPRESSION_SIZE, NESTING, REPLY_BYTES, within};
#[cfg(test)]
pub use self::mutations::for_all;
pub use self::names::{echo, nearest, unknown};
pub use self::text::Lines;
