//! Joins a tournament's shards into the files that one run would have written.

use super::plan::Plan;
use crate::bots::Spec;
use crate::results::{DEALS_FILE, SavedDeals, Setup};
use std::path::{Path, PathBuf};

use super::progress::PROGRESS_FILE;
use super::resume;
use super::writer::GameWriter;
use crate::error::{Result, bad_input, require};
use crate::results::tournament::consistency::damaged;
use crate::results::{GameFile, Played};
use crate::stages::{Context, Progress};
use crate::store::{Piece, complete_set, copy_bytes};

pub fn is_shard(path: &Path) -> bool {
    path.join(PROGRESS_FILE).is_file()
}

fn read_shard(path: &Path) -> Result<Piece<Progress>> {
    let found = Progress::read(path)?;
    let place = path.display();
    let shard = found.body.shard.filter(|_| found.body.digests.is_some());
    let shard = shard
        .ok_or_else(|| bad_input!("{place} is not a finished shard; run it again with --resume"))?;
    require!(
        found.body.is_complete_in(path),
        "the games in {place} were changed or cut short, or its {PROGRESS_FILE} was; copy or play \
         that shard again"
    );
    Ok(Piece { path: path.into(), shard, provenance: found.provenance, body: found.body })
}

/// Adds one shard's games of one pairing.
fn copy_pairing(piece: &Piece<Progress>, pairing: usize, writer: &mut GameWriter) -> Result<()> {
    let played = &piece.body.pairings[pairing];
    writer.progress.pairings[pairing].absorb(played);

    let mut rows = 0;
    for file in GameFile::ALL.into_iter().filter(|&file| played.bytes[file] > 0) {
        let start = piece.body.offset(file, pairing);
        copy_bytes(&piece.path.join(file.name()), start..start + played.bytes[file], |chunk| {
            if file == GameFile::Games {
                rows += memchr::memchr_iter(b'\n', chunk).count() as u64;
            }
            writer.append(pairing, file, chunk)
        })?;
    }
    if rows != played.tally.games() {
        return Err(damaged(&piece.path.join(PROGRESS_FILE), "its totals do not fit the games"));
    }
    Ok(())
}

/// The plan of a sweep again, so that its best variant can be tested. Shards may come from anyone,
/// so this starts no program that they name.
fn plan_for_best(
    context: &Context,
    setup: &Setup,
    piece: &Piece<Progress>,
) -> Result<Option<Plan>> {
    let entrants = setup.entrants()?;
    if entrants.comparisons(setup).candidates().is_empty() {
        return Ok(None);
    }
    let mut plan = None;
    if let Some(rules) = piece.body.list.rules
        && !entrants.specs.iter().any(Spec::runs_code)
    {
        let context = Context { chosen_seed: Some(piece.provenance.seed), ..context.under(rules) };
        plan = setup
            .plan(&context, None)
            .ok()
            .filter(|plan| plan.provenance.inputs == piece.provenance.inputs);
    }
    if plan.is_none() {
        context.console.note(
"no best setting is named, since merging runs no outside bot, and none whose files have changed. \
 To test the first in the table, play it with another --seed",
);
    }
    Ok(plan)
}

pub fn merge(context: &Context, shards: &[PathBuf], name: Option<&str>) -> Result<Played> {
    let pieces = complete_set(shards.iter().map(|path| read_shard(path)).collect::<Result<_>>()?)?;
    let first = &pieces[0];
    for piece in &pieces {
        require!(
            piece.body.has_list(&first.body.list),
            "{} and {} list other bots or pairings, so one is damaged; play that shard again",
            first.path.join(PROGRESS_FILE).display(),
            piece.path.join(PROGRESS_FILE).display()
        );
    }

    let mut progress = Progress::new(first.body.list.clone(), None);
    if let Some(name) = name {
        progress.list.name = name.into();
    }
    let _claim = context.folder.claim("tournament", &progress.list.name)?;
    resume::set_aside_unfinished(context, &progress, None)?;

    let mut writer = GameWriter::open(context, first.provenance.clone(), progress)?;
    for pairing in 0..writer.progress.pairings.len() {
        for piece in &pieces {
            copy_pairing(piece, pairing, &mut writer)?;
        }
    }
    for piece in &pieces {
        for (sum, clock) in writer.progress.clocks.iter_mut().zip(&piece.body.clocks) {
            sum.add(*clock);
        }
    }
    let setup = Setup::stored(&first.provenance)?;
    if setup.dealing.deals.is_some() {
        writer.keep_deals(SavedDeals::read(&first.path.join(DEALS_FILE))?.text().as_bytes())?;
    }
    writer.finish(context, plan_for_best(context, &setup, first)?.as_ref())
}
