//! Test games that find what is wrong with a bot before a real run does.

use std::ops::ControlFlow;

use serde::Serialize;

use super::context::Context;
use super::players::{self, Lineup};
use crate::arena::dealer::Dealer;
use crate::arena::referee::Clock;
use crate::arena::round::{Conditions, GameResult};
use crate::arena::tournament::{Hall, rounds_for};
use crate::bots::Forfeit;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::game::{Move, Rules};
use crate::random::Purpose;

/// After so many forfeits the point is made.
const ENOUGH_FAULTS: usize = 3;

#[derive(Serialize)]
pub struct Fault {
    pub deal: u64,
    /// The moves before it.
    pub moves: Vec<Move>,
    pub reason: String,
    pub stderr: String,
}

#[derive(Default, Serialize)]
pub struct Trial {
    pub rules: Rules,
    pub games: usize,
    pub wins: usize,
    pub seconds_per_move: f64,
    /// Whether a new process plays the later deals alike without having played the earlier ones.
    pub repeats: bool,
    pub forfeits: Vec<Fault>,
}

pub fn trial(context: &Context, spec: Spec, games: u64) -> Result<Trial> {
    let rounds = rounds_for(games)?;
    let Lineup { players, rules, .. } = players::lineup(context, &[spec, Spec::parse("rand")?])?;
    let conditions = Conditions::of_deals(Dealer::new(rules, context.seed(), Purpose::Tuning));
    let (mut forfeits, mut clock) = (Vec::new(), Clock::default());
    let mut play = |first: u64, forfeits: &mut Vec<Fault>| {
        let mut results: Vec<GameResult> = Vec::new();
        let played =
            Hall::new(conditions, &players, 1).play([0, 1], first..rounds, |rounds, [own, _]| {
                clock.add(own);
                for round in rounds {
                    results.extend(round.games);
                    let faults = round.kept.iter().filter_map(|kept| {
                        Some((kept.game.moves().to_vec(), kept.forfeit.clone()?))
                    });
                    forfeits.extend(faults.map(|(moves, Forfeit { reason, stderr })| Fault {
                        deal: round.number,
                        moves,
                        reason,
                        stderr,
                    }));
                }
                Ok(if forfeits.len() >= ENOUGH_FAULTS {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            });
        played.map(|()| results)
    };
    let results = play(0, &mut forfeits)?;
    let repeats = forfeits.is_empty() && results.ends_with(&play(rounds / 2, &mut forfeits)?);
    let (wins, seconds_per_move) = (
        results.iter().filter(|game| game.winner() == 0).count(),
        clock.spent.as_secs_f64() / clock.moves.max(1) as f64,
    );
    Ok(Trial { rules, games: results.len(), wins, seconds_per_move, repeats, forfeits })
}
