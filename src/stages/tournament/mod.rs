//! The tournament stage: it plays the games, and stores them with their summary.

pub mod again;
pub mod luck;
pub mod merge;
mod output;
pub mod plan;
pub mod progress;
pub mod progress_checks;
mod resume;
pub mod settings;
mod writer;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use self::plan::Plan;
use self::progress::PairingProgress;
use self::writer::GameWriter;
use super::{Context, Progress};
use crate::analysis::Luck;
use crate::arena::{Arena, Clock, Round, Tally};
use crate::bots::Player;
use crate::error::{Error, Result, failed};
use crate::results::tournament::{moves, rows};
use crate::results::{ByFile, GameFile, Played};
use crate::stats::Decision;
use crate::store::{PROGRESS, Shard};

/// What to do about an unfinished run of the same name.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Keep it as a backup, and start from the beginning.
    Anew,
    /// Go on with it, and refuse if it is another tournament.
    Resume,
    /// Go on with it, but start anew if it is another tournament.
    ResumeIfSame,
}

/// Whether a sequential test needs no more games of this pairing.
fn is_decided(plan: &Plan, tally: &Tally) -> bool {
    plan.list.sprt.is_some_and(|test| test.decide(tally.pairs) != Decision::Inconclusive)
}

/// Adds rounds to the tally until the pairing is decided, and returns those that were added.
fn count<'a>(plan: &Plan, played: &mut PairingProgress, rounds: &'a [Round]) -> &'a [Round] {
    for (index, round) in rounds.iter().enumerate() {
        played.add(round);
        if is_decided(plan, &played.tally) {
            return &rounds[..=index];
        }
    }
    rounds
}

fn warn_of_first_forfeit(context: &Context, [a, b]: [&str; 2], rounds: &[Round]) {
    let mut deals = rounds.iter().flat_map(|round| &round.kept);
    if let Some(forfeit) = deals.find_map(|deal| deal.forfeit.as_ref()) {
        context.console.warn(format_args!("the first forfeit, in {a} against {b}: {forfeit}"));
    }
}

fn warn_of_edited_data(context: &Context, players: &[Player]) {
    for player in players {
        for file in player.outside_code().iter().filter_map(|files| files.edited_data()) {
            context.console.warn(format_args!(
                "{} changed during the run. If `{}` plays by that file, its games will not repeat",
                file.display(),
                player.name()
            ));
        }
    }
}

/// How many games the whole tournament has before a pairing's, also if this is one shard of it.
fn games_before(plan: &Plan, progress: &Progress, pairing: usize) -> u64 {
    if plan.list.sprt.is_none() {
        return 2 * plan.rounds * pairing as u64;
    }
    progress.pairings[..pairing].iter().map(|earlier| earlier.tally.games()).sum()
}

fn tell_of_output(context: &Context, folder: &Path) {
    let file = folder.join(GameFile::Output.name());
    if file.exists() {
        context.console.note(format_args!("what the bots printed is kept in {}", file.display()));
    }
}

/// Plays the games that the writer lacks.
fn fill(context: &Context, plan: &Plan, writer: &mut GameWriter) -> Result<()> {
    let share = writer.progress.shard.unwrap_or(Shard::WHOLE).of(plan.rounds);
    let games = (2 * (share.end - share.start)).saturating_mul(plan.list.pairings.len() as u64);
    let bar = context.console.bar("playing", games, "games");
    let arena = Arena::new(plan.conditions, &plan.players, context.threads);
    let mut texts = ByFile::<Vec<u8>>::default();
    let mut has_warned = false;

    for (pairing, names) in plan.list.names().enumerate() {
        let players = plan.list.pairings[pairing];
        let done = &writer.progress.pairings[pairing].tally;
        bar.inc(done.games());
        if is_decided(plan, done) {
            continue;
        }

        let games_before = games_before(plan, &writer.progress, pairing);
        let left = share.start + done.pairs.deals()..share.end;
        let mut keep = |rounds: &[Round], luck: &[[Luck; 2]], clocks: [Clock; 2]| {
            let played = &mut writer.progress.pairings[pairing];
            let rounds = count(plan, played, rounds);
            let is_over = is_decided(plan, &played.tally);
            for (player, clock) in players.into_iter().zip(clocks) {
                writer.progress.clocks[player].add(clock);
            }

            rows::write(&mut texts, names, rounds, plan.is_recorded);
            luck::write(&mut texts[GameFile::Luck], pairing, names, rounds, luck);
            if plan.keeps_moves {
                moves::write(&mut texts[GameFile::Moves], rounds);
                let stored = writer.progress.length(GameFile::Output);
                output::write(&mut texts[GameFile::Output], stored, games_before, names, rounds);
            }
            if !has_warned && !texts[GameFile::Forfeits].is_empty() {
                warn_of_first_forfeit(context, names, rounds);
                has_warned = true;
            }
            for file in GameFile::ALL {
                writer.append(pairing, file, &texts[file])?;
                texts[file].clear();
            }
            writer.checkpoint()?;

            bar.inc(2 * rounds.len() as u64);
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        if let Some(luck) = &plan.luck {
            let new_observer = || {
                let mut meter = luck.meter(players)?;
                Ok(move |round: &Round| meter.measure(round))
            };
            arena.play_observed(players, left, new_observer, keep)?;
        } else {
            arena.play(players, left, |rounds, clocks| keep(rounds, &[], clocks))?;
        }
    }
    Ok(())
}

fn play_rest(
    context: &Context,
    plan: &Plan,
    shard: Option<Shard>,
    start: Start,
) -> Result<GameWriter> {
    let progress = resume::starting_point(context, plan, shard, start)?;
    let mut writer = GameWriter::open(context, plan.provenance.clone(), progress)?;
    for (clock, player) in writer.progress.clocks.iter_mut().zip(&plan.players) {
        // The processes of a run that was cut off took their CPU times with them.
        if player.is_outside() {
            *clock = Clock::default();
        }
    }
    if writer.progress.games() == 0 {
        resume::note_beginning(context, plan, &writer.progress)?;
    }

    fill(context, plan, &mut writer).map_err(|error| match error {
        Error::Failed(cause) => failed!("{cause}. Go on with --resume"),
        other => other,
    })?;
    for (clock, player) in writer.progress.clocks.iter_mut().zip(&plan.players) {
        clock.add_processes_of(player);
    }
    warn_of_edited_data(context, &plan.players);
    Ok(writer)
}

/// Says whether a finished result with the same settings stands in for a new run.
fn reuses(context: &Context, plan: &Plan, what: &str) -> bool {
    match plan.players.iter().find(|player| player.is_outside()) {
        None => {
            context.console.reused(what);
            true
        }
        Some(player) => {
            context.console.progress(format_args!(
                "playing this {what} again, since `{}` may depend on files that have changed",
                player.name()
            ));
            false
        }
    }
}

/// Plays a whole tournament. Unless it starts anew or has an outside bot, a finished one with the
/// same settings is reused.
pub fn play(context: &Context, plan: &Plan, start: Start) -> Result<Played> {
    let _claim = context.folder.claim("tournament", &plan.list.name)?;
    let start = if context.reuse { start } else { Start::Anew };
    if start != Start::Anew
        && let Ok(stored) = Played::read(&context.folder, &plan.list.name)
        && stored.summary.provenance == plan.provenance
        && reuses(context, plan, "tournament")
    {
        return Ok(stored);
    }
    let played = play_rest(context, plan, None, start)?.finish(context)?;
    tell_of_output(context, &played.folder);
    Ok(played)
}

/// Plays one shard's deals of every pairing, and returns its folder.
pub fn play_shard(context: &Context, plan: &Plan, shard: Shard, start: Start) -> Result<PathBuf> {
    let _claim =
        context.folder.claim("shard", &format!("{}-{}", plan.list.name, shard.file_name()))?;
    let folder = Progress::new(plan.list.clone(), Some(shard)).destination(context);
    if start != Start::Anew
        && let Ok(stored) = Progress::read(&folder)
        && stored.provenance == plan.provenance.for_format(PROGRESS)
        && stored.body.is_complete_in(&folder)
        && reuses(context, plan, "shard")
    {
        return Ok(folder);
    }
    let folder = play_rest(context, plan, Some(shard), start)?.finish_shard(context)?;
    tell_of_output(context, &folder);
    Ok(folder)
}
