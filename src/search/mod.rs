//! Looking ahead: the worlds that fit a view, random rollouts and exact search.

pub mod minimax;
pub mod rollout;
pub mod worlds;
