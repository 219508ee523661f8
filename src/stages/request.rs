//! What every stage offers, and how a front end fills one in.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::checks::{Checks, Refusal};
use super::keys::KeyGroup;
use super::{Context, Key, Unused, with_field};
use crate::error::Result;

/// The keys that the user gave.
pub type GivenKeys = BTreeSet<&'static str>;

/// The settings of a stage. `Default` gives their defaults.
pub trait Stage: Clone + Default + Serialize + DeserializeOwned {
    /// What a run leaves for a front end to show.
    type Outcome;

    /// One key for each field.
    const KEYS: &'static [KeyGroup];

    /// Hears which keys the user has given so far, so that the defaults of the others can depend
    /// on them.
    fn follow(&mut self, _given: &GivenKeys) {}

    /// Finds what is wrong with the settings. It starts no bot, does no work and writes nothing.
    fn check(&self, checks: &mut Checks) -> Result<()>;

    /// Does the work, once the check has passed.
    fn run(&self, context: &Context) -> Result<Self::Outcome>;

    fn keys() -> impl Iterator<Item = &'static Key> {
        Self::KEYS.iter().flat_map(|group| group.keys)
    }
}

/// A stage's settings, and which of them the user gave.
#[derive(Clone)]
pub struct Request<S> {
    pub settings: S,
    given: GivenKeys,
}

impl<S: Stage> Request<S> {
    pub fn new(defaults: S) -> Self {
        Self { settings: defaults, given: BTreeSet::new() }
    }

    /// Takes a value from the user.
    pub fn set(&mut self, key: &'static Key, value: &Value) -> Result<()> {
        let needs_list = key.holds.is_list() && !value.is_array();
        let value = if needs_list { json!([value]) } else { value.clone() };
        self.settings = with_field(&self.settings, key.name, &value)?;
        self.given.insert(key.name);
        self.settings.follow(&self.given);
        Ok(())
    }

    pub fn is_given(&self, key: &str) -> bool {
        self.given.contains(key)
    }

    /// A key's present value, given or not.
    pub fn value(&self, key: &str) -> Value {
        json!(self.settings)[key].take()
    }

    /// Refuses faulty settings, and those that contradict each other. Otherwise it returns those
    /// that were given but have no effect, which the front end must tell the user.
    pub fn check(&self, context: &Context) -> Result<Vec<Unused>, Refusal> {
        let mut checks = Checks::new(context, &self.given);
        let verdict = self.settings.check(&mut checks);
        checks.finish(verdict)
    }
}
