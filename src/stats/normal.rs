//! The standard normal distribution.

/// The 97.5% quantile.
pub const Z95: f64 = 1.959_963_984_540_054;

/// The smallest p-value reported, so that its logarithm stays finite.
pub const SMALLEST_P: f64 = 1e-300;

/// The chance of a value at least as far from 0 as `z`.
pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() / std::f64::consts::SQRT_2).max(SMALLEST_P)
}

/// The value below which the given share lies.
pub fn quantile(share: f64) -> f64 {
    super::bisect(-10.0, 10.0, |z| libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0 > share)
}
