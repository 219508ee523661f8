//! Picks the best variant of a sweep, and plays it again. Its first result is partly the luck that
//! made it the best.

use super::plan::Plan;
use crate::error::Result;
use crate::results::tournament::{comparison, sweep};
use crate::results::{Best, Pairing, Summary};
use crate::stages::Context;
use crate::stats::Scores;

/// The pairings of the best variant, or of the first of several that are level.
fn pick<'a>(plan: &'a Plan, summary: &Summary) -> Option<&'a Vec<usize>> {
    let circumstances = summary.circumstances();
    let has_played = |&pairing: &usize| {
        let Pairing { a, b, .. } = &summary.pairings[pairing];
        circumstances.forfeit_of([&**a, &**b].into_iter()).is_none()
    };
    let merit = |variant: &[usize]| {
        let results =
            variant.iter().map(|&one| summary.pairings[one].measured(summary.measure).value);
        // Who was dropped from a race has lost it.
        let stamina = if summary.is_race { summary.pairings[variant[0]].games } else { 0 };
        (stamina, results.sum::<f64>())
    };
    let sound = plan.candidates.iter().filter(|variant| variant.iter().all(has_played));
    sound.reduce(|best, next| if merit(next) > merit(best) { next } else { best })
}

pub fn retest(context: &Context, plan: &Plan, summary: &Summary) -> Result<Option<Best>> {
    let Some(pairings) = pick(plan, summary) else { return Ok(None) };
    if plan.saved_deals.is_some() {
        context
            .console
            .note("no best setting is named, since --deals has no fresh deals to test it on");
        return Ok(None);
    }

    let bar =
        context.console.bar("testing the best", plan.setup.games * pairings.len() as u64, "games");
    let mut all_scores = Vec::new();
    let mut forfeits = [0; 2];
    for &pairing in pairings {
        let scores = all_scores.push_mut(Scores::default());
        plan.arena(context).for_each(
            plan.list.pairings[pairing],
            plan.rounds..2 * plan.rounds,
            |round| {
                round.add_to(scores);
                round.forfeits().for_each(|(side, ..)| forfeits[side] += 1);
                bar.inc(2);
            },
        )?;
    }

    let bot = &summary.pairings[pairings[0]].a;
    let against: Vec<String> =
        pairings.iter().map(|&one| summary.pairings[one].b.clone()).collect();
    let values = summary.sweep.iter().zip(sweep::values_of(&summary.sweep, pairings[0]));
    let own = values.filter(|(dimension, _)| !dimension.varies_opponent());
    Ok(Some(Best {
        settings: own.map(|(dimension, value)| (dimension.option.clone(), value.into())).collect(),
        result: comparison::retested(summary, &plan.setup, bot, &against, &all_scores),
        forfeits,
    }))
}
