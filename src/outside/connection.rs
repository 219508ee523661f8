//! The line to one outside bot: asking it, and starting it again after a fault. What the lines say
//! is up to `exec` and `python`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

use super::Host;
use super::code::BotFiles;
use super::launch::{Launch, Runner, Running, cannot_start};
use super::protocol::{self, Welcome};
use super::python::pool::Need;
use crate::bots::{Bot, Factory, Forfeit, OutsideCode};
use crate::error::{Error, Result, bad_input};
use crate::game::MoveSet;

/// Tells a bot that is stuck from one that is loading. Waiting long for its first move in every
/// game would help nobody.
#[derive(Default)]
pub struct FirstMoves(AtomicU32);

impl FirstMoves {
    pub fn get_more_time(&self) -> bool {
        self.0.load(Ordering::Relaxed) < 2
    }

    /// Hears that a first move has used up its time. A stall of the machine is forgiven once.
    pub fn note_late(&self, forfeit: &Forfeit) {
        self.0.fetch_add(if forfeit.was_starved { 1 } else { 2 }, Ordering::Relaxed);
    }
}

/// What all processes of one outside bot share.
pub struct OutsideBot {
    pub files: BotFiles,
    /// A fault of ours, which must not count against the bot.
    own_fault: OnceLock<Error>,
    first_moves: FirstMoves,
    /// What its processes have used since their greetings.
    cpu: Mutex<Duration>,
}

impl OutsideBot {
    pub fn new(files: BotFiles) -> Self {
        Self {
            files,
            own_fault: OnceLock::new(),
            first_moves: FirstMoves::default(),
            cpu: Mutex::default(),
        }
    }
}

/// A process that has answered the greeting.
struct Greeted {
    running: Running,
    cpu_at_start: Option<Duration>,
    moves: u64,
}

impl Greeted {
    fn new(mut running: Running) -> Self {
        Self { cpu_at_start: running.process().cpu_time(), running, moves: 0 }
    }
}

/// A bot that has been started once, so that a failure shows before any game.
pub struct FirstStart {
    launch: Launch,
    running: Running,
    pub welcome: Welcome,
}

impl FirstStart {
    pub fn of(launch: Launch) -> Result<Self> {
        let (running, welcome) = launch.start(Need::Trial).map_err(cannot_start)?;
        Ok(Self { launch, running, welcome })
    }

    /// Asks for a move outside any game, and fails unless the answer is one of `legal`.
    pub fn try_move(mut self, message: &[u8], legal: MoveSet) -> Result<Self> {
        let process = self.running.process();
        let answered = self.launch.exchange(process, message, self.launch.start_time());
        let read = |()| protocol::read_move(process.answer(), legal).map_err(Forfeit::new);
        match answered.and_then(read) {
            Ok(_) => Ok(self),
            Err(forfeit) => {
                let forfeit = forfeit.with_output(&self.running.kill());
                Err(bad_input!("it cannot choose a move: {forfeit}"))
            }
        }
    }

    /// `wrap` makes a bot of each connection.
    pub fn into_factory(
        self,
        files: BotFiles,
        resources: &dyn Host,
        wrap: impl Fn(Connection) -> Box<dyn Bot> + Send + Sync + 'static,
    ) -> Result<Factory> {
        let (connect, outside) = self.into_connector(files, resources)?;
        Ok(Factory { make: Arc::new(move || connect().map(&wrap)), outside: vec![outside] })
    }

    /// A function that opens a new connection, and what all of them share.
    pub fn into_connector(
        self,
        mut files: BotFiles,
        resources: &dyn Host,
    ) -> Result<(impl Fn() -> Result<Connection> + Send + Sync + use<>, Arc<OutsideBot>)> {
        files.add_those_of(&self.welcome, resources);
        files.compare()?;

        // A program's first process becomes the first player. A Python goes back to the pool, where
        // the libraries that it has loaded serve all players.
        let is_kept =
            matches!(self.launch.runner, Runner::Program(_)) && resources.keeps_processes();
        let spare = Mutex::new(is_kept.then_some(self.running));
        let shared = Arc::new(OutsideBot::new(files));
        let bot = Arc::clone(&shared);
        let launch = Arc::new(self.launch);
        let connect = move || {
            let mut running = spare.lock().take();
            if running.is_none() {
                let started = launch.start(Need::Games);
                bot.files.compare()?;
                running = Some(started.map_err(cannot_start)?.0);
            }
            Ok(Connection {
                launch: Arc::clone(&launch),
                bot: Arc::clone(&bot),
                greeted: running.map(Greeted::new),
                output: Vec::new(),
            })
        };
        Ok((connect, shared))
    }
}

pub struct Connection {
    launch: Arc<Launch>,
    bot: Arc<OutsideBot>,
    /// Absent after a fault, until the next question starts it again.
    greeted: Option<Greeted>,
    /// What the bot has printed since `take_output`, as far as it has been collected.
    output: Vec<u8>,
}

impl Connection {
    /// False after a fault. The next question then goes to a new process that knows nothing.
    pub fn is_running(&self) -> bool {
        self.greeted.is_some()
    }

    /// Changed code ends this deal like a fault, but `require_sound` keeps it from being counted.
    fn restart(&self) -> Result<Greeted, Forfeit> {
        let as_forfeit = |error: Error| Forfeit::new(error.to_string());
        self.bot.require_sound().map_err(as_forfeit)?;
        let started = self.launch.start(Need::Games);
        self.bot.files.compare().map_err(as_forfeit)?;
        Ok(Greeted::new(started?.0))
    }

    fn exchange(&mut self, message: &[u8], is_move: bool) -> Result<&[u8], Forfeit> {
        if self.greeted.is_none() {
            self.greeted = Some(self.restart()?);
        }
        let greeted = self.greeted.as_mut().expect("it has just been started");
        // A bot may load its model only when it first needs it.
        let is_first_move = is_move && greeted.moves == 0 && self.bot.first_moves.get_more_time();
        let began = is_first_move.then(Instant::now);
        let limit = if is_first_move { self.launch.start_time() } else { self.launch.move_time };
        greeted.moves += u64::from(is_move);
        if let Err(forfeit) = self.launch.exchange(greeted.running.process(), message, limit) {
            if began.is_some_and(|began| began.elapsed() >= limit) {
                self.bot.first_moves.note_late(&forfeit);
            }
            let was_starved = forfeit.was_starved;
            return Err(Forfeit { was_starved, ..self.give_up(forfeit.reason) });
        }
        Ok(self.greeted.as_mut().expect("it has answered").running.process().answer())
    }

    /// Asks for a move, and returns the line that answers.
    pub fn ask_move(&mut self, message: &[u8]) -> Result<&[u8], Forfeit> {
        self.exchange(message, true)
    }

    /// Sends any other message, and returns the line that answers.
    pub fn ask(&mut self, message: &[u8]) -> Result<&[u8], Forfeit> {
        self.exchange(message, false)
    }

    fn collect_output(&mut self) {
        if let Some(greeted) = &mut self.greeted {
            self.output.append(&mut greeted.running.process().take_output());
        }
        // Where nobody takes the output, as for a teacher, it must not fill the memory.
        let excess = self.output.len().saturating_sub(super::process::KEPT_OUTPUT);
        self.output.drain(..excess);
    }

    /// Forfeits the deal, but keeps the process for the next.
    pub fn forfeit(&mut self, reason: String) -> Forfeit {
        self.collect_output();
        Forfeit::new(reason).with_output(&self.output)
    }

    /// Forfeits the deal, and ends a process that can no longer be trusted.
    pub fn give_up(&mut self, reason: String) -> Forfeit {
        self.count_cpu_time();
        if let Some(greeted) = self.greeted.take() {
            self.output.append(&mut greeted.running.kill());
        }
        self.forfeit(reason)
    }

    /// Ends the whole run over a fault that is not the bot's. The forfeit is never counted.
    pub fn stop_run(&mut self, error: Error) -> Forfeit {
        let forfeit = self.give_up(error.to_string());
        self.bot.own_fault.get_or_init(|| error);
        forfeit
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        self.collect_output();
        std::mem::take(&mut self.output)
    }

    /// Call this once for each process, before it leaves the bot.
    fn count_cpu_time(&mut self) {
        if let Some(greeted) = &mut self.greeted
            && let Some(start) = greeted.cpu_at_start
            && let Some(now) = greeted.running.process().cpu_time()
        {
            *self.bot.cpu.lock() += now.saturating_sub(start);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.count_cpu_time();
    }
}

impl OutsideCode for OutsideBot {
    fn require_sound(&self) -> Result<()> {
        self.files.require_same_code()?;
        self.own_fault.get().cloned().map_or(Ok(()), Err)
    }

    fn cpu_time(&self) -> Duration {
        *self.cpu.lock()
    }

    fn began(&self) -> SystemTime {
        self.files.began
    }

    fn folders(&self) -> &BTreeSet<PathBuf> {
        &self.files.folders
    }

    fn edited_data(&self) -> Option<&Path> {
        self.files.edited_data.get().map(PathBuf::as_path)
    }
}
