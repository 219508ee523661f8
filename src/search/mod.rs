//! Looking ahead: the worlds that fit a view, random rollouts and exact search.

pub mod averages;
pub mod chance;
pub mod ismcts;
pub mod minimax;
pub mod rollout;
pub mod solver;
pub mod worlds;

pub use self::averages::ByMove;
pub use self::chance::{after_move, awaits_draw, face_down, possible_draws};
pub use self::minimax::{Search, exact_move_value};
pub use self::rollout::play_tricks;
pub use self::solver::Solver;
pub use self::worlds::Worlds;
