//! Builds players from specs, and records every file that goes into them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::projects::Projects;
use super::{Context, model_files, python_files};
use crate::bots::{Factory, ModelUse, Options, Player, ProgramKind, Resources, Spec, registry};
use crate::error::Result;
use crate::features::{Encoder, Model, PythonFile};
use crate::game::Rules;
use crate::input::{limits, text};
use crate::outside::python::engine::{Engine, NamedEngine};
use crate::outside::python::entry::BotObject;
use crate::outside::{self, BotConsole, Host};
use crate::results::{ModelRecord, model};
use crate::store::{Inputs, ModelPlace, digest};

/// With more entrants, their processes would fill the memory while they wait for their games.
const MOST_WAITING: usize = 4;

/// Players that are ready for the same rules.
pub struct Lineup {
    pub players: Vec<Player>,
    pub rules: Rules,
    pub inputs: Inputs,
    pub models: Vec<ModelRecord>,
    /// Present if a project's own engine referees, in place of the rules.
    pub engine: Option<Engine>,
}

impl Lineup {
    /// The context for work with these players. A bot in another process may read files that we
    /// do not know of, so nothing that it helped to make is reused.
    pub fn context(&self, context: &Context) -> Context {
        let has_outside_bot = self.players.iter().any(Player::is_outside);
        let reuse = context.reuse && !has_outside_bot;
        Context { reuse, ..context.preferring(Some(self.rules)) }
    }
}

/// What bots are built for.
#[derive(Clone, Copy)]
enum BuiltFor<'a> {
    Play {
        entrants: usize,
        starts_in_phase_two: bool,
    },
    /// To find faults in their specs. Only here may an untrained network stand in for a model,
    /// and [`check`] hands out no player, so a stand-in never reaches a game.
    Check,
    /// To try a model that is not stored, which the spec calls by this name.
    Candidate(&'a str, &'a Model),
}

struct RecordedFiles<'a> {
    context: &'a Context,
    occasion: BuiltFor<'a>,
    inputs: RefCell<Inputs>,
    models: RefCell<Vec<ModelRecord>>,
    /// The Python features of the models that were handed out.
    python_files: RefCell<Vec<PythonFile>>,
}

impl<'a> RecordedFiles<'a> {
    fn new(context: &'a Context, occasion: BuiltFor<'a>) -> Self {
        Self {
            context,
            occasion,
            inputs: RefCell::default(),
            models: RefCell::default(),
            python_files: RefCell::default(),
        }
    }

    fn record(&self, input: String, digest: String) {
        self.inputs.borrow_mut().insert(input, digest);
    }

    fn is_planned(&self, name: &str) -> Result<bool> {
        let is_check = matches!(self.occasion, BuiltFor::Check);
        Ok(is_check && self.context.finder().model(name)? == ModelPlace::Planned)
    }

    fn stored_model(&self, name: &str) -> Result<Model> {
        let path = self.context.finder().model_file(name)?;
        self.warn_if_left_over(name, &path);
        let digest = digest::of_file(&path)?;
        self.record(format!("model {name}"), digest.clone());
        let file = model::read(&path)?;
        let mut models = self.models.borrow_mut();
        if models.iter().all(|model| model.name != name) {
            models.push(ModelRecord::new(name, digest, &file));
        }
        Ok(file.body.model)
    }

    fn hand_out(&self, model: Model) -> Model {
        self.python_files.borrow_mut().extend(model.python_file().cloned());
        model
    }

    /// Lets a player notice when a Python feature of its model fails.
    fn guard(&self, player: &mut Player) {
        player.python_files.clone_from(&self.python_files.borrow());
    }

    /// Warns of a model that only an earlier version of the study trained.
    fn warn_if_left_over(&self, name: &str, path: &Path) {
        let Some(study) = &self.context.study else { return };
        let is_in_the_file = study.models.contains_key(&name.to_lowercase());
        if !is_in_the_file && path == self.context.folder.model(name) {
            self.context.console.warn(format_args!(
                "no stage trains a model `{name}`, so the one that an earlier run left plays"
            ));
        }
    }
}

impl Resources for RecordedFiles<'_> {
    fn rules(&self) -> Rules {
        self.context.rules()
    }

    fn model(&self, name: &str, purpose: ModelUse) -> Result<Model> {
        if let BuiltFor::Candidate(candidate, model) = self.occasion
            && candidate == name
        {
            return Ok(self.hand_out(model.clone()));
        }
        if self.is_planned(name)? {
            let features = if purpose == ModelUse::Policy { "relative" } else { "turn" };
            return Model::untrained(&Encoder::of_list(features)?);
        }

        let mut model = self.stored_model(name)?;
        python_files::supply(self.context, &mut model)?;
        Ok(self.hand_out(model))
    }

    fn model_with_features(&self, name: &str, feature_file: &str) -> Result<Model> {
        if self.is_planned(name)? {
            return self.model(name, ModelUse::Rating);
        }
        let mut model = self.stored_model(name)?;
        if model.python_file().is_none() {
            self.warn(format!("`feature_file` has no effect: `{name}` has no Python features"));
        }
        python_files::supply_from(self.context, &mut model, Path::new(feature_file))?;
        Ok(self.hand_out(model))
    }

    fn starts_in_phase_two(&self) -> bool {
        matches!(self.occasion, BuiltFor::Play { starts_in_phase_two: true, .. })
    }

    fn text(&self, path: &str) -> Result<String> {
        let text = text::read(&self.context.locate(path), limits::SOURCE_BYTES)?;
        self.record(format!("file {path}"), digest::of_bytes(text.as_bytes()));
        Ok(text)
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let bytes = text::read_bytes(&self.context.locate(path), limits::DOCUMENT_BYTES)?;
        self.record(format!("file {path}"), digest::of_bytes(&bytes));
        Ok(bytes)
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.context.locate(path)
    }

    fn program(&self, kind: ProgramKind, options: &Options) -> Result<Factory> {
        outside::start(kind, options, self)
    }

    fn note(&self, message: String) {
        self.context.console.note(message);
    }

    fn warn(&self, message: String) {
        self.context.console.warn(message);
    }
}

impl Host for RecordedFiles<'_> {
    fn depends_on(&self, file: &Path) {
        // By content and bare name, so that a copy of the project elsewhere counts as the same.
        if file.is_file()
            && let Some(name) = file.file_name()
            && let Ok(digest) = digest::of_file(file)
        {
            self.record(format!("file {} {}", name.to_string_lossy(), &digest[..4]), digest);
        }
    }

    fn move_time(&self) -> Duration {
        self.context.outside.flags_used.move_time.store(true, Ordering::Relaxed);
        self.record("move time".into(), self.context.outside.move_time.to_string());
        Duration::from_secs_f64(self.context.outside.move_time)
    }

    fn bot_console(&self) -> BotConsole {
        self.context.outside.bot_console
    }

    fn python(&self) -> Option<String> {
        self.context.outside.flags_used.python.store(true, Ordering::Relaxed);
        self.context.outside.python.clone()
    }

    fn object(&self, name: &str) -> Option<Arc<BotObject>> {
        let object = self.context.outside.objects.get(name)?;
        self.record(format!("object {name}"), object.digest.clone());
        Some(Arc::clone(object))
    }

    fn wants_whys(&self) -> bool {
        self.context.outside.wants_whys
    }

    fn keeps_processes(&self) -> bool {
        matches!(self.occasion, BuiltFor::Play { entrants, .. } if entrants <= MOST_WAITING)
    }
}

fn projects_of(context: &Context, specs: &[Spec]) -> Projects {
    Projects::of(specs, &RecordedFiles::new(context, BuiltFor::Check))
}

/// The rules that these bots play under if the user chose none.
pub fn implied_rules(context: &Context, specs: &[Spec]) -> Option<Rules> {
    projects_of(context, specs).implied_rules()
}

/// The context for games on our own engine.
fn settled(context: &Context, projects: &Projects) -> Result<Context> {
    if context.chosen_rules.is_none() {
        projects.require_our_rules()?;
    }
    Ok(context.preferring(projects.implied_rules()))
}

/// Players for whole deals.
pub fn lineup(context: &Context, specs: &[Spec]) -> Result<Lineup> {
    lineup_for(context, specs, false)
}

/// Players for deals that may start in phase two, where some options have no effect.
pub fn lineup_for(context: &Context, specs: &[Spec], starts_in_phase_two: bool) -> Result<Lineup> {
    let projects = projects_of(context, specs);
    let settled = settled(context, &projects)?;
    let rules = settled.rules();
    projects.note_implied_rules(context, rules);
    let files =
        RecordedFiles::new(&settled, BuiltFor::Play { entrants: specs.len(), starts_in_phase_two });
    let mut players = registry::build_all(specs, &files)?;
    for player in &mut players {
        files.guard(player);
    }
    Ok(Lineup {
        players,
        rules,
        inputs: files.inputs.into_inner(),
        models: files.models.into_inner(),
        engine: None,
    })
}

/// The players of a project's own engine, if one must referee: the one that the user `named`, or
/// that of the bots' project if it plays none of our rule sets.
pub fn on_own_engine(
    context: &Context,
    specs: &[Spec],
    named: Option<&str>,
) -> Result<Option<Lineup>> {
    let named =
        named.map(|text| NamedEngine::parse(text, |file| context.locate(file))).transpose()?;
    let projects = projects_of(context, specs);
    let changed = if context.chosen_rules.is_none() && named.is_none() {
        projects.changed_engine()?
    } else {
        None
    };
    if named.is_none() && changed.is_none() {
        return Ok(None);
    }

    let files = RecordedFiles::new(context, BuiltFor::Check);
    let home = changed.as_ref().map(|(entry, _)| *entry).or(projects.first_bot());
    let engine =
        Engine::start(named.as_ref(), home, specs, &files).map_err(|error| match &changed {
            Some((entry, how)) => {
                error.at(format_args!("the engine of {} referees, because {how}", entry.title))
            }
            None => error,
        })?;
    if let Some(rules) = context.chosen_rules {
        context.console.note(format_args!(
            "{} referees this tournament, in place of the {rules} rules",
            engine.record
        ));
    }
    if let Some((_, how)) = changed {
        context.console.note(format_args!(
            "{} referees, because it plays none of our rule sets: {how}. --rules has ours referee \
             instead",
            engine.record
        ));
    }
    Ok(Some(Lineup {
        players: registry::names(specs).into_iter().map(|name| engine.player(name)).collect(),
        rules: Rules::default(),
        inputs: files.inputs.into_inner(),
        models: Vec::new(),
        engine: Some(engine),
    }))
}

/// Finds what is wrong with some bots, even if a study has yet to train their models.
pub fn check(context: &Context, specs: &[Spec]) -> Result<()> {
    let settled = settled(context, &projects_of(context, specs))?;
    registry::build_all(specs, &RecordedFiles::new(&settled, BuiltFor::Check))?;
    Ok(())
}

/// The same for a tournament, which a project's own engine may referee.
pub fn check_for_tournament(context: &Context, specs: &[Spec], engine: Option<&str>) -> Result<()> {
    match on_own_engine(context, specs, engine)? {
        Some(_) => Ok(()),
        None => check(context, specs),
    }
}

/// The player of a spec in which `name` stands for a model that is not stored.
pub fn with_candidate(context: &Context, spec: &Spec, name: &str, model: &Model) -> Result<Player> {
    let files = RecordedFiles::new(context, BuiltFor::Candidate(name, model));
    let mut player = registry::build(spec, &files)?;
    files.guard(&mut player);
    Ok(player)
}

/// The baselines, and every stored model that can play.
pub fn default_specs(context: &Context) -> Result<Vec<Spec>> {
    let mut specs = Spec::parse_list("rand,bully,rdeep")?;
    for name in context.folder.models() {
        let model = model_files::read(context, &name)?.body.model;
        match require_fit(context, model) {
            Ok(()) => specs.push(Spec::of_model(&name)),
            Err(reason) => {
                context.console.note(format_args!("model `{name}` is left out: {reason}"))
            }
        }
    }
    Ok(specs)
}

fn require_fit(context: &Context, mut model: Model) -> Result<()> {
    model.require_playable()?;
    python_files::supply(context, &mut model)
}
