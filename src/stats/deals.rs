//! A score for each deal, and weighted sums of such scores.
//!
//! Every comparison is such a sum. A difference has the weights 1 and -1, and a mean over two
//! opponents has a half and a half.

use super::{Mean, Pairs, control};
use crate::input::names::named;

/// A deal has two games, so one more win or game point moves its score by this much.
pub const STEP: f64 = 0.5;

/// How much each kind of luck raised the first bot's chance to win: that of the cards, and of each
/// bot's dice.
pub type LuckAmounts = [f64; 3];

/// What a bot's result is taken to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Wins,
    /// Its game points less the opponent's.
    GamePoints,
    /// The points that it counted toward 66, less the opponent's.
    CardPoints,
}

named!(Measure, "measure", { Wins => "wins", GamePoints => "game_points", CardPoints => "card_points" });

impl Measure {
    pub fn is_wins(&self) -> bool {
        *self == Self::Wins
    }

    /// What each of two equal bots gets.
    pub fn even(self) -> f64 {
        if self.is_wins() { 0.5 } else { 0.0 }
    }

    /// Such as `card points`.
    pub fn in_words(self) -> String {
        self.name().replace('_', " ")
    }
}

/// The first bot's results in one pairing, with an entry for each deal.
#[derive(Clone, Default)]
pub struct Scores {
    /// Of the deal's two games.
    pub wins: Vec<u8>,
    /// Its lead over both games, in game points and in card points.
    pub margins: Vec<[i32; 2]>,
    /// The mean of both games. It is empty unless luck was measured.
    pub luck: Vec<LuckAmounts>,
}

impl Scores {
    /// Adds a deal.
    pub fn add(&mut self, wins: u8, margins: [i32; 2]) {
        self.wins.push(wins);
        self.margins.push(margins);
    }

    pub fn pairs(&self) -> Pairs {
        let mut pairs = Pairs::default();
        for &wins in &self.wins {
            pairs.0[usize::from(wins)] += 1;
        }
        pairs
    }

    pub fn alone(&self) -> Blend<'_> {
        Blend::mean_of(&[self])
    }

    /// These scores less those of another player on the same deals.
    pub fn less<'a>(&'a self, other: &'a Self) -> Blend<'a> {
        self.alone().plus(-1.0, &other.alone())
    }
}

#[derive(Clone, Copy)]
struct Term<'a> {
    scores: &'a Scores,
    weight: f64,
}

#[derive(Clone, Default)]
pub struct Blend<'a> {
    terms: Vec<Term<'a>>,
}

impl<'a> Blend<'a> {
    /// The mean of some pairings.
    pub fn mean_of(pairings: &[&'a Scores]) -> Self {
        let weight = 1.0 / pairings.len() as f64;
        Self { terms: pairings.iter().map(|&scores| Term { scores, weight }).collect() }
    }

    /// This blend plus a multiple of another.
    pub fn plus(mut self, multiple: f64, other: &Self) -> Self {
        for term in &other.terms {
            self.terms.push(Term { scores: term.scores, weight: multiple * term.weight });
        }
        self
    }

    /// The deals that all its pairings played. Every pairing starts with the same deal and goes on
    /// in the same order, but a sequential test stops each at another point.
    pub fn deals(&self) -> usize {
        self.terms.iter().map(|term| term.scores.wins.len()).min().unwrap_or(0)
    }

    /// How far one more win in one of its pairings typically moves a deal's score.
    pub fn step(&self) -> f64 {
        let squares: f64 = self.terms.iter().map(|term| term.weight * term.weight).sum();
        STEP * (squares / self.terms.len() as f64).sqrt()
    }

    fn by_deal(&self, score: impl Fn(&Scores, usize) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.deals()];
        for term in &self.terms {
            for (deal, sum) in sums.iter_mut().enumerate() {
                *sum += term.weight * score(term.scores, deal);
            }
        }
        // Thirds that should cancel leave a trace of rounding, which must not count as a result.
        sums.iter().map(|&sum| if sum.abs() < 1e-12 { 0.0 } else { sum }).collect()
    }

    /// The share of each deal's games that was won.
    pub fn shares(&self) -> Vec<f64> {
        self.by_deal(|scores, deal| STEP * f64::from(scores.wins[deal]))
    }

    /// The same, less each deal's luck.
    pub fn adjusted_shares(&self) -> Vec<f64> {
        let mut luck = vec![LuckAmounts::default(); self.deals()];
        for term in &self.terms {
            for (sums, amounts) in luck.iter_mut().zip(&term.scores.luck) {
                for (sum, amount) in sums.iter_mut().zip(amounts) {
                    *sum += term.weight * amount;
                }
            }
        }
        control::without_luck(&self.shares(), &luck)
    }

    pub fn wins(&self) -> Mean {
        Mean::of(&self.shares(), self.step())
    }

    pub fn adjusted_wins(&self) -> Mean {
        control::adjusted_mean(self.wins(), &self.adjusted_shares())
    }

    /// Each deal's result in its average game.
    pub fn scores(&self, measure: Measure) -> Vec<f64> {
        let margins =
            |kind: usize| self.by_deal(|scores, deal| STEP * f64::from(scores.margins[deal][kind]));
        match measure {
            Measure::Wins => self.shares(),
            Measure::GamePoints => margins(0),
            Measure::CardPoints => margins(1),
        }
    }

    pub fn mean(&self, measure: Measure) -> Mean {
        Mean::of(&self.scores(measure), self.step())
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::arena::{Arena, Conditions, Dealer};
    use crate::bots::Player;
    use crate::game::Rules;
    use crate::random::Purpose;
    use crate::stats::assert_covers;

    const RUNS: usize = 2000;
    const DEALS: usize = 40;

    /// Real games of a bot against bully.
    fn play(spec: &str) -> Scores {
        let rules = Rules::Vu2023;
        let players = [spec, "bully"].map(|spec| Player::from_spec(spec, rules).unwrap());
        let conditions = Conditions::of_deals(Dealer::new(rules, 1, Purpose::Tournament));
        let mut scores = Scores::default();
        let arena = Arena::new(conditions, &players, 1);
        arena
            .play([0, 1], 0..(RUNS * DEALS) as u64, |rounds, _| {
                rounds.iter().for_each(|round| round.add_to(&mut scores));
                Ok(ControlFlow::Continue(()))
            })
            .unwrap();
        scores
    }

    fn part(scores: &Scores, run: usize) -> Scores {
        let deals = run * DEALS..(run + 1) * DEALS;
        let wins = scores.wins[deals.clone()].to_vec();
        Scores { wins, margins: scores.margins[deals].to_vec(), luck: Vec::new() }
    }

    fn blend(pairings: &[Scores; 3], weights: [f64; 3]) -> Blend<'_> {
        let terms = pairings.iter().zip(weights).map(|(scores, weight)| Term { scores, weight });
        Blend { terms: terms.filter(|term| term.weight != 0.0).collect() }
    }

    #[test]
    fn intervals_cover_93_to_97_percent_in_real_games() {
        let all = ["nontrump:p=0", "nontrump:p=0.5", "rule"].map(play);

        // A pairing, a difference, a mean over opponents, and a trend.
        for weights in [[1.0, 0.0, 0.0], [1.0, -1.0, 0.0], [1.0 / 3.0; 3], [-0.5, 0.0, 0.5]] {
            for &measure in Measure::ALL {
                let mut runs = 0..RUNS;
                assert_covers(blend(&all, weights).mean(measure).value, || {
                    let run = runs.next().unwrap();
                    let parts = all.each_ref().map(|scores| part(scores, run));
                    blend(&parts, weights).mean(measure).interval([-1e3, 1e3])
                });
            }
        }
    }
}
