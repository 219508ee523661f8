//! From the options of `exec:` and `py:` to a program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::code::BotFiles;
use super::process::Program;
use super::{Launch, imports};
use crate::bots::Resources;
use crate::bots::bot::Factory;
use crate::bots::options::{ANY_KEY, BotOption, BotType, FILE, Options, WORD};
use crate::error::{Result, require};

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

/// Makes modules of the arguments, which alternate between names and sources, and calls
/// the last one's `main`.
const BOOTSTRAP: &str = "import sys, types
settings, *rest = sys.argv[1:]
del sys.argv[1:]
for name, source in zip(rest[::2], rest[1::2]):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, 'exec'), module.__dict__)
module.main(settings)";

/// Programs that run the first file that they are given. A version may follow the name.
const INTERPRETERS: [&str; 8] = ["python", "pypy", "sh", "bash", "node", "ruby", "perl", "lua"];

/// The file that the system runs for a program's bare name.
fn on_the_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// The files that a command names, be it as a word, as `-m MODULE`, or inside `sh -c '…'`.
fn files_of(program: &Program) -> BotFiles {
    let mut files = BotFiles::new();
    if program.path.contains('/') {
        files.add_code(program.path.as_ref());
    } else if let Some(installed) = on_the_path(&program.path) {
        files.add_program(installed);
    }

    let name = program.path.rsplit('/').next().unwrap_or_default();
    let mut awaits_script =
        INTERPRETERS.contains(&name.trim_end_matches(|c: char| !c.is_alphabetic()));
    let mut previous = "";
    for word in &program.arguments {
        let file = Path::new(word);
        let mut named = Vec::new();
        if previous == "-m" {
            named = imports::python_files(&format!("{word}.__main__"), Path::new("."));
        } else if previous == "-c" {
            named = imports::named_in(word, Path::new("."));
        } else if awaits_script && file.is_file() {
            named.push(file.to_owned());
        } else {
            files.add(file);
        }
        for file in &named {
            files.add_code(file);
        }
        awaits_script &= word.starts_with('-');
        previous = word;
    }
    files
}

fn exec(options: &Options, resources: &dyn Resources) -> Result<Factory> {
    let command = options.required("command")?;
    let mut words = if resources.locate(command).is_file() {
        vec![command.into()]
    } else {
        shlex::split(command).unwrap_or_default()
    };
    require!(!words.is_empty(), "the command is empty or has an unclosed quote; correct it");

    for word in &mut words {
        let file = resources.locate(word);
        if file.is_file() {
            resources.depends_on(&file);
            // Without a slash, the system would look for a program on the PATH instead.
            if file != Path::new(word) || !word.contains('/') {
                *word = Path::new(".").join(file).to_string_lossy().into();
            }
        }
    }

    let program = Program { path: words.remove(0), arguments: words };
    let files = files_of(&program);
    let launch = Launch {
        program,
        rules: resources.rules(),
        move_time: resources.move_time(),
        is_framework: false,
    };
    launch.into_factory(files, resources)
}

/// The Python that the user chose. Else that of the active virtual environment, else of one in the
/// working folder, else the one on the path.
fn python(resources: &dyn Resources) -> String {
    if let Some(given) = resources.python() {
        return if Path::new(&given).is_dir() { format!("{given}/bin/python") } else { given };
    }
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(std::env::var_os);
    for home in active.map(PathBuf::from).chain([".venv", "venv"].map(PathBuf::from)) {
        let python = home.join("bin/python");
        if python.is_file() {
            return python.to_string_lossy().into();
        }
    }
    "python3".into()
}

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
    let launch = Launch {
        program: Program { path: python(resources), arguments },
        rules: resources.rules(),
        move_time: resources.move_time(),
        is_framework: true,
    };
    launch.into_factory(files, resources)
}
