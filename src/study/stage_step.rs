//! What all steps that run a stage share: reading their keys, and checking what those name.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::step::KeyTable;
use super::toml_file::{TomlFile, field_names};
use super::{Job, Outline};
use crate::bots::Spec;
use crate::error::Result;
use crate::stages::{Holds, Request, Stage, Unused, with_field};

/// For a step that has only its stage's keys.
#[derive(Default, Serialize, Deserialize)]
pub struct NoOwnKeys {}

pub struct StageStep<S, Own = NoOwnKeys> {
    pub request: Request<S>,
    /// The keys that only a study has.
    pub own: Own,
}

impl<S: Stage, Own: Default + Serialize + DeserializeOwned> StageStep<S, Own> {
    pub fn parse(file: &TomlFile, name: &str, tables: &[KeyTable]) -> Result<Self> {
        // What a stage makes is named after the step, unless the key `name` says otherwise.
        let mut defaults = S::default();
        if S::keys().any(|key| key.name == "name") {
            defaults = with_field(&defaults, "name", &json!(name))?;
        }
        let mut request = Request::new(defaults);
        let mut own = Own::default();

        let mut known = field_names(&own);
        known.extend(S::keys().map(|key| key.name.into()));
        for table in tables {
            file.set_each(&table.fields, &table.path, &known, table.common_keys, |name, value| {
                match S::keys().find(|key| key.name == name) {
                    Some(key) => request.set(key, value)?,
                    None => own = with_field(&own, name, value)?,
                }
                Ok(())
            })?;
        }
        Ok(Self { request, own })
    }

    pub fn settings(&self) -> &S {
        &self.request.settings
    }

    /// Checks the stage, warns of keys without effect, and notes the steps that it needs.
    pub fn check(&self, job: &Job, mut outline: Outline) -> Result<Outline> {
        job.warn_of_all(job.check_request(&self.request, &mut outline)?);
        Ok(outline)
    }
}

impl Job<'_> {
    pub(super) fn warn_of_all(&self, unused: Vec<Unused>) {
        unused.iter().for_each(|one| self.warn_of_unused(one.key, &one.reason));
    }

    /// Runs a stage's own checks, and follows every key that names a bot, a model or a file.
    pub(super) fn check_request<S: Stage>(
        &self,
        request: &Request<S>,
        outline: &mut Outline,
    ) -> Result<Vec<Unused>> {
        let unused = match request.check(&self.context) {
            Ok(unused) => unused,
            Err(refusal) => return self.at(refusal.key.unwrap_or_default(), Err(refusal.error)),
        };
        for key in S::keys() {
            let values = match request.value(key.name) {
                Value::Array(values) => values,
                single => vec![single],
            };
            for text in values.iter().filter_map(Value::as_str) {
                match key.holds {
                    Holds::Bot => self.needs_bots(
                        key.name,
                        &[self.at(key.name, Spec::parse(text))?],
                        outline,
                    )?,
                    Holds::Bots => self.needs_bots(
                        key.name,
                        &self.at(key.name, Spec::parse_list(text))?,
                        outline,
                    )?,
                    Holds::Model => self.needs_bots(key.name, &[Spec::of_model(text)], outline)?,
                    Holds::FileOf(product) | Holds::FilesOf(product) => {
                        self.needs_file(key.name, product, text, outline)?
                    }
                    _ => {}
                }
            }
        }
        Ok(unused)
    }
}
