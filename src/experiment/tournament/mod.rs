//! The tournament stage: who meets whom, the games on disk, and their summary.

mod ledger;
pub mod plan;
pub mod summary;

use std::ops::ControlFlow;
use std::path::PathBuf;

use self::ledger::Ledger;
use self::plan::Plan;
use self::summary::{Summary, Timing};
use super::context::Context;
use crate::arena::referee::Clock;
use crate::arena::tally::Tally;
use crate::arena::tournament::Hall;
use crate::error::Result;
use crate::store::document::{Document, TIMING};
use crate::store::staged::Staged;

pub struct Played {
    pub folder: PathBuf,
    pub summary: Document<Summary>,
    pub timing: Timing,
}

pub fn play(context: &Context, plan: &Plan) -> Result<Played> {
    let _claim = context.folder.claim("tournament", &plan.name)?;
    let mut ledger = Ledger::create(context, plan)?;
    let mut hall = Hall::new(plan.conditions, &plan.players, context.threads);
    let bar = context.console.bar("playing", (2 * plan.rounds).saturating_mul(plan.pairings.len() as u64), "games");
    let mut clocks = vec![Clock::default(); plan.players.len()];
    let mut tallies = Vec::new();
    for &pairing in &plan.pairings {
        let mut tally = Tally::default();
        let names = pairing.map(|player| plan.players[player].name());
        let spent = hall.play(pairing, 0..plan.rounds, |rounds| {
            rounds.iter().for_each(|round| tally.add(&round.games));
            bar.inc(2 * rounds.len() as u64);
            ledger.append(names, rounds).map(ControlFlow::Continue)
        })?;
        pairing.into_iter().zip(spent).for_each(|(player, spent)| clocks[player].add(spent));
        tallies.push(tally);
    }
    drop(bar);

    let summary = Document { provenance: plan.provenance.clone(), body: Summary::new(plan, &tallies) };
    let folder = ledger.finish(context, &summary)?;
    let timing = Document { provenance: plan.provenance.for_format(TIMING), body: Timing::new(&plan.players, &clocks) };
    Staged::holding(context.folder.timing("tournaments", &plan.name), &timing.pretty())?.commit()?;
    Ok(Played { folder, summary, timing: timing.body })
}
