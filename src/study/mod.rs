//! Studies: a TOML file that chains stages, and sets claims beside what they find. `docs/studies.md` has the format.

pub mod check;
mod claims;
mod config;
mod figure;
pub mod run;
mod schedule;
mod source;
mod step;
mod steps;

pub use config::Study;
pub use figure::Figure;
pub use step::{Findings, Job, Outline, Step, StepKind};
pub use steps::KINDS;
