//! The dataset stage: observed games as a table, and any table as training data.

mod recipe;
mod source;
mod write;

pub use super::table_input::{load, table_digest};
pub use recipe::Recipe;
pub use source::Source;
pub use write::{Dataset, Target, merge};
