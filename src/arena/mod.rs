//! Deals, schedules, playing and observing.

pub mod dealer;
pub mod episodes;
pub mod observe;
pub mod referee;
pub mod round;
pub mod tally;
pub mod tournament;
