//! Bots in other processes: `exec:` for any language, `py:` for the course framework.
//! `docs/protocol.md` has the protocol.

pub mod code;
mod imports;
mod launch;
mod process;
mod protocol;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use self::code::BotFiles;
pub use self::launch::{EXEC, PY};
use self::process::{Process, Program};
use super::Resources;
use super::bot::{Bot, Factory, Forfeit};
use crate::error::{Error, Result, bad_input};
use crate::game::{History, Move, Rules, Turn};
use crate::random::GameRng;

/// Imports and models take longer than moves.
const LEAST_START_TIME: Duration = Duration::from_secs(30);

/// How to start a bot, and how to speak to it.
#[derive(Clone)]
struct Launch {
    program: Program,
    rules: Rules,
    move_time: Duration,
    /// The framework leads only the king of a marriage, and needs a whole deal to build its
    /// objects on.
    is_framework: bool,
}

/// A process that has answered the greeting.
struct Greeted {
    process: Process,
    /// The files that it says it depends on.
    files: Vec<String>,
}

fn cannot_start(forfeit: Forfeit) -> Error {
    bad_input!("it cannot start: {forfeit}")
}

impl Launch {
    fn start(&self) -> Result<Greeted, Forfeit> {
        let mut process = Process::start(&self.program)?;
        let limit = self.move_time.max(LEAST_START_TIME);
        let files = process.ask(&protocol::hello(self.rules), limit, protocol::read_welcome)?;
        Ok(Greeted { process, files })
    }

    /// Starts the bot once, so that a failure shows before any game. That process becomes the
    /// first player.
    fn into_factory(self, mut files: BotFiles, resources: &dyn Resources) -> Result<Factory> {
        let first = self.start().map_err(cannot_start)?;
        for file in &first.files {
            resources.depends_on(file.as_ref());
            files.add(file.as_ref());
        }
        files.compare()?;

        let files = Arc::new(files);
        let outside = vec![files.clone()];
        let spare = Mutex::new(resources.keeps_processes().then_some(first.process));
        let make = move || -> Result<Box<dyn Bot>> {
            let mut process = spare.lock().unwrap_or_else(PoisonError::into_inner).take();
            if process.is_none() {
                let started = self.start();
                files.compare()?;
                process = Some(started.map_err(cannot_start)?.process);
            }
            Ok(Box::new(Outside {
                launch: self.clone(),
                files: files.clone(),
                process,
                seed: None,
            }))
        };
        Ok(Factory { make: Arc::new(make), outside })
    }
}

struct Outside {
    launch: Launch,
    files: Arc<BotFiles>,
    /// Absent after a fault, until the next deal starts it again.
    process: Option<Process>,
    /// Drawn at the first move of each deal.
    seed: Option<u32>,
}

impl Outside {
    /// Changed code ends this deal like a fault, but the deal is never counted: the arena asks
    /// `Player::require_same_code` before it hands on any game.
    fn restart(&self) -> Result<Process, Forfeit> {
        let as_forfeit = |error: Error| Forfeit::new(error.to_string());
        self.files.require_same_code().map_err(as_forfeit)?;
        let started = self.launch.start();
        self.files.compare().map_err(as_forfeit)?;
        Ok(started?.process)
    }

    fn ask<T>(
        &mut self,
        message: &str,
        read: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<T, Forfeit> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.restart()?,
        };
        let answer = process.ask(message, self.launch.move_time, read)?;
        self.process = Some(process);
        Ok(answer)
    }
}

impl Bot for Outside {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let mut legal = turn.legal_moves();
        if self.launch.is_framework {
            legal = legal.with_one_lead_a_marriage();
        }
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        let message = protocol::turn(turn, legal, seed, self.launch.is_framework);
        self.ask(&message, |line| protocol::read_move(line, legal))
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        let seed = self.seed.take().unwrap_or(0);
        if self.process.is_some() {
            let message = protocol::end(history, seed, self.launch.is_framework);
            self.ask(&message, protocol::read_reply)?;
        }
        Ok(())
    }
}
