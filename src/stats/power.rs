//! How many games McNemar's test needs to find a difference.

use statrs::distribution::{Binomial, Discrete};

use super::normal::quantile;
use super::{ALPHA, EXACT_BELOW, Pairs, Z95};

/// Where the test may be exact, its power is summed over up to this many decisive deals.
const MOST_DECISIVE: u64 = 8 * EXACT_BELOW;

/// The games after which a true `win_rate` is told from 50% with the chance `power`,
/// if the share `split` of the deals is won once by each player.
pub fn games_needed(win_rate: f64, power: f64, split: f64) -> u64 {
    let edge = (2.0 * win_rate - 1.0).abs();
    let decisive = (1.0 - split).max(edge);

    // This is the usual normal approximation.
    let reach = Z95 * decisive.sqrt() + quantile(power) * (decisive - edge * edge).sqrt();
    let mut deals = (reach / edge).powi(2).ceil() as u64;

    // With few decisive deals the test is exact, and needs more deals than the approximation says.
    let expects_fewer_than = |deals: u64, limit: u64| deals as f64 * decisive < limit as f64;
    if edge > 0.0 && expects_fewer_than(deals, EXACT_BELOW) {
        while expects_fewer_than(deals, MOST_DECISIVE / 2)
            && chance_to_find(deals, decisive, edge).is_some_and(|chance| chance < power)
        {
            deals += 1 + deals / 100;
        }
    }
    deals.saturating_mul(2)
}

/// The chance that the test finds the better player. A deal is decisive with the chance `decisive`,
/// and that player is `edge` more likely to win both games than to lose both.
fn chance_to_find(deals: u64, decisive: f64, edge: f64) -> Option<f64> {
    let decisive_deals = Binomial::new(decisive, deals).ok()?;
    let mut chance = 0.0;
    for count in 1..=deals.min(MOST_DECISIVE) {
        let won_deals = Binomial::new((1.0 + edge / decisive) / 2.0, count).ok()?;
        for won in count / 2 + 1..=count {
            if Pairs([count - won, 0, won]).p_value() < ALPHA {
                chance += decisive_deals.pmf(count) * won_deals.pmf(won);
            }
        }
    }
    Some(chance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::GameRng;
    use crate::stats::paired::simulate;

    #[test]
    fn that_many_games_find_the_difference_as_often_as_promised() {
        let games = games_needed(0.55, 0.8, 0.5);
        assert_eq!(games, 782);
        assert_eq!(games_needed(0.45, 0.8, 0.5), 782);
        let found = times_found([0.2, 0.5, 0.3], games);
        assert!((3120..=3300).contains(&found), "{found} of 4000");
    }

    #[test]
    fn the_promise_holds_where_the_test_is_exact() {
        // Six straight deals are the fewest with p < 5%.
        assert_eq!(games_needed(1.0, 0.8, 0.0), 12);
        // Eight deals have six such wins with a chance of 79.7%, so it takes nine.
        assert_eq!(games_needed(0.9, 0.8, 0.2), 18);
        for chances in [[0.0, 0.2, 0.8], [0.05, 0.5, 0.45], [0.01, 0.9, 0.09]] {
            let [_, split, win_both] = chances;
            let found = times_found(chances, games_needed(win_both + split / 2.0, 0.8, split));
            assert!(found >= 3120, "{found} of 4000 for {chances:?}");
        }
    }

    /// In how many of 4,000 simulated matches the test finds a difference.
    fn times_found(chances: [f64; 3], games: u64) -> usize {
        let mut rng = GameRng::new(1);
        (0..4000).filter(|_| simulate(chances, games / 2, &mut rng).p_value() < ALPHA).count()
    }
}
