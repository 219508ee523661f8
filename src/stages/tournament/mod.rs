//! The tournament stage: it plays the games, and stores them with their summary.

pub mod again;
mod best;
pub mod luck;
pub mod merge;
mod output;
pub mod plan;
mod playing;
pub mod progress;
pub mod progress_checks;
pub mod race;
mod resume;
pub mod settings;
mod withdrawal;
mod writer;

use std::path::{Path, PathBuf};

use self::plan::Plan;
use self::writer::GameWriter;
use super::{Context, Progress};
use crate::arena::Clock;
use crate::bots::Player;
use crate::error::{Error, Result, failed};
use crate::results::{GameFile, Played};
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

fn tell_of_output(context: &Context, folder: &Path) {
    let file = folder.join(GameFile::Output.name());
    if file.exists() {
        context.console.note(format_args!("what the bots printed is kept in {}", file.display()));
    }
}

fn play_rest(
    context: &Context,
    plan: &Plan,
    shard: Option<Shard>,
    start: Start,
) -> Result<GameWriter> {
    let start = if plan.setup.race { Start::Anew } else { start };
    let progress = resume::starting_point(context, plan, shard, start)?;
    let mut writer = GameWriter::open(context, plan.provenance.clone(), progress)?;
    for (clock, player) in writer.progress.clocks.iter_mut().zip(&plan.players) {
        // The processes of a run that was cut off took their CPU times with them.
        if player.is_outside() {
            *clock = Clock::default();
        }
    }
    if let Some(text) = &plan.saved_deals {
        writer.keep_deals(text.as_bytes())?;
    }
    if writer.progress.games() == 0 {
        resume::note_beginning(context, plan, &writer.progress)?;
    }

    playing::fill(context, plan, &mut writer).map_err(|error| match error {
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
    let played = play_rest(context, plan, None, start)?.finish(context, Some(plan))?;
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
