//! Each bot's totals, rating and place. The games of a bot that mostly forfeited count for no other bot.

use serde::{Deserialize, Serialize};

use crate::arena::{Counts, Tally};
use crate::results::PairingList;
use crate::stats::{Estimate, rating};

/// One bot's totals over its pairings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub game_points: u64,
    /// A counter that is newer than a stored summary is absent from it.
    #[serde(flatten)]
    pub counted: Counts<Option<u64>>,
    /// In all its pairings.
    pub forfeits: u64,
    /// Absent if it forfeited most games, or met only such bots.
    pub elo: Option<f64>,
    pub elo_ci95: Option<[f64; 2]>,
    /// In a round robin, by rating and from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    /// In a round robin, the bots whose ratings do not clearly differ from its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level_with: Option<Vec<String>>,
}

impl Standing {
    /// What was counted of the bot's moves, by name.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.counted.by_name().filter_map(|(name, count)| Some((name, count?)))
    }

    pub fn rating(&self) -> Option<Estimate> {
        Some(Estimate::within(self.elo?, self.elo_ci95?))
    }

    fn add(&mut self, tally: &Tally, side: usize) {
        self.games += tally.games();
        self.wins += tally.wins()[side];
        self.game_points += tally.game_points[side];
        for (sum, counts) in self.counted.0.iter_mut().zip(tally.counts.0) {
            *sum = Some(sum.unwrap_or(0) + counts[side]);
        }
    }
}

/// Whether a bot's games against an opponent count for its totals.
pub fn counts_for(bot: &String, opponent: &String, forfeiters: &[String]) -> bool {
    forfeiters.contains(bot) || !forfeiters.contains(opponent)
}

/// `counted` has the pairings that ratings come from.
fn add_ratings(
    bots: &mut [Standing],
    counted: &[([usize; 2], &Tally)],
    list: &PairingList,
    is_round_robin: bool,
) {
    let mut rated: Vec<usize> = counted.iter().flat_map(|(players, _)| *players).collect();
    rated.sort_unstable();
    rated.dedup();
    if rated.is_empty() {
        return;
    }
    let number = |bot| rated.partition_point(|&other| other < bot);
    let results: Vec<_> =
        counted.iter().map(|(players, tally)| (players.map(number), &tally.batches)).collect();
    let ratings = rating::rate(rated.len(), &results);
    for (&bot, rating) in rated.iter().zip(&ratings) {
        bots[bot].elo = Some(rating.elo);
        bots[bot].elo_ci95 = Some(rating.ci95);
        // Equal results can give ratings that differ by rounding.
        let better = ratings.iter().filter(|other| other.elo > rating.elo + 1e-6).count();
        bots[bot].place = is_round_robin.then_some(better + 1);
    }

    // Stopping when a result looks clear makes the p-values too small.
    if is_round_robin && list.sprt.is_none() {
        for &bot in &rated {
            bots[bot].level_with = Some(Vec::new());
        }
        for pair in rating::level_pairs(rated.len(), &results) {
            let [a, b] = pair.map(|player| rated[player]);
            bots[a].level_with.get_or_insert_default().push(list.bots[b].clone());
            bots[b].level_with.get_or_insert_default().push(list.bots[a].clone());
        }
    }
}

pub fn standings(
    list: &PairingList,
    tallies: &[Tally],
    forfeiters: &[String],
    is_round_robin: bool,
) -> Vec<Standing> {
    let blank = |name: &String| Standing {
        name: name.clone(),
        counted: Counts([Some(0); _]),
        ..Standing::default()
    };
    let mut bots: Vec<Standing> = list.bots.iter().map(blank).collect();
    let mut counted = Vec::new();
    for (&[a, b], tally) in list.pairings.iter().zip(tallies) {
        for (side, [bot, opponent]) in [[a, b], [b, a]].into_iter().enumerate() {
            bots[bot].forfeits += tally.forfeits[side];
            if counts_for(&list.bots[bot], &list.bots[opponent], forfeiters) {
                bots[bot].add(tally, side);
            }
        }
        if !forfeiters.contains(&list.bots[a]) && !forfeiters.contains(&list.bots[b]) {
            counted.push(([a, b], tally));
        }
    }
    add_ratings(&mut bots, &counted, list, is_round_robin);
    bots
}
