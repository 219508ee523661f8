//! Checks that the parts of a `progress.json` fit each other, before a run goes on from it.

use crate::arena::Tally;
use crate::results::tournament::consistency::{need, of_list, of_rules, total};
use crate::results::{Flaw, LARGEST_COUNT};
use crate::stages::Progress;
use crate::store::{Document, Shard, check_name};

fn of_tally(tally: &Tally, has_own_engine: bool) -> Result<(), Flaw> {
    let flaw = "a pairing's totals do not add up";
    need(total(tally.pairs.0) < LARGEST_COUNT, flaw)?;
    let batches = &tally.batches.0;
    need(batches.iter().all(|[wins, games]| wins <= games), flaw)?;
    need(total(batches.iter().map(|&[wins, _]| wins)) == tally.pairs.wins(), flaw)?;
    need(total(batches.iter().map(|&[_, games]| games)) == tally.games(), flaw)?;

    // A player scores and moves fewer than 256 times in a game, even in a whole match.
    let figures = tally.counts.0.iter().chain([&tally.forfeits]).flatten();
    need(figures.copied().all(|figure| figure <= 256 * tally.games()), flaw)?;
    let most_points = if has_own_engine { u64::MAX >> 16 } else { 256 * tally.games() };
    need(tally.game_points.iter().all(|&points| points <= most_points), flaw)
}

pub fn of_progress(document: &Document<Progress>) -> Result<(), Flaw> {
    let Progress { list, shard, pairings, clocks, digests, .. } = &document.body;
    let is_whole = pairings.len() == list.pairings.len()
        && clocks.len() == list.bots.len()
        && list.baseline.is_none_or(|baseline| baseline < pairings.len())
        && list.pairings.as_flattened().iter().all(|&bot| bot < list.bots.len());
    need(is_whole, "its pairings do not fit its bots")?;
    need(check_name(&list.name).is_ok(), "its name is not one that a tournament can have")?;
    let bots: Vec<&str> = list.bots.iter().map(String::as_str).collect();
    of_rules(list.rules, &document.provenance)?;
    of_list(&bots, &list.names().collect::<Vec<_>>(), &list.sweep)?;

    let bytes = total(pairings.iter().flat_map(|pairing| pairing.bytes.0));
    let times = total(clocks.iter().flat_map(|clock| [clock.moves, clock.spent.as_secs()]));
    need(bytes < LARGEST_COUNT && times < LARGEST_COUNT >> 8, "a length or a time is too large")?;

    let flaw = "its games do not fit its settings";
    let games = document.provenance.settings["games"].as_u64().ok_or(flaw)?;
    let rounds = crate::arena::tournament::rounds_for(games).map_err(|_| flaw)?;
    let share = shard.unwrap_or(Shard::WHOLE).of(rounds);
    for pairing in pairings {
        of_tally(&pairing.tally, list.engine.is_some())?;
        let pairs = pairing.tally.pairs;
        need(pairing.totals.iter().all(|totals| totals.fit(pairs.deals(), pairs.wins())), flaw)?;
        let left = (share.end - share.start).checked_sub(pairing.tally.pairs.deals());
        need(left.is_some_and(|left| left == 0 || digests.is_none()), flaw)?;
        let has_rows = pairing.bytes.0.iter().any(|&bytes| bytes > 0);
        need(has_rows == (pairing.tally.games() > 0), flaw)?;
    }
    Ok(())
}
