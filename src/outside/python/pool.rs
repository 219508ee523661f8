//! Python processes that wait for their next bot with their libraries loaded.
//!
//! A bot has its process to itself. Afterwards the process forgets the user's code, and so all that
//! the bot knew. Where more processes are needed, Linux copies one that is loaded, and the other
//! systems start them.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::adapter;
use crate::bots::Forfeit;
use crate::outside::process::{Process, Program, Silence};
use crate::outside::{BotConsole, protocol};
use crate::platform::Cradle;
use crate::platform::child::PipedChild;

/// A little less than the time after which a process without a task ends by itself.
const LONGEST_IDLE: Duration = Duration::from_secs(270);
/// How long a process may take to forget a bot, or to copy itself.
const CHORE_TIME: Duration = Duration::from_secs(5);

static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

/// A Python with all that it would be started with. Only equal ones share processes.
#[derive(Clone, PartialEq)]
pub struct Interpreter {
    program: Program,
    variables: Vec<(OsString, OsString)>,
}

impl Interpreter {
    /// `defaults` are environment variables that it gets unless the user has set them.
    pub fn new(path: String, defaults: &'static [(&'static str, &'static str)]) -> Self {
        let arguments = vec!["-B".into(), "-c".into(), adapter::COMMAND.into()];
        let folder = std::env::current_dir().ok();
        Self {
            program: Program { path, arguments, folder, defaults },
            variables: std::env::vars_os().collect(),
        }
    }

    fn has_surroundings_of(&self, other: &Self) -> bool {
        self.program.folder == other.program.folder && self.variables == other.variables
    }
}

/// What a process is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// To load a bot once. That is done in the process that the others are copied from.
    Trial,
    Games,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It was started, and has not been asked for a copy.
    Original,
    /// It has copies. They are its children, so their CPU time would count as that of its bot.
    Template,
    Player,
}

/// What the pool must know when a process comes back.
pub struct Ticket {
    interpreter: Interpreter,
    role: Role,
    /// Our process's number. A fork of the Python program that uses us must leave the process alone.
    owner: u32,
}

struct Idle {
    process: Process,
    ticket: Ticket,
    since: Instant,
}

fn start(interpreter: &Interpreter, console: BotConsole) -> Result<Process, Forfeit> {
    let mut process = Process::start(&interpreter.program, console).map_err(Forfeit::new)?;
    let line = adapter::first_line("schnap_adapter", json!(console == BotConsole::Attached));
    let answer = match process.exchange(line.as_bytes(), adapter::LEAST_LOADING_TIME) {
        Ok(()) => protocol::read_welcome(process.answer()),
        Err(Silence::Late { .. }) => Err("Python does not answer; check --python".into()),
        Err(Silence::Broken(reason)) => Err(reason),
    };
    match answer {
        Ok(_) => Ok(process),
        Err(reason) => Err(Forfeit::new(reason).with_output(&process.take_output())),
    }
}

/// A field of the answer to a chore.
fn chore(process: &mut Process, line: &str, field: &str) -> Option<Value> {
    if process.exchange(line.as_bytes(), CHORE_TIME).is_err() {
        process.kill();
        return None;
    }
    protocol::read_reply(process.answer()).ok()?.remove(field)
}

fn copy_of(template: &mut Idle, console: BotConsole) -> Option<Process> {
    let fork = |Cradle { group, pipes }: &Cradle| {
        let line = protocol::line(&json!({ "task": "fork", "group": group, "pipes": pipes }));
        chore(&mut template.process, &line, "copy")?.as_u64()?.try_into().ok()
    };
    let child = PipedChild::forked(fork)?;
    template.ticket.role = Role::Template;
    template.since = Instant::now();
    Some(Process::of(child, console))
}

/// A process that needs no start, if there can be one.
fn take_loaded(
    interpreter: &Interpreter,
    need: Need,
    console: BotConsole,
) -> Option<(Process, Role)> {
    let mut idle = IDLE.lock();
    // The processes of another folder or environment are those of an earlier call.
    drop_each(&mut idle, |one| {
        one.since.elapsed() > LONGEST_IDLE
            || one.ticket.owner != std::process::id()
            || !one.ticket.interpreter.has_surroundings_of(interpreter)
            || one.process.has_ended()
    });
    let find = |idle: &[Idle], role| {
        idle.iter()
            .position(|one| one.ticket.role == role && one.ticket.interpreter == *interpreter)
    };

    let loaded = find(&idle, Role::Template).or(find(&idle, Role::Original));
    let mut place = find(&idle, Role::Player);
    if need == Need::Trial {
        place = loaded.or(place);
    } else if place.is_none() {
        if let Some(copy) = copy_of(&mut idle[loaded?], console) {
            return Some((copy, Role::Player));
        }
        place = find(&idle, Role::Original);
    }
    let Idle { mut process, ticket, .. } = idle.remove(place?);
    process.set_console(console);
    let role = if need == Need::Games { Role::Player } else { ticket.role };
    Some((process, role))
}

/// Copies go before their template, which has to report their ends.
fn drop_each(idle: &mut Vec<Idle>, is_unwanted: impl FnMut(&mut Idle) -> bool) {
    let mut unwanted: Vec<Idle> = idle.extract_if(.., is_unwanted).collect();
    unwanted.sort_by_key(|one| one.ticket.role == Role::Template);
}

/// A process that waits for a task. One that is attached to the terminal is never used again, and
/// so has no ticket.
pub fn take(
    interpreter: &Interpreter,
    need: Need,
    console: BotConsole,
) -> Result<(Process, Option<Ticket>), Forfeit> {
    if console == BotConsole::Attached {
        return Ok((start(interpreter, console)?, None));
    }
    let (process, role) = match take_loaded(interpreter, need, console) {
        Some(loaded) => loaded,
        None if need == Need::Trial => (start(interpreter, console)?, Role::Original),
        None => (start(interpreter, console)?, Role::Player),
    };
    let ticket = Ticket { interpreter: interpreter.clone(), role, owner: std::process::id() };
    Ok((process, Some(ticket)))
}

/// Has a process forget its bot. If it cannot, it ends.
pub fn give_back(mut process: Process, ticket: Ticket) {
    if ticket.owner == std::process::id()
        && chore(&mut process, "forget\n", "is_reusable") == Some(true.into())
    {
        process.take_output();
        IDLE.lock().push(Idle { process, ticket, since: Instant::now() });
    }
}

/// Ends the idle processes, and waits for them.
pub fn close() {
    drop_each(&mut IDLE.lock(), |_| true);
}
