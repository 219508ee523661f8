//! What a study gives to a step: its context, and what the other steps make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::step::{Makes, Need, PlannedModel};
use super::toml_file::joined;
use super::{Outline, Study};
use crate::bots::Spec;
use crate::error::{Error, Result, bad_input};
use crate::input::unknown;
use crate::stages::{Context, players};
use crate::store::{Document, Inputs, ModelPlace, PART, Product, Provenance, Staged, slug};

pub use crate::stages::training::repeat_name;

/// What the study knows of one step.
pub struct Maker {
    pub makes: Makes,
    pub is_done: bool,
    /// The file that it made, once it is done.
    pub file: Option<PathBuf>,
}

pub struct Job<'a> {
    pub name: &'a str,
    pub context: Context,
    pub(super) path: String,
    study: &'a Study,
    /// All steps, by their names.
    makers: &'a BTreeMap<String, Maker>,
    key_at_fault: OnceLock<String>,
}

/// The body of a file in `parts/`.
#[derive(Serialize, Deserialize)]
struct KeptPart<T> {
    outcome: T,
}

/// One spelling for `x.csv` and `./x.csv`, which need not exist yet.
pub fn plain_path(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

impl<'a> Job<'a> {
    pub(super) fn new(
        name: &'a str,
        path: String,
        context: Context,
        study: &'a Study,
        makers: &'a BTreeMap<String, Maker>,
    ) -> Self {
        let mut job = Self { name, context, path, study, makers, key_at_fault: OnceLock::new() };
        job.context = job.repeat(0, 1);
        job
    }

    /// Passes a result on. If it is an error, the message will give the line of `key`.
    pub fn at<T>(&self, key: &str, result: Result<T>) -> Result<T> {
        if result.is_err() {
            self.key_at_fault.get_or_init(|| key.into());
        }
        result
    }

    fn place(&self, key: &str) -> String {
        self.study.file.place(&joined(&self.path, key))
    }

    /// Gives an error the line of the key at fault, or else that of the step.
    pub(super) fn placed(&self, error: Error) -> Error {
        error.at(self.place(self.key_at_fault.get().map_or("", String::as_str)))
    }

    /// Whether a claim names this figure of the step. Only then is it worth reading its games.
    pub fn is_claimed(&self, figure: &str) -> bool {
        self.study.claims(self.name, figure)
    }

    /// The study's models in a bot, each with whether it is trained on several datasets.
    pub fn models_in(&self, spec: &Spec) -> BTreeMap<String, bool> {
        let mut found = BTreeMap::new();
        for Maker { makes, .. } in self.makers.values() {
            for model in &makes.models {
                if spec.models().any(|name| name.eq_ignore_ascii_case(&model.name)) {
                    found.insert(model.name.to_lowercase(), makes.has_fresh_repeats);
                }
            }
        }
        found
    }

    pub fn warn_of_unused(&self, key: &str, reason: &str) {
        let place = self.place(key);
        self.context.console.warn(format_args!("`{key}` ({place}) has no effect: {reason}"));
    }

    /// The context of one repeat: its own seed, and its own training of each of the study's models.
    pub fn repeat(&self, repeat: usize, repeats: usize) -> Context {
        let mut context =
            if repeats > 1 { self.context.for_repeat(repeat) } else { self.context.clone() };
        let Some(names) = &mut context.study else { return context };
        for (step, maker) in self.makers {
            if let (Some(product), Some(file)) = (maker.makes.product, &maker.file) {
                names.products.insert((product, step.clone()), file.clone());
            }
            let Makes { models, repeats: trainings, .. } = &maker.makes;
            for model in models {
                let stored = repeat_name(&model.name, repeat % trainings, *trainings);
                let place = if maker.is_done {
                    ModelPlace::Stored(context.folder.model(&stored))
                } else {
                    ModelPlace::Planned
                };
                names.models.insert(model.name.to_lowercase(), place);
            }
        }
        context
    }

    /// A part of the step's work. It is kept on disk under a name, and reused while `settings`
    /// and the seed stay the same.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        part: &str,
        settings: serde_json::Value,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let context = &self.context;
        let provenance = Provenance::new(PART, context.seed(), settings, Inputs::new());
        let file_name = format!("{}-{}.json", slug(part), provenance.tag());
        let path = context.folder.0.join("parts").join(file_name);
        if let Some(KeptPart { outcome }) = context.reusable(&path, PART, &provenance) {
            context.console.reused("part");
            return Ok(outcome);
        }
        let document = Document { provenance, body: KeptPart { outcome: work()? } };
        Staged::holding(path, &document.compact())?.commit()?;
        Ok(document.body.outcome)
    }

    /// The models that a step trains. None for a step that trains nothing, or is not there.
    pub fn models_of(&self, step: &str) -> &'a [PlannedModel] {
        self.makers.get(&step.to_lowercase()).map_or(&[], |maker| &maker.makes.models)
    }

    /// The names of the models that this step trains.
    pub fn own_models(&self) -> Vec<&'a str> {
        self.models_of(self.name).iter().map(|model| model.name.as_str()).collect()
    }

    /// The step that a key's value may stand for: by its name, or by the file that it writes.
    fn step_behind(&self, named: &str) -> String {
        let file = plain_path(&self.context.locate(named));
        let writes_it =
            |maker: &Maker| maker.makes.out.as_ref().is_some_and(|out| plain_path(out) == file);
        let writer = self.makers.iter().find(|(_, maker)| writes_it(maker));
        writer.map_or(named.to_lowercase(), |(step, _)| step.clone())
    }

    /// The steps that train the models in some bots, each with what it makes.
    pub fn makers_of(&self, specs: &[Spec]) -> Vec<(&'a String, &'a Makes)> {
        let named: Vec<String> =
            specs.iter().flat_map(Spec::models).map(str::to_lowercase).collect();
        let is_named = |model: &PlannedModel| named.contains(&model.name.to_lowercase());
        let all = self.makers.iter().map(|(step, maker)| (step, &maker.makes));
        all.filter(|(_, makes)| makes.models.iter().any(is_named)).collect()
    }

    /// Checks the bots at a key, and notes the steps that train them.
    pub fn needs_bots(
        &self,
        key: &'static str,
        specs: &[Spec],
        outline: &mut Outline,
    ) -> Result<()> {
        self.at(key, players::check(&self.context, specs))?;
        self.needs_models_of(key, specs, outline);
        Ok(())
    }

    /// Notes the steps that train the bots at a key.
    pub fn needs_models_of(&self, key: &'static str, specs: &[Spec], outline: &mut Outline) {
        for (step, _) in self.makers_of(specs) {
            outline.after.push(Need { key, step: step.clone() });
        }
    }

    /// Checks that a key names a step that makes such a product, which is then noted, or a file.
    pub(super) fn needs_file(
        &self,
        key: &'static str,
        product: Product,
        named: &str,
        outline: &mut Outline,
    ) -> Result<()> {
        let makers = self.makers.iter().filter(|(_, maker)| maker.makes.product == Some(product));
        let steps: Vec<&String> = makers.map(|(step, _)| step).collect();
        let step = self.step_behind(named);
        if steps.contains(&&step) {
            outline.after.push(Need { key, step });
        } else if !self.context.locate(named).is_file() {
            if self.makers.contains_key(&step) {
                let fault = bad_input!(
                    "the stage `{step}` makes no whole {}; name one that does",
                    product.name()
                );
                return self.at(key, Err(fault));
            }
            let kind = format!("{} or file", product.name());
            return self.at(key, Err(unknown(&kind, named, steps)));
        }
        Ok(())
    }
}
