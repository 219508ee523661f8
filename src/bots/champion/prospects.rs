//! How a deal may end for one player, and what each end is worth to them.

use crate::game::match_chances;

/// The game points with which a deal can end for a player, from the worst to the best.
pub const ENDS: [i8; 6] = [-3, -2, -1, 1, 2, 3];

/// The chance of each of the [`ENDS`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospects(pub [f32; 6]);

impl Prospects {
    /// A deal that is sure to end with these game points.
    pub fn certain(game_points: i8) -> Self {
        let mut prospects = Self::default();
        for (chance, end) in prospects.0.iter_mut().zip(ENDS) {
            *chance = f32::from(end == game_points);
        }
        prospects
    }

    /// The same prospects, or those of the other player if `is_other`.
    #[must_use]
    pub fn turned_if(mut self, is_other: bool) -> Self {
        if is_other {
            self.0.reverse();
        }
        self
    }

    /// Adds `weight` times the other's chances.
    pub fn add(&mut self, weight: f32, other: Self) {
        for end in 0..ENDS.len() {
            self.0[end] += weight * other.0[end];
        }
    }
}

/// What each of the [`ENDS`] is worth. A narrow win is worth about 1 more than a narrow loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal([f32; 6]);

impl Goal {
    /// A deal on its own: the win counts, and each further game point a twenty-fifth as much.
    pub const DEAL: Self = Self([-0.08, -0.04, 0.0, 1.0, 1.04, 1.08]);

    /// Each game point counts alike.
    pub const POINTS: Self = Self([-1.0, -0.5, 0.0, 1.0, 1.5, 2.0]);

    /// The chance to win the match, for a player at this score.
    pub fn of_match(score: [u8; 2]) -> Self {
        let chance = |game_points| match_chances::after_deal(score, game_points);
        Self(ENDS.map(|end| ((chance(end) - chance(-1)) / (chance(1) - chance(-1))) as f32))
    }

    pub fn worth(&self, prospects: Prospects) -> f32 {
        let mut worth = 0.0;
        for end in 0..ENDS.len() {
            worth += self.0[end] * prospects.0[end];
        }
        worth
    }

    /// By about how much a move's worth can shift if this goal takes the place of the other. A
    /// move seldom changes the chance of an end by more than a tenth.
    pub fn distance_from(&self, other: Self) -> f64 {
        let gaps = self.0.iter().zip(other.0).map(|(own, other)| (own - other).abs());
        0.1 * f64::from(gaps.fold(0.0, f32::max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_counts_only_the_game_points_that_are_still_needed() {
        assert_eq!(Goal::of_match([6, 6]), Goal([0.0, 0.0, 0.0, 1.0, 1.0, 1.0]));
        let Goal([three_lost, two_lost, _, one, two, three]) = Goal::of_match([5, 4]);
        assert!(three_lost < two_lost && one < two && two == three);
    }
}
