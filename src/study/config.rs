//! A study file, read and checked key by key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::claims::Claim;
use super::source::{Fields, Source, joined};
use super::step::{Step, StepKind};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::limits::{self, within};
use crate::store::digest;
use crate::store::folder::{check_name, slug};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Header {
    version: Option<u32>,
    pub name: Option<String>,
    pub title: Option<String>,
    pub about: String,
    pub rules: Option<Rules>,
    pub seed: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Common {
    pub title: Option<String>,
    pub about: Option<String>,
    pub rules: Option<Rules>,
}

pub struct Entry {
    pub kind: &'static str,
    pub name: String,
    pub common: Common,
    pub stage: Box<dyn Step>,
}

impl Entry {
    pub fn path(&self) -> String {
        joined(self.kind, &self.name)
    }

    fn parse(
        source: &Source,
        kind: StepKind,
        name: String,
        value: Value,
        quick: bool,
    ) -> Result<Self> {
        let path = joined(kind.name, &name);
        let mut fields = source.table(value, &path)?;
        require!(
            slug(&name) == name,
            "{}: a stage's name has only letters, digits, _ and -; rename it",
            source.place(&path)
        );
        let shortcuts = joined(&path, "quick");
        let quick_fields = fields
            .shift_remove("quick")
            .map(|value| source.table(value, &shortcuts))
            .transpose()?
            .unwrap_or_default();
        let common: Fields = ["title", "about", "rules"]
            .iter()
            .filter_map(|key| fields.shift_remove_entry(*key))
            .collect();
        let common = source.overlay(Common::default(), &common, &path, &[])?;
        // Both forms are read, so that a slip in either shows at once.
        let layers = [(path, fields), (shortcuts, quick_fields)];
        let (full, small) = ((kind.parse)(source, &layers[..1])?, (kind.parse)(source, &layers)?);
        Ok(Self { kind: kind.name, name, common, stage: if quick { small } else { full } })
    }
}

pub struct Study {
    pub name: String,
    pub quick: bool,
    pub(super) digest: String,
    pub(super) header: Header,
    pub(super) source: Source,
    /// In the file's order.
    pub(super) entries: Vec<Entry>,
    pub(super) claims: Vec<Claim>,
}

impl Study {
    /// `name` serves if the file gives none.
    pub fn parse(
        text: &str,
        origin: &str,
        name: &str,
        kinds: &[StepKind],
        quick: bool,
    ) -> Result<Self> {
        let (source, mut fields) = Source::parse(text, origin)?;
        let version = fields.get("version").and_then(Value::as_u64).unwrap_or(0);
        require!(
            version <= VERSION.into(),
            "{}: the study has version {version}, newer than {VERSION}; upgrade schnap",
            source.place("version")
        );
        let tables: Vec<(StepKind, Value)> = kinds
            .iter()
            .filter_map(|kind| Some((*kind, fields.shift_remove(kind.name)?)))
            .collect();
        let claims = fields.shift_remove("claim").unwrap_or(Value::Array(Vec::new()));
        let headings: Vec<&str> = kinds.iter().map(|kind| kind.name).chain(["claim"]).collect();
        let header = source.overlay(Header::default(), &fields, "", &headings)?;

        let mut entries: Vec<Entry> = Vec::new();
        for (kind, table) in tables {
            for (name, value) in source.table(table, kind.name)? {
                let entry = Entry::parse(&source, kind, name, value, quick)?;
                let is_free = entries.iter().all(|other| other.name != entry.name);
                require!(
                    is_free,
                    "{}: another stage is named `{}`; rename one",
                    source.place(&entry.path()),
                    entry.name
                );
                entries.push(entry);
                within(
                    &format!("{origin}: the number of stages"),
                    entries.len(),
                    1,
                    limits::STAGES,
                )?;
            }
        }
        require!(
            !entries.is_empty(),
            "{origin} has no stage; add one such as [tournament.first], or start from `schnap init`"
        );
        entries.sort_by_key(|entry| source.line(&entry.path()));

        let Value::Array(claims) = claims else {
            return Err(bad_input!(
                "{}: write [[claim]], with two brackets",
                source.place("claim")
            ));
        };
        let claim = |(index, value)| {
            let path = format!("claim.{index}");
            source.overlay(Claim::default(), &source.table(value, &path)?, &path, &[])
        };
        let claims = claims.into_iter().enumerate().map(claim).collect::<Result<_>>()?;
        let name = header.name.clone().unwrap_or_else(|| slug(name));
        check_name(&name).map_err(|error| error.at(source.place("name")))?;
        Ok(Self {
            name,
            quick,
            digest: digest::of_bytes(text.as_bytes()),
            header,
            source,
            entries,
            claims,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    #[test]
    fn no_mutation_makes_it_panic() {
        let sample = "seed = 1\n[model.a]\nvary = { hidden = [[2], [3]] }\nquick = { games = 2 }\n[tournament.t]\nbots = [\"ml:a\"]\nagainst = \"rand\"\n\
[[claim]]\ntext = \"x\"\nours = \"t/ml:a-2/win_rate\"\nabove = 0.5";
        fuzz(&[sample], |text| {
            let study = Study::parse(text, "s.toml", "s", crate::study::KINDS, true)?;
            crate::study::run::Schedule::new(&study, &crate::stages::context::Context::plain())
                .map(drop)
        });
    }
}
