//! Takes a bot out of a tournament once it is clear that it forfeits most games.
//!
//! This goes by the games in their order, so neither the threads nor a resumed run change it.

use super::plan::Plan;
use crate::arena::Tally;
use crate::results::tournament::verdicts::forfeited_games;
use crate::stages::Progress;

/// A bot is withdrawn when it has forfeited so many more games of a pairing than were finished.
/// One that forfeits a quarter of its games gets there about once in 60,000 pairings.
const LEAD_OF_FORFEITS: u64 = 10;

/// Which of a pairing's two bots keep forfeiting.
fn keep_forfeiting(plan: &Plan, tally: &Tally) -> [bool; 2] {
    let (forfeited, finished) =
        forfeited_games(tally.games(), tally.forfeits(), plan.conditions.matches);
    forfeited.map(|own| own >= finished + LEAD_OF_FORFEITS)
}

/// What the pairings so far have shown.
pub struct Withdrawals {
    is_withdrawn: Vec<bool>,
    has_played: Vec<bool>,
    /// Not in a shard, whose games must fit those of the others.
    are_allowed: bool,
    /// Whether a pairing may go unplayed. Comparisons and studies need a result for each.
    may_skip: bool,
}

impl Withdrawals {
    pub fn new(plan: &Plan, progress: &Progress, is_in_study: bool) -> Self {
        let bots = plan.list.bots.len();
        Self {
            is_withdrawn: vec![false; bots],
            has_played: vec![false; bots],
            are_allowed: progress.shard.is_none(),
            may_skip: plan.is_round_robin && !is_in_study,
        }
    }

    /// Whether a pairing ends with this tally.
    pub fn end(&self, plan: &Plan, tally: &Tally) -> bool {
        self.are_allowed
            && tally.forfeits() != [0; 2]
            && keep_forfeiting(plan, tally).contains(&true)
    }

    /// The rounds that are left of a pairing with a bot that was withdrawn before it.
    pub fn rounds_left_of(&self, [a, b]: [usize; 2]) -> Option<u64> {
        if !self.is_withdrawn[a] && !self.is_withdrawn[b] {
            return None;
        }
        let remaining = self.is_withdrawn.iter().filter(|&&is_withdrawn| !is_withdrawn).count();
        let is_last_chance = remaining < 2 && !(self.has_played[a] && self.has_played[b]);
        Some(u64::from(!self.may_skip || is_last_chance))
    }

    /// Hears how a pairing ended, and returns the bots that it withdraws.
    pub fn note(&mut self, plan: &Plan, players: [usize; 2], tally: &Tally) -> Vec<usize> {
        let mut withdrawn = Vec::new();
        for (bot, keeps_forfeiting) in players.into_iter().zip(keep_forfeiting(plan, tally)) {
            self.has_played[bot] |= tally.games() > 0;
            if keeps_forfeiting && self.are_allowed {
                self.is_withdrawn[bot] = true;
                withdrawn.push(bot);
            }
        }
        withdrawn
    }
}
