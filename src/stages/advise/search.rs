//! Finds rules one at a time: a shortlist, a race in real games, and a test of the winner on fresh deals.

use super::trials::{Results, Trials};
use crate::analysis::advice::ideas::{Idea, advice_of};
use crate::analysis::advice::proposals::shortlist;
use crate::analysis::advice::watching::{Watch, Watched};
use crate::error::Result;

/// The shares of a round's games. The rest tests the winner.
const WATCHING: f64 = 0.05;
const RACING: f64 = 0.65;
/// More games tell the network nothing new.
pub const MOST_WATCHED: u64 = 4000;
const MOST_IDEAS: u64 = 32;
/// With fewer games for an idea, the first heat would be a lottery.
const FEWEST_GAMES: u64 = 250;
const HEATS: u64 = 3;
/// So strict, because each round is another try for chance.
const NEEDED_P: f64 = 0.01;
/// A further condition or deed must gain this much of the win rate.
const PRICE_OF_A_PART: f64 = 0.0015;

impl Trials<'_> {
    pub fn watch(&mut self, ideas: &[Idea], games: u64) -> Result<Watched> {
        let deals = self.fresh_deals(games.clamp(8, MOST_WATCHED));
        let watch = Watch {
            dealer: self.dealer(),
            bot: self.bot,
            opponents: self.opponents,
            threads: self.context.threads,
        };
        watch.run(&advice_of(ideas), deals, |games| self.count(games))
    }

    /// The version that wins most. Each heat leaves a third of them.
    fn race(&mut self, versions: Vec<Vec<Idea>>, games: u64) -> Result<Option<Vec<Idea>>> {
        let mut runners: Vec<(Vec<Idea>, Option<Results>)> =
            versions.into_iter().map(|ideas| (ideas, None)).collect();
        for _ in 0..HEATS {
            if runners.len() < 2 {
                break;
            }
            let deals = self.deals_for(games / HEATS / runners.len() as u64);
            for (ideas, so_far) in &mut runners {
                let results = self.play(&self.with_advice(ideas), &deals)?;
                match so_far {
                    Some(so_far) => so_far.extend(results),
                    None => *so_far = Some(results),
                }
            }
            let score = |(ideas, results): &(Vec<Idea>, Option<Results>)| {
                let parts: usize = ideas.iter().map(Idea::parts).sum();
                results.as_ref().map_or(0.0, Results::win_rate) - PRICE_OF_A_PART * parts as f64
            };
            runners.sort_by(|a, b| score(b).total_cmp(&score(a)));
            runners.truncate(runners.len().div_ceil(3));
        }
        Ok(runners.into_iter().next().map(|(ideas, _)| ideas))
    }

    /// The rules with a clearly better one at `place`, if there is one. After the last, it is a new rule.
    fn improved(&mut self, rules: &[Idea], place: usize, games: u64) -> Result<Option<Vec<Idea>>> {
        let share = |share: f64| (share * games as f64) as u64;
        let (before, after) = (&rules[..place], rules.get(place + 1..).unwrap_or_default());
        let watched = self.watch(rules, share(WATCHING))?;
        let count = (share(RACING) / HEATS / FEWEST_GAMES).clamp(3, MOST_IDEAS);
        let mut ideas = shortlist(&watched.decisions, before, after, count as usize);
        ideas.retain(|idea| rules.iter().all(|rule| rule.code() != idea.code()));

        let versions = ideas.into_iter().map(|idea| [before, &[idea], after].concat()).collect();
        let Some(winner) = self.race(versions, share(RACING))? else { return Ok(None) };
        let deals = self.deals_for(share(1.0 - WATCHING - RACING) / 2);
        let [new, old] =
            [&winner[..], rules].map(|ideas| self.play(&self.with_advice(ideas), &deals));
        let gain = new?.gain_over(&old?);
        Ok((gain.value > 0.0 && gain.p_value(0.0) < NEEDED_P).then_some(winner))
    }

    /// At most `most_rules` rules, found in at most about `games` games.
    pub fn search(&mut self, most_rules: usize, games: u64) -> Result<Vec<Idea>> {
        let start = self.games_played();
        // Some games stay for a second look at the first rules, which were chosen without the later ones.
        let round = games / (most_rules as u64 + 2);
        let mut rules = Vec::new();
        while rules.len() < most_rules
            && let Some(longer) = self.improved(&rules, rules.len(), round)?
        {
            rules = longer;
        }
        for place in 0..rules.len() {
            if rules.len() > 1
                && self.games_played() - start + round <= games
                && let Some(better) = self.improved(&rules, place, round)?
            {
                rules = better;
            }
        }
        // A round that found nothing may have been too small, so what is left goes into one more.
        let left = games.saturating_sub(self.games_played() - start);
        if rules.len() < most_rules
            && left >= 2 * round
            && let Some(longer) = self.improved(&rules, rules.len(), left)?
        {
            rules = longer;
        }
        Ok(rules)
    }
}
