//! The `schnap` command, run as users run it.

mod bad_input;
mod baselines;
mod docs;
mod learners;
mod outside;
mod pipeline;
mod python;
mod reference;
mod sandbox;
mod stored;
mod strong_play;
mod study;
mod survival;
mod tournament;
