//! Compares a fresh run's figures with accepted ones.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Figure;
use super::run::Summary;

#[derive(Serialize)]
pub struct Moved {
    pub figure: String,
    pub accepted: Option<Figure>,
    pub now: Option<Figure>,
}

/// Only the last bits of a distribution function may differ between machines.
fn agree(a: &Figure, b: &Figure) -> bool {
    let numbers =
        |figure: &Figure| [figure.estimate.value].into_iter().chain(figure.estimate.ends());
    numbers(a).zip(numbers(b)).all(|(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(1.0))
}

pub fn moved(accepted: &Summary, now: &Summary) -> Vec<Moved> {
    let names: BTreeSet<&String> = accepted.figures.keys().chain(now.figures.keys()).collect();
    let compared = |name: &String| Moved {
        figure: name.clone(),
        accepted: accepted.figures.get(name).copied(),
        now: now.figures.get(name).copied(),
    };
    names
        .into_iter()
        .map(compared)
        .filter(|one| !one.accepted.zip(one.now).is_some_and(|(a, b)| agree(&a, &b)))
        .collect()
}
