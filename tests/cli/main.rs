//! The `schnap` command, run as users run it.

mod bad_input;
mod baselines;
mod pipeline;
mod reference;
mod sandbox;
mod strong_play;
mod study;
mod tournament;
