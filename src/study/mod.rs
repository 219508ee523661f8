//! Studies: a TOML file that chains stages, and sets claims beside what they find.
//! `docs/studies.md` has the format.

mod agenda;
pub mod check;
mod claims;
mod config;
mod evidence;
pub mod finished;
mod job;
mod stage_step;
mod step;
pub mod steps;
mod toml_file;

pub use agenda::Agenda;
pub use config::Study;
pub use finished::Finished;
pub use job::Job;
pub use step::{Findings, Outline, Step, StepKind};
pub use steps::KINDS;
