//! Starts Python with the adapter in it. The sources go through stdin, because a command line on
//! Windows is too short for them.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::pool::Interpreter;
use crate::outside::launch::{Launch, Runner};
use crate::outside::{BotConsole, Host, protocol};

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../adapter/", $name, ".py")))),*]
    };
}

/// The name and the source of each of the adapter's modules.
pub const MODULES: &[(&str, &str)] = modules![
    "schnap_adapter",
    "schnap_aliases",
    "schnap_api_table",
    "schnap_arguments",
    "schnap_bootstrap",
    "schnap_building",
    "schnap_classes",
    "schnap_console",
    "schnap_engines",
    "schnap_faults",
    "schnap_find",
    "schnap_forking",
    "schnap_helpers",
    "schnap_kept",
    "schnap_libraries",
    "schnap_loading",
    "schnap_native",
    "schnap_perspectives",
    "schnap_players",
    "schnap_reach",
    "schnap_referee",
    "schnap_rooms",
    "schnap_rules",
    "schnap_scanner",
    "schnap_script",
    "schnap_seats",
    "schnap_seeds",
    "schnap_sklearn",
    "schnap_slate",
    "schnap_table",
    "schnap_veil",
    "schnap_why",
    "schnap_wire",
];

/// One line without double quotes, which also survives a `python.bat`. It takes the current folder
/// off the import path, where a student's own `json.py` or `ast.py` would hide Python's.
pub const COMMAND: &str = "import sys; \
    sys.path[:] = [folder for folder in sys.path if folder]; \
    import json; \
    sources, module, argument = json.loads(sys.stdin.buffer.readline()); \
    names = {}; \
    exec(sources['schnap_bootstrap'], names); \
    names['start'](sources, module, argument)";

/// The first import of scikit-learn or torch on a laptop with a virus scanner can take a minute.
pub const LEAST_LOADING_TIME: Duration = Duration::from_secs(120);

/// The line that [`COMMAND`] reads. It has the `main` of one of the modules called with `argument`.
pub fn first_line(module: &str, argument: Value) -> String {
    let sources: Map<_, _> =
        MODULES.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    protocol::line(&json!([sources, module, argument]))
}

/// How to start a task of the adapter's. `task` is an object that says what to do.
pub fn launch(mut task: Value, interpreter: Interpreter, resources: &dyn Host) -> Launch {
    let mut launch = Launch::new(Runner::Python(interpreter), String::new(), resources);
    launch.advice_when_late = "Make it faster, or raise --move-time";
    launch.loading_time = launch.move_time.max(LEAST_LOADING_TIME);

    task["move_time"] = launch.move_time.as_secs_f64().into();
    task["start_time"] = launch.start_time().as_secs_f64().into();
    task["loading_time"] = launch.loading_time.as_secs_f64().into();
    task["console"] = json!(match launch.console {
        BotConsole::Captured => "captured",
        BotConsole::Echoed => "echoed",
        BotConsole::Attached => "attached",
    });
    launch.greeting = protocol::line(&task);
    launch
}
