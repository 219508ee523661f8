//! Compares a fresh run's figures with accepted ones.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::results::{Figure, StudySummary};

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

fn agree(accepted: &Figure, now: &Figure, with_intervals: bool) -> bool {
    let [accepted_low, accepted_high] = accepted.estimate.ends();
    let [low, high] = now.estimate.ends();
    let intervals_agree = are_close(accepted_low, low) && are_close(accepted_high, high);
    are_close(accepted.estimate.value, now.estimate.value) && (intervals_agree || !with_intervals)
}

/// The figures that differ, or that only one of the two has. An older release gave fewer figures
/// and other intervals, so of its summary only the values are compared.
pub fn moved(accepted: &StudySummary, is_older: bool, now: &StudySummary) -> Vec<Moved> {
    let mut names: BTreeSet<&String> = accepted.figures.keys().collect();
    if !is_older {
        names.extend(now.figures.keys());
    }
    let mut moved = Vec::new();
    for name in names {
        match (accepted.figures.get(name), now.figures.get(name)) {
            (Some(accepted), Some(now)) if agree(accepted, now, !is_older) => {}
            (accepted, now) => moved.push(Moved {
                figure: name.clone(),
                accepted: accepted.copied(),
                now: now.copied(),
            }),
        }
    }
    moved
}
