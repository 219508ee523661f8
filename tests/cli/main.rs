//! The `schnap` command, run as users run it.

mod bad_input;
mod baselines;
mod clean;
mod debugging;
mod docs;
mod features;
mod frameworks;
mod layers;
mod learners;
mod outside;
mod papers;
mod pipeline;
mod platform;
mod projects;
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
