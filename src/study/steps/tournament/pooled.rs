//! A tournament that was played once for each training of its models, taken as one.

use super::figures::Recorder;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::tournament::summary::{Pairing, Summary};
use crate::stats::estimate::Estimate;
use crate::stats::paired::Pairs;
use crate::stats::{NO_VERDICT, holm, sample};

/// One pairing over all repeats.
pub struct Pooled {
    pub a: String,
    pub b: String,
    pub win_rate: Estimate,
    pub p_value: f64,
    /// Corrected for the number of pairings.
    pub p_holm: f64,
    /// The mean of each side.
    pub game_points: [f64; 2],
}

/// The win rate and its uncorrected p-value.
///
/// The spread between the repeats shows the luck of training. But a few repeats can agree by
/// chance, so the result is never taken as surer than all their games together make it.
fn win_rate_over(repeats: &[&Pairing]) -> (Estimate, f64) {
    if let [only] = repeats {
        return (only.estimate(), only.p_value);
    }
    let mut all_deals = Pairs::default();
    for repeat in repeats {
        for (sum, deals) in all_deals.0.iter_mut().zip(repeat.deals_by_wins.0) {
            *sum += deals;
        }
    }
    let rates: Vec<f64> = repeats.iter().map(|repeat| repeat.win_rate).collect();
    let estimate = Estimate::of_shares(&rates).at_least_as_wide_as(all_deals.interval());
    (estimate, sample::p_value(&rates, 0.5).max(all_deals.p_value()))
}

/// The summaries are those of the repeats, so all have the same pairings.
pub fn pool(summaries: &[&Summary]) -> Vec<Pooled> {
    let mut pooled = Vec::new();
    let mut p_values = Vec::new();
    for (index, first) in summaries[0].pairings.iter().enumerate() {
        let repeats: Vec<&Pairing> = summaries.iter().map(|one| &one.pairings[index]).collect();
        let mean_points = |side: usize| {
            let points: Vec<f64> = repeats.iter().map(|one| one.game_points[side] as f64).collect();
            sample::mean(&points)
        };
        let (win_rate, p_value) = win_rate_over(&repeats);
        p_values.push(p_value);
        pooled.push(Pooled {
            a: first.a.clone(),
            b: first.b.clone(),
            win_rate,
            p_value,
            p_holm: p_value,
            game_points: [mean_points(0), mean_points(1)],
        });
    }

    for (pairing, corrected) in pooled.iter_mut().zip(holm::adjust(&p_values)) {
        pairing.p_holm = corrected;
    }
    pooled
}

pub fn sheet(recorder: &Recorder, pairings: &[Pooled]) -> Sheet {
    let mut rows = Vec::new();
    for Pooled { a, b, win_rate, p_value, p_holm, .. } in pairings {
        let verdict = recorder.verdict([a, b], &[], win_rate.value - 0.5, [*p_value, *p_holm]);
        let is_tested = !verdict.starts_with(NO_VERDICT);
        rows.push(row![
            a,
            b,
            Cell::Rate(win_rate.value),
            Cell::RateRange(win_rate.ends()),
            is_tested.then_some(Cell::PValue(*p_holm)),
            verdict,
        ]);
    }
    Sheet::new(["a", "b", "a wins", "95% interval", "p (Holm)", "verdict"], rows)
}
