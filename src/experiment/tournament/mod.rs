//! The tournament stage: who meets whom, the games on disk, and their summary.

mod ledger;
pub mod plan;
mod show;
pub mod summary;
mod sweep;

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
use crate::stats::sprt::Decision;
use crate::store::document::{Document, TIMING, TOURNAMENT};
use crate::store::staged::Staged;

pub struct Played {
    pub folder: PathBuf,
    pub summary: Document<Summary>,
    pub timing: Timing,
}

/// A stored tournament. Its times are left out if they are gone.
pub fn read(context: &Context, name: &str) -> Result<Played> {
    let folder = context.folder.tournament(name);
    let summary = Document::<Summary>::read(&folder.join(ledger::SUMMARY), TOURNAMENT)?;
    let timing =
        Document::reusable(&context.folder.timing("tournaments", name), TIMING, &summary.provenance.for_format(TIMING));
    Ok(Played { folder, summary, timing: timing.unwrap_or_default() })
}

/// Plays, unless the same tournament is stored already.
pub fn reuse_or_play(context: &Context, plan: &Plan) -> Result<Played> {
    let stored =
        read(context, &plan.name).ok().filter(|stored| context.reuse && stored.summary.provenance == plan.provenance);
    stored.map_or_else(|| play(context, plan), Ok)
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
            let decided = rounds.iter().position(|round| {
                tally.add(&round.games);
                plan.sprt.is_some_and(|test| test.decide(tally.pairs) != Decision::Inconclusive)
            });
            bar.inc(2 * rounds.len() as u64);
            ledger.append(names, &rounds[..decided.map_or(rounds.len(), |last| last + 1)])?;
            Ok(if decided.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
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
