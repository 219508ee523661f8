//! Whether the comparisons in a stored summary fit its pairings and themselves.

use crate::results::Best;
use std::collections::BTreeMap;

use crate::results::tournament::consistency::{ROUNDING, rises};
use crate::results::{Difference, Gap, Margin, Significance, Summary, TestedRate};

struct Checker<'a> {
    has_unequal_pairings: bool,
    /// Each bot's result against each opponent that it met, in the tournament's measure.
    results: BTreeMap<[&'a str; 2], f64>,
}

fn is_sound(margin: &Margin) -> bool {
    let [low, high] = margin.ci95;
    rises(&[low, margin.mean, high]) && rises(&[0.0, margin.p_value, margin.p_holm, 1.0])
}

/// Whether a figure lies in its interval, and that between 0 and 1.
pub fn is_sound_test(value: f64, test: &Significance) -> bool {
    let [low, high] = test.ci95;
    rises(&[0.0, low, value, high, 1.0]) && rises(&[0.0, test.p_value, test.p_holm, 1.0])
}

fn is_sound_rate(rate: &TestedRate) -> bool {
    is_sound_test(rate.win_rate, &rate.test)
}

fn is_sound_gap(Gap { difference, test }: &Gap) -> bool {
    rises(&[test.ci95[0], *difference, test.ci95[1]])
        && rises(&[0.0, test.p_value, test.p_holm, 1.0])
}

impl Checker<'_> {
    fn mean_result(&self, bot: &str, opponents: &[String]) -> Option<f64> {
        let mut sum = 0.0;
        for opponent in opponents {
            sum += self.results.get(&[bot, opponent.as_str()])?;
        }
        Some(sum / opponents.len() as f64)
    }

    /// A sequential test or a withdrawal leaves only some deals to compare, so any figure may then be right.
    fn agrees(&self, found: f64, expected: f64) -> bool {
        self.has_unequal_pairings || (found - expected).abs() < ROUNDING
    }

    fn difference(&self, found: &Difference) -> bool {
        let names = [found.bot.as_str(), &found.baseline];
        let [Some(own), Some(base)] = names.map(|bot| self.mean_result(bot, &found.against)) else {
            return false;
        };
        self.agrees(found.plain.difference, own - base)
            && is_sound_gap(&found.plain)
            && found.card_point_margin.iter().all(is_sound)
            && is_sound(&found.game_point_margin)
            && found.adjusted.iter().all(|adjusted| is_sound_gap(&adjusted.result))
            && found.by_opponent.iter().all(|part| self.difference(part))
    }
}

pub fn fits_pairings(summary: &Summary) -> bool {
    let measure = summary.measure;
    let mut results = BTreeMap::new();
    for pairing in &summary.pairings {
        let result = pairing.measured(measure).value;
        results.insert([&*pairing.a, &*pairing.b], result);
        results.insert([&*pairing.b, &*pairing.a], 2.0 * measure.even() - result);
    }
    let has_unequal_pairings = summary.is_sequential() || !summary.forfeiters.is_empty();
    let checker = Checker { has_unequal_pairings, results };

    let pairings_fit = summary.pairings.iter().all(|pairing| {
        pairing.game_point_margin.iter().chain(&pairing.card_point_margin).all(is_sound)
            && pairing.adjusted.iter().all(|adjusted| is_sound_rate(&adjusted.result))
    });
    let together_fits = summary.together.iter().all(|one| {
        let expected = checker.mean_result(&one.bot, &one.against);
        expected.is_some_and(|expected| checker.agrees(one.measured(measure).value, expected))
            && is_sound_rate(&one.plain)
            && one.adjusted.iter().all(|adjusted| is_sound_rate(&adjusted.result))
    });
    let effects_fit = summary
        .effects
        .iter()
        .all(|effect| summary.sweep.iter().any(|dimension| dimension.option == effect.option));
    let differences_fit = summary.differences.iter().all(|one| checker.difference(one));
    let best_fits = summary.best.iter().all(|Best { result, .. }| {
        checker.mean_result(&result.bot, &result.against).is_some() && is_sound_rate(&result.plain)
    });
    pairings_fit && best_fits && together_fits && effects_fit && differences_fit
}
