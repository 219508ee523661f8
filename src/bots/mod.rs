//! The players: a file for each bot, and a registry that parses, documents and builds them.

mod bot;
mod bully;
mod heuristic;
#[cfg(test)]
mod honesty;
mod kb;
mod minimax;
mod ml;
mod options;
mod phases;
mod rand;
mod rdeep;
pub mod registry;
mod resources;
mod rule;
pub mod spec;

pub use bot::{Bot, Forfeit, Player};
pub use resources::Resources;
