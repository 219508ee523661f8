//! `[draughts.NAME]`: Li, Xue and Yuan's evolved evaluation, and the tree that tells who won from
//! its six counts.

mod board;
mod play;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::board::BLACK;
use super::trees::{self, FOLDS};
use crate::error::Result;
use crate::input::{limits, within};
use crate::learn::{Evolution, Fitness};
use crate::parallel;
use crate::random::repeat_seed;
use crate::render::{Cell, Sheet, row};
use crate::results::Figure;
use crate::stats::Estimate;
use crate::stats::sample::mean;
use crate::study::{Findings, Job, Outline, Step};
use crate::views::models::add_fitness;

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

/// The outcome of the evolution.
#[derive(Serialize, Deserialize)]
struct EvolvedWeights {
    weights: Vec<f64>,
    history: Vec<Fitness>,
    /// The weights' score in each of some openings that the evolution did not see.
    scores: Vec<f64>,
}

/// What the trees learn from one game.
struct GameCounts {
    middle: [f64; 6],
    last: [f64; 6],
    black_won: bool,
}

impl Draughts {
    fn evolve(&self, job: &Job) -> Result<EvolvedWeights> {
        let seed = job.context.seed();
        let threads = job.context.threads;
        let candidates = self.evolution.generations * self.evolution.population;
        let bar = job.context.console.bar("evolving", candidates as u64, "candidates");

        let fitness = |weights: &[f64], seed: u64| {
            bar.inc(1);
            let scores: Vec<f64> = (0..self.openings)
                .map(|opening| play::score(weights, self.depth, repeat_seed(seed, opening)))
                .collect();
            Ok(mean(&scores))
        };
        let (weights, history) = self.evolution.run(COLUMNS.len(), seed, threads, fitness)?;

        let scores = parallel::map(threads, 20 * self.openings, |opening| {
            Ok(play::score(&weights, self.depth, repeat_seed(seed, LATER + opening)))
        })?;
        Ok(EvolvedWeights { weights, history, scores })
    }

    /// Plays a game in which both sides have these weights.
    fn play(&self, weights: &[f64], seed: u64) -> GameCounts {
        let play::DraughtsGame { boards, winner } = play::game([weights; 2], self.depth, seed);
        GameCounts {
            middle: boards[boards.len() / 2].counts(BLACK),
            last: boards[boards.len() - 1].counts(BLACK),
            black_won: winner == Some(BLACK),
        }
    }
}

impl EvolvedWeights {
    fn show(&self, findings: &mut Findings) {
        add_fitness(&self.history, &mut findings.section);

        let score = Figure::rate(Estimate::of_shares(&self.scores));
        let caption = format!(
            "The evolved weights. On {} fresh openings they score {score} against counting a king \
             as three men.",
            self.scores.len()
        );
        let rows = COLUMNS.iter().zip(&self.weights).map(|(column, &weight)| {
            let name = column.replace("black", "own").replace("white", "other");
            row![name, Cell::Number(weight, 2)]
        });
        findings.section.table("weights", caption, Sheet::new(["count", "weight"], rows));
        findings.add("score", score);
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
        super::warn_of_unused_rules(job, "draughts");
        let has_own_mutation = self.evolution.mutation != Evolution::default().mutation;
        if has_own_mutation && self.evolution.generations == 1 {
            job.context.console.warn("`mutation` is not used: one generation has no children");
        }

        let settings =
            json!({ "depth": self.depth, "openings": self.openings, "evolution": self.evolution });
        let evolved = job.kept("draughts", settings, || self.evolve(job))?;
        evolved.show(findings);

        let games = parallel::map(job.context.threads, self.games as usize, |number| {
            Ok(self.play(&evolved.weights, repeat_seed(job.context.seed(), 2 * LATER + number)))
        })?;
        let mut last = trees::table(&COLUMNS, "black_won");
        let mut middle = last.clone();
        for game in games {
            last.push_dense(game.last, game.black_won.into());
            middle.push_dense(game.middle, game.black_won.into());
        }

        trees::examine(job, "final", &last, &ABLATIONS, findings)?;
        trees::examine(job, "middle", &middle, &ABLATIONS, findings)
    }
}
