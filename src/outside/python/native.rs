//! A `schnap.Bot`. Its process has our engine too, so it is sent a game that fits its view, and makes
//! the bot's turn of that.

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use crate::bots::{Bot, Forfeit};
use crate::error::failed;
use crate::game::story::Story;
use crate::game::{History, Move, Seat, Turn};
use crate::outside::protocol;
use crate::random::GameRng;

/// A line for the bot's process. The cards that the bot has not seen are made up.
#[derive(Serialize, Deserialize)]
pub struct Retelling {
    pub story: Story,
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
        Some(Self { story: Story::as_seen(history)?, seat: history.view().seat(), question })
    }
}

pub struct NativeBot<C> {
    connection: C,
    /// Drawn at the first move of each deal.
    seed: Option<u32>,
    why: Option<String>,
}

impl<C: Channel> NativeBot<C> {
    pub fn new(connection: C) -> Self {
        Self { connection, seed: None, why: None }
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

impl<C: Channel> Bot for NativeBot<C> {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let Some(history) = turn.history() else {
            return Err(Forfeit::new(super::NEEDS_HISTORY));
        };
        let is_new_deal = self.seed.is_none();
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        let question = Question { seed, is_new_deal, match_score: turn.match_score() };

        let answer = self.ask(&history, Some(question))?;
        if memchr::memmem::find(&answer, b"\"why\"").is_some() {
            self.why = protocol::read_why(&answer);
        }
        protocol::read_move(&answer, turn.legal_moves())
            .map_err(|reason| self.connection.forfeit(reason))
    }

    fn leave_deal(&mut self) {
        self.seed = None;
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

    fn take_why(&mut self) -> Option<String> {
        self.why.take()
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
                let again = retold(&game, seat).story.game().unwrap();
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
}
