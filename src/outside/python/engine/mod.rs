//! A project's own engine as the referee. It plays in one process with the two bots, since it hands
//! them its own objects.

mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::entry::Entry;
use super::framework::Examination;
use super::pool::{Interpreter, Need};
use super::{adapter, interpreter};
use crate::bots::{Factory, Options, Player, Spec, SpecPart, rand, rdeep, registry};
use crate::error::{Error, Result, bad_input, failed, require};
use crate::input::{echo, limits};
use crate::outside::Host;
use crate::outside::code::BotFiles;
use crate::outside::connection::{FirstMoves, OutsideBot};
use crate::outside::launch::{Launch, cannot_start};
use crate::outside::protocol::Welcome;

pub use self::table::{PlayedGame, Seeds, Table};

/// The engine that refereed, as results name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineRecord {
    /// That of its class.
    pub name: String,
    /// From the working folder, or its bare name if it is elsewhere.
    pub file: String,
}

impl std::fmt::Display for EngineRecord {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the engine {} of {}", self.name, self.file)
    }
}

/// What `--engine` names.
pub struct NamedEngine {
    file: PathBuf,
    class: Option<String>,
}

impl NamedEngine {
    /// `locate` finds the file that the user means by a path.
    pub fn parse(text: &str, locate: impl Fn(&str) -> PathBuf) -> Result<Self> {
        let (file, class) = match text.rsplit_once(":class=") {
            Some((file, class)) => (file, Some(class.trim().to_owned())),
            None => (text, None),
        };
        let given = file.trim().trim_matches('"');
        let file = locate(given);
        require!(
            file.is_file(),
            "there is no file {}; name the engine's .py file, as FILE or FILE:class=NAME",
            echo(given)
        );
        Ok(Self { file, class })
    }
}

struct Entrant {
    /// What the adapter needs to build it.
    settings: Value,
    first_moves: FirstMoves,
}

/// An engine with the bots of a tournament.
pub struct Engine {
    pub record: EngineRecord,
    /// Its greeting has no bots yet.
    launch: Launch,
    entrants: Vec<Entrant>,
    outside: Arc<OutsideBot>,
}

/// The framework's own `rand` or `rdeep`, in place of ours.
fn course_bot(part: &SpecPart) -> Result<Option<Value>> {
    let Some(bot) = [&rand::RAND, &rdeep::RDEEP].into_iter().find(|bot| bot.name == part.kind)
    else {
        return Ok(None);
    };
    let options = Options::new(bot, part)?;
    for (key, _) in &part.options {
        require!(
            ["samples", "depth"].contains(&key.to_lowercase().as_str()),
            "with this engine it is the framework's own {}, which has no `{key}`; leave that out",
            bot.name
        );
    }
    let mut arguments = json!({});
    if bot.name == rdeep::RDEEP.name {
        arguments["num_samples"] =
            options.number("samples", 1, limits::SAMPLES)?.to_string().into();
        arguments["depth"] = options.number("depth", 1, 1000)?.to_string().into();
    }
    Ok(Some(json!({ "course_bot": bot.name, "arguments": arguments })))
}

/// What builds a bot beside the engine. Its code is added to `files`.
fn settings_of(spec: &Spec, files: &mut BotFiles, resources: &dyn Host) -> Result<Value> {
    require!(
        spec.advice.is_none(),
        "advice needs schnap's own engine, but another one referees; --rules has ours referee \
         instead"
    );
    if let [part] = &spec.parts[..] {
        if let Some(settings) = course_bot(part)? {
            return Ok(settings);
        }
        if let Some(entry) = Entry::of_part(part, resources)?
            && let Examination { framework: Some(_), code } = Examination::of(&entry, resources)?
        {
            entry.add_files(&code, files);
            return Ok(entry.settings);
        }
    }
    Err(bad_input!(
        "it needs schnap's own engine, but another one referees. Beside that, only py: bots of the \
         course framework play, and its rand and rdeep; --rules has ours referee instead"
    ))
}

/// The same path on every machine.
fn shown(file: &Path) -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let is_installed =
        |path: &&Path| path.iter().any(|name| name.to_string_lossy().ends_with("-packages"));
    let inside = file.strip_prefix(&folder).ok().filter(|path| !is_installed(path));
    let path = inside.or(file.file_name().map(Path::new)).unwrap_or(file);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The same launch for these bots, and with the file in which it marks who is computing.
fn seating(launch: &Launch, bots: &[&Value], mark: Option<&Path>) -> Launch {
    let mut task: Value = serde_json::from_str(&launch.greeting).expect("the greeting is ours");
    task["bots"] = json!(bots);
    task["mark"] = json!(mark.map(Path::to_string_lossy));
    Launch { greeting: crate::outside::protocol::line(&task), ..launch.clone() }
}

impl Engine {
    /// The engine that was `named`, or else that of the project that the `home` bot belongs to. Each
    /// bot is built once, so that a failure shows before any game.
    pub fn start(
        named: Option<&NamedEngine>,
        home: Option<&Entry>,
        specs: &[Spec],
        resources: &dyn Host,
    ) -> Result<Self> {
        let engine = json!({
            "file": named.map(|named| named.file.to_string_lossy()),
            "class": named.and_then(|named| named.class.as_ref()),
            "home": home.map(|entry| &entry.whereabouts),
        });
        let python = match home {
            Some(entry) => entry.interpreter.clone(),
            None => Interpreter::new(interpreter::python(resources), &[]),
        };
        let launch =
            adapter::launch(json!({ "task": "referee", "engine": engine }), python, resources);
        let try_with = |bots: &[&Value]| -> Result<Welcome> {
            Ok(seating(&launch, bots, None).start(Need::Trial).map_err(cannot_start)?.1)
        };

        let mut files = BotFiles::new();
        let welcome = try_with(&[]).map_err(|error| error.at("the engine"))?;
        files.add_those_of(&welcome, resources);
        let mut record = EngineRecord::deserialize(Value::from(welcome.fields))
            .map_err(|cause| failed!("the engine did not name itself: {cause}"))?;
        record.file = shown(record.file.as_ref());

        let mut admit = |spec: &Spec| {
            let settings = settings_of(spec, &mut files, resources)?;
            files.add_those_of(&try_with(&[&settings])?, resources);
            Ok(Entrant { settings, first_moves: FirstMoves::default() })
        };
        let entrants = registry::all_or_every_fault(specs.iter().map(|spec| {
            admit(spec)
                .map_err(|error: Error| error.at(format_args!("bot `{}`", echo(spec.label()))))
        }))?;
        files.compare()?;
        Ok(Self { record, launch, entrants, outside: Arc::new(OutsideBot::new(files)) })
    }

    /// A player that stands for one of its bots. It cannot play on any other engine.
    pub fn player(&self, name: String) -> Player {
        let record = self.record.clone();
        let make = Arc::new(move || Err(bad_input!("it plays only on {record}")));
        Player::of_factory(name, Factory { make, outside: vec![self.outside.clone()] })
    }
}
