//! How many games a difference needs: the usual normal approximation to the power of McNemar's test.

use super::normal::{Z95, quantile};

/// The games after which a true `win_rate` is told from 50% with the chance `power`,
/// if the share `split` of the deals is won once by each player.
pub fn games_needed(win_rate: f64, power: f64, split: f64) -> u64 {
    let edge = (2.0 * win_rate - 1.0).abs();
    let decisive = (1.0 - split).max(edge);
    let deals = ((Z95 * decisive.sqrt() + quantile(power) * (decisive - edge * edge).sqrt())
        / edge)
        .powi(2);
    (deals.ceil() as u64).saturating_mul(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::paired::simulate;

    #[test]
    fn that_many_games_find_the_difference_as_often_as_promised() {
        let (games, mut rng) = (games_needed(0.55, 0.8, 0.5), GameRng::new(1));
        assert_eq!((games, games_needed(0.45, 0.8, 0.5)), (782, 782));
        let found = (0..4000)
            .filter(|_| simulate([0.2, 0.5, 0.3], games / 2, &mut rng).p_value() < 0.05)
            .count();
        assert!((3120..=3300).contains(&found), "{found} of 4000");
    }
}
