//! The trait that every player implements.

use std::sync::Arc;
use std::time::Duration;

use super::OutsideCode;
use crate::error::{Error, Result};
use crate::features::PythonFile;
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

/// A bot's failure to move. It loses the deal by 3 game points.
///
/// ```
/// use schnap::game::{Move, Rules, Turn};
/// use schnap::{Bot, Forfeit, GameRng, Player, Tournament};
///
/// struct Quitter;
///
/// impl Bot for Quitter {
///     fn choose(&mut self, _: &Turn, _: &mut GameRng) -> Result<Move, Forfeit> {
///         Err(Forfeit::new("it would rather not play"))
///     }
/// }
///
/// let quitter = Player::new("quitter", || Quitter);
/// let rand = Player::from_spec("rand", Rules::Vu2019)?;
/// let tally = Tournament::new(Rules::Vu2019).play(&quitter, &rand, 10)?;
/// assert_eq!(tally.forfeits(), [10, 0]);
/// assert_eq!(tally.game_points(), [0, 30]);
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forfeit {
    /// What went wrong.
    pub reason: String,
    /// The end of what a bot in another process wrote to stderr.
    pub stderr: String,
    /// Whether it ran out of time while it hardly got to compute, so that the game deserves another try.
    pub(crate) was_starved: bool,
}

impl Forfeit {
    /// A forfeit for this reason.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), stderr: String::new(), was_starved: false }
    }

    /// The same with the end of what the bot has printed.
    pub(crate) fn with_output(self, output: &[u8]) -> Self {
        const KEPT_BYTES: usize = 4096;
        let end = &output[output.len().saturating_sub(KEPT_BYTES)..];
        Self { stderr: String::from_utf8_lossy(end).into(), ..self }
    }
}

impl std::fmt::Display for Forfeit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = self.reason.clone();
        for line in self.stderr.trim_end().lines() {
            text += "\n    | ";
            text += line;
        }
        formatter.write_str(&text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}

/// A player of Schnapsen. One value plays many deals, one after another, but never the same deal
/// twice.
///
/// Results repeat at any number of threads if the bot draws from `rng` alone and keeps nothing
/// between deals.
///
/// ```
/// use schnap::game::{Move, Rules, Turn};
/// use schnap::{Bot, Forfeit, GameRng, Player, Tournament};
///
/// /// Plays a random card, and never declares a marriage.
/// struct Bachelor;
///
/// impl Bot for Bachelor {
///     fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
///         let cards = turn.legal_moves().plain_cards();
///         Ok(Move::play(cards.choose(rng)))
///     }
/// }
///
/// let bachelor = Player::new("bachelor", || Bachelor);
/// let tally = Tournament::new(Rules::Vu2019).play(&bachelor, &bachelor, 100)?;
/// assert_eq!(tally.forfeits(), [0, 0]);
/// # Ok::<(), schnap::Error>(())
/// ```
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

    /// Hears that the deal under way will never end, so that its next turn is of another. Only a bot
    /// in another process follows a deal.
    #[doc(hidden)]
    fn leave_deal(&mut self) {}

    /// Hands over what it has printed since the last call, for a tournament to keep. Only a bot
    /// in another process has any.
    #[doc(hidden)]
    fn take_output(&mut self) -> Vec<u8> {
        Vec::new()
    }

    /// Hands over what chose its last move, such as a line of its code. Only a bot in another
    /// process tells that, and only if it was asked to.
    #[doc(hidden)]
    fn take_why(&mut self) -> Option<String> {
        None
    }
}

/// Makes a bot for each pairing, seat and thread.
#[derive(Clone)]
pub struct Factory {
    pub make: Arc<dyn Fn() -> Result<Box<dyn Bot>> + Send + Sync>,
    /// Each other program that the bot plays through.
    pub outside: Vec<Arc<dyn OutsideCode>>,
}

/// The factory of a bot that runs inside this process.
pub fn factory<B: Bot + 'static>(make: impl Fn() -> B + Send + Sync + 'static) -> Factory {
    Factory { make: Arc::new(move || Ok(Box::new(make()))), outside: Vec::new() }
}

/// A named entrant of a tournament. It makes as many [`Bot`]s as the games need.
///
/// ```
/// use schnap::Player;
/// use schnap::game::Rules;
///
/// let player = Player::from_spec("rdeep:samples=8:name=deep", Rules::Vu2019)?;
/// assert_eq!(player.name(), "deep");
/// assert!(Player::from_spec("rdeep:samples=many", Rules::Vu2019).is_err());
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone)]
pub struct Player {
    pub(crate) name: String,
    pub(crate) factory: Factory,
    /// The Python features that it, or a player built with it, calls.
    pub(crate) python_files: Vec<PythonFile>,
}

/// A bot that makes no move once a Python feature has failed, since that would be a blind one.
/// [`Player::require_sound`] keeps the forfeit from being counted.
struct FeatureGuard {
    bot: Box<dyn Bot>,
    python_files: Vec<PythonFile>,
}

impl Bot for FeatureGuard {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let choice = self.bot.choose(turn, rng);
        for file in &self.python_files {
            file.require_sound().map_err(|error| Forfeit::new(error.to_string()))?;
        }
        choice
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.bot.finish(history)
    }

    fn leave_deal(&mut self) {
        self.bot.leave_deal();
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.bot.take_output()
    }

    fn take_why(&mut self) -> Option<String> {
        self.bot.take_why()
    }
}

impl Player {
    /// A player whose bots `make` builds: one for each pairing, seat and thread.
    pub fn new<B: Bot + 'static>(
        name: impl Into<String>,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self::of_factory(name.into(), factory(make))
    }

    pub(crate) fn of_factory(name: String, factory: Factory) -> Self {
        Self { name, factory, python_files: Vec::new() }
    }

    /// The name that results use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it plays through another process, as `py:` and `exec:` bots do.
    pub fn is_outside(&self) -> bool {
        !self.factory.outside.is_empty()
    }

    pub(crate) fn outside_code(&self) -> &[Arc<dyn OutsideCode>] {
        &self.factory.outside
    }

    /// Fails if a Python feature has failed during its games.
    pub(crate) fn require_sound_features(&self) -> Result<()> {
        for file in &self.python_files {
            file.require_sound()?;
        }
        Ok(())
    }

    /// Fails if its games must not be counted: a feature has failed, or one of its processes was
    /// started from other code than the first.
    pub(crate) fn require_sound(&self) -> Result<()> {
        self.require_sound_features()?;
        for bot in &self.factory.outside {
            bot.require_sound().map_err(|error| self.blame(error))?;
        }
        Ok(())
    }

    /// The CPU time that an outside bot's processes have used in the games so far.
    pub(crate) fn time_in_processes(&self) -> Duration {
        self.factory.outside.iter().map(|bot| bot.cpu_time()).sum()
    }

    fn blame(&self, error: Error) -> Error {
        error.at(format_args!("bot `{}`", self.name))
    }

    /// A bot that is ready to play.
    ///
    /// # Errors
    /// If it cannot start.
    pub fn bot(&self) -> Result<Box<dyn Bot>> {
        let bot = (self.factory.make)().map_err(|error| self.blame(error))?;
        if self.python_files.is_empty() {
            return Ok(bot);
        }
        Ok(Box::new(FeatureGuard { bot, python_files: self.python_files.clone() }))
    }
}

/// The first move with the highest score.
#[inline]
pub fn first_best(
    moves: impl Iterator<Item = Move>,
    mut score: impl FnMut(Move) -> f64,
) -> Result<Move, Forfeit> {
    let mut best = None;
    let mut best_score = f64::NEG_INFINITY;
    for action in moves {
        let score = score(action);
        if best.is_none() || score > best_score {
            best = Some(action);
            best_score = score;
        }
    }
    best.ok_or_else(|| Forfeit::new("it has no move to choose from"))
}
