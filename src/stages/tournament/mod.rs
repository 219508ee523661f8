//! The tournament stage: who meets whom, the games on disk, and their summary.

mod ledger;
pub mod merge;
pub mod plan;
mod rows;
mod show;
pub mod summary;
mod sweep;

use std::ops::ControlFlow;
use std::path::PathBuf;

use self::ledger::{Ledger, Progress};
use self::plan::Plan;
use self::summary::{Summary, Timing};
use super::context::Context;
use crate::arena::tally::Tally;
use crate::arena::tournament::Hall;
use crate::error::{Error, Result, bad_input, failed, require};
use crate::stats::sprt::Decision;
use crate::store::document::{Document, PROGRESS, TIMING, TOURNAMENT};
use crate::store::shard::Shard;

const SUMMARY: &str = "summary.json";

pub struct Played {
    pub folder: PathBuf,
    pub summary: Document<Summary>,
    pub timing: Timing,
}

/// What to do about an unfinished run of the same name.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Anew,
    /// Go on with it, and refuse if it is another tournament.
    Resume,
    ResumeIfSame,
}

/// A stored tournament. Its times are left out if they are gone.
pub fn read(context: &Context, name: &str) -> Result<Played> {
    let folder = context.folder.tournament(name);
    let summary = Document::<Summary>::read(&folder.join(SUMMARY), TOURNAMENT)?;
    let timing = Document::reusable(
        &context.folder.timing("tournaments", name),
        TIMING,
        &summary.provenance.for_format(TIMING),
    );
    Ok(Played { folder, summary, timing: timing.unwrap_or_default() })
}

fn set_aside_unfinished(context: &Context, progress: &Progress) -> Result<()> {
    let [_, workshop] = progress.places(context);
    if merge::is_shard(&workshop) {
        let backup = context.folder.set_aside(&workshop)?;
        context.console.note(format_args!(
            "starting anew; an unfinished run, which --resume would have continued, is kept in {}",
            backup.display()
        ));
    }
    Ok(())
}

fn starting_point(
    context: &Context,
    plan: &Plan,
    shard: Option<Shard>,
    start: Start,
) -> Result<Progress> {
    let blank = Progress::new(plan.draw.clone(), shard);
    let [_, workshop] = blank.places(context);
    if let Some(found) = Progress::read(&workshop)
        .ok()
        .filter(|found| start != Start::Anew && found.body.is_backed_by(&workshop))
    {
        match plan.provenance.for_format(PROGRESS).difference(&found.provenance) {
            None => {
                context.console.note(format_args!(
                    "resuming after {} games",
                    found.body.parts.iter().map(|part| part.tally.games()).sum::<u64>()
                ));
                return Ok(found.body);
            }
            Some(difference) if start == Start::Resume => {
                return Err(bad_input!(
                    "the unfinished run `{}` differs in {difference}; repeat its command, or drop --resume",
                    plan.draw.name
                ));
            }
            Some(_) => {}
        }
    } else if start == Start::Resume {
        context
            .console
            .note("there is no unfinished run with this name and these settings, so it starts from the beginning");
    }
    set_aside_unfinished(context, &blank).map(|()| blank)
}

fn play_rest(context: &Context, plan: &Plan, shard: Option<Shard>, start: Start) -> Result<Ledger> {
    let mut ledger = Ledger::open(
        context,
        plan.provenance.clone(),
        starting_point(context, plan, shard, start)?,
    )?;
    let (mut hall, rounds) = (
        Hall::new(plan.conditions, &plan.players, context.threads),
        shard.unwrap_or(Shard::WHOLE).of(plan.rounds),
    );
    let is_decided = |tally: &Tally| {
        plan.draw.sprt.is_some_and(|test| test.decide(tally.pairs) != Decision::Inconclusive)
    };
    let bar = context.console.bar(
        "playing",
        (2 * (rounds.end - rounds.start)).saturating_mul(plan.draw.pairings.len() as u64),
        "games",
    );
    let (mut texts, mut has_warned) = ([const { Vec::new() }; 3], false);
    for (index, (&pairing, names)) in plan.draw.pairings.iter().zip(plan.draw.names()).enumerate() {
        let done = &ledger.progress.parts[index].tally;
        bar.inc(done.games());
        let left =
            if is_decided(done) { 0..0 } else { rounds.start + done.pairs.deals()..rounds.end };
        let played = hall.play(pairing, left, |rounds, clocks| {
            let tally = &mut ledger.progress.parts[index].tally;
            let last = rounds.iter().position(|round| {
                tally.add(round);
                is_decided(tally)
            });
            rows::write(
                &mut texts,
                names,
                &rounds[..last.map_or(rounds.len(), |last| last + 1)],
                plan.conditions.record,
            );
            if !has_warned && !texts[2].is_empty() {
                let first = rounds
                    .iter()
                    .flat_map(|round| &round.kept)
                    .find_map(|kept| kept.forfeit.as_ref());
                first.into_iter().for_each(|forfeit| {
                    context.console.note(format_args!(
                        "the first forfeit, in {} against {}: {forfeit}",
                        names[0], names[1]
                    ))
                });
                has_warned = true;
            }
            for (file, text) in texts.iter_mut().enumerate() {
                ledger.append(index, file, text)?;
                text.clear();
            }
            pairing
                .into_iter()
                .zip(clocks)
                .for_each(|(player, clock)| ledger.progress.clocks[player].add(clock));
            bar.inc(2 * rounds.len() as u64);
            ledger.checkpoint().map(|()| {
                if last.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        played.map_err(|error| {
            if let Error::Failed(cause) = error {
                failed!("{cause}. Go on with --resume")
            } else {
                error
            }
        })?;
    }
    Ok(ledger)
}

/// Plays a whole tournament. Unless it starts anew, a finished one with the same settings is reused.
pub fn play(context: &Context, plan: &Plan, start: Start) -> Result<Played> {
    let _claim = context.folder.claim("tournament", &plan.draw.name)?;
    let start = if context.reuse { start } else { Start::Anew };
    let stored = read(context, &plan.draw.name)
        .ok()
        .filter(|stored| start != Start::Anew && stored.summary.provenance == plan.provenance);
    stored.map_or_else(|| play_rest(context, plan, None, start)?.finish(context), Ok)
}

/// Plays one shard's deals of every pairing, and returns its folder.
pub fn play_shard(context: &Context, plan: &Plan, shard: Shard, start: Start) -> Result<PathBuf> {
    require!(
        plan.draw.sprt.is_none(),
        "a sequential test needs its games in order; drop --sprt or --shard"
    );
    let _claim =
        context.folder.claim("shard", &format!("{}-{}", plan.draw.name, shard.file_name()))?;
    let [folder, _] = Progress::new(plan.draw.clone(), Some(shard)).places(context);
    let is_done = start != Start::Anew
        && Progress::read(&folder).is_ok_and(|found| {
            found.provenance == plan.provenance.for_format(PROGRESS)
                && found.body.digests == Some(found.body.digests_in(&folder))
        });
    if is_done {
        Ok(folder)
    } else {
        play_rest(context, plan, Some(shard), start)?.finish_shard(context)
    }
}
