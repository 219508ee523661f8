//! Bots in other processes: `exec:` for any language, `py:` for the course framework. `docs/protocol.md` has the protocol.

mod launch;
mod process;
mod protocol;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use self::launch::{EXEC, PY};
use self::process::{Process, Program};
use super::bot::{Bot, Factory, Forfeit};
use crate::error::{Error, Result};
use crate::game::{History, Move, MoveSet, Rules, Turn};
use crate::random::GameRng;

/// Imports and models take longer than moves.
const LEAST_START_TIME: Duration = Duration::from_secs(30);

#[derive(Clone)]
struct Launch {
    program: Program,
    rules: Rules,
    move_time: Duration,
    /// The framework leads only the king of a marriage, and needs a whole deal to build its objects on.
    is_framework: bool,
}

impl Launch {
    /// A process that has answered the greeting, and the files that it says it depends on.
    fn start(&self) -> Result<(Process, Vec<String>), Forfeit> {
        let mut process = Process::start(&self.program)?;
        let files = process.ask(
            &protocol::hello(self.rules),
            self.move_time.max(LEAST_START_TIME),
            protocol::read_welcome,
        )?;
        Ok((process, files))
    }

    fn start_or_refuse(&self) -> Result<(Process, Vec<String>)> {
        self.start().map_err(|forfeit| Error::Input(format!("it cannot start: {forfeit}")))
    }

    /// Starts the bot once, so that a failure shows before any game. That process becomes the first player.
    fn into_factory(self, resources: &dyn super::Resources) -> Result<Factory> {
        let (process, files) = self.start_or_refuse()?;
        files.iter().for_each(|file| resources.depends_on(file.as_ref()));
        let spare = Mutex::new(resources.keeps_processes().then_some(process));
        Ok(Arc::new(move || {
            let spare = spare.lock().unwrap_or_else(PoisonError::into_inner).take();
            let process =
                spare.map_or_else(|| self.start_or_refuse().map(|(process, _)| process), Ok)?;
            Ok(Box::new(Outside { launch: self.clone(), process: Some(process), seed: None }))
        }))
    }
}

struct Outside {
    launch: Launch,
    /// Absent after a fault, until the next deal starts it again.
    process: Option<Process>,
    /// Drawn at the first move of each deal.
    seed: Option<u32>,
}

impl Outside {
    fn ask<T>(
        &mut self,
        message: &str,
        read: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<T, Forfeit> {
        let mut process = self
            .process
            .take()
            .map_or_else(|| self.launch.start().map(|(process, _)| process), Ok)?;
        let answer = process.ask(message, self.launch.move_time, read)?;
        self.process = Some(process);
        Ok(answer)
    }
}

impl Bot for Outside {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let legal: MoveSet = if self.launch.is_framework {
            turn.legal_moves().without_queen_leads()
        } else {
            turn.legal_moves()
        };
        let seed = *self.seed.get_or_insert_with(|| rng.below(u32::MAX));
        self.ask(&protocol::turn(turn, legal, seed, self.launch.is_framework), |line| {
            protocol::read_move(line, legal)
        })
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        let seed = self.seed.take().unwrap_or(0);
        if self.process.is_none() {
            return Ok(());
        }
        self.ask(&protocol::end(history, seed, self.launch.is_framework), |line| {
            protocol::read_reply(line).map(drop)
        })
    }
}
