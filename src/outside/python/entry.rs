//! A Python bot as the adapter is told of it: a `py:` spec, or an object of the calling program.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::interpreter;
use super::pool::Interpreter;
use crate::bots::programs::OBJECT;
use crate::bots::{Options, PY, ProgramKind, SpecPart};
use crate::error::{Result, bad_input, require};
use crate::input::echo;
use crate::outside::Host;
use crate::outside::code::BotFiles;

/// What `python/schnap/objects.py` makes of a bot object.
#[derive(Deserialize)]
pub struct BotObject {
    /// Of its code and its contents.
    pub digest: String,
    /// The calling Python. No other could be trusted to unpickle it.
    python: String,
    /// What tells its framework.
    surroundings: Value,
    pickle: String,
    /// Whether all its copies play in one process, as the many of an environment must.
    #[serde(skip)]
    pub shares_process: bool,
}

pub struct Entry {
    /// What messages call it.
    pub title: String,
    pub interpreter: Interpreter,
    /// All that decides which framework it gets.
    pub whereabouts: Value,
    /// The same with all that builds it.
    pub settings: Value,
    /// Absent for an object, and for a module that Python has to find.
    file: Option<PathBuf>,
    workdir: Option<PathBuf>,
    pub shares_process: bool,
}

impl Entry {
    fn of_source(options: &Options, resources: &dyn Host) -> Result<Self> {
        let given = options.required("source")?;
        let source = resources.locate(given);
        require!(
            source.exists() || !given.ends_with(".py") && !given.contains(['/', '\\']),
            "there is no file {given}; check the path"
        );
        require!(
            options.text("class").is_none() || options.text("factory").is_none(),
            "it has both a class and a factory; keep one"
        );

        let maker = options.text("class").or(options.text("factory"));
        let workdir = options.text("workdir").map(|folder| resources.locate(folder));
        let whereabouts = json!({ "source": source.to_string_lossy(), "maker": maker });
        let mut settings = whereabouts.clone();
        settings["workdir"] = json!(workdir.as_ref().map(|folder| folder.to_string_lossy()));
        settings["arguments"] = json!(options.others().collect::<BTreeMap<_, _>>());
        Ok(Self {
            title: format!("py:{given}"),
            interpreter: Interpreter::new(interpreter::python(resources), &[]),
            whereabouts,
            settings,
            file: source.is_file().then_some(source),
            workdir,
            shares_process: false,
        })
    }

    fn of_object(options: &Options, resources: &dyn Host) -> Result<Self> {
        let name = options.required("object")?;
        let object = resources.object(name).ok_or_else(|| {
            bad_input!(
                "`{}` is an object of a Python program, so it can play only there; put it in a \
                 file and name that as py:FILE",
                echo(name)
            )
        })?;
        let whereabouts = json!({ "object": object.surroundings });
        let mut settings = whereabouts.clone();
        settings["object"]["pickle"] = json!(object.pickle);
        Ok(Self {
            title: name.into(),
            interpreter: Interpreter::new(object.python.clone(), &[]),
            whereabouts,
            settings,
            file: None,
            workdir: None,
            shares_process: object.shares_process,
        })
    }

    pub fn new(kind: ProgramKind, options: &Options, resources: &dyn Host) -> Result<Self> {
        match kind {
            ProgramKind::Object => Self::of_object(options, resources),
            _ => Self::of_source(options, resources),
        }
    }

    /// Absent for a bot of another kind.
    pub fn of_part(part: &SpecPart, resources: &dyn Host) -> Result<Option<Self>> {
        if part.kind == PY.name {
            Self::of_source(&Options::new(&PY, part)?, resources).map(Some)
        } else if part.kind == OBJECT.name {
            Self::of_object(&Options::new(&OBJECT, part)?, resources).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Whether it is named as a module of the framework, such as `schnapsen.bots`.
    pub fn is_part_of_framework(&self) -> bool {
        self.file.is_none() && self.title.starts_with("py:schnapsen.")
    }

    /// Notes where its code is. `code` has the files that it was found to import.
    pub fn add_files(&self, code: &[PathBuf], files: &mut BotFiles) {
        files.folders.extend(self.workdir.iter().flat_map(|folder| folder.canonicalize()));
        for file in self.file.iter().chain(code) {
            files.add_code(file);
        }
    }
}
