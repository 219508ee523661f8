//! Deals, schedules, playing and observing.

pub mod counters;
pub mod dealer;
pub mod episodes;
pub mod referee;
pub mod round;
pub mod tally;
pub mod tournament;
pub mod watch;
