//! Compares a fresh run's figures with accepted ones.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Figure, StudySummary};

#[derive(Serialize)]
pub struct Moved {
    pub figure: String,
    pub accepted: Option<Figure>,
    pub now: Option<Figure>,
}

/// Only the last bits of a distribution function may differ between machines.
fn are_close(accepted: f64, now: f64) -> bool {
    (accepted - now).abs() <= 1e-9 * accepted.abs().max(1.0)
}

fn agree(accepted: &Figure, now: &Figure) -> bool {
    let [accepted_low, accepted_high] = accepted.estimate.ends();
    let [low, high] = now.estimate.ends();
    are_close(accepted.estimate.value, now.estimate.value)
        && are_close(accepted_low, low)
        && are_close(accepted_high, high)
}

/// The figures that differ, or that only one of the two has.
pub fn moved(accepted: &StudySummary, now: &StudySummary) -> Vec<Moved> {
    let names: BTreeSet<&String> = accepted.figures.keys().chain(now.figures.keys()).collect();
    let mut moved = Vec::new();
    for name in names {
        match (accepted.figures.get(name), now.figures.get(name)) {
            (Some(accepted), Some(now)) if agree(accepted, now) => {}
            (accepted, now) => moved.push(Moved {
                figure: name.clone(),
                accepted: accepted.copied(),
                now: now.copied(),
            }),
        }
    }
    moved
}
