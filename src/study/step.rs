//! A step is one `[KIND.NAME]` of a study. This is what the study asks of it.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Job;
use super::evidence::Evidence;
use super::stage_step::StageStep;
use super::toml_file::{Fields, TomlFile};
use crate::error::{Error, Result};
use crate::render::Section;
use crate::results::{Figure, Made};
use crate::stages::Stage;
use crate::store::Product;

pub trait Step: Sync {
    fn makes(&self, _job: &Job) -> Result<Makes> {
        Ok(Makes::default())
    }

    /// Finds every fault that can be found without doing the work.
    fn outline(&self, job: &Job) -> Result<Outline>;

    fn run(&self, job: &Job, findings: &mut Findings) -> Result<()>;
}

/// What a step makes that other steps can name.
#[derive(Default)]
pub struct Makes {
    pub product: Option<Product>,
    /// The product's file, if the study names one.
    pub out: Option<PathBuf>,
    pub models: Vec<PlannedModel>,
    /// How often each of the models is trained.
    pub repeats: usize,
    /// Whether that is several times, each on games of its own.
    pub has_fresh_repeats: bool,
}

impl Makes {
    /// Models that are each trained once.
    pub fn models(names: Vec<String>) -> Self {
        let models = names.into_iter().map(|name| PlannedModel { name, varied: None }).collect();
        Self { models, repeats: 1, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct PlannedModel {
    pub name: String,
    /// What sets it apart from the step's other models: its value of the varied key, or its
    /// generation. A curve has this as its x.
    pub varied: Option<String>,
}

/// A table of the file that gives keys to a step: its own, or its `quick`.
pub(super) struct KeyTable {
    pub path: String,
    pub fields: Fields,
    /// The keys that it may also have, which were taken out before.
    pub common_keys: &'static [&'static str],
}

/// Reads the step of a name from its tables, each laid over the one before.
type Parse = fn(&TomlFile, &str, &[KeyTable]) -> Result<Box<dyn Step>>;

/// A heading of a study file, as `model` is in `[model.NAME]`.
#[derive(Clone, Copy)]
pub struct StepKind {
    pub name: &'static str,
    pub(super) parse: Parse,
}

impl StepKind {
    /// A step without a command. Its fields are its keys, and its `Default` gives their defaults.
    pub const fn new<T>(name: &'static str) -> Self
    where
        T: Step + Default + Serialize + DeserializeOwned + 'static,
    {
        let parse: Parse = |file, _, tables| {
            let mut step = T::default();
            for table in tables {
                step = file.overlay(step, &table.fields, &table.path, table.common_keys)?;
            }
            Ok(Box::new(step))
        };
        Self { name, parse }
    }

    /// A step that runs the stage `S`. `Own` holds the keys that only a study has.
    pub(super) const fn of_stage<S, Own>(name: &'static str) -> Self
    where
        S: Stage + 'static,
        Own: Default + Serialize + DeserializeOwned + 'static,
        StageStep<S, Own>: Step,
    {
        let parse: Parse =
            |file, name, tables| Ok(Box::new(StageStep::<S, Own>::parse(file, name, tables)?));
        Self { name, parse }
    }
}

/// A step that must finish before another.
#[derive(Clone)]
pub struct Need {
    /// The key that names it.
    pub key: &'static str,
    pub step: String,
}

/// What a step will do.
#[derive(Default)]
pub struct Outline {
    /// One line for `--dry-run`.
    pub work: String,
    pub after: Vec<Need>,
    /// What it writes that no other step may write too, as in "the file x.csv".
    pub writes: Vec<String>,
    /// The names of its figures. `*` stands for any text.
    pub figures: Vec<String>,
}

impl Outline {
    pub fn new(work: impl Into<String>) -> Self {
        Self { work: work.into(), ..Self::default() }
    }

    /// Promises the figure `item/measure` for each item and measure. An empty item promises
    /// the measure alone.
    #[must_use]
    pub fn measuring<S: AsRef<str>>(
        mut self,
        items: impl IntoIterator<Item = S>,
        measures: &[&str],
    ) -> Self {
        for item in items {
            for measure in measures {
                self.figures.push(match item.as_ref() {
                    "" => (*measure).to_owned(),
                    item => format!("{item}/{measure}"),
                });
            }
        }
        self
    }

    /// Promises figures about the step as a whole.
    #[must_use]
    pub fn with_figures(self, measures: &[&str]) -> Self {
        self.measuring([""], measures)
    }
}

/// What a step found.
#[derive(Default)]
pub struct Findings {
    pub made: Made,
    /// What the report shows beyond the record: warnings, and the tables of a step that only one
    /// paper needs.
    pub section: Section,
    pub figures: Vec<(String, Figure, Evidence)>,
    /// The file that later steps may read.
    pub file: Option<PathBuf>,
    /// The deals that bots forfeited.
    pub forfeits: u64,
    /// Why the study must fail once its report is written.
    pub shortfall: Option<Error>,
}

impl Findings {
    /// Returns what a claim will know of the figure, for the step to fill in.
    pub fn add(&mut self, name: impl Into<String>, figure: Figure) -> &mut Evidence {
        &mut self.figures.push_mut((name.into(), figure, Evidence::default())).2
    }
}
