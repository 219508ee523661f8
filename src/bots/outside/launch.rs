//! From the options of `exec:` and `py:` to a program.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Launch;
use super::process::Program;
use crate::bots::Resources;
use crate::bots::bot::Factory;
use crate::bots::options::{ANY_KEY, BotOption, BotType, FILE, Options, WORD};
use crate::error::{Result, bad_input, require};

pub const EXEC: BotType = BotType {
    name: "exec",
    meaning: "a program in any language, spoken to in JSON lines",
    options: &[BotOption {
        key: "command",
        meaning: "the program and its arguments, as in exec:\"python3 bot.py\"",
        ..WORD
    }],
    build: exec,
};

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
const ADAPTER: [(&str, &str); 4] = [
    ("schnap_loading", include_str!("adapter/schnap_loading.py")),
    ("schnap_building", include_str!("adapter/schnap_building.py")),
    ("schnap_table", include_str!("adapter/schnap_table.py")),
    ("schnap_adapter", include_str!("adapter/schnap_adapter.py")),
];

/// Makes modules of the arguments, which alternate between names and sources, and calls the last one's `main`.
const BOOTSTRAP: &str = "import sys, types
settings, *rest = sys.argv[1:]
del sys.argv[1:]
for name, source in zip(rest[::2], rest[1::2]):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, 'exec'), module.__dict__)
module.main(settings)";

fn exec(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let command = options.required("command")?;
    let words = if resources.locate(command).is_file() {
        Some(vec![command.into()])
    } else {
        shlex::split(command)
    };
    let mut words = words
        .filter(|words| !words.is_empty())
        .ok_or_else(|| bad_input!("the command is empty or has an unclosed quote; correct it"))?;
    for word in &mut words {
        let file = resources.locate(word);
        if file.is_file() {
            resources.depends_on(&file);
            *word = if file == Path::new(word) && word.contains('/') {
                word.clone()
            } else {
                Path::new(".").join(file).to_string_lossy().into()
            };
        }
    }
    let program = Program { path: words.remove(0), arguments: words };
    Launch {
        program,
        rules: resources.rules(),
        move_time: resources.move_time(),
        is_framework: false,
    }
    .into_factory(resources)
}

/// That of the active virtual environment, else of one in the working folder, else the one on the path.
fn usual_python() -> String {
    let active =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let mut pythons =
        active.chain([".venv", "venv"].map(PathBuf::from)).map(|home| home.join("bin/python"));
    pythons
        .find(|python| python.is_file())
        .map_or("python3".into(), |python| python.to_string_lossy().into())
}

fn py(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    require!(
        !resources.rules().allows_closing(),
        "the course framework has no closed stock, so it cannot play under standard rules; use --rules vu2023"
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
    let settings = json!({
        "source": file.to_string_lossy(),
        "maker": options.text("class").or(options.text("factory")),
        "workdir": options.text("workdir").map(|folder| resources.locate(folder).to_string_lossy().into_owned()),
        "arguments": options.others().collect::<std::collections::BTreeMap<_, _>>(),
    });
    let settings = settings.to_string();
    let modules = ADAPTER.iter().flat_map(|&(name, text)| [name, text]);
    let arguments =
        ["-B", "-c", BOOTSTRAP, &settings].into_iter().chain(modules).map(String::from).collect();
    let in_folder = |given: String| {
        if Path::new(&given).is_dir() { format!("{given}/bin/python") } else { given }
    };
    let program =
        Program { path: resources.python().map_or_else(usual_python, in_folder), arguments };
    Launch {
        program,
        rules: resources.rules(),
        move_time: resources.move_time(),
        is_framework: true,
    }
    .into_factory(resources)
}
