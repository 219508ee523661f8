//! What a study asks of a stage, and what it gives it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Figure;
use super::source::{Fields, Source, joined};
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::random::repeat_seed;
use crate::report::page::Section;
use crate::stages::context::Context;
use crate::stages::players;
use crate::store::document::{Document, Inputs, PART, Provenance};
use crate::store::folder::slug;
use crate::store::staged::Staged;

pub trait Step {
    /// The models that it will train, and how many times each.
    fn models(&self, _job: &Job) -> Result<(Vec<String>, usize)> {
        Ok((Vec::new(), 1))
    }

    /// Finds every fault that can be found without doing the work.
    fn outline(&self, job: &Job) -> Result<Outline>;

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()>;
}

/// Reads a stage from the tables at the given paths, each laid over the one before.
type Parse = fn(&Source, &[(String, Fields)]) -> Result<Box<dyn Step>>;

/// A heading of a study file, as in `[model.NAME]`.
#[derive(Clone, Copy)]
pub struct StepKind {
    pub name: &'static str,
    pub(super) parse: Parse,
}

/// The keys that every stage takes.
pub(super) const COMMON_KEYS: [&str; 4] = ["title", "about", "rules", "quick"];

impl StepKind {
    /// The stage's fields are its keys, and its `Default` gives their defaults.
    pub const fn new<T: Step + Default + Serialize + DeserializeOwned + 'static>(
        name: &'static str,
    ) -> Self {
        let parse: Parse = |source, layers| {
            let stage = layers.iter().try_fold(T::default(), |stage, (path, fields)| {
                source.overlay(stage, fields, path, &COMMON_KEYS)
            })?;
            Ok(Box::new(stage))
        };
        Self { name, parse }
    }
}

#[derive(Default)]
pub struct Outline {
    /// One line for `--dry-run`.
    pub work: String,
    /// The stages that must finish first, each with the key that names it.
    pub after: Vec<(&'static str, String)>,
    /// The names of its figures. `*` stands for any text.
    pub figures: Vec<String>,
}

impl Outline {
    pub fn new(work: impl Into<String>) -> Self {
        Self { work: work.into(), ..Self::default() }
    }

    /// Promises `item/measure` for each item and measure.
    #[must_use]
    pub fn measuring<S: AsRef<str>>(
        mut self,
        items: impl IntoIterator<Item = S>,
        measures: &[&str],
    ) -> Self {
        for item in items {
            let prefix = if item.as_ref().is_empty() {
                String::new()
            } else {
                format!("{}/", item.as_ref())
            };
            self.figures.extend(measures.iter().map(|measure| format!("{prefix}{measure}")));
        }
        self
    }
}

pub struct Findings {
    pub section: Section,
    pub figures: Vec<(String, Figure)>,
    /// The file that later stages may read.
    pub file: Option<PathBuf>,
}

impl Findings {
    pub fn add(&mut self, name: impl Into<String>, figure: Figure) {
        self.figures.push((name.into(), figure));
    }
}

/// What the study knows of one stage.
#[derive(Clone, Default)]
pub struct Member {
    pub kind: &'static str,
    pub models: Vec<String>,
    pub repeats: usize,
    /// Set once the stage has run.
    pub file: Option<PathBuf>,
    pub is_done: bool,
}

pub struct Job<'a> {
    pub name: &'a str,
    pub context: Context,
    pub(super) path: String,
    pub(super) source: &'a Source,
    pub(super) cast: &'a BTreeMap<String, Member>,
}

impl Job<'_> {
    /// Puts the line of one of the stage's keys in front of an error.
    pub fn at<T>(&self, key: &str, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.source.place(&joined(&self.path, key))))
    }

    /// The name of one repeat's model or tournament.
    pub fn repeat_name(name: &str, repeat: usize, repeats: usize) -> String {
        if repeats > 1 { format!("{name}.{}", repeat + 1) } else { name.into() }
    }

    /// The context of one repeat: its own seed, and its own training of each of the study's models.
    pub fn repeat(&self, repeat: usize, repeats: usize) -> Context {
        let seed = if repeats > 1 {
            repeat_seed(self.context.seed(), repeat)
        } else {
            self.context.seed()
        };
        let mut context = self.context.for_one_of(1, seed);
        for member in self.cast.values() {
            for model in &member.models {
                let file = context.folder.model(&Self::repeat_name(
                    model,
                    repeat % member.repeats,
                    member.repeats,
                ));
                context.aliases.insert(model.clone(), member.is_done.then_some(file));
            }
        }
        context
    }

    /// A part of the stage's work, kept on disk under a name and reused while `settings` and the seed stay the same.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        part: &str,
        settings: serde_json::Value,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        #[derive(Serialize, serde::Deserialize)]
        struct Part<T> {
            outcome: T,
        }
        let (context, provenance) =
            (&self.context, Provenance::new(PART, self.context.seed(), settings, Inputs::new()));
        let path = context.folder.0.join("parts").join(format!(
            "{}-{}.json",
            slug(part),
            provenance.tag()
        ));
        if let Some(Part { outcome }) = context.reusable(&path, PART, &provenance) {
            return Ok(outcome);
        }
        let document = Document { provenance, body: Part { outcome: work()? } };
        Staged::holding(path, &document.compact())?.commit().map(|()| document.body.outcome)
    }

    /// The models that a stage trains.
    pub fn family(&self, stage: &str) -> &[String] {
        self.cast.get(&stage.to_lowercase()).map_or(&[], |member| &member.models)
    }

    /// The stages that train the models in some bots, each with its repeats.
    pub fn trainers(&self, specs: &[Spec]) -> Vec<(String, usize)> {
        let is_named = |model: &String| {
            specs.iter().any(|spec| spec.models().any(|name| name.eq_ignore_ascii_case(model)))
        };
        let trainers = self.cast.iter().filter(|(_, member)| member.models.iter().any(is_named));
        trainers.map(|(name, member)| (name.clone(), member.repeats)).collect()
    }

    /// Checks the bots at a key, and notes the stages that train them.
    pub fn needs_bots(
        &self,
        key: &'static str,
        specs: &[Spec],
        outline: &mut Outline,
    ) -> Result<()> {
        self.at(key, players::lineup(&self.repeat(0, 1), specs))?;
        outline.after.extend(self.trainers(specs).into_iter().map(|(stage, _)| (key, stage)));
        Ok(())
    }

    /// Checks that a key names a stage of the given kind, which is then noted, or else a file.
    pub fn needs_file(
        &self,
        key: &'static str,
        kind: &str,
        named: Option<&Path>,
        outline: &mut Outline,
    ) -> Result<()> {
        let Some(named) = named else { return Ok(()) };
        let name = named.to_string_lossy().to_lowercase();
        if self.cast.get(&name).is_some_and(|member| member.kind == kind) {
            outline.after.push((key, name));
        } else if !self.context.locate(named).is_file() {
            let stages =
                self.cast.iter().filter(|(_, member)| member.kind == kind).map(|(name, _)| name);
            return self.at(
                key,
                Err(crate::input::names::unknown(&format!("{kind} or file"), &name, stages)),
            );
        }
        Ok(())
    }

    /// The file that a finished stage of this name wrote, or else the file of this name.
    pub fn file(&self, named: &Path) -> PathBuf {
        let written = self
            .cast
            .get(&named.to_string_lossy().to_lowercase())
            .and_then(|member| member.file.clone());
        written.unwrap_or_else(|| self.context.locate(named))
    }
}
