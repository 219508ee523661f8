//! The `schnap` command, run as users run it.

mod bad_input;
mod baselines;
mod learners;
mod outside;
mod pipeline;
mod python;
mod reference;
mod sandbox;
mod strong_play;
mod study;
mod survival;
mod tournament;
