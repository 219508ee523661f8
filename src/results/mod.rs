//! What each stage did and found, as the typed records that it stores. Every view reads these.

pub mod exploitation;
#[cfg(feature = "cli")]
pub mod figure;
#[cfg(feature = "cli")]
pub mod generations;
#[cfg(feature = "cli")]
pub mod making;
pub mod model;
#[cfg(feature = "cli")]
pub mod ranking;
#[cfg(feature = "cli")]
pub mod study;
#[cfg(feature = "cli")]
pub mod tournament;
#[cfg(feature = "cli")]
pub mod training;

fn is_zero(count: &u64) -> bool {
    *count == 0
}
