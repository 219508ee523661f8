//! The dataset stage: observed games as a table, and any table as training data.

mod load;
mod recipe;
mod source;
mod write;

pub use load::{load, table_digest};
pub use recipe::Recipe;
pub use source::Source;
pub use write::{Dataset, Meta, Target, merge};
