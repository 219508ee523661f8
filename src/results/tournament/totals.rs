//! The sums over a pairing's deals that its tally lacks. With them, a plain tournament need not
//! read its games back.

use serde::{Deserialize, Serialize};

use crate::arena::GameScore;
use crate::stats::{Mean, Measure, STEP};

/// Margins are those of `a` over both games of a deal: first of game points, then of card points.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Totals {
    margins: [f64; 2],
    squared_margins: [f64; 2],
    /// For `a` and for `b`, the games won by 1, 2 and 3 game points.
    pub wins_by_game_points: [[u64; 3]; 2],
    /// The games that `a` won in each seat.
    pub wins_by_seat: [u64; 2],
}

impl Totals {
    /// Adds a deal's games, by the seat of `a`.
    #[inline]
    pub fn add(&mut self, games: [GameScore; 2]) {
        let [first, second] = games.map(GameScore::margins);
        for kind in 0..2 {
            let margin = f64::from(first[kind] + second[kind]);
            self.margins[kind] += margin;
            self.squared_margins[kind] += margin * margin;
        }
        for (seat, game) in games.into_iter().enumerate() {
            self.wins_by_seat[seat] += u64::from(game.has_a_won);
            let winner = usize::from(!game.has_a_won);
            if let points @ 1..=3 = game.game_points[winner] {
                self.wins_by_game_points[winner][points as usize - 1] += 1;
            }
        }
    }

    /// Adds the totals of other deals of the same pairing.
    pub fn absorb(&mut self, other: &Self) {
        for index in 0..2 {
            self.margins[index] += other.margins[index];
            self.squared_margins[index] += other.squared_margins[index];
            self.wins_by_seat[index] += other.wins_by_seat[index];
            for points in 0..3 {
                self.wins_by_game_points[index][points] += other.wins_by_game_points[index][points];
            }
        }
    }

    /// Whether they can be those of so many deals, with so many wins of `a`.
    pub fn fit(&self, deals: u64, wins: u64) -> bool {
        let by_points = self.wins_by_game_points.as_flattened();
        self.wins_by_seat.iter().all(|&own| own <= deals)
            && self.wins_by_seat.iter().sum::<u64>() == wins
            && by_points.iter().all(|&own| own <= 2 * deals)
            && self.margins.iter().chain(&self.squared_margins).all(|sum| sum.abs() < 1e100)
    }

    /// The margin of `a` in the average game of so many deals.
    pub fn margin(&self, measure: Measure, deals: u64) -> Mean {
        let kind = usize::from(measure == Measure::CardPoints);
        Mean::of_sums(
            deals,
            STEP * self.margins[kind],
            STEP * STEP * self.squared_margins[kind],
            STEP,
        )
    }
}
