//! A `schnap.Bot` as a `py:` bot. Its process has our engine too, so it is sent a game that fits
//! its view, and makes the same turn of that as a bot object gets.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::bots::{Bot, Forfeit};
use crate::error::failed;
use crate::game::{Card, Ending, History, Move, Rules, Seat, Turn};
use crate::input::{limits, text};
use crate::outside::connection::Connection;
use crate::outside::{imports, protocol};
use crate::random::GameRng;

/// The search for a bot's base class stops at this many files.
const MOST_FILES: usize = 200;

/// The texts of a bot's file, and then of the user's files that it imports.
fn texts_of(source: &Path) -> Vec<String> {
    let folder = source.parent().unwrap_or(source);
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    let mut files: Vec<PathBuf> = if source.is_file() {
        vec![source.into()]
    } else if source.is_dir() {
        vec![source.join(format!("{name}.py")), source.join("__init__.py")]
    } else {
        imports::python_files(&name, folder).into_iter().rev().collect()
    };

    let mut texts = Vec::new();
    let mut next = 0;
    while next < files.len().min(MOST_FILES) {
        texts.extend(text::read(&files[next], limits::SOURCE_BYTES).ok());
        for imported in imports::of_file(&files[next], folder) {
            if imported.is_file() && !files.contains(&imported) {
                files.push(imported);
            }
        }
        next += 1;
    }
    texts
}

fn imports_package(text: &str, package: &str) -> bool {
    let mut modules = text.lines().flat_map(|line| imports::python_modules(line.trim_start()));
    modules.any(|module| module.split('.').next() == Some(package))
}

/// The lines of the top-level class with this name.
fn class_in(text: &str, name: &str) -> Option<String> {
    let starts = [format!("class {name}("), format!("class {name}:")];
    let mut lines = text.lines();
    lines.find(|line| starts.iter().any(|start| line.starts_with(start)))?;
    let is_inside = |line: &&str| !line.starts_with(|c: char| c.is_alphabetic() || c == '@');
    Some(lines.take_while(is_inside).collect())
}

/// Whether this code's bot is a `schnap.Bot`. `maker` is the class or factory that the user named.
fn is_native_code(texts: &[String], maker: Option<&str>) -> bool {
    let any_imports = |package| texts.iter().any(|text| imports_package(text, package));
    if !any_imports("schnap") {
        return false;
    }
    // A course bot may use our package too, so the nearest method that makes a move decides.
    let class = maker.and_then(|name| texts.iter().find_map(|text| class_in(text, name)));
    for text in class.iter().chain(texts) {
        if text.contains("def get_move(") {
            return false;
        }
        if text.contains("def choose(") {
            return true;
        }
    }
    !any_imports("schnapsen") && !any_imports("api")
}

/// Whether the bot in this file, folder or module is written for our package, and not for a course
/// framework. This is told from the text, because the two are imported in different ways.
pub fn is_native(source: &Path, maker: Option<&str>) -> bool {
    is_native_code(&texts_of(source), maker)
}

/// A line for the bot's process. The cards that the bot has not seen are made up.
#[derive(Serialize, Deserialize)]
pub struct Retelling {
    rules: Rules,
    hands: [[Card; 5]; 2],
    stock: [Card; 10],
    leader: Seat,
    starts_in_phase_two: bool,
    moves: Vec<Move>,
    forfeited_by: Option<Seat>,
    pub seat: Seat,
    /// Absent at the end of the deal.
    pub question: Option<Question>,
}

/// What comes with the game when the bot must move.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub seed: u32,
    pub is_new_deal: bool,
    pub match_score: [u8; 2],
}

impl Retelling {
    fn of(history: &History, question: Option<Question>) -> Option<Self> {
        let view = history.view();
        let deal = history.stand_in()?;
        let forfeit = view.outcome().filter(|outcome| outcome.ending == Ending::Forfeit);
        Some(Self {
            rules: view.rules(),
            hands: deal.hands.0,
            stock: deal.stock,
            leader: deal.leader,
            starts_in_phase_two: history.starts_in_phase_two(),
            moves: history.moves().to_vec(),
            forfeited_by: forfeit.map(|outcome| outcome.winner.other()),
            seat: view.seat(),
            question,
        })
    }

    #[cfg(any(test, feature = "python"))]
    pub fn game(&self) -> crate::error::Result<crate::game::Game> {
        let deal = crate::game::Deal::new(self.hands, self.stock, self.leader)?;
        let mut game = crate::game::Game::new(self.rules, deal);
        game.starts_in_phase_two = self.starts_in_phase_two;
        for &action in &self.moves {
            game.play(action)?;
        }
        if let Some(seat) = self.forfeited_by {
            game.forfeit(seat);
        }
        Ok(game)
    }
}

pub struct NativeBot {
    connection: Connection,
    /// Drawn at the first move of each deal.
    seed: Option<u32>,
}

impl NativeBot {
    pub fn new(connection: Connection) -> Self {
        Self { connection, seed: None }
    }

    fn own_fault(&mut self, reason: &str) -> Forfeit {
        self.connection.stop_run(failed!(
            "schnap could not show it a position ({reason}). That is not the bot's fault, so no \
             game is counted. Check that the command and its Python package are of one version"
        ))
    }

    /// Returns the answer, unless that tells of an exception.
    fn ask(&mut self, history: &History, question: Option<Question>) -> Result<Vec<u8>, Forfeit> {
        let is_move = question.is_some();
        let Some(retelling) = Retelling::of(history, question) else {
            return Err(self.own_fault("no deal fits the bot's view"));
        };
        let line = protocol::line(&retelling);
        let answer = if is_move {
            self.connection.ask_move(line.as_bytes())?.to_vec()
        } else {
            self.connection.ask(line.as_bytes())?.to_vec()
        };

        match protocol::read_reply(&answer) {
            Ok(fields) => match fields.get("fault").and_then(|fault| fault.as_str()) {
                Some(fault) => Err(self.own_fault(fault)),
                None => Ok(answer),
            },
            Err(reason) if answer.starts_with(b"{\"error\"") => {
                Err(self.connection.forfeit(reason))
            }
            Err(reason) => Err(self.connection.give_up(reason)),
        }
    }
}

impl Bot for NativeBot {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let Some(history) = turn.history() else {
            return Err(Forfeit::new(super::NEEDS_HISTORY));
        };
        let is_new_deal = self.seed.is_none();
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        let question = Question { seed, is_new_deal, match_score: turn.match_score() };

        let answer = self.ask(&history, Some(question))?;
        protocol::read_move(&answer, turn.legal_moves())
            .map_err(|reason| self.connection.forfeit(reason))
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.seed = None;
        if self.connection.is_running() {
            self.ask(history, None)?;
        }
        Ok(())
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.connection.take_output()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::game::testing::{random_games, rearranged, unfinished_games};

    fn retold(game: &Game, seat: Seat) -> Retelling {
        Retelling::of(&game.history(seat), None).unwrap()
    }

    #[test]
    fn the_retold_game_gives_each_player_the_same_view() {
        for game in unfinished_games(600).chain(random_games(600)) {
            for seat in Seat::BOTH {
                let again = retold(&game, seat).game().unwrap();
                assert_eq!(again.state.view(seat), game.state.view(seat));
            }
        }
    }

    #[test]
    fn no_byte_of_a_line_depends_on_a_hidden_card() {
        let mut rng = GameRng::new(1);
        for game in unfinished_games(150) {
            let seat = game.state.to_move();
            let twin = rearranged(&game, &mut rng);
            assert_eq!(protocol::line(&retold(&game, seat)), protocol::line(&retold(&twin, seat)));
        }
    }

    #[test]
    fn the_named_class_tells_the_kind_of_bot_in_a_file_with_both() {
        let both = ["import schnap, schnapsen\n\
                     class Old(Bot):\n def get_move(self): ...\n\
                     class New(schnap.Bot):\n def choose(self): ..."
            .to_owned()];
        assert!(is_native_code(&both, Some("New")));
        assert!(!is_native_code(&both, Some("Old")));
        assert!(!is_native_code(&["import schnapsen\ndef choose(): ...".into()], None));
    }
}
