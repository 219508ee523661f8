//! Deals, schedules, playing and observing.

mod chosen_deals;
pub mod clock;
pub mod counters;
pub mod dealer;
#[cfg(feature = "python")]
pub mod environment;
mod own_engine;
pub mod referee;
pub mod round;
pub mod tally;
pub mod tournament;
pub mod watch;

pub use self::chosen_deals::{ChosenDeals, DealPattern};
pub use self::clock::{Clock, Stopwatch};
pub use self::counters::{COUNTERS, Counts};
pub use self::dealer::{Dealer, Dealt};
pub use self::referee::{Refereed, Seated};
pub use self::round::{
    Conditions, GameResult, GameScore, KeptDeal, Opponents, Round, SpecialConditions,
};
pub use self::tally::Tally;
pub use self::tournament::{Arena, Tournament, rounds_for};
