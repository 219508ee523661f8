//! Where two plays of the same game part ways.

use serde::Serialize;

use crate::game::Move;
use crate::game::record::Record;

/// The first move that differs. A move is absent where the bot forfeited instead.
#[derive(Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Counted from 1, as are the step and the trick. Only a match has several deals.
    pub deal: usize,
    pub step: usize,
    pub trick: usize,
    pub bot: String,
    pub was: Option<Move>,
    pub now: Option<Move>,
}

pub fn first_difference(before: &[Record], now: &[Record]) -> Option<Difference> {
    for (deal, (before, now)) in before.iter().zip(now).enumerate() {
        let mut cards_played = 0;
        for step in 0..before.steps.len().max(now.steps.len()) {
            let old = before.steps.get(step);
            let new = now.steps.get(step);
            let was = old.map(|step| step.action);
            if was == new.map(|step| step.action) {
                cards_played += usize::from(was.and_then(Move::card).is_some());
                continue;
            }
            let seat = new.or(old).and_then(|step| step.seat);
            return Some(Difference {
                deal: deal + 1,
                step: step + 1,
                trick: cards_played / 2 + 1,
                bot: seat.map(|seat| now.names()[seat].clone()).unwrap_or_default(),
                was,
                now: new.map(|step| step.action),
            });
        }
    }
    None
}
