//! Networks that learn by playing: one trainer, and the three exercises that it trains.

pub mod champion;
pub mod critic;
pub mod policy;
pub mod trainer;

pub use self::champion::{ACTOR, CRITIC, ChampionExercise};
pub use self::critic::{CriticExercise, Teachers};
pub use self::trainer::{Budget, Exercise, Learning};
