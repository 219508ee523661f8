//! An explanation of a bot: as text, as JSON, and as a page with its worst games.

mod breakdown;
pub mod json;
pub mod page;
mod sentences;
pub mod terminal;
mod viewer;
