//! Means and shares over deals that are not independent.
//!
//! The games of a round have the same cards, and the decisions of a deal follow from each other.
//! So everything is first added up for each round, and the intervals rest on those sums.

use crate::stats::{Mean, STEP};
use std::collections::BTreeMap;

use crate::stats::sample::t95;
use crate::stats::{Estimate, Pairs};

/// A mean gets no interval unless this many rounds add something to it. With fewer, we cannot tell
/// how large the rare big amounts are, and an interval would miss too often.
pub const FEWEST_ROUNDS: usize = 20;

#[derive(Clone, Copy, Default)]
struct RoundSum {
    amount: f64,
    count: f64,
}

/// Measurements, added up for each round.
#[derive(Clone, Default)]
pub struct ByRound(BTreeMap<u64, RoundSum>);

impl ByRound {
    pub fn add(&mut self, round: u64, amount: f64) {
        let sum = self.0.entry(round).or_default();
        sum.amount += amount;
        sum.count += 1.0;
    }

    /// How many measurements there are.
    pub fn count(&self) -> u64 {
        self.0.values().map(|sum| sum.count as u64).sum()
    }

    fn average(&self) -> f64 {
        // Unlike `sum`, this gives 0 and not -0 for no measurements.
        let total = self.0.values().fold(0.0, |total, sum| total + sum.amount);
        total / self.count().max(1) as f64
    }

    /// How far each round pulls the average up or down.
    fn pulls(&self) -> BTreeMap<u64, f64> {
        let average = self.average();
        let count = self.count() as f64;
        let pull = |sum: &RoundSum| (sum.amount - average * sum.count) / count;
        self.0.iter().map(|(&round, sum)| (round, pull(sum))).collect()
    }

    fn has_amount_in(&self, round: u64) -> bool {
        self.0.get(&round).is_some_and(|sum| sum.amount != 0.0)
    }

    /// The mean of the measurements.
    pub fn mean(&self) -> Estimate {
        self.mean_less(&Self::default())
    }

    /// This mean less another. Luck that both have in the same round cancels.
    pub fn mean_less(&self, other: &Self) -> Estimate {
        let value = self.average() - other.average();
        let mut pulls = self.pulls();
        for (round, pull) in other.pulls() {
            *pulls.entry(round).or_default() -= pull;
        }

        let adds_something = |round: u64| self.has_amount_in(round) || other.has_amount_in(round);
        if pulls.keys().filter(|&&round| adds_something(round)).count() < FEWEST_ROUNDS {
            return value.into();
        }
        Estimate::within(value, stretched_interval(value, &pulls))
    }

    /// This share of wins less another, in the rounds that both have. It gets a tournament's test.
    pub fn share_less(&self, other: &Self) -> Estimate {
        let share = |sum: &RoundSum| sum.amount / sum.count;
        let shared =
            self.0.iter().filter_map(|(round, own)| Some(share(own) - share(other.0.get(round)?)));
        let mean = Mean::of(&shared.collect::<Vec<_>>(), STEP);
        Estimate::within(mean.value, mean.interval([-1.0, 1.0]))
    }

    /// The share of ones among measurements that are 0 or 1. `None` without any.
    pub fn share(&self) -> Option<Estimate> {
        if self.0.is_empty() {
            return None;
        }
        let share = self.average();

        // With two in every round, this is the interval that a tournament gives.
        if self.0.values().all(|sum| sum.count == 2.0) {
            let mut pairs = Pairs::default();
            for sum in self.0.values() {
                pairs.0[sum.amount as usize] += 1;
            }
            return Some(Estimate::within(share, pairs.interval()));
        }
        Some(Estimate::of_share(share, self.independent_trials()))
    }

    /// How many independent trials would tell as much about the share as these do (Kish's
    /// effective sample size).
    fn independent_trials(&self) -> f64 {
        let count = self.count() as f64;
        let share = self.average();
        let spread: f64 = self.pulls().values().map(|pull| (pull * count).powi(2)).sum();
        let spread_if_independent = count * share * (1.0 - share);

        // Near 0% and 100% both spreads are tiny, and say little. So we add a little of the worst
        // case to them, in which all trials of a round come out alike.
        let worst_case = self.0.values().map(|sum| sum.count * sum.count).sum::<f64>() / count;
        count * (spread_if_independent + 1.0) / (spread + worst_case)
    }
}

/// Student's interval, made longer on the side where the rare big amounts lie.
///
/// A sample that happens to miss those has both too small a mean and too small a spread. So on
/// that side we let the variance grow with the mean, at the rate that the sample's skew gives.
fn stretched_interval(value: f64, pulls: &BTreeMap<u64, f64>) -> [f64; 2] {
    let rounds = pulls.len() as f64;
    let squares: f64 = pulls.values().map(|pull| pull * pull).sum();
    let cubes: f64 = pulls.values().map(|pull| pull * pull * pull).sum();
    if squares == 0.0 {
        return [value; 2];
    }

    let t = t95(rounds - 1.0);
    let margin = t * (squares * rounds / (rounds - 1.0)).sqrt();
    let shift = t * t * cubes.abs() / (2.0 * squares);
    let longer = shift + (margin * margin + shift * shift).sqrt();
    if cubes > 0.0 { [value - margin, value + longer] } else { [value - longer, value + margin] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;

    const RUNS: usize = 2000;

    #[track_caller]
    fn assert_covers(truth: f64, mut experiment: impl FnMut(&mut GameRng) -> Estimate) {
        let mut rng = GameRng::new(1);
        let mut covered = 0;
        for _ in 0..RUNS {
            let [low, high] = experiment(&mut rng).ends();
            covered += usize::from(low <= truth && truth <= high);
        }
        let coverage = covered as f64 / RUNS as f64;
        assert!((0.93..=0.97).contains(&coverage), "{coverage} for {truth}");
    }

    /// A cost of mean 2 with a long tail, in a share of the deals.
    fn cost(chance: f64, rng: &mut GameRng) -> f64 {
        let costs = [1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 3.0, 5.0];
        if rng.fraction() < chance { costs[rng.below(10) as usize] } else { 0.0 }
    }

    #[test]
    fn shares_cover_93_to_97_percent_when_a_round_is_won_from_one_seat_only() {
        // Each game is in the group by chance. In half the rounds, the cards decide both games.
        for (rounds, in_group, rate) in [(200, 0.35, 0.5), (60, 0.9, 0.7), (400, 0.04, 0.8)] {
            assert_covers(rate, |rng| {
                let mut tally = ByRound::default();
                for round in 0..rounds {
                    let first = rng.fraction();
                    let second = if rng.below(2) == 0 { 1.0 - first } else { rng.fraction() };
                    for luck in [first, second] {
                        if rng.fraction() < in_group {
                            tally.add(round, (luck < rate).into());
                        }
                    }
                }
                tally.share().unwrap()
            });
        }
    }

    #[test]
    fn shares_cover_93_to_97_percent_when_the_chances_of_a_round_go_alike() {
        for (rounds, rate) in [(40, 0.5), (100, 0.9), (200, 0.05)] {
            assert_covers(rate, |rng| {
                let mut tally = ByRound::default();
                for round in 0..rounds {
                    let mood = rng.fraction();
                    for _ in 0..rng.below(7) {
                        let luck = if rng.below(3) == 0 { rng.fraction() } else { mood };
                        tally.add(round, (luck < rate).into());
                    }
                }
                tally.share().unwrap()
            });
        }
    }

    #[test]
    fn costs_cover_93_to_97_percent_whether_rare_or_noisy() {
        // Some rounds invite mistakes in all their deals, and matches differ in length.
        for (rounds, chance, noise) in [(30, 0.4, 1.0), (300, 0.06, 0.0), (100, 0.02, 2.0)] {
            assert_covers(2.0 * chance, |rng| {
                let mut tally = ByRound::default();
                for round in 0..rounds {
                    let chance = 2.0 * chance * rng.fraction();
                    for _ in 0..2 + rng.below(3) {
                        tally.add(round, cost(chance, rng) + noise * (rng.fraction() - 0.5));
                    }
                }
                tally.mean()
            });
        }
    }

    #[test]
    fn differences_cover_93_to_97_percent_when_both_share_the_luck_of_a_round() {
        for (rounds, chance) in [(50, 0.3), (200, 0.05)] {
            assert_covers(chance, |rng| {
                let mut worse = ByRound::default();
                let mut better = ByRound::default();
                for round in 0..rounds {
                    for _ in 0..2 {
                        let shared = cost(0.3, rng);
                        worse.add(round, shared + cost(chance, rng));
                        better.add(round, shared + cost(chance / 2.0, rng));
                    }
                }
                worse.mean_less(&better)
            });
        }
    }

    #[test]
    fn a_mean_from_a_few_cases_has_no_interval() {
        let mut tally = ByRound::default();
        for round in 0..1000 {
            tally.add(round, (round < FEWEST_ROUNDS as u64 - 1).into());
        }
        assert_eq!(tally.mean(), Estimate::from(0.019));
        tally.add(1000, 1.0);
        assert!(tally.mean().ci95.is_some());
    }

    #[test]
    fn single_trials_get_wilsons_interval() {
        let mut tally = ByRound::default();
        for round in 0..50 {
            tally.add(round, (round < 31).into());
        }
        let [low, high] = tally.share().unwrap().ends();
        crate::stats::assert_close(low, 0.4815044693);
        crate::stats::assert_close(high, 0.7413721069);
    }
}
