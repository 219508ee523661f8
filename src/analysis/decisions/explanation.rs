//! All that is found out about a bot in a tournament.

use super::lines::Line;
use crate::stats::Estimate;
use std::collections::BTreeSet;

use serde::Serialize;

use super::habits::{self, HabitRow};
use super::jury::JudgedDeal;
use super::rounds::ByRound;
use crate::analysis::{Appearance, Costs, Grouping, Weakness, WinRates, WorstDecision};
use crate::arena::SpecialConditions;
use crate::game::Rules;

/// The figures of one bot.
#[derive(Serialize)]
pub struct Profile {
    pub bot: String,
    pub opponents: Vec<String>,
    pub games: usize,
    /// More than the games if those are matches.
    pub deals: usize,
    pub forfeits: usize,
    /// The share of the deals that it won.
    pub win_rate: f64,
    pub ci95: Option<[f64; 2]>,
    #[serde(flatten)]
    pub costs: Costs,
    pub habits: Vec<HabitRow>,
    pub win_rates: Vec<WinRates>,
}

impl Profile {
    pub fn new(bot: &str, deals: &[JudgedDeal], groupings: &[Grouping], rules: Rules) -> Self {
        let appearances: Vec<Appearance> = deals.iter().map(|judged| judged.appearance).collect();
        let mut opponents = BTreeSet::new();
        let mut wins = ByRound::default();
        for appearance in &appearances {
            opponents.insert(&appearance.deal.bots[appearance.seat.other()]);
            wins.add(appearance.deal.round, appearance.has_won().into());
        }

        let win_rate = wins.share().unwrap_or(0.0.into());
        Self {
            bot: bot.into(),
            opponents: opponents.into_iter().cloned().collect(),
            games: appearances.iter().filter(|it| it.deal.place_in_match == 0).count(),
            deals: appearances.len(),
            forfeits: appearances.iter().filter(|it| it.has_forfeited()).count(),
            win_rate: win_rate.value,
            ci95: win_rate.ci95,
            costs: Costs::of(deals, rules),
            habits: habits::compare(deals),
            win_rates: groupings.iter().map(|grouping| grouping.win_rates(&appearances)).collect(),
        }
    }
}

/// How the decisions of phase one were judged.
#[derive(Serialize)]
pub struct Judging {
    pub bot: String,
    /// The bot that played the worlds out.
    pub stand_in: &'static str,
    pub worlds: u32,
    pub seed: u64,
}

/// Two bots on the same cards. Each difference is the explained bot's figure less the other's.
pub struct Versions {
    pub win_rate: Estimate,
    /// The game points a deal that the decisions of each one's opponents cost them.
    pub opponents_lose: [Estimate; 2],
    pub opponents_difference: Estimate,
}

impl Versions {
    /// `opponents` has the other side of each of the `bots`' deals.
    pub fn new(bots: [&[JudgedDeal]; 2], opponents: [&[JudgedDeal]; 2]) -> Self {
        let by_round = |deals: &[JudgedDeal], amount: fn(&JudgedDeal) -> f64| {
            let mut sums = ByRound::default();
            deals.iter().for_each(|judged| sums.add(judged.appearance.deal.round, amount(judged)));
            sums
        };
        let [own, other] = bots.map(|deals| by_round(deals, |one| one.appearance.has_won().into()));
        let costs = opponents
            .map(|deals| by_round(deals, |one| one.assessments.iter().map(|it| it.cost).sum()));
        Self {
            win_rate: own.share_less(&other),
            opponents_lose: costs.each_ref().map(ByRound::mean),
            opponents_difference: costs[0].mean_less(&costs[1]),
        }
    }
}

pub struct Explanation {
    pub tournament: String,
    pub rules: Rules,
    /// How many games of the bot the tournament has. Fewer may have been looked at.
    pub stored_games: u64,
    pub conditions: SpecialConditions,
    pub judging: Judging,
    pub profile: Profile,
    /// The bot that it is compared with.
    pub beside: Profile,
    /// Whether that is its opponents in the same games, and not another bot in games of its own.
    pub is_beside_opponent: bool,
    /// Its costs less the other's.
    pub differences: Costs,
    /// Present if it is compared with another bot in games of its own.
    pub versions: Option<Versions>,
    pub costliest: Vec<Weakness>,
    /// Empty unless the tournament recorded what chose its moves.
    pub lines: Vec<Line>,
    /// The CSV table of all its decisions.
    pub decisions: Vec<u8>,
    /// Those of phase one, then those of phase two.
    pub worst: Vec<WorstDecision>,
}
