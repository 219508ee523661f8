//! Checks that the parts of a stored file fit each other, before anything is drawn from it.

use super::standings::counts_for;
use std::collections::BTreeSet;
use std::path::Path;

use super::comparison;
use super::comparison::checks::is_sound_test;
use crate::bots::quoted;
use crate::error::{Error, bad_input};
use crate::game::Rules;
use crate::results::{Baseline, Dimension, Pairing, Setup, Standing, Summary};
use crate::store::{Document, Provenance};

/// What does not fit.
pub type Flaw = &'static str;

/// No real run counts this far. Below it, the sums in these checks are exact.
pub const LARGEST_COUNT: u64 = 1 << 50;
/// How far two figures that should be equal may differ by rounding.
pub const ROUNDING: f64 = 1e-9;

pub fn damaged(path: &Path, flaw: Flaw) -> Error {
    bad_input!("{} is damaged: {flaw}; play it again", path.display())
}

pub fn need(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

/// A sum that stops at the largest number instead of overflowing.
pub fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

fn are_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

pub fn rises(figures: &[f64]) -> bool {
    figures.is_sorted_by(|low, high| *low <= high + ROUNDING)
}

pub fn of_rules(rules: Option<Rules>, provenance: &Provenance) -> Result<(), Flaw> {
    let asked = provenance.settings.get("rules");
    need(asked.is_none_or(|asked| *asked == serde_json::json!(rules)), "it names two rule sets")
}

/// Whether a bot's name has `key=value` in it, and not just the start of a longer value.
pub fn has_option(name: &str, option: &str) -> bool {
    name.match_indices(option).any(|(start, _)| {
        let rest = &name[start + option.len()..];
        rest.is_empty() || rest.starts_with([':', ' ', '+', '#'])
    })
}

pub fn of_list(bots: &[&str], pairings: &[[&str; 2]], sweep: &[Dimension]) -> Result<(), Flaw> {
    need(!pairings.is_empty(), "it has no pairing")?;
    need(are_distinct(bots) && are_distinct(pairings), "a bot or a pairing is listed twice")?;
    let paired: BTreeSet<&&str> = pairings.as_flattened().iter().collect();
    let are_its_bots = paired == bots.iter().collect() && pairings.iter().all(|[a, b]| a != b);
    need(are_its_bots, "its pairings do not fit its bots")?;
    if sweep.is_empty() {
        return Ok(());
    }

    let flaw = "its sweep does not fit its pairings";
    let cells = sweep.iter().map(|dimension| dimension.values.len()).fold(1, usize::saturating_mul);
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

    need((pairing.win_rate - pairs.win_rate()).abs() < ROUNDING, flaw)?;
    need(is_sound_test(pairing.win_rate, &pairing.test), flaw)
}

/// `forfeiters` are the bots whose games count for no other.
fn of_standing(bot: &Standing, pairings: &[Pairing], forfeiters: &[String]) -> Result<(), Flaw> {
    let sum = |figures: fn(&Pairing) -> [u64; 2], forfeiters| {
        let mut sum = 0_u64;
        for pairing @ Pairing { a, b, .. } in pairings {
            for (side, [own, other]) in [[a, b], [b, a]].into_iter().enumerate() {
                if *own == bot.name && counts_for(own, other, forfeiters) {
                    sum = sum.saturating_add(figures(pairing)[side]);
                }
            }
        }
        sum
    };
    let adds_up = bot.games == sum(|pairing| [pairing.games; 2], forfeiters)
        && bot.wins == sum(|pairing| pairing.wins, forfeiters)
        && bot.game_points == sum(|pairing| pairing.game_points, forfeiters)
        && bot.forfeits == sum(|pairing| pairing.forfeits, &[])
        && bot.forfeits < LARGEST_COUNT;
    need(adds_up, "a bot's totals do not fit its pairings")?;

    let Some((elo, [low, high])) = bot.elo.zip(bot.elo_ci95) else { return Ok(()) };
    need(rises(&[-1e9, low, elo, high, 1e9]), "a rating does not fit its interval")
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
    need(summary.rules.is_some() != summary.engine.is_some(), "it names no rule set")?;
    of_list(&bots, &names, &summary.sweep)?;

    for pairing in &summary.pairings {
        of_pairing(pairing)?;
    }
    for bot in &summary.bots {
        of_standing(bot, &summary.pairings, &summary.forfeiters)?;
    }
    need(comparison::fits_pairings(summary), "its comparisons do not fit its pairings")?;
    // An older summary gets new verdicts in any case.
    if !document.provenance.is_older() {
        let setup =
            Setup::stored(&document.provenance).map_err(|_| "its settings cannot be read")?;
        let mut judged = summary.clone();
        judged.judge(&setup);
        need(judged == *summary, "a verdict does not fit its figures")?;
    }
    match &summary.baseline {
        Some(baseline) => of_baseline(baseline, &summary.pairings),
        None => Ok(()),
    }
}
