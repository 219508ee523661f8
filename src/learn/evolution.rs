//! A genetic algorithm for the weights of a linear evaluation, under a noisy measure of fitness.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::limits::{self, within};
use crate::parallel;
use crate::random::{GameRng, repeat_seed};
use crate::stats::sample::mean;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Evolution {
    /// The candidates in a generation
    #[arg(long, value_name = "N", default_value_t = Self::default().population)]
    pub population: usize,
    /// The number of generations
    #[arg(long, value_name = "N", default_value_t = Self::default().generations)]
    pub generations: usize,
    /// The largest change that a mutation makes to a weight; all weights together have length 1
    #[arg(long, value_name = "SIZE", default_value_t = Self::default().mutation)]
    pub mutation: f64,
}

impl Default for Evolution {
    fn default() -> Self {
        Self { population: 24, generations: 16, mutation: 0.3 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitness {
    pub best: f64,
    pub mean: f64,
}

/// Only the weights' proportions matter to an evaluation.
fn normalised(genes: impl Iterator<Item = f64>) -> Vec<f64> {
    let genes: Vec<f64> = genes.collect();
    let length = genes.iter().map(|gene| gene * gene).sum::<f64>().sqrt().max(1e-12);
    genes.into_iter().map(|gene| gene / length).collect()
}

impl Evolution {
    pub fn validate(&self) -> Result<()> {
        within("the population", self.population, 4, limits::REPEATS)?;
        within("the number of generations", self.generations, 1, limits::GENERATIONS)?;
        within("the mutation", self.mutation, 0.0, 10.0).map(drop)
    }

    /// A blend of two parents, each the best of three, with about a third of its genes mutated.
    fn child(&self, ranked: &[Vec<f64>], rng: &mut GameRng) -> Vec<f64> {
        let [mother, father] = [(); 2].map(|()| {
            &ranked[(0..3).map(|_| rng.below(ranked.len() as u32)).min().unwrap_or(0) as usize]
        });
        normalised(mother.iter().zip(father).map(|(a, b)| {
            let change = if rng.below(3) == 0 {
                self.mutation * (rng.fraction() - rng.fraction())
            } else {
                0.0
            };
            a + (1.5 * rng.fraction() - 0.25) * (b - a) + change
        }))
    }

    /// The weights, and each generation's fitness. `fitness` gets a seed that a whole generation shares, so that its
    /// candidates meet the same luck. The answer is the mean of the last best quarter, which luck moves less than the best.
    pub fn run(
        &self,
        genes: usize,
        seed: u64,
        threads: usize,
        fitness: impl Fn(&[f64], u64) -> Result<f64> + Sync,
    ) -> Result<(Vec<f64>, Vec<Fitness>)> {
        let (mut rng, mut history) =
            (GameRng::new(repeat_seed(seed, self.generations)), Vec::new());
        let mut population: Vec<Vec<f64>> = (0..self.population)
            .map(|_| normalised((0..genes).map(|_| 2.0 * rng.fraction() - 1.0)))
            .collect();
        for generation in 0..self.generations {
            if generation > 0 {
                let children: Vec<_> =
                    (2..self.population).map(|_| self.child(&population, &mut rng)).collect();
                population.splice(2.., children);
            }
            let scores = parallel::map(threads, self.population, |nth| {
                fitness(&population[nth], repeat_seed(seed, generation))
            })?;
            let mut scored: Vec<(f64, Vec<f64>)> = scores.iter().copied().zip(population).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            history.push(Fitness { best: scored[0].0, mean: mean(&scores) });
            population = scored.into_iter().map(|(_, genes)| genes).collect();
        }
        Ok((
            normalised((0..genes).map(|gene| {
                population[..self.population / 4].iter().map(|genes| genes[gene]).sum()
            })),
            history,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_best_direction() {
        let goal = [0.6, 0.0, -0.8, 0.0];
        let closeness = |genes: &[f64]| genes.iter().zip(goal).map(|(a, b)| a * b).sum::<f64>();
        let (found, history) =
            Evolution::default().run(4, 1, 2, |genes, _| Ok(closeness(genes))).unwrap();
        assert!(closeness(&found) > 0.995 && history[0].mean < 0.5);
    }
}
