//! Plays versions of one bot against its opponents, each on the same deals.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::ProgressBar;

use crate::analysis::advice::ideas::{Idea, advice_of};
use crate::arena::Dealer;
use crate::bots::Player;
use crate::bots::advised::advised;
use crate::error::Result;
use crate::random::Purpose;
use crate::stages::{Context, strength};
use crate::stats::{Blend, Mean, Scores};

/// One version's results against each opponent.
#[derive(Clone)]
pub struct Results(Vec<Scores>);

impl Results {
    fn blend(&self) -> Blend<'_> {
        Blend::mean_of(&Vec::from_iter(&self.0))
    }

    pub fn win_rate(&self) -> f64 {
        self.blend().wins().value
    }

    /// By how much it wins more often than another version on the same deals.
    pub fn gain_over(&self, other: &Self) -> Mean {
        self.blend().plus(-1.0, &other.blend()).wins()
    }

    /// Adds the results of further deals.
    pub fn extend(&mut self, more: Self) {
        for (scores, more) in self.0.iter_mut().zip(more.0) {
            scores.wins.extend(more.wins);
            scores.margins.extend(more.margins);
        }
    }
}

pub struct Trials<'a> {
    pub context: &'a Context,
    pub bot: &'a Player,
    pub opponents: &'a [Player],
    pub bar: ProgressBar,
    /// The number of the next deal that nobody has played.
    pub next_deal: u64,
    pub games: AtomicU64,
    pub forfeits: AtomicU64,
}

impl Trials<'_> {
    pub fn dealer(&self) -> Dealer {
        Dealer::new(self.context.rules(), self.context.seed(), Purpose::Advice)
    }

    pub fn count(&self, games: u64) {
        self.games.fetch_add(games, Ordering::Relaxed);
        self.bar.inc(games);
    }

    pub fn games_played(&self) -> u64 {
        self.games.load(Ordering::Relaxed)
    }

    pub fn fresh_deals(&mut self, count: u64) -> Range<u64> {
        self.next_deal += count;
        self.next_deal - count..self.next_deal
    }

    /// Those that give one version about this many games against all opponents together.
    pub fn deals_for(&mut self, games: u64) -> Range<u64> {
        self.fresh_deals((games / (2 * self.opponents.len() as u64)).max(1))
    }

    pub fn with_advice(&self, ideas: &[Idea]) -> Player {
        Player { factory: advised(self.bot.factory.clone(), advice_of(ideas)), ..self.bot.clone() }
    }

    pub fn play(&self, version: &Player, deals: &Range<u64>) -> Result<Results> {
        let mut results = Vec::new();
        for opponent in self.opponents {
            let players = [version.clone(), opponent.clone()];
            let on_deal = || self.count(2);
            let (tally, scores) = strength::test_games(
                self.context,
                Purpose::Advice,
                &players,
                deals.clone(),
                on_deal,
            )?;
            self.forfeits.fetch_add(tally.forfeits().iter().sum(), Ordering::Relaxed);
            results.push(scores);
        }
        Ok(Results(results))
    }
}
