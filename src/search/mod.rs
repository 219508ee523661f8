//! Looking ahead: the worlds that fit a view, random rollouts and exact search.

pub mod averages;
pub mod chance;
pub mod ismcts;
pub mod minimax;
pub mod rollout;
pub mod solver;
pub mod worlds;
