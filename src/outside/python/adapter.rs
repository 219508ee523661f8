//! Starts Python with the adapter in it. The sources go through stdin, because a command line on
//! Windows is too short for them.

use std::time::Duration;

use serde_json::{Value, json};

use super::interpreter;
use crate::outside::connection::LEAST_START_TIME;
use crate::outside::process::Program;
use crate::outside::{BotConsole, Host};

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../adapter/", $name, ".py")))),*]
    };
}

/// The adapter's modules, each of which may import those before it.
pub const MODULES: &[(&str, &str)] = modules![
    "schnap_loading",
    "schnap_arguments",
    "schnap_script",
    "schnap_building",
    "schnap_wire",
    "schnap_console",
    "schnap_seeds",
    "schnap_table",
    "schnap_api_table",
    "schnap_perspectives",
    "schnap_seats",
    "schnap_rules",
    "schnap_native",
    "schnap_sklearn",
    "schnap_adapter",
];

/// One line without double quotes, which also survives a `python.bat`. It takes the current folder
/// off the import path, where a student's own `json.py` or `ast.py` would hide Python's.
const COMMAND: &str = "import sys; \
    sys.path[:] = [folder for folder in sys.path if folder]; \
    import json; \
    greeting = json.loads(sys.stdin.buffer.readline()); \
    names = {}; \
    exec(greeting['bootstrap'], names); \
    names['start'](greeting)";

/// How long Python may take to load a bot. The first import of scikit-learn or torch on a laptop
/// with a virus scanner can take a minute.
pub fn loading_time(move_time: Duration) -> Duration {
    move_time.max(Duration::from_secs(120))
}

pub fn program(resources: &dyn Host) -> Program {
    let arguments = vec!["-B".into(), "-c".into(), COMMAND.into()];
    Program { path: interpreter::python(resources), arguments }
}

/// The first line for the program. `settings` is an object that says what to do.
pub fn greeting(mut settings: Value, console: BotConsole, move_time: Duration) -> String {
    settings["move_time"] = move_time.as_secs_f64().into();
    settings["start_time"] = move_time.max(LEAST_START_TIME).as_secs_f64().into();
    settings["loading_time"] = loading_time(move_time).as_secs_f64().into();
    settings["console"] = json!(match console {
        BotConsole::Captured => "captured",
        BotConsole::Echoed => "echoed",
        BotConsole::Attached => "attached",
    });
    let bootstrap = include_str!("../adapter/schnap_bootstrap.py");
    json!({ "bootstrap": bootstrap, "modules": MODULES, "settings": settings }).to_string() + "\n"
}
