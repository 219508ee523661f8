//! `[counts.NAME]`: the draughts paper's tree over six counts, on Schnapsen.

use serde::{Deserialize, Serialize};

use super::trees::{self, FOLDS};
use crate::arena::{Dealer, watch};
use crate::bots::Spec;
use crate::error::Result;
use crate::game::{CardSet, Seat, State};
use crate::input::{limits, within};
use crate::random::Purpose;
use crate::stages::players;
use crate::study::{Findings, Job, Outline, Step};

const COLUMNS: [&str; 6] =
    ["p1_points", "p2_points", "p1_trumps", "p2_trumps", "p1_high", "p2_high"];
const ABLATIONS: [&str; 3] = ["points", "trumps", "high"];
/// A game counts as half played when the stock is down to this many cards.
const MIDDLE_STOCK: u8 = 4;

#[derive(Serialize, Deserialize)]
pub struct CountsStep {
    teacher: String,
    games: u64,
}

impl Default for CountsStep {
    fn default() -> Self {
        Self { teacher: "rdeep".into(), games: 5000 }
    }
}

/// Each player's points, trumps, and aces and tens.
fn counts(state: &State) -> impl Iterator<Item = f64> {
    let trumps = Seat::BOTH
        .map(|seat| (state.hand(seat) & CardSet::of_suit(state.board.trump())).len() as u8);
    let high = Seat::BOTH
        .map(|seat| state.hand(seat).iter().filter(|card| card.points() >= 10).count() as u8);
    [state.points().0, trumps, high].into_iter().flatten().map(f64::from)
}

impl Step for CountsStep {
    fn outline(&self, job: &Job) -> Result<Outline> {
        job.at("games", within("the number of games", self.games, FOLDS, limits::DATASET_GAMES))?;
        let mut outline = Outline {
            figures: trees::figures(&["middle", "final"], &ABLATIONS),
            ..Outline::new(format!("{} games of {}", self.games, self.teacher))
        };
        let teacher = job.at("teacher", Spec::parse(&self.teacher))?;
        job.needs_bots("teacher", &[teacher], &mut outline)?;
        Ok(outline)
    }

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let teacher = Spec::parse(&self.teacher)?;
        let lineup = players::lineup(&job.repeat(0, 1), &[teacher.clone(), teacher])?;
        let dealer = Dealer::new(lineup.rules, job.context.seed(), Purpose::Dataset);

        let mut middle = trees::table(&COLUMNS, "p1_won");
        let mut last = middle.clone();
        for game in watch::games(&dealer, &lineup.players, self.games, job.context.threads)? {
            let won = game.state.outcome().is_some_and(|outcome| outcome.winner == Seat::P1).into();
            last.push_dense(counts(&game.state), won);
            let half_way = game.steps().find(|(state, _)| state.board.stock_size == MIDDLE_STOCK);
            if let Some((state, _)) = half_way {
                middle.push_dense(counts(&state), won);
            }
        }

        trees::examine(job, "middle", &middle, &ABLATIONS, findings)?;
        trees::examine(job, "final", &last, &ABLATIONS, findings)
    }
}
