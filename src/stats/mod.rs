//! Intervals, tests and ratings. Nothing here knows the game.
//!
//! Functions such as `exp` and `log` come from `libm`, so that every machine gives the same bits.

pub mod control;
pub mod deals;
pub mod estimate;
pub mod groups;
pub mod holm;
pub mod levels;
pub mod matrix;
pub mod mean;
pub mod normal;
pub mod paired;
pub mod power;
pub mod rating;
pub mod sample;
pub mod sprt;
pub mod tested;

pub use self::deals::{Blend, LuckAmounts, Measure, STEP, Scores};
pub use self::estimate::Estimate;
pub use self::levels::RepeatedAnova;
pub use self::matrix::largest_size;
pub use self::mean::{MOST_FREEDOM, Mean, POWER};
pub use self::normal::Z95;
pub use self::paired::{EXACT_BELOW, Pairs};
pub use self::rating::{BATCHES, Batches};
pub use self::sprt::{Decision, Sprt};
pub use self::tested::Tested;

/// The significance level of every verdict.
pub const ALPHA: f64 = 0.05;

/// How the words start where no test applies. Such a row shows no p-value either.
pub const NO_VERDICT: &str = "no verdict";

/// The words of a verdict that stays open. An interval is not corrected for the number of tests, so
/// it may look clear, and then the words say which correction stood in the way.
pub fn open_verdict(words: &str, looks_clear: bool, correction: &str) -> String {
    if looks_clear { format!("{words} after {correction}'s correction") } else { words.into() }
}

/// The point in `low..high` where `is_past` turns from false to true.
pub fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        if is_past(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    (low + high) / 2.0
}

/// Rounds to nine digits. The last digits of Student's t and of F come from the system's own
/// logarithm, and may differ between machines.
fn portable(value: f64) -> f64 {
    format!("{value:.8e}").parse().unwrap_or(value)
}

/// Checks that 93% to 97% of simulated intervals hold the true value.
#[cfg(test)]
#[track_caller]
pub fn assert_covers(truth: f64, mut interval: impl FnMut() -> [f64; 2]) {
    let mut covered = 0;
    for _ in 0..2000 {
        let [low, high] = interval();
        covered += usize::from(low <= truth && truth <= high);
    }
    assert!((1860..=1940).contains(&covered), "{covered} of 2000 intervals hold {truth}");
}

#[cfg(test)]
#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-7 * expected.abs().max(1e-12),
        "{found} is not {expected}"
    );
}
