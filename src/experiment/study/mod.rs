//! Studies: a TOML file that chains stages, and sets claims beside what they find. `docs/studies.md` has the format.

pub mod check;
mod claims;
mod config;
mod figure;
pub mod run;
mod schedule;
mod source;
mod stage;
mod stages;

pub use config::Study;
pub use figure::Figure;
pub use stage::{Findings, Job, Kind, Outline, Stage};
pub use stages::KINDS;
