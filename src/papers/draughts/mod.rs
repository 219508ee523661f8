//! `[draughts.NAME]`: Li, Xue and Yuan's evolved evaluation, and the tree that tells who won from its six counts.

mod board;
mod play;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::board::BLACK;
use super::trees::{self, FOLDS};
use crate::error::Result;
use crate::input::limits::{self, within};
use crate::learn::evolution::Evolution;
use crate::parallel;
use crate::random::repeat_seed;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::evolve::show_fitness;
use crate::stats::estimate::Estimate;
use crate::stats::sample::mean;
use crate::study::{Figure, Findings, Job, Outline, Step};

const COLUMNS: [&str; 6] = [
    "black_pieces",
    "white_pieces",
    "black_kings",
    "white_kings",
    "black_threatened",
    "white_threatened",
];
const ABLATIONS: [&str; 2] = ["kings", "threatened"];
/// Seeds past those that evolution takes for its generations.
const LATER: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Draughts {
    /// The games that the trees learn from.
    games: u64,
    depth: u32,
    /// Openings for each candidate, each played with both colours.
    openings: usize,
    #[serde(flatten)]
    evolution: Evolution,
}

impl Default for Draughts {
    fn default() -> Self {
        Self { games: 100, depth: 3, openings: 20, evolution: Evolution::default() }
    }
}

impl Draughts {
    fn evolved(&self, job: &Job, findings: &mut Findings) -> Result<Vec<f64>> {
        let (seed, threads) = (job.context.seed(), job.context.threads);
        let settings =
            json!({ "depth": self.depth, "openings": self.openings, "evolution": self.evolution });
        let (weights, history, scores): (Vec<f64>, Vec<_>, Vec<f64>) =
            job.kept("draughts", settings, || {
                let bar = job.context.console.bar(
                    "evolving",
                    (self.evolution.generations * self.evolution.population) as u64,
                    "candidates",
                );
                let (weights, history) =
                    self.evolution.run(COLUMNS.len(), seed, threads, |weights, seed| {
                        bar.inc(1);
                        Ok(mean(
                            &(0..self.openings)
                                .map(|opening| {
                                    play::score(weights, self.depth, repeat_seed(seed, opening))
                                })
                                .collect::<Vec<_>>(),
                        ))
                    })?;
                let scores = parallel::map(threads, 20 * self.openings, |opening| {
                    Ok(play::score(&weights, self.depth, repeat_seed(seed, LATER + opening)))
                })?;
                Ok((weights, history, scores))
            })?;
        show_fitness(&history, &mut findings.section);
        let score = Figure::rate(Estimate::of_shares(&scores));
        let names = COLUMNS.map(|name| name.replace("black", "own").replace("white", "other"));
        let caption = format!(
            "The evolved weights. On {} fresh openings they score {score} against counting a king as three men.",
            scores.len()
        );
        findings.section.table(
            "weights",
            caption,
            Sheet::new(
                ["count", "weight"],
                names
                    .iter()
                    .zip(&weights)
                    .map(|(name, &weight)| row![name, Cell::Number(weight, 2)]),
            ),
        );
        findings.add("score", score);
        Ok(weights)
    }
}

impl Step for Draughts {
    fn outline(&self, job: &Job) -> Result<Outline> {
        self.evolution.validate()?;
        job.at("games", within("the number of games", self.games, FOLDS, limits::DATASET_GAMES))?;
        job.at("depth", within("the depth", self.depth, 1, 12))?;
        job.at("openings", within("the number of openings", self.openings, 1, limits::REPEATS))?;
        let outline = Outline::new(format!(
            "{} generations, then {} games",
            self.evolution.generations, self.games
        ));
        Ok(Outline { figures: trees::figures(&["final", "middle"], &ABLATIONS), ..outline }
            .measuring([""], &["score"]))
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let weights = self.evolved(job, findings)?;
        let games = parallel::map(job.context.threads, self.games as usize, |number| {
            let (boards, winner) = play::game(
                [&weights; 2],
                self.depth,
                repeat_seed(job.context.seed(), 2 * LATER + number),
            );
            Ok((
                [boards.len() - 1, boards.len() / 2].map(|ply| boards[ply].counts(BLACK)),
                winner == Some(BLACK),
            ))
        })?;
        for (nth, name) in ["final", "middle"].into_iter().enumerate() {
            let mut table = trees::table(&COLUMNS, "black_won");
            games.iter().for_each(|(counts, won)| table.push_dense(counts[nth], (*won).into()));
            trees::examine(job, name, &table, &ABLATIONS, findings)?;
        }
        Ok(())
    }
}
