//! Tables in, models out. Nothing here knows the game.

#[cfg(feature = "cli")]
mod coded;
pub mod evolution;
pub mod folds;
pub mod imitation;
#[cfg(feature = "cli")]
pub mod importance;
#[cfg(feature = "cli")]
pub mod learner;
#[cfg(feature = "cli")]
pub mod logistic;
#[cfg(feature = "cli")]
mod multinomial;
pub mod network;
#[cfg(feature = "cli")]
mod newton;
pub mod predictor;
#[cfg(feature = "cli")]
pub mod rfe;
pub mod scaling;
pub mod skill;
pub mod split;
#[cfg(test)]
pub mod testing;
pub mod tree;
#[cfg(feature = "cli")]
mod unused;
