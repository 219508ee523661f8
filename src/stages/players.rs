//! Builds players from specs, and records every file that goes into them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::training;
use crate::bots::spec::{Spec, quoted};
use crate::bots::{Player, Resources, registry};
use crate::error::{Error, Result, bad_input};
use crate::features::{Encoder, Extras, Model, sets};
use crate::game::Rules;
use crate::input::names::{echo, nearest};
use crate::input::{limits, text};
use crate::store::digest;
use crate::store::document::Inputs;
use crate::store::folder::{Folder, check_name};

/// An input of every lineup with a bot in another process.
pub const MOVE_TIME: &str = "move time";

/// Players that are ready for the same rules.
pub struct Lineup {
    pub players: Vec<Player>,
    pub rules: Rules,
    pub inputs: Inputs,
}

struct Files<'a> {
    context: &'a Context,
    rules: Rules,
    inputs: RefCell<Inputs>,
    entrants: usize,
    /// A model that is not stored, for the name [`UNSTORED`].
    unstored: Option<&'a Model>,
}

impl<'a> Files<'a> {
    fn new(context: &'a Context, rules: Rules) -> Self {
        Self { context, rules, inputs: RefCell::default(), entrants: 1, unstored: None }
    }

    fn missing_model(&self, name: &str) -> Error {
        let folder = &self.context.folder;
        let stored = [folder.models(), self.context.aliases.keys().cloned().collect()].concat();
        let hint = nearest(name, stored.iter().map(String::as_str))
            .map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
        let word = |text: &str| shlex::try_quote(text).map_or_else(|_| echo(text), Into::into);
        let mut command = match sets::check(name, &Extras::default()) {
            Ok(()) => format!("schnap train --features {}", word(name)),
            Err(_) => format!("schnap train --features all --name {}", word(name)),
        };
        if self.rules != Rules::default() {
            command += &format!(" --rules {}", self.rules);
        }
        if folder.0 != Path::new(Folder::DEFAULT) {
            command += &format!(" --dir {}", word(&folder.0.to_string_lossy()));
        }
        bad_input!(
            "there is no model `{}` in {}{hint}. Make it with: {command}",
            echo(name),
            folder.0.display()
        )
    }
}

/// The file of a model that is given by its name or by its path.
pub fn model_path(context: &Context, name: &str) -> Result<PathBuf> {
    if let Some(Some(path)) = context.aliases.get(&name.to_lowercase()) {
        return Ok(path.clone());
    }
    let stored = context.folder.model(name);
    if check_name(name).is_err() || name.ends_with(".json") && !stored.exists() {
        return Ok(context.locate(name));
    }
    if stored.exists() {
        Ok(stored)
    } else {
        Err(Files::new(context, context.rules()).missing_model(name))
    }
}

impl Resources for Files<'_> {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn model(&self, name: &str, stand_in: &str) -> Result<Model> {
        if let Some(model) = self.unstored.filter(|_| name == UNSTORED) {
            return Ok(model.clone());
        }
        if self.context.aliases.get(&name.to_lowercase()) == Some(&None) {
            return Model::untrained(&Encoder::of_list(stand_in)?);
        }
        let path = model_path(self.context, name)?;
        self.inputs.borrow_mut().insert(format!("model {name}"), digest::of_file(&path)?);
        Ok(crate::store::model::read(&path)?.body.model)
    }

    fn text(&self, path: &str) -> Result<String> {
        let text = text::read(&self.context.locate(path), limits::SOURCE_BYTES)?;
        self.inputs.borrow_mut().insert(format!("file {path}"), digest::of_bytes(text.as_bytes()));
        Ok(text)
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.context.locate(path)
    }

    fn depends_on(&self, file: &Path) {
        // By content and bare name, so that a copy of the project elsewhere counts as the same.
        let (Some(name), Ok(digest)) =
            (file.file_name().filter(|_| file.is_file()), digest::of_file(file))
        else {
            return;
        };
        self.inputs
            .borrow_mut()
            .insert(format!("file {} {}", name.to_string_lossy(), &digest[..4]), digest);
    }

    fn move_time(&self) -> std::time::Duration {
        self.inputs.borrow_mut().insert(MOVE_TIME.into(), self.context.move_time.to_string());
        std::time::Duration::from_secs_f64(self.context.move_time)
    }

    fn python(&self) -> Option<String> {
        self.context.python.clone()
    }

    fn keeps_processes(&self) -> bool {
        self.entrants <= 4
    }

    fn warn(&self, message: String) {
        self.context.console.warn(message);
    }

    fn note(&self, message: String) {
        self.context.console.note(message);
    }
}

/// The rules that these bots play under if the user chose none.
pub fn implied_rules(specs: &[Spec]) -> Option<Rules> {
    specs.iter().flat_map(|spec| &spec.parts).any(|part| part.kind == "py").then_some(Rules::Vu2023)
}

pub fn lineup(context: &Context, specs: &[Spec]) -> Result<Lineup> {
    let rules = context.preferring(implied_rules(specs)).rules();
    if rules != context.rules() {
        context.console.note(format_args!(
            "a py: bot implies the {rules} rules of its framework; --rules chooses others"
        ));
    }
    let files = Files { entrants: specs.len(), ..Files::new(context, rules) };
    let players = registry::build_all(specs, &files)?;
    Ok(Lineup { players, rules: files.rules, inputs: files.inputs.into_inner() })
}

const UNSTORED: &str = "<candidate>";

/// The bot of a spec, with a model that is not stored as its heuristic.
pub fn with_heuristic(context: &Context, spec: &Spec, model: &Model) -> Result<Player> {
    let files = Files { unstored: Some(model), ..Files::new(context, context.rules()) };
    registry::build(&Spec::parse(&format!("{}:heuristic={UNSTORED}", spec.text))?, &files)
}

/// The players of a library user, who has no working folder but may name a model by its path.
impl Player {
    /// A built-in bot from its spec, such as `rdeep:samples=8` or `ml:path/to/model.json`.
    ///
    /// # Errors
    /// If the spec, or a file that it names, is at fault.
    pub fn from_spec(spec: &str, rules: Rules) -> Result<Self> {
        Ok(lineup(&Context::plain().preferring(Some(rules)), &[Spec::parse(spec)?])?
            .players
            .remove(0))
    }
}

/// The baselines, and every stored model that was trained for these rules.
pub fn default_specs(context: &Context) -> Result<Vec<Spec>> {
    let mut specs = Spec::parse_list("rand,bully,rdeep")?;
    for name in context.folder.models() {
        let model = training::read_trained(context, &name)?.stored.model;
        let fits = model.require_playable().and_then(|()| match model.rules {
            Some(trained) if trained != context.rules() => {
                Err(bad_input!("it was trained under {trained} rules"))
            }
            _ => Ok(()),
        });
        match fits {
            Ok(()) => specs.push(Spec::parse(&format!("ml:{}", quoted(&name)))?),
            Err(reason) => {
                context.console.note(format_args!("model `{name}` is left out: {reason}"))
            }
        }
    }
    Ok(specs)
}
