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

pub use self::evolution::{Evolution, Fitness};
pub use self::folds::CrossValidation;
#[cfg(feature = "cli")]
pub use self::folds::cross_validate;
pub use self::imitation::theory::Theory;
pub use self::imitation::{Agreement, Case, Domain, Imitator, Lesson, Method, Pupil};
pub use self::network::activation::Activation;
pub use self::network::{
    Epoch, Examples, Gradient, Layer, Network, Optimizer, Output, Pass, Schedule, Score, Shape,
};
pub use self::predictor::{Predictor, Scratch};
pub use self::scaling::{Scaling, Span};
pub use self::skill::Skill;
pub use self::split::{Shuffle, Unit};
pub use self::tree::Tree;
pub use self::tree::grow::Growth;
#[cfg(feature = "cli")]
pub use self::{
    learner::{Learner, LearnerKind},
    rfe::LogisticSolver,
};
