//! Why a bot wins or loses: what its decisions cost, its habits, and which hands suit it.
//! `docs/explain.md` describes the method.

pub mod assessor;
pub mod costs;
pub mod deal;
pub mod explanation;
pub mod habits;
pub mod hands;
pub mod jury;
pub mod lines;
pub mod mistakes;
#[cfg(test)]
mod planted;
pub mod rounds;
pub mod table;
pub mod worst;
