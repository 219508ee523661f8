//! A genetic algorithm for the weights of a linear evaluation, when fitness is measured with noise.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::input::{limits, within};
use crate::parallel;
use crate::random::{GameRng, repeat_seed};
use crate::stats::matrix::dot;
use crate::stats::sample::mean;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evolution {
    /// The candidates in a generation.
    pub population: usize,
    /// The number of generations.
    pub generations: usize,
    /// The largest change that a mutation makes to a weight; all weights together have length 1.
    pub mutation: f64,
}

impl Default for Evolution {
    fn default() -> Self {
        Self { population: 24, generations: 16, mutation: 0.3 }
    }
}

/// How well one generation did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitness {
    pub best: f64,
    pub mean: f64,
}

/// The best candidates of a generation go on to the next one unchanged.
const SURVIVORS: usize = 2;

/// Scales the genes to length 1. Only their proportions matter to an evaluation.
fn normalised(genes: impl Iterator<Item = f64>) -> Vec<f64> {
    let genes: Vec<f64> = genes.collect();
    let length = dot(&genes, &genes).sqrt().max(1e-12);
    genes.into_iter().map(|gene| gene / length).collect()
}

/// The best of three random candidates. `ranked` has the best first.
fn pick_parent<'a>(ranked: &'a [Vec<f64>], rng: &mut GameRng) -> &'a [f64] {
    let mut draw = || rng.below(ranked.len() as u32) as usize;
    &ranked[draw().min(draw()).min(draw())]
}

impl Evolution {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        within("the population", self.population, 4, limits::REPEATS)?;
        within("the number of generations", self.generations, 1, limits::GENERATIONS)?;
        within("the mutation", self.mutation, 0.0, 10.0)?;
        Ok(())
    }

    /// A blend of two parents, with about a third of its genes mutated.
    fn child(&self, ranked: &[Vec<f64>], rng: &mut GameRng) -> Vec<f64> {
        let mother = pick_parent(ranked, rng);
        let father = pick_parent(ranked, rng);
        normalised(mother.iter().zip(father).map(|(mothers, fathers)| {
            let is_mutated = rng.below(3) == 0;
            let change =
                if is_mutated { self.mutation * (rng.fraction() - rng.fraction()) } else { 0.0 };
            // A gene may land a little outside its parents', so that the population stays varied.
            let blend = 1.5 * rng.fraction() - 0.25;
            mothers + blend * (fathers - mothers) + change
        }))
    }

    /// Returns the evolved weights, and each generation's fitness.
    ///
    /// `fitness` gets the same seed for a whole generation, so all candidates have the same luck.
    pub fn run(
        &self,
        genes: usize,
        seed: u64,
        threads: usize,
        fitness: impl Fn(&[f64], u64) -> Result<f64> + Sync,
    ) -> Result<(Vec<f64>, Vec<Fitness>)> {
        let mut rng = GameRng::new(repeat_seed(seed, self.generations));
        let mut population = Vec::new();
        for _ in 0..self.population {
            population.push(normalised((0..genes).map(|_| 2.0 * rng.fraction() - 1.0)));
        }

        let mut history = Vec::new();
        for generation in 0..self.generations {
            if generation > 0 {
                let mut next = population[..SURVIVORS].to_vec();
                while next.len() < self.population {
                    next.push(self.child(&population, &mut rng));
                }
                population = next;
            }

            let scores = parallel::map(threads, self.population, |candidate| {
                fitness(&population[candidate], repeat_seed(seed, generation))
            })?;
            let mut best_first: Vec<usize> = (0..self.population).collect();
            best_first.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            history.push(Fitness { best: scores[best_first[0]], mean: mean(&scores) });
            population = best_first.iter().map(|&place| population[place].clone()).collect();
        }

        // Average the last generation's top 25%: it is less noisy than its single best.
        let top = &population[..self.population / 4];
        let sums = (0..genes).map(|gene| top.iter().map(|candidate| candidate[gene]).sum());
        Ok((normalised(sums), history))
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
