//! Tables in, models out. Nothing here knows the game.

pub mod evolution;
pub mod folds;
pub mod imitation;
pub mod importance;
pub mod learner;
pub mod logistic;
mod multinomial;
pub mod network;
mod newton;
pub mod predictor;
pub mod rfe;
pub mod scaling;
pub mod skill;
pub mod split;
#[cfg(test)]
pub mod testing;
pub mod tree;
mod unused;
