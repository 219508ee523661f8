//! What a tournament found, with the uncertainty of each figure.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::arena::referee::Clock;
use crate::arena::tally::Tally;
use crate::bots::Player;
use crate::game::Rules;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::paired::Pairs;
use crate::stats::{ALPHA, holm};

/// Rates are fractions, for `a`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub a: String,
    pub b: String,
    pub games: u64,
    pub wins: [u64; 2],
    pub game_points: [u64; 2],
    pub forfeits: [u64; 2],
    pub deals_by_wins: Pairs,
    pub win_rate: f64,
    pub ci95: [f64; 2],
    pub p_value: f64,
    pub p_holm: f64,
    pub verdict: String,
}

/// One bot's totals over all its pairings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub game_points: u64,
    pub marriages: u64,
    pub exchanges: u64,
    pub closings: u64,
    pub forfeits: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub rules: Rules,
    pub pairings: Vec<Pairing>,
    pub bots: Vec<Standing>,
}

/// Each bot's mean time for a move, in the order of the summary.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    pub seconds_per_move: Vec<(String, f64)>,
}

impl Timing {
    pub fn new(players: &[Player], clocks: &[Clock]) -> Self {
        let mean = |clock: &Clock| clock.spent.as_secs_f64() / clock.moves.max(1) as f64;
        Self {
            seconds_per_move: players
                .iter()
                .zip(clocks)
                .map(|(player, clock)| (player.name().into(), mean(clock)))
                .collect(),
        }
    }
}

/// A finding in plain words, given a corrected p-value.
pub fn verdict(names: [&str; 2], win_rate: f64, p_value: f64) -> String {
    if p_value < ALPHA {
        format!("{} is stronger", names[usize::from(win_rate < 0.5)])
    } else {
        "no clear difference".into()
    }
}

impl Summary {
    pub fn new(plan: &Plan, tallies: &[Tally]) -> Self {
        let adjusted = holm::adjust(&tallies.iter().map(Tally::p_value).collect::<Vec<_>>());
        let mut bots: Vec<Standing> =
            plan.players.iter().map(|player| Standing { name: player.name().into(), ..Standing::default() }).collect();
        let mut pairings = Vec::new();
        for ((players, tally), p_holm) in plan.pairings.iter().zip(tallies).zip(adjusted) {
            for (side, &player) in players.iter().enumerate() {
                let bot = &mut bots[player];
                bot.games += tally.games();
                bot.wins += tally.wins()[side];
                bot.game_points += tally.game_points[side];
                bot.marriages += tally.marriages[side];
                bot.exchanges += tally.exchanges[side];
                bot.closings += tally.closings[side];
                bot.forfeits += tally.forfeits[side];
            }
            let names = players.map(|player| plan.players[player].name());
            pairings.push(Pairing {
                a: names[0].into(),
                b: names[1].into(),
                games: tally.games(),
                wins: tally.wins(),
                game_points: tally.game_points(),
                forfeits: tally.forfeits(),
                deals_by_wins: tally.pairs,
                win_rate: tally.win_rate(),
                ci95: tally.ci95(),
                p_value: tally.p_value(),
                p_holm,
                verdict: verdict(names, tally.win_rate(), p_holm),
            });
        }
        Self { name: plan.name.clone(), rules: plan.conditions.dealer.rules, pairings, bots }
    }

    pub fn pairings_sheet(&self) -> Sheet {
        let rows = self.pairings.iter().map(|pairing| {
            row![
                &pairing.a,
                &pairing.b,
                Cell::Score(pairing.wins),
                Cell::Score(pairing.game_points),
                Cell::Rate(pairing.win_rate),
                Cell::RateRange(pairing.ci95),
                Cell::PValue(pairing.p_holm),
                &pairing.verdict,
            ]
        });
        let p = if self.pairings.len() > 1 { "p (Holm)" } else { "p" };
        Sheet::new(["a", "b", "wins", "game points", "a wins", "95% interval", p, "verdict"], rows)
    }

    /// The bots, with the best first.
    pub fn standings_sheet(&self, timing: &Timing) -> Sheet {
        let rate = |bot: &Standing| bot.wins as f64 / bot.games as f64;
        let mut order: Vec<(&Standing, f64)> =
            self.bots.iter().zip(timing.seconds_per_move.iter().map(|(_, seconds)| *seconds)).collect();
        order.sort_by(|a, b| rate(b.0).total_cmp(&rate(a.0)));
        let rows = order.into_iter().map(|(bot, seconds)| {
            let time = Cell::Number(1e6 * seconds, 2);
            row![
                &bot.name,
                bot.games,
                Cell::Rate(rate(bot)),
                bot.game_points,
                bot.marriages,
                bot.exchanges,
                bot.closings,
                time
            ]
        });
        Sheet::new(["bot", "games", "won", "game points", "marriages", "exchanges", "closings", "µs a move"], rows)
    }
}
