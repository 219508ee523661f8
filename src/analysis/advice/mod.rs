//! Ideas for rules that may make a bot better. Only real games can tell whether they do.

pub mod ideas;
pub mod proposals;
pub mod watching;
