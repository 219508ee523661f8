//! Networks that learn by playing: one trainer, and the three exercises that it trains.

pub mod champion;
pub mod critic;
pub mod policy;
pub mod trainer;
