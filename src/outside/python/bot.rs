//! Plays through the adapter, one line for each move.

use std::sync::Arc;

use super::channel::Channel;
use super::framework::Framework;
use super::wire::{self, News};
use crate::bots::{Bot, Forfeit};
use crate::error::bad_input;
use crate::game::{History, Move, MoveSet, Turn};
use crate::outside::protocol;
use crate::random::GameRng;

/// What the adapter says to a line.
#[derive(Debug, PartialEq, Eq)]
enum Answer {
    Move(Move),
    /// What the bot returned instead of a move, as Python writes it.
    NoMove(String),
    EndHeard {
        wants_more: bool,
    },
    /// The bot raised an exception.
    Error(String),
    /// The adapter did.
    Fault(String),
    Garbled(String),
}

impl Answer {
    fn read(line: &[u8]) -> Self {
        let line = line.trim_ascii();
        if let &[code] = line
            && let Some(action) = wire::move_of(code)
        {
            return Self::Move(action);
        }
        if let Some(returned) = line.strip_prefix(b"illegal ") {
            return Self::NoMove(String::from_utf8_lossy(returned).into());
        }
        if line == b"more" || line == b"enough" {
            return Self::EndHeard { wants_more: line == b"more" };
        }
        match protocol::read_reply(line) {
            Ok(fields) => match fields.get("fault").and_then(|fault| fault.as_str()) {
                Some(fault) => Self::Fault(fault.into()),
                None => Self::Garbled("it wrote into the adapter's own pipe".into()),
            },
            Err(reason) if line.starts_with(b"{\"error\"") => Self::Error(reason),
            Err(reason) => Self::Garbled(reason),
        }
    }
}

pub struct PythonBot<C> {
    connection: C,
    framework: Arc<Framework>,
    /// How many of the deal's moves the adapter has been sent. Absent between deals.
    moves_told: Option<usize>,
    /// Most bots ignore the end of a deal. The adapter says so after the first.
    wants_ends: bool,
    line: Vec<u8>,
    why: Option<String>,
}

impl<C: Channel> PythonBot<C> {
    pub fn new(connection: C, framework: Arc<Framework>) -> Self {
        Self {
            connection,
            framework,
            moves_told: None,
            wants_ends: true,
            line: Vec::new(),
            why: None,
        }
    }

    /// `seed` is drawn only for the first line of a deal.
    fn write_line(
        &mut self,
        history: &History,
        legal: MoveSet,
        seed: impl FnOnce() -> u32,
    ) -> Result<(), Forfeit> {
        let moves = history.moves().len();
        let news = match self.moves_told.replace(moves) {
            Some(moves_told) => News { seed: None, moves_told },
            // An exchange before a start in phase two is no part of the bot's game.
            None if history.starts_in_phase_two() => News { seed: Some(seed()), moves_told: moves },
            None => News { seed: Some(seed()), moves_told: 0 },
        };
        let Some(deal) = history.stand_in_with_last_draw() else {
            return Err(self.complain(Answer::Fault("no deal fits the bot's view".into())));
        };
        self.line.clear();
        wire::write_line(&mut self.line, history, deal, legal, &news);
        Ok(())
    }

    /// Deals with an answer that is not the one that was asked for.
    fn complain(&mut self, answer: Answer) -> Forfeit {
        match answer {
            Answer::Error(reason) => self.connection.forfeit(reason),
            Answer::Fault(reason) => {
                let fault = self.connection.forfeit(reason);
                self.connection.stop_run(bad_input!(
                    "schnap could not show it a position on its project's engine. That is not the \
                     bot's fault, so no game is counted. Check whether the engine's rules were \
                     changed; if not, please report this: {fault}"
                ))
            }
            Answer::Garbled(reason) => self.connection.give_up(reason),
            Answer::Move(_) | Answer::NoMove(_) | Answer::EndHeard { .. } => {
                self.connection.give_up("it answered out of turn".into())
            }
        }
    }
}

impl<C: Channel> Bot for PythonBot<C> {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let Some(history) = turn.history() else {
            return Err(Forfeit::new(super::NEEDS_HISTORY));
        };
        let legal = self.framework.offer(turn.legal_moves());
        self.write_line(&history, legal, || rng.below(u32::MAX))?;

        let mut answer = self.connection.ask_move(&self.line)?;
        // The line of code that chose the move may follow it.
        if let [_, b' ', why @ ..] = answer {
            self.why = Some(protocol::short_why(&String::from_utf8_lossy(why)));
            answer = &answer[..1];
        }
        let returned = match Answer::read(answer) {
            Answer::Move(action) if legal.contains(action) => return Ok(action),
            Answer::Move(action) => match wire::with_other_lead(action) {
                Some(marriage) if legal.contains(marriage) => return Ok(marriage),
                _ => action.to_string(),
            },
            Answer::NoMove(returned) => format!("<{returned}>"),
            other => return Err(self.complain(other)),
        };
        Err(self.connection.forfeit(format!("illegal move {returned}; legal were {legal}")))
    }

    fn leave_deal(&mut self) {
        self.moves_told = None;
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        if !self.wants_ends || !self.connection.is_running() {
            self.moves_told = None;
            return Ok(());
        }
        let written = self.write_line(history, MoveSet::EMPTY, || 0);
        self.moves_told = None;
        written?;

        match Answer::read(self.connection.ask(&self.line)?) {
            Answer::EndHeard { wants_more } => self.wants_ends = wants_more,
            other => return Err(self.complain(other)),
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
