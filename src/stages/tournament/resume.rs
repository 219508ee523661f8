//! Whether an unfinished run may go on.
//!
//! For built-in bots, equal settings and inputs are proof enough. An outside bot can read files
//! that nobody told us of, so we also look for edited code, and play some of its games again.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::Plan;
use super::progress::PROGRESS_FILE;
use super::{Start, merge};
use crate::bots::Player;
use crate::error::{Result, bad_input};
use crate::outside::is_code;
use crate::platform::files::{last_change, real_path};
use crate::results::tournament::rows;
use crate::results::{ByFile, GameFile};
use crate::stages::{Context, Progress};
use crate::store::{PROGRESS, Shard, Staged, copy_bytes};

/// A file beside `progress.json` with the time at which the outside bots first started.
const BEGAN_FILE: &str = "began.json";
/// The search for edited code gives up after this many files and folders.
const MOST_ENTRIES: usize = 500_000;
/// This many rounds are played again at the start of each pairing, and as many at its end.
const SAMPLE_ROUNDS: u64 = 25;

/// Moves an unfinished run out of the way. `obstacle` says why it cannot go on, if that was asked.
pub fn set_aside_unfinished(
    context: &Context,
    progress: &Progress,
    obstacle: Option<String>,
) -> Result<()> {
    let workshop = progress.workshop(context);
    if !merge::is_shard(&workshop) {
        return Ok(());
    }
    let backup = context.folder.set_aside(&workshop)?;
    let backup = backup.display();
    match obstacle {
        Some(obstacle) => context.console.warn(format_args!(
            "starting `{}` anew: {obstacle}. The unfinished run is kept in {backup}",
            progress.list.name
        )),
        None => context.console.progress(format_args!(
            "starting anew; an unfinished run, which --resume would have continued, is kept in \
             {backup}"
        )),
    }
    Ok(())
}

/// Notes when a new run's outside bots first started, if it has any.
pub fn note_beginning(context: &Context, plan: &Plan, progress: &Progress) -> Result<()> {
    let files = plan.players.iter().flat_map(Player::outside_code);
    let Some(began) = files.map(|files| files.began()).min() else { return Ok(()) };
    let text = serde_json::to_string(&began).unwrap_or_default();
    Staged::holding(progress.workshop(context).join(BEGAN_FILE), text.as_bytes())?.commit()
}

/// Whether a file was written, or put in its place by a move, after this time.
fn changed_since(file: &Path, time: SystemTime) -> bool {
    last_change(file).is_some_and(|changed| changed > time)
}

/// Says which code in or below the working folder and the bots' folders is newer than the run.
fn edited_code(context: &Context, plan: &Plan, workshop: &Path) -> Option<String> {
    let noted = fs::read(workshop.join(BEGAN_FILE)).unwrap_or_default();
    let Ok(began) = serde_json::from_slice::<SystemTime>(&noted) else {
        return Some("it is not known whether its bots were edited since it began".into());
    };

    let mut folders: Vec<PathBuf> = real_path(Path::new(".")).into_iter().collect();
    for files in plan.players.iter().flat_map(Player::outside_code) {
        folders.extend(files.folders().iter().flat_map(|folder| real_path(folder)));
    }
    let results = real_path(&context.folder.0).unwrap_or_default();
    let mut visited = BTreeSet::new();
    let mut entries_seen = 0;
    while let Some(folder) = folders.pop() {
        if !visited.insert(folder.clone()) {
            continue;
        }
        let Ok(entries) = fs::read_dir(&folder) else { continue };
        for entry in entries.flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if path != results && !path.ends_with(".git") {
                    folders.push(path);
                }
            } else if is_code(&path) && changed_since(&path, began) {
                return Some(format!("{} changed since it began", path.display()));
            }
            entries_seen += 1;
        }
        if entries_seen > MOST_ENTRIES {
            return Some("its bots' folders hold too many files to look for edited code".into());
        }
    }
    None
}

/// The rows of `games.csv` that some rounds of a pairing give now.
fn rows_now(context: &Context, plan: &Plan, pairing: usize, rounds: Range<u64>) -> Result<Vec<u8>> {
    let players = plan.list.pairings[pairing];
    let names = players.map(|player| plan.list.bots[player].as_str());
    let mut texts = ByFile::default();
    plan.arena(context).for_each(players, rounds, |round| {
        rows::write(&mut texts, names, std::slice::from_ref(round), false);
    })?;
    Ok(std::mem::take(&mut texts[GameFile::Games]))
}

fn holds_at(file: &Path, start: u64, expected: &[u8]) -> Result<bool> {
    let mut found = Vec::new();
    copy_bytes(file, start..start + expected.len() as u64, |chunk| {
        found.extend_from_slice(chunk);
        Ok(())
    })?;
    Ok(found == expected)
}

/// Plays the first and last finished rounds of the outside bots again, and says where they differ.
fn other_games(context: &Context, plan: &Plan, found: &Progress) -> Result<Option<String>> {
    let games = found.workshop(context).join(GameFile::Games.name());
    let first = found.shard.unwrap_or(Shard::WHOLE).of(plan.rounds).start;
    for (pairing, [a, b]) in plan.list.names().enumerate() {
        let players = plan.list.pairings[pairing];
        if !players.iter().any(|&player| plan.players[player].is_outside()) {
            continue;
        }
        let end = first + found.pairings[pairing].tally.pairs.deals();
        let head = first..end.min(first + SAMPLE_ROUNDS);
        let tail = head.end.max(end.saturating_sub(SAMPLE_ROUNDS))..end;
        let head = rows_now(context, plan, pairing, head)?;
        let tail = rows_now(context, plan, pairing, tail)?;

        let head_start = found.offset(GameFile::Games, pairing);
        let tail_start =
            found.offset(GameFile::Games, pairing + 1).saturating_sub(tail.len() as u64);
        if !holds_at(&games, head_start, &head)? || !holds_at(&games, tail_start, &tail)? {
            return Ok(Some(format!(
                "{a} against {b} now plays its finished games differently, so a bot has changed, \
                 learns as it plays, or has randomness of its own"
            )));
        }
    }
    Ok(None)
}

/// Why a run with the same settings cannot go on, if it cannot.
fn obstacle(
    context: &Context,
    plan: &Plan,
    blank: &Progress,
    found: &Progress,
) -> Result<Option<String>> {
    let workshop = blank.workshop(context);
    if !found.has_list(&plan.list)
        || found.workshop(context) != workshop
        || found.shard != blank.shard
        || !found.is_backed_by(&workshop)
    {
        let path = workshop.join(PROGRESS_FILE);
        return Ok(Some(format!("{} does not fit the run's other files", path.display())));
    }
    if !plan.players.iter().any(Player::is_outside) {
        return Ok(None);
    }
    match edited_code(context, plan, &workshop) {
        Some(obstacle) => Ok(Some(obstacle)),
        None => other_games(context, plan, found),
    }
}

/// The unfinished run of this name if it may go on. Otherwise a blank one, with the old set aside.
pub fn starting_point(
    context: &Context,
    plan: &Plan,
    shard: Option<Shard>,
    start: Start,
) -> Result<Progress> {
    let blank = Progress::new(plan.list.clone(), shard);
    let workshop = blank.workshop(context);
    if !merge::is_shard(&workshop) {
        if start == Start::Resume {
            context.console.note(
                "there is no unfinished run with this name and these settings, so it starts from \
                 the beginning",
            );
        }
        return Ok(blank);
    }

    let mut why_not = None;
    if start != Start::Anew {
        let wanted = plan.provenance.for_format(PROGRESS);
        match Progress::read(&workshop) {
            Err(damage) => why_not = Some(damage.to_string()),
            Ok(found) if found.provenance == wanted => {
                why_not = obstacle(context, plan, &blank, &found.body)?;
                if why_not.is_none() {
                    let games = found.body.games();
                    context.console.progress(format_args!("resuming after {games} games"));
                    return Ok(found.body);
                }
            }
            Ok(found) if start == Start::Resume => {
                return Err(bad_input!(
                    "the unfinished run `{}` differs in {}; repeat its command, or drop --resume",
                    plan.list.name,
                    wanted.difference(&found.provenance).unwrap_or_default()
                ));
            }
            Ok(_) => {}
        }
    }
    set_aside_unfinished(context, &blank, why_not)?;
    Ok(blank)
}
