//! How the champion spends its worlds, and how it weighs what they show against the actor.

use super::belief::Belief;
use super::lookahead::{Lookahead, Question};
use crate::bots::{Goal, Networks};
use crate::game::{MoveSet, View};
use crate::random::GameRng;
use crate::search::ByMove;

/// Sampled worlds are searched in so many rounds. After each, the moves that lag behind drop out.
const ROUNDS: usize = 4;
/// A move drops out if it lags by this much, divided by the root of the number of worlds.
const DOUBT: f64 = 0.2;

/// The moves that are worth a search. The actor errs more toward the end of a deal, where only
/// counting finds the best move.
pub fn candidates(view: &View, moves: MoveSet, ratings: &ByMove, goal: Goal) -> MoveSet {
    let margin = match view.stock_size() {
        _ if !view.is_stock_open() => 0.15,
        2 => return moves,
        4 => 0.15,
        6 => 0.06,
        _ => 0.03,
    };
    ratings.near_best(moves, margin + goal.distance_from(Goal::DEAL))
}

/// The search for one decision.
pub struct Search<'a> {
    pub networks: &'a Networks,
    pub view: View,
    pub belief: Belief,
    /// The actor's.
    pub ratings: ByMove,
    pub goal: Goal,
    /// The most worlds to sample.
    pub worlds: usize,
}

impl Search<'_> {
    /// The best of these moves.
    pub fn best(&self, moves: MoveSet, lookahead: &mut Lookahead) -> MoveSet {
        // It takes none of the game's random numbers, so the same turn always gives the same move.
        let rng = &mut GameRng::new(u64::from(self.view.hand().0));
        let must_sample_draws = self.view.is_stock_open() && self.view.stock_size() > 4;
        // Lines that branch take about twice as long.
        if must_sample_draws || 2 * self.belief.worlds.len() > self.worlds {
            self.in_sampled_worlds(moves, lookahead, rng)
        } else {
            self.in_all_worlds(moves, lookahead, rng)
        }
    }

    fn in_all_worlds(
        &self,
        moves: MoveSet,
        lookahead: &mut Lookahead,
        rng: &mut GameRng,
    ) -> MoveSet {
        let question =
            Question { worlds: &self.belief.worlds, moves, goal: self.goal, branches: true };
        let found = lookahead.values(self.networks, &question, rng);

        // An open stock's lines end with the solver, which deserves more trust than the critic.
        let actors_share = if self.view.is_stock_open() { 0.1 } else { 0.2 };
        let blend = |one| actors_share * self.ratings[one] + (1.0 - actors_share) * found[one];
        ByMove::new(moves, blend).best(moves)
    }

    fn in_sampled_worlds(
        &self,
        mut moves: MoveSet,
        lookahead: &mut Lookahead,
        rng: &mut GameRng,
    ) -> MoveSet {
        // The actor's ratings count as much as so many worlds.
        let mut counted = if self.view.stock_size() >= 8 { 250.0 } else { 120.0 };
        let mut means = self.ratings;

        let round_worlds = self.worlds.div_ceil(ROUNDS);
        for _ in 0..ROUNDS {
            let worlds = self.belief.sample(round_worlds, rng);
            let question = Question { worlds: &worlds, moves, goal: self.goal, branches: false };
            let found = lookahead.values(self.networks, &question, rng);

            counted += round_worlds as f64;
            for action in moves.iter() {
                means[action] += (found[action] - means[action]) * round_worlds as f64 / counted;
            }
            moves = means.near_best(moves, DOUBT / counted.sqrt());
            if moves.len() == 1 {
                break;
            }
        }
        means.best(moves)
    }
}
