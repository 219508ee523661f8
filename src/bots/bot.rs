//! The trait that every player implements.

use std::sync::Arc;

use crate::error::Result;
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

/// A bot's failure to move. It loses the deal by 3 game points.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forfeit {
    /// What went wrong.
    pub reason: String,
    /// The end of what a bot in another process wrote to stderr.
    pub stderr: String,
}

impl Forfeit {
    /// A forfeit for this reason.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), stderr: String::new() }
    }
}

impl std::fmt::Display for Forfeit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let text = [self.reason.as_str()]
            .into_iter()
            .chain(self.stderr.trim_end().lines())
            .collect::<Vec<_>>()
            .join("\n    | ");
        formatter.write_str(&text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}

/// A player of Schnapsen. One value plays many deals, one after another.
///
/// Results repeat at any number of threads if the bot draws from `rng` alone and keeps nothing between deals.
pub trait Bot: Send {
    /// Picks one of [`Turn::legal_moves`]. Any other move forfeits the deal.
    ///
    /// # Errors
    /// If the bot cannot move.
    fn choose(&mut self, turn: &Turn<'_>, rng: &mut GameRng) -> Result<Move, Forfeit>;

    /// Hears that a deal is over.
    ///
    /// # Errors
    /// If the bot breaks down, which forfeits the deal after all.
    fn finish(&mut self, _history: &History<'_>) -> Result<(), Forfeit> {
        Ok(())
    }
}

/// Makes a bot for each thread and seat.
pub type Factory = Arc<dyn Fn() -> Result<Box<dyn Bot>> + Send + Sync>;

pub fn factory<B: Bot + 'static>(make: impl Fn() -> B + Send + Sync + 'static) -> Factory {
    Arc::new(move || Ok(Box::new(make())))
}

/// A named entrant of a tournament.
#[derive(Clone)]
pub struct Player {
    pub(crate) name: String,
    pub(crate) factory: Factory,
    pub(crate) is_outside: bool,
}

impl Player {
    /// A player whose bots `make` builds, one for each thread.
    pub fn new<B: Bot + 'static>(
        name: impl Into<String>,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), factory: factory(make), is_outside: false }
    }

    /// The name that results use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it plays through another process, as `py:` and `exec:` bots do.
    pub fn is_outside(&self) -> bool {
        self.is_outside
    }

    /// A bot that is ready to play.
    ///
    /// # Errors
    /// If it cannot start.
    pub fn bot(&self) -> Result<Box<dyn Bot>> {
        (self.factory)().map_err(|error| error.at(format_args!("bot `{}`", self.name)))
    }
}

/// The first move with the highest score.
#[inline]
pub fn first_best(
    moves: impl Iterator<Item = Move>,
    mut score: impl FnMut(Move) -> f64,
) -> Result<Move, Forfeit> {
    let scored = moves.map(|action| (action, score(action)));
    let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map(|(action, _)| action).ok_or_else(|| Forfeit::new("it has no move to choose from"))
}
