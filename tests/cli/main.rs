//! The `schnap` command, run as users run it.

mod bad_input;
mod baselines;
mod clean;
mod docs;
mod features;
mod layers;
mod learners;
mod outside;
mod papers;
mod pipeline;
mod python;
mod reference;
mod sandbox;
mod stages;
mod stored;
mod strong_play;
mod study;
mod study_results;
mod survival;
mod tables;
mod tournament;
