//! The players: a file for each bot, and a registry that parses, documents and builds them.

mod bot;
mod bully;
pub mod champion;
mod expert;
mod heuristic;
#[cfg(test)]
mod honesty;
mod ismcts;
mod judge;
mod kb;
mod minimax;
mod ml;
pub mod net;
mod options;
mod outside;
mod phases;
mod pimc;
pub mod policy;
mod rand;
mod rdeep;
pub mod registry;
mod resources;
mod rule;
pub mod spec;
mod traps;

pub use bot::{Bot, Factory, Forfeit, Player};
#[cfg(feature = "python")]
pub use outside::OutsideBot;
pub use outside::code::is_code;
pub use outside::{BotConsole, python};
pub use resources::{DEFAULT_MOVE_TIME, ModelUse, Resources};
