//! `exec:`: a program in any language, spoken to in JSON lines.

use std::sync::Arc;

use super::connection::{Connection, FirstStart};
use super::launch::{Launch, Runner};
use super::protocol::{self, Welcome};
use super::rows::MoveRows;
use super::{Host, command};
use crate::bots::{Bot, Factory, Forfeit, Options};
use crate::error::{Result, bad_input};
use crate::features::Encoder;
use crate::game::{History, Move, Turn};
use crate::random::GameRng;

pub fn exec(options: &Options, resources: &dyn Host) -> Result<Factory> {
    let program = command::program(options.required("command")?, resources)?;
    let files = command::files_of(&program, resources);
    let launch =
        Launch::new(Runner::Program(program), protocol::hello(resources.rules()), resources);
    let started = FirstStart::of(launch)?;
    let encoder = requested_encoder(&started.welcome, resources)
        .map_err(|error| error.at("the `feature_rows` of its greeting"))?;
    let wants_whys = resources.wants_whys();
    started.into_factory(files, resources, move |connection| {
        Box::new(JsonBot { wants_whys, ..JsonBot::new(connection, encoder.clone()) })
    })
}

fn requested_encoder(welcome: &Welcome, resources: &dyn Host) -> Result<Option<Arc<Encoder>>> {
    match welcome.row_request().map_err(|reason| bad_input!("{reason}"))? {
        Some(request) => Ok(Some(Arc::new(request.encoder(resources)?))),
        None => Ok(None),
    }
}

pub struct JsonBot {
    connection: Connection,
    /// Present if the bot gets feature rows.
    encoder: Option<Arc<Encoder>>,
    /// Drawn at the first move of each deal.
    seed: Option<u32>,
    wants_whys: bool,
    why: Option<String>,
}

impl JsonBot {
    pub fn new(connection: Connection, encoder: Option<Arc<Encoder>>) -> Self {
        Self { connection, encoder, seed: None, wants_whys: false, why: None }
    }
}

impl Bot for JsonBot {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let legal = turn.legal_moves();
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        let mut rows = None;
        if let Some(encoder) = &self.encoder {
            // A feature that fails is not the bot's fault, so it ends the run.
            let made = MoveRows::of(turn, encoder, rng);
            rows = Some(made.map_err(|error| self.connection.stop_run(error))?);
        }
        let message = protocol::turn(turn, seed, rows);
        let line = self.connection.ask_move(message.as_bytes())?;
        if self.wants_whys {
            self.why = protocol::read_why(line);
        }
        let answer = protocol::read_move(line, legal);
        answer.map_err(|reason| self.connection.give_up(reason))
    }

    fn leave_deal(&mut self) {
        self.seed = None;
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        let seed = self.seed.take().unwrap_or(0);
        if self.connection.is_running() {
            let message = protocol::end(history, seed);
            let answer = protocol::read_reply(self.connection.ask(message.as_bytes())?);
            answer.map_err(|reason| self.connection.give_up(reason))?;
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
