//! Deals, schedules, playing and observing.

pub mod clock;
pub mod counters;
pub mod dealer;
#[cfg(feature = "python")]
pub mod environment;
pub mod referee;
pub mod round;
pub mod tally;
pub mod tournament;
pub mod watch;
