//! The line to one outside bot: starting its process, asking it, and starting it again after a
//! fault. What the lines say is up to `exec` and `python`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

use super::code::BotFiles;
use super::process::{Process, Program, Silence};
use super::protocol::{self, Welcome};
use super::{BotConsole, Host};
use crate::bots::{Bot, Factory, Forfeit, OutsideCode};
use crate::error::{Error, Result, bad_input};
use crate::game::MoveSet;

/// Imports and models take longer than moves.
pub const LEAST_START_TIME: Duration = Duration::from_secs(30);
/// A person at a debugger may take as long as they like.
const ENDLESS: Duration = Duration::from_secs(365 * 86_400);
/// How much of the end of a bot's output goes with a forfeit.
const FORFEIT_OUTPUT: usize = 4096;

/// What all processes of one outside bot share.
pub struct OutsideBot {
    pub files: BotFiles,
    /// A fault of ours, which must not count against the bot.
    own_fault: OnceLock<Error>,
    /// Set once a first move has used up its long allowance. The bot is then stuck rather than
    /// loading, and waiting that long in every game would help nobody.
    has_hung: AtomicBool,
    /// What its processes have used since their greetings.
    cpu: Mutex<Duration>,
}

impl OutsideBot {
    fn new(files: BotFiles) -> Self {
        Self {
            files,
            own_fault: OnceLock::new(),
            has_hung: AtomicBool::new(false),
            cpu: Mutex::default(),
        }
    }

    /// For a bot that is not ours, but runs in this process.
    #[cfg(feature = "python")]
    pub fn without_files() -> Self {
        Self::new(BotFiles::new())
    }

    /// Ends the run over a fault that is not the bot's.
    pub fn note_own_fault(&self, error: Error) {
        self.own_fault.get_or_init(|| error);
    }
}

/// How to start a bot.
pub struct Launch {
    program: Program,
    /// The first message. Its answer is one line of JSON, as `docs/protocol.md` describes.
    greeting: String,
    move_time: Duration,
    console: BotConsole,
    /// Follows "it did not answer within N s."
    pub advice_when_late: &'static str,
    /// How long it may take to answer the greeting.
    pub loading_time: Duration,
}

/// A process that has answered the greeting.
struct Running {
    process: Process,
    welcome: Welcome,
    cpu_at_start: Option<Duration>,
    moves: u64,
}

fn cannot_start(forfeit: Forfeit) -> Error {
    bad_input!("it cannot start: {forfeit}")
}

fn with_output(reason: String, output: &[u8]) -> Forfeit {
    let end = &output[output.len().saturating_sub(FORFEIT_OUTPUT)..];
    Forfeit { reason, stderr: String::from_utf8_lossy(end).into() }
}

impl Launch {
    pub fn new(program: Program, greeting: String, resources: &dyn Host) -> Self {
        Self {
            program,
            greeting,
            move_time: resources.move_time(),
            console: resources.bot_console(),
            advice_when_late: "Flush each answer, or raise --move-time",
            loading_time: resources.move_time().max(LEAST_START_TIME),
        }
    }

    fn start_time(&self) -> Duration {
        self.move_time.max(LEAST_START_TIME)
    }

    /// Sends a message and waits for its answer, which is then `process.answer()`.
    fn exchange(
        &self,
        process: &mut Process,
        message: &[u8],
        limit: Duration,
    ) -> Result<(), String> {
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
        outcome.map_err(|silence| match silence {
            Silence::Late => format!(
                "it did not answer within {} s. {}",
                limit.as_secs_f64(),
                self.advice_when_late
            ),
            Silence::Broken(reason) => reason,
        })
    }

    fn start(&self) -> Result<Running, Forfeit> {
        let mut process = Process::start(&self.program, self.console).map_err(Forfeit::new)?;
        let greeted = self.exchange(&mut process, self.greeting.as_bytes(), self.loading_time);
        match greeted.and_then(|()| protocol::read_welcome(process.answer())) {
            Ok(welcome) => {
                Ok(Running { cpu_at_start: process.cpu_time(), process, welcome, moves: 0 })
            }
            Err(reason) => {
                process.kill();
                Err(with_output(reason, &process.take_output()))
            }
        }
    }

    /// Starts the bot once, so that a failure shows before any game.
    pub fn start_first(self) -> Result<FirstStart> {
        Ok(FirstStart { running: self.start().map_err(cannot_start)?, launch: self })
    }
}

/// A bot whose first process has answered the greeting.
pub struct FirstStart {
    launch: Launch,
    running: Running,
}

impl FirstStart {
    pub fn welcome(&self) -> &Welcome {
        &self.running.welcome
    }

    /// Asks for a move outside any game, and fails unless the answer is one of `legal`.
    pub fn try_move(&mut self, message: &[u8], legal: MoveSet) -> Result<()> {
        let process = &mut self.running.process;
        let answered = self.launch.exchange(process, message, self.launch.start_time());
        if let Err(reason) = answered.and_then(|()| protocol::read_move(process.answer(), legal)) {
            process.kill();
            let forfeit = with_output(reason, &process.take_output());
            return Err(bad_input!("it cannot choose a move: {forfeit}"));
        }
        self.running.cpu_at_start = process.cpu_time();
        Ok(())
    }

    /// The first process becomes the first player. `wrap` makes a bot of each connection.
    pub fn into_factory(
        self,
        mut files: BotFiles,
        resources: &dyn Host,
        wrap: impl Fn(Connection) -> Box<dyn Bot> + Send + Sync + 'static,
    ) -> Result<Factory> {
        let first = self.running;
        for file in first.welcome.files() {
            resources.depends_on(file.as_ref());
            files.add(file.as_ref());
        }
        files.compare()?;

        let bot = Arc::new(OutsideBot::new(files));
        let outside: Vec<Arc<dyn OutsideCode>> = vec![bot.clone()];
        let launch = Arc::new(self.launch);
        let spare = Mutex::new(resources.keeps_processes().then_some(first));
        let make = move || {
            let mut running = spare.lock().take();
            if running.is_none() {
                let started = launch.start();
                bot.files.compare()?;
                running = Some(started.map_err(cannot_start)?);
            }
            Ok(wrap(Connection {
                launch: Arc::clone(&launch),
                bot: Arc::clone(&bot),
                running,
                output: Vec::new(),
            }))
        };
        Ok(Factory { make: Arc::new(make), outside })
    }
}

pub struct Connection {
    launch: Arc<Launch>,
    bot: Arc<OutsideBot>,
    /// Absent after a fault, until the next question starts it again.
    running: Option<Running>,
    /// What the bot has printed since `take_output`, as far as it has been collected.
    output: Vec<u8>,
}

impl Connection {
    /// False after a fault. The next question then goes to a new process that knows nothing.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Changed code ends this deal like a fault, but `require_sound` keeps it from being counted.
    fn restart(&self) -> Result<Running, Forfeit> {
        let as_forfeit = |error: Error| Forfeit::new(error.to_string());
        self.bot.require_sound().map_err(as_forfeit)?;
        let started = self.launch.start();
        self.bot.files.compare().map_err(as_forfeit)?;
        started
    }

    fn exchange(&mut self, message: &[u8], is_move: bool) -> Result<&[u8], Forfeit> {
        if self.running.is_none() {
            self.running = Some(self.restart()?);
        }
        let running = self.running.as_mut().expect("it has just been started");
        // A bot may load its model only when it first needs it.
        let is_first_move =
            is_move && running.moves == 0 && !self.bot.has_hung.load(Ordering::Relaxed);
        let began = is_first_move.then(Instant::now);
        let limit = if is_first_move { self.launch.start_time() } else { self.launch.move_time };
        running.moves += u64::from(is_move);
        if let Err(reason) = self.launch.exchange(&mut running.process, message, limit) {
            if began.is_some_and(|began| began.elapsed() >= limit) {
                self.bot.has_hung.store(true, Ordering::Relaxed);
            }
            return Err(self.give_up(reason));
        }
        Ok(self.running.as_ref().expect("it has answered").process.answer())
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
        if let Some(running) = &mut self.running {
            self.output.append(&mut running.process.take_output());
        }
        // Where nobody takes the output, as for a teacher, it must not fill the memory.
        let excess = self.output.len().saturating_sub(super::process::KEPT_OUTPUT);
        self.output.drain(..excess);
    }

    /// Forfeits the deal, but keeps the process for the next.
    pub fn forfeit(&mut self, reason: String) -> Forfeit {
        self.collect_output();
        with_output(reason, &self.output)
    }

    /// Forfeits the deal, and ends a process that can no longer be trusted.
    pub fn give_up(&mut self, reason: String) -> Forfeit {
        self.count_cpu_time();
        if let Some(running) = &mut self.running {
            running.process.kill();
        }
        let forfeit = self.forfeit(reason);
        self.running = None;
        forfeit
    }

    /// Ends the whole run over a fault that is not the bot's. The forfeit is never counted.
    pub fn stop_run(&mut self, error: Error) -> Forfeit {
        let forfeit = self.give_up(error.to_string());
        self.bot.note_own_fault(error);
        forfeit
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        self.collect_output();
        std::mem::take(&mut self.output)
    }

    /// Call this once for each process, before it ends.
    fn count_cpu_time(&self) {
        if let Some(running) = &self.running
            && let Some(start) = running.cpu_at_start
            && let Some(now) = running.process.cpu_time()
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
