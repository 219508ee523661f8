//! The players: a file for each bot, and a registry that parses, documents and builds them.

pub mod advised;
pub mod bot;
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
pub mod options;
pub mod phases;
mod pimc;
pub mod policy;
pub mod programs;
pub mod rand;
pub mod rdeep;
pub mod registry;
mod resources;
mod rule;
pub mod spec;
mod traps;

pub use self::champion::actor::Actor;
pub use self::champion::chances::PerMove;
pub use self::champion::critic::{Critic, is_settled};
pub use self::champion::networks::Networks;
pub use self::champion::prospects::{Goal, Prospects};
pub use self::options::Options;
pub use self::policy::Policy;
pub use self::programs::{OutsideCode, PY, ProgramKind};
pub use self::registry::BOTS;
pub use self::spec::{Spec, SpecPart, quoted};
pub use bot::{Bot, Factory, Forfeit, Player};
pub use resources::{ModelUse, Resources};
