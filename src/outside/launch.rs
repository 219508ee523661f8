//! How an outside bot gets a process that has answered its greeting.

use std::time::Duration;

use super::process::{Process, Program, Silence};
use super::protocol::{self, Welcome};
use super::python::pool::{self, Interpreter, Need, Ticket};
use super::{BotConsole, Host};
use crate::bots::Forfeit;
use crate::error::{Error, bad_input};

/// Imports and models take longer than moves.
pub const LEAST_START_TIME: Duration = Duration::from_secs(30);
/// A person at a debugger may take as long as they like.
const ENDLESS: Duration = Duration::from_secs(365 * 86_400);

/// Where a bot's processes come from.
#[derive(Clone)]
pub enum Runner {
    /// Each is started for it, and ends with it.
    Program(Program),
    /// They are borrowed from the pool.
    Python(Interpreter),
}

/// How to start a bot.
#[derive(Clone)]
pub struct Launch {
    pub runner: Runner,
    /// The first message. Its answer is one line of JSON, as `docs/protocol.md` describes.
    pub greeting: String,
    pub move_time: Duration,
    pub console: BotConsole,
    /// Follows "it did not answer within N s."
    pub advice_when_late: &'static str,
    /// How long it may take to answer the greeting.
    pub loading_time: Duration,
}

/// A process that has been sent the greeting. One from the pool goes back there when this is dropped.
pub struct Running {
    /// Absent only during the drop.
    process: Option<Process>,
    ticket: Option<Ticket>,
}

impl Running {
    pub fn process(&mut self) -> &mut Process {
        self.process.as_mut().expect("it has not been dropped")
    }

    /// Ends a process that can no longer be trusted, and returns what it has printed.
    pub fn kill(mut self) -> Vec<u8> {
        self.ticket = None;
        self.process().kill();
        self.process().take_output()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some((process, ticket)) = self.process.take().zip(self.ticket.take()) {
            pool::give_back(process, ticket);
        }
    }
}

pub fn cannot_start(forfeit: Forfeit) -> Error {
    bad_input!("it cannot start: {forfeit}")
}

impl Launch {
    pub fn new(runner: Runner, greeting: String, resources: &dyn Host) -> Self {
        Self {
            runner,
            greeting,
            move_time: resources.move_time(),
            console: resources.bot_console(),
            advice_when_late: "Flush each answer, or raise --move-time",
            loading_time: resources.move_time().max(LEAST_START_TIME),
        }
    }

    /// The time for a first move, in which a bot may load its model.
    pub fn start_time(&self) -> Duration {
        self.move_time.max(LEAST_START_TIME)
    }

    pub fn forfeit_for(&self, silence: Silence) -> Forfeit {
        match silence {
            Silence::Late { limit, was_starved } => {
                let seconds = limit.as_secs_f64();
                let reason =
                    format!("it did not answer within {seconds} s. {}", self.advice_when_late);
                Forfeit { was_starved, ..Forfeit::new(reason) }
            }
            Silence::Broken(reason) => Forfeit::new(reason),
        }
    }

    /// Sends a message and waits for its answer, which is then `process.answer()`.
    pub fn exchange(
        &self,
        process: &mut Process,
        message: &[u8],
        limit: Duration,
    ) -> Result<(), Forfeit> {
        let limit = if self.console == BotConsole::Attached { ENDLESS } else { limit };
        let mut outcome = process.exchange(message, limit);
        while self.console == BotConsole::Attached
            && outcome.is_ok()
            && protocol::asks_for_a_line(process.answer())
        {
            let mut typed = String::new();
            // If nothing can be read, the bot is told that the input has ended.
            std::io::stdin().read_line(&mut typed).ok();
            outcome = process.exchange(protocol::typed_line(&typed).as_bytes(), limit);
        }
        outcome.map_err(|silence| self.forfeit_for(silence))
    }

    pub fn start(&self, need: Need) -> Result<(Running, Welcome), Forfeit> {
        let (process, ticket) = match &self.runner {
            Runner::Program(program) => {
                (Process::start(program, self.console).map_err(Forfeit::new)?, None)
            }
            Runner::Python(interpreter) => pool::take(interpreter, need, self.console)?,
        };
        let mut running = Running { process: Some(process), ticket };
        let greeting = self.greeting.as_bytes();
        if let Err(forfeit) = self.exchange(running.process(), greeting, self.loading_time) {
            return Err(forfeit.with_output(&running.kill()));
        }
        match protocol::read_welcome(running.process().answer()) {
            Ok(welcome) => Ok((running, welcome)),
            Err(reason) => Err(Forfeit::new(reason).with_output(&running.process().take_output())),
        }
    }
}
