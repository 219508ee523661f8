//! Checks that the parts of a stored file fit each other, before anything is drawn from it.

use std::collections::BTreeSet;
use std::path::Path;

use super::comparison;
use super::plan::Programme;
use super::progress::Progress;
use super::summary::{Baseline, Pairing, Standing, Summary};
use super::sweep::Dimension;
use crate::arena::tally::Tally;
use crate::bots::spec::quoted;
use crate::error::{Error, bad_input};
use crate::game::Rules;
use crate::store::document::{Document, Provenance};
use crate::store::folder::check_name;
use crate::store::shard::Shard;

/// What does not fit.
type Flaw = &'static str;

/// No real run counts this far. Below it, the sums in these checks are exact.
const LARGEST_COUNT: u64 = 1 << 50;
/// How far two figures that should be equal may differ by rounding.
pub const ROUNDING: f64 = 1e-9;

pub fn damaged(path: &Path, flaw: Flaw) -> Error {
    bad_input!("{} is damaged: {flaw}; play it again", path.display())
}

fn need(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

/// A sum that stops at the largest number instead of overflowing.
fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

fn are_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

pub fn rises(figures: &[f64]) -> bool {
    figures.is_sorted_by(|low, high| *low <= high + ROUNDING)
}

fn of_rules(rules: Rules, provenance: &Provenance) -> Result<(), Flaw> {
    let asked = provenance.settings.get("rules");
    need(asked.is_none_or(|asked| *asked == serde_json::json!(rules)), "it names two rule sets")
}

/// Whether a bot's name has `key=value` in it, and not just the start of a longer value.
fn has_option(name: &str, option: &str) -> bool {
    name.match_indices(option).any(|(start, _)| {
        let rest = &name[start + option.len()..];
        rest.is_empty() || rest.starts_with([':', ' ', '+', '#'])
    })
}

fn of_draw(bots: &[&str], pairings: &[[&str; 2]], sweep: &[Dimension]) -> Result<(), Flaw> {
    need(!pairings.is_empty(), "it has no pairing")?;
    need(are_distinct(bots) && are_distinct(pairings), "a bot or a pairing is listed twice")?;
    let paired: BTreeSet<&&str> = pairings.as_flattened().iter().collect();
    let are_its_bots = paired == bots.iter().collect() && pairings.iter().all(|[a, b]| a != b);
    need(are_its_bots, "its pairings do not fit its bots")?;
    if sweep.is_empty() {
        return Ok(());
    }

    let flaw = "its sweep does not fit its pairings";
    need(sweep.len() <= 2, flaw)?;
    let cells: usize = sweep.iter().map(|dimension| dimension.values.len()).product();
    need(cells == pairings.len(), flaw)?;
    // The last dimension changes fastest. `stride` pairings in a row share a value.
    let mut stride = cells;
    for dimension in sweep {
        let Dimension { option, values } = dimension;
        stride /= values.len();
        let key = option.rsplit('.').next().unwrap_or(option);
        for (index, names) in pairings.iter().enumerate() {
            let value = &values[index / stride % values.len()];
            if dimension.lists_opponents() {
                let [_, opponent] = names;
                need(opponent.starts_with(value), flaw)?;
                continue;
            }
            let option = format!("{key}={}", quoted(value));
            need(names.iter().any(|name| has_option(name, &option)), flaw)?;
        }
    }
    Ok(())
}

fn of_pairing(pairing: &Pairing) -> Result<(), Flaw> {
    let pairs = pairing.deals_by_wins;
    let flaw = "a pairing's games and wins do not add up";
    need((1..LARGEST_COUNT).contains(&total(pairs.0)), flaw)?;
    need(pairing.games == 2 * pairs.deals(), flaw)?;
    need(pairing.wins == [pairs.wins(), pairing.games - pairs.wins()], flaw)?;

    let flaw = "a pairing's win rate, interval or p-value does not fit its wins";
    let [low, high] = pairing.ci95;
    need((pairing.win_rate - pairs.win_rate()).abs() < ROUNDING, flaw)?;
    need(rises(&[0.0, low, pairing.win_rate, high, 1.0]), flaw)?;
    need(rises(&[0.0, pairing.p_value, pairing.p_holm, 1.0]), flaw)
}

fn of_standing(bot: &Standing, pairings: &[Pairing]) -> Result<(), Flaw> {
    let sum = |figures: fn(&Pairing) -> [u64; 2]| {
        let as_a = pairings.iter().filter(|pairing| pairing.a == bot.name);
        let as_b = pairings.iter().filter(|pairing| pairing.b == bot.name);
        total(
            as_a.map(|pairing| figures(pairing)[0]).chain(as_b.map(|pairing| figures(pairing)[1])),
        )
    };
    let adds_up = bot.games == sum(|pairing| [pairing.games; 2])
        && bot.wins == sum(|pairing| pairing.wins)
        && bot.game_points == sum(|pairing| pairing.game_points)
        && bot.forfeits == sum(|pairing| pairing.forfeits)
        && bot.forfeits < LARGEST_COUNT;
    need(adds_up, "a bot's totals do not fit its pairings")?;

    let [low, high] = bot.elo_ci95;
    need(rises(&[-1e9, low, bot.elo, high, 1e9]), "a rating does not fit its interval")
}

fn of_baseline(baseline: &Baseline, pairings: &[Pairing]) -> Result<(), Flaw> {
    let flaw = "its baseline does not fit its pairings";
    let base = pairings.iter().find(|pairing| pairing.a == baseline.bot).ok_or(flaw)?;
    let others: Vec<&Pairing> = pairings.iter().filter(|pairing| pairing.a != base.a).collect();
    need(others.len() == baseline.z_tests.len(), flaw)?;
    for (pairing, test) in others.into_iter().zip(&baseline.z_tests) {
        let difference = pairing.win_rate - base.win_rate;
        need(test.bot == pairing.a && (test.difference - difference).abs() < ROUNDING, flaw)?;
        need(rises(&[0.0, test.p_value, test.p_holm, 1.0]), flaw)?;
    }
    Ok(())
}

pub fn of_summary(document: &Document<Summary>) -> Result<(), Flaw> {
    let summary = &document.body;
    let bots: Vec<&str> = summary.bots.iter().map(|bot| bot.name.as_str()).collect();
    let names: Vec<[&str; 2]> =
        summary.pairings.iter().map(|pairing| [&*pairing.a, &*pairing.b]).collect();
    of_rules(summary.rules, &document.provenance)?;
    of_draw(&bots, &names, &summary.sweep)?;

    for pairing in &summary.pairings {
        of_pairing(pairing)?;
    }
    for bot in &summary.bots {
        of_standing(bot, &summary.pairings)?;
    }
    need(comparison::fits_pairings(summary), "its comparisons do not fit its pairings")?;
    // An older summary gets new verdicts in any case.
    if !document.provenance.is_older() {
        let programme =
            Programme::stored(&document.provenance).map_err(|_| "its settings cannot be read")?;
        let mut judged = summary.clone();
        judged.judge(&programme);
        need(judged == *summary, "a verdict does not fit its figures")?;
    }
    match &summary.baseline {
        Some(baseline) => of_baseline(baseline, &summary.pairings),
        None => Ok(()),
    }
}

fn of_tally(tally: &Tally) -> Result<(), Flaw> {
    let flaw = "a pairing's totals do not add up";
    need(total(tally.pairs.0) < LARGEST_COUNT, flaw)?;
    let batches = &tally.batches.0;
    need(batches.iter().all(|[wins, games]| wins <= games), flaw)?;
    need(total(batches.iter().map(|&[wins, _]| wins)) == tally.pairs.wins(), flaw)?;
    need(total(batches.iter().map(|&[_, games]| games)) == tally.games(), flaw)?;

    // A player scores and moves fewer than 256 times in a game, even in a whole match.
    let figures = tally.counts.0.iter().chain([&tally.game_points, &tally.forfeits]).flatten();
    need(figures.copied().all(|figure| figure <= 256 * tally.games()), flaw)
}

pub fn of_progress(document: &Document<Progress>) -> Result<(), Flaw> {
    let Progress { draw, shard, pairings, clocks, digests } = &document.body;
    let is_whole = pairings.len() == draw.pairings.len()
        && clocks.len() == draw.bots.len()
        && draw.baseline.is_none_or(|baseline| baseline < pairings.len())
        && draw.pairings.as_flattened().iter().all(|&bot| bot < draw.bots.len());
    need(is_whole, "its pairings do not fit its bots")?;
    need(check_name(&draw.name).is_ok(), "its name is not one that a tournament can have")?;
    let bots: Vec<&str> = draw.bots.iter().map(String::as_str).collect();
    of_rules(draw.rules, &document.provenance)?;
    of_draw(&bots, &draw.names().collect::<Vec<_>>(), &draw.sweep)?;

    let bytes = total(pairings.iter().flat_map(|pairing| pairing.bytes.0));
    let times = total(clocks.iter().flat_map(|clock| [clock.moves, clock.spent.as_secs()]));
    need(bytes < LARGEST_COUNT && times < LARGEST_COUNT >> 8, "a length or a time is too large")?;

    let flaw = "its games do not fit its settings";
    let games = document.provenance.settings["games"].as_u64().ok_or(flaw)?;
    let rounds = crate::arena::tournament::rounds_for(games).map_err(|_| flaw)?;
    let share = shard.unwrap_or(Shard::WHOLE).of(rounds);
    for pairing in pairings {
        of_tally(&pairing.tally)?;
        need(pairing.margin_squares.is_none_or(|squares| squares < LARGEST_COUNT), flaw)?;
        let left = (share.end - share.start).checked_sub(pairing.tally.pairs.deals());
        need(left.is_some_and(|left| left == 0 || digests.is_none()), flaw)?;
        let has_rows = pairing.bytes.0.iter().any(|&bytes| bytes > 0);
        need(has_rows == (pairing.tally.games() > 0), flaw)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::arena::tournament::Tournament;
    use crate::bots::Player;
    use crate::input::mutations::fuzz;
    use crate::report::page::Section;
    use crate::stages::tournament::plan::Draw;
    use crate::stages::tournament::rows::GameFile;
    use crate::stages::tournament::summary::Timing;
    use crate::store::document::{DocumentKind, PROGRESS, TOURNAMENT};

    /// A finished sweep with a baseline.
    fn progress() -> Progress {
        let rules = Rules::Vu2019;
        let bots = ["nontrump:p=0", "rand", "nontrump:p=1"];
        let draw = Draw {
            name: "t".into(),
            rules,
            bots: bots.map(String::from).into(),
            pairings: vec![[0, 1], [2, 1]],
            sweep: vec![Dimension { option: "p".into(), values: vec!["0".into(), "1".into()] }],
            sprt: None,
            baseline: Some(0),
            luck: None,
        };
        let players = bots.map(|spec| Player::from_spec(spec, rules).unwrap());
        let mut progress = Progress::new(draw.clone(), None);
        for (played, [a, b]) in progress.pairings.iter_mut().zip(draw.pairings) {
            played.tally = Tournament::new(rules).play(&players[a], &players[b], 20).unwrap();
            played.bytes[GameFile::Games] = 1000;
        }
        progress
    }

    fn programme() -> Programme {
        Programme { games: 20, ..Programme::default() }
    }

    fn summarized(progress: &Progress) -> Summary {
        let tallies: Vec<Tally> = progress.pairings.iter().map(|one| one.tally.clone()).collect();
        let mut summary = Summary::new(&progress.draw, &tallies);
        summary.judge(&programme());
        summary
    }

    fn document<T>(kind: DocumentKind, body: T) -> Document<T> {
        let provenance = Provenance::new(kind, 1, json!(programme()), Default::default());
        Document { provenance, body }
    }

    fn show(summary: &Summary) {
        summary.show(&Timing::default(), &mut Section::new("t", "t"), true);
    }

    #[test]
    fn a_summary_whose_parts_disagree_is_refused() {
        let edits: [fn(&mut Summary); 8] = [
            |summary| summary.pairings[0].verdict = "rand is stronger".into(),
            |summary| summary.sweep[0].values.clear(),
            |summary| summary.sweep[0].values.reverse(),
            |summary| summary.sweep[0].option = "depth".into(),
            |summary| summary.bots.truncate(2),
            |summary| summary.bots[0].wins += 1,
            |summary| summary.pairings[0].win_rate = 0.99,
            |summary| summary.pairings[0].ci95.reverse(),
        ];
        for (index, edit) in edits.into_iter().enumerate() {
            let mut stored = document(TOURNAMENT, summarized(&progress()));
            assert_eq!(of_summary(&stored), Ok(()));
            edit(&mut stored.body);
            assert!(of_summary(&stored).is_err(), "edit {index}");
        }
    }

    #[test]
    fn no_mutation_of_a_summary_makes_it_panic() {
        let sample = document(TOURNAMENT, summarized(&progress())).compact();
        fuzz(&[&String::from_utf8(sample).unwrap()], |text| {
            let stored = Document::<Summary>::parse(text, "", TOURNAMENT)?;
            of_summary(&stored).map_err(|flaw| damaged(Path::new(""), flaw))?;
            show(&stored.body);
            Ok::<(), Error>(())
        });
    }

    #[test]
    fn no_mutation_of_a_progress_file_makes_it_panic() {
        let sample = document(PROGRESS, progress()).compact();
        fuzz(&[&String::from_utf8(sample).unwrap()], |text| {
            let stored = Document::<Progress>::parse(text, "", PROGRESS)?;
            of_progress(&stored).map_err(|flaw| damaged(Path::new(""), flaw))?;
            show(&summarized(&stored.body));
            Ok::<(), Error>(())
        });
    }
}
