//! `--race`: a sweep's variants play in heats, and those that fall behind play no more.

use std::ops::ControlFlow;

use super::plan::Plan;
use crate::arena::{Clock, Round};
use crate::error::Result;
use crate::stages::Context;
use crate::stats::{Blend, Scores};

/// From so many variants on, at most half of them go on from each heat.
pub const LARGE_GRID: usize = 16;

/// By the end of each heat, a variant has played one part in so many of the deals.
const HEATS: [u64; 5] = [16, 8, 4, 2, 1];

/// Nobody is dropped on fewer deals.
const FEWEST_DEALS: u64 = 20;

/// A variant is clearly behind the leader if their difference has a smaller p-value.
const CLEARLY: f64 = 0.01;

/// What one pairing has played.
#[derive(Clone, Default)]
pub struct RacedGames {
    pub rounds: Vec<Round>,
    pub clocks: [Clock; 2],
    scores: Scores,
}

/// The variants that go on after a heat, the leader first. Each is the list of its pairings.
fn survivors<'a>(
    plan: &Plan,
    mut running: Vec<&'a [usize]>,
    raced: &[RacedGames],
) -> Vec<&'a [usize]> {
    let measure = plan.setup.measure;
    let blend = |variant: &[usize]| {
        Blend::mean_of(&Vec::from_iter(variant.iter().map(|&pairing| &raced[pairing].scores)))
    };
    let mut results: Vec<_> =
        running.iter().map(|&one| (blend(one).mean(measure).value, one)).collect();
    results.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    running = results.into_iter().map(|(_, variant)| variant).collect();

    if plan.candidates.len() >= LARGE_GRID {
        running.truncate((running.len() / 2).max(2));
    }
    let leader = blend(running[0]);
    running
        .retain(|variant| blend(variant).plus(-1.0, &leader).mean(measure).p_value(0.0) >= CLEARLY);
    running
}

/// The games of each pairing.
pub fn run(context: &Context, plan: &Plan) -> Result<Vec<RacedGames>> {
    let arena = plan.arena(context);
    let mut raced = vec![RacedGames::default(); plan.list.pairings.len()];
    let mut running: Vec<&[usize]> = plan.candidates.iter().map(Vec::as_slice).collect();
    let mut played = 0;
    for parts in HEATS {
        let end = (plan.rounds / parts).max(FEWEST_DEALS).min(plan.rounds);
        if end == played || running.len() == 1 {
            continue;
        }
        let pairings = running.concat();
        let task = format!("racing {} settings", running.len());
        let bar = context.console.bar(task, 2 * (end - played) * pairings.len() as u64, "games");
        for pairing in pairings {
            let games = &mut raced[pairing];
            arena.play(plan.list.pairings[pairing], played..end, |rounds, clocks| {
                games.rounds.extend_from_slice(rounds);
                rounds.iter().for_each(|round| round.add_to(&mut games.scores));
                games.clocks.iter_mut().zip(clocks).for_each(|(sum, clock)| sum.add(clock));
                bar.inc(2 * rounds.len() as u64);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        played = end;
        running = survivors(plan, running, &raced);
    }
    Ok(raced)
}
