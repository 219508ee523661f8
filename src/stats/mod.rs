//! Intervals, tests and ratings. Nothing here knows the game.
//!
//! Functions such as `exp` and `log` come from `libm`, so that every machine gives the same bits.

pub mod estimate;
pub mod groups;
pub mod holm;
pub mod matrix;
pub mod normal;
pub mod paired;
pub mod power;
pub mod rating;
pub mod sample;
pub mod sprt;

/// The significance level of every verdict.
pub const ALPHA: f64 = 0.05;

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

#[cfg(test)]
#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-7 * expected.abs().max(1e-12),
        "{found} is not {expected}"
    );
}
