//! Schnapsen for experiments: the [`game`], the [`Bot`] trait and a [`Tournament`] with sound
//! statistics.
//!
//! ```
//! use schnap::game::{Move, Rules, Turn};
//! use schnap::{Bot, Forfeit, GameRng, Player, Tournament};
//!
//! struct Thrifty;
//!
//! impl Bot for Thrifty {
//!     fn choose(&mut self, turn: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
//!         let cheapest = turn.legal_moves().plain_cards().iter().min_by_key(|card| card.points());
//!         cheapest.map(Move::play).ok_or_else(|| Forfeit::new("no card to play"))
//!     }
//! }
//!
//! let rdeep = Player::from_spec("rdeep", Rules::Vu2019)?;
//! let thrifty = Player::new("thrifty", || Thrifty);
//! let tally = Tournament::new(Rules::Vu2019).play(&thrifty, &rdeep, 1000)?;
//! let [_, high] = tally.ci95();
//! assert!(high < 0.5);
//! # Ok::<(), schnap::Error>(())
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]
// Without the command line, much that it shares with the library has no user.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "cli")]
mod analysis;
mod arena;
mod bots;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod features;
pub mod game;
mod input;
mod interrupt;
mod learn;
mod library;
mod outside;
mod parallel;
mod platform;
#[cfg(feature = "python")]
mod python;
mod random;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod replications;
mod results;
mod search;
#[cfg(feature = "cli")]
mod selfplay;
mod simd;
#[cfg(feature = "cli")]
mod stages;
mod stats;
mod store;
#[cfg(feature = "cli")]
mod study;
mod tables;
#[cfg(feature = "cli")]
mod views;

pub use arena::{Tally, Tournament};
pub use bots::{Bot, Forfeit, Player};
#[cfg(feature = "cli")]
pub use cli::main;
pub use error::{Error, Result};
pub use random::GameRng;
pub use search::solver::Solver;
pub use search::worlds::Worlds;
