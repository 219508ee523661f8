//! What a stage notes while it checks its settings.

use std::collections::BTreeSet;

use super::Context;
use super::keys::KeyGroup;
use crate::error::{Error, Result, bad_input};

/// A setting that the user gave, but that has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unused {
    pub key: &'static str,
    /// It reads on from "KEY has no effect: ".
    pub reason: String,
}

/// Settings that cannot be run, with the key at fault if it is one key.
pub struct Refusal {
    pub key: Option<&'static str>,
    pub error: Error,
}

pub struct Checks<'a> {
    pub context: &'a Context,
    given: &'a BTreeSet<&'static str>,
    key_at_fault: Option<&'static str>,
    unused: Vec<Unused>,
    /// The first given key that another setting rules out.
    conflict: Option<Unused>,
}

impl<'a> Checks<'a> {
    pub(super) fn new(context: &'a Context, given: &'a BTreeSet<&'static str>) -> Self {
        Self { context, given, key_at_fault: None, unused: Vec::new(), conflict: None }
    }

    pub(super) fn finish(self, verdict: Result<()>) -> Result<Vec<Unused>, Refusal> {
        verdict.map_err(|error| Refusal { key: self.key_at_fault, error })?;
        let Some(Unused { key, reason }) = self.conflict else { return Ok(self.unused) };
        let name = match self.context.study {
            Some(_) => format!("`{key}`"),
            None => format!("--{}", key.replace('_', "-")),
        };
        let error = bad_input!("{name} cannot be used with these settings: {reason}. Leave it out");
        Err(Refusal { key: Some(key), error })
    }

    /// Passes a result on. If it is an error, `key` gets the blame, so a study can give its line.
    pub fn at<T>(&mut self, key: &'static str, result: Result<T>) -> Result<T> {
        if result.is_err() {
            self.key_at_fault = Some(key);
        }
        result
    }

    /// Notes that a key has no effect, if the user gave it.
    pub fn unused(&mut self, key: &'static str, reason: impl Into<String>) {
        if self.given.contains(key) {
            self.unused.push(Unused { key, reason: reason.into() });
        }
    }

    /// Refuses a key that another setting rules out, if the user gave it.
    pub fn conflict(&mut self, key: &'static str, reason: impl Into<String>) {
        if self.given.contains(key) {
            self.conflict.get_or_insert(Unused { key, reason: reason.into() });
        }
    }

    pub fn unused_group(&mut self, group: &KeyGroup, reason: &str) {
        for key in group.keys {
            self.unused(key.name, reason);
        }
    }

    pub fn conflicting_group(&mut self, group: &KeyGroup, reason: &str) {
        for key in group.keys {
            self.conflict(key.name, reason);
        }
    }
}
