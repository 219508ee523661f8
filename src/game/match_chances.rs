//! The chance to win a match from each score, and so how much one deal matters.

use std::sync::LazyLock;

/// The game points that win a match.
pub const MATCH_POINTS: u8 = 7;

/// About how often a deal is won by 1, 2 and 3 game points. A rough figure is enough: it moves
/// the chances little, and any weight that is fixed before a deal keeps the mean of its luck at 0.
const GAME_POINT_CHANCES: [f64; 3] = [0.4, 0.4, 0.2];
/// A match can end two points beyond its goal.
const SCORES: usize = MATCH_POINTS as usize + 3;

/// The chance to win a match between equal players, by one's own score and the other's.
type MatchChances = [[f64; SCORES]; SCORES];

/// The chance to win the match after losing the next deal, and after winning it.
fn after_next_deal(chances: &MatchChances, own: usize, other: usize) -> [f64; 2] {
    let mut after_loss = 0.0;
    let mut after_win = 0.0;
    for (points, chance) in (1..).zip(GAME_POINT_CHANCES) {
        after_loss += chance * chances[own][other + points];
        after_win += chance * chances[own + points][other];
    }
    [after_loss, after_win]
}

static MATCH_CHANCES: LazyLock<MatchChances> = LazyLock::new(|| {
    let goal = usize::from(MATCH_POINTS);
    let mut chances = [[0.0; SCORES]; SCORES];
    chances[goal..].fill([1.0; SCORES]);
    for own in (0..goal).rev() {
        for other in (0..goal).rev() {
            let [after_loss, after_win] = after_next_deal(&chances, own, other);
            chances[own][other] = (after_loss + after_win) / 2.0;
        }
    }
    chances
});

/// The chance to win the match after a deal at this score that brings so many game points, or
/// loses them if they are negative.
pub fn after_deal([own, other]: [u8; 2], game_points: i8) -> f64 {
    // A record that was edited by hand may go on after the match is over.
    let own = own.min(MATCH_POINTS - 1) + game_points.max(0).unsigned_abs();
    let other = other.min(MATCH_POINTS - 1) + game_points.min(0).unsigned_abs();
    MATCH_CHANCES[usize::from(own)][usize::from(other)]
}

/// How much likelier a match is won if the deal at this score is won than if it is lost.
pub fn stake_of_deal([own, other]: [u8; 2]) -> f64 {
    let [after_loss, after_win] = after_next_deal(&MATCH_CHANCES, own.into(), other.into());
    after_win - after_loss
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_deal_of_a_close_match_matters_most() {
        assert!((stake_of_deal([6, 6]) - 1.0).abs() < 1e-12);
        assert!((stake_of_deal([2, 5]) - stake_of_deal([5, 2])).abs() < 1e-12);
        assert!(stake_of_deal([6, 0]) < stake_of_deal([0, 0]) && stake_of_deal([0, 0]) < 0.5);
    }
}
