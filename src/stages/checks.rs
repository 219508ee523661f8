//! What a stage notes while it checks its settings.

use std::collections::BTreeSet;

use super::context::Context;
use super::keys::KeyGroup;
use crate::error::{Error, Result};

/// A setting that the user gave, but that has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unused {
    pub key: &'static str,
    /// It reads on from "KEY has no effect: ".
    pub reason: String,
    /// Whether it contradicts another setting. A command refuses that. A study only warns, since
    /// a stored study must keep running.
    pub is_conflict: bool,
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
}

impl<'a> Checks<'a> {
    pub(super) fn new(context: &'a Context, given: &'a BTreeSet<&'static str>) -> Self {
        Self { context, given, key_at_fault: None, unused: Vec::new() }
    }

    pub(super) fn finish(self, verdict: Result<()>) -> Result<Vec<Unused>, Refusal> {
        match verdict {
            Ok(()) => Ok(self.unused),
            Err(error) => Err(Refusal { key: self.key_at_fault, error }),
        }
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
        self.note(Unused { key, reason: reason.into(), is_conflict: false });
    }

    /// Notes that another setting rules a key out, if the user gave it.
    pub fn conflict(&mut self, key: &'static str, reason: impl Into<String>) {
        self.note(Unused { key, reason: reason.into(), is_conflict: true });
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

    fn note(&mut self, unused: Unused) {
        if self.given.contains(unused.key) {
            self.unused.push(unused);
        }
    }
}
