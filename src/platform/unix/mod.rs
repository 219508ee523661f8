//! Linux and macOS.

pub mod child;
#[allow(unsafe_code, reason = "the standard library cannot tell another process's CPU time")]
pub mod cpu_time;
pub mod files;
mod guardian;
pub mod programs;
pub mod terminal;
