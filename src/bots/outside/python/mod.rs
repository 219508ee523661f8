//! `py:`: a Python bot for the course framework.

pub mod find;
pub mod interpreter;

use std::collections::BTreeMap;

use serde_json::json;

use super::code::BotFiles;
use super::connection::Launch;
use super::exec::JsonBot;
use super::process::Program;
use super::protocol;
use crate::bots::Resources;
use crate::bots::bot::Factory;
use crate::bots::options::{ANY_KEY, BotOption, BotType, FILE, Options, WORD};
use crate::error::{Result, require};

pub const PY: BotType = BotType {
    name: "py",
    meaning: "a Python bot for the course framework, unchanged; implies vu2023",
    options: &[
        BotOption {
            key: "source",
            meaning: "a .py file, or a module such as schnapsen.bots",
            ..FILE
        },
        BotOption {
            key: "class",
            meaning: "the subclass of schnapsen.game.Bot (default: the only one)",
            ..WORD
        },
        BotOption { key: "factory", meaning: "instead, a function that returns the bot", ..WORD },
        BotOption {
            key: "workdir",
            meaning: "the folder that it runs in (default: the current one)",
            ..FILE
        },
        BotOption {
            key: ANY_KEY,
            meaning: "any other key is an argument of the constructor or the factory",
            ..WORD
        },
    ],
    build: py,
};

/// The adapter's modules, each of which may import those before it.
const ADAPTER: [(&str, &str); 6] = [
    ("schnap_loading", include_str!("../adapter/schnap_loading.py")),
    ("schnap_script", include_str!("../adapter/schnap_script.py")),
    ("schnap_arguments", include_str!("../adapter/schnap_arguments.py")),
    ("schnap_building", include_str!("../adapter/schnap_building.py")),
    ("schnap_table", include_str!("../adapter/schnap_table.py")),
    ("schnap_adapter", include_str!("../adapter/schnap_adapter.py")),
];

/// Makes modules of the arguments, which alternate between names and sources, and calls
/// the last one's `main`.
const BOOTSTRAP: &str = "import sys, types
settings, *rest = sys.argv[1:]
del sys.argv[1:]
for name, source in zip(rest[::2], rest[1::2]):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, 'exec'), module.__dict__)
module.main(settings)";

fn py(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    require!(
        !resources.rules().allows_closing(),
        "the course framework has no closed stock, so it cannot play under standard rules; use \
         --rules vu2023"
    );
    let source = options.required("source")?;
    let file = resources.locate(source);
    require!(
        file.is_file() || !source.ends_with(".py") && !source.contains('/'),
        "there is no file {source}; check the path"
    );
    require!(
        !file.is_dir() || file.join("__init__.py").is_file(),
        "{source} is a folder; name the bot's .py file in it"
    );
    require!(
        options.text("class").is_none() || options.text("factory").is_none(),
        "it has both a class and a factory; keep one"
    );

    let workdir = options.text("workdir").map(|folder| resources.locate(folder));
    let settings = json!({
        "source": file.to_string_lossy(),
        "maker": options.text("class").or(options.text("factory")),
        "workdir": workdir.as_ref().map(|folder| folder.to_string_lossy()),
        "arguments": options.others().collect::<BTreeMap<_, _>>(),
    });
    let mut arguments = vec!["-B".into(), "-c".into(), BOOTSTRAP.into(), settings.to_string()];
    for (name, text) in ADAPTER {
        arguments.extend([name.into(), text.into()]);
    }

    let mut files = BotFiles::new();
    files.folders.extend(workdir.and_then(|folder| folder.canonicalize().ok()));
    if file.is_file() {
        files.add_code(&file);
    }
    let program = Program { path: interpreter::python(resources), arguments };
    let launch = Launch::new(program, protocol::hello(resources.rules()), resources);
    launch.into_factory(files, resources, |connection| Box::new(JsonBot::new(connection, true)))
}
