//! A study file, read and checked key by key.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::claims::Claim;
use super::step::KeyTable;
use super::toml_file::{Fields, TomlFile, joined};
use super::{Step, StepKind};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::input::{limits, within};
use crate::store::{check_name, digest, slug};

const VERSION: u32 = 1;

/// Keys that a stored study may have, and that no longer do anything: the kind, the key and why.
const RETIRED_KEYS: [(&str, &str, &str); 4] = [
    ("tournament", "comparisons", "the differences and margins are always figures"),
    ("tournament", "resume", ALWAYS_RESUMES),
    ("selfplay", "resume", ALWAYS_RESUMES),
    ("exploit", "resume", ALWAYS_RESUMES),
];
const ALWAYS_RESUMES: &str = "a study always goes on where it stopped, unless --fresh is given";

/// The keys at the top of the file.
#[derive(Default, Serialize, Deserialize)]
pub struct Header {
    version: Option<u32>,
    pub name: Option<String>,
    pub title: Option<String>,
    pub about: String,
    pub rules: Option<Rules>,
    pub seed: Option<u64>,
}

/// The keys that every stage takes, beside `quick`.
#[derive(Default, Serialize, Deserialize)]
pub struct CommonKeys {
    pub title: Option<String>,
    pub about: Option<String>,
    pub rules: Option<Rules>,
}

/// One `[KIND.NAME]` of the file.
pub struct NamedStep {
    pub kind: &'static str,
    pub name: String,
    pub common: CommonKeys,
    pub step: Box<dyn Step>,
    /// The retired keys that it has, each with the reason.
    pub retired: Vec<(&'static str, &'static str)>,
}

impl NamedStep {
    pub fn path(&self) -> String {
        joined(self.kind, &self.name)
    }

    /// As in "model wide".
    pub fn label(&self) -> String {
        format!("{} {}", self.kind, self.name)
    }

    fn parse(
        file: &TomlFile,
        kind: StepKind,
        name: String,
        table: Value,
        quick: bool,
    ) -> Result<Self> {
        let path = joined(kind.name, &name);
        let mut fields = file.table(table, &path)?;
        require!(
            slug(&name) == name,
            "{}: a stage's name has only letters, digits, _ and -; rename it",
            file.place(&path)
        );

        let quick_path = joined(&path, "quick");
        let mut quick_fields = match fields.shift_remove("quick") {
            Some(table) => file.table(table, &quick_path)?,
            None => Fields::new(),
        };
        let mut retired = Vec::new();
        for (_, key, reason) in RETIRED_KEYS.into_iter().filter(|(of, ..)| *of == kind.name) {
            if fields.shift_remove(key).or(quick_fields.shift_remove(key)).is_some() {
                retired.push((key, reason));
            }
        }

        let mut common_fields = Fields::new();
        for key in ["title", "about", "rules"] {
            common_fields.extend(fields.shift_remove_entry(key));
        }
        let common = file.overlay(CommonKeys::default(), &common_fields, &path, &[])?;

        // Both forms are read, so that a slip in either shows at once.
        let tables = [
            KeyTable { path, fields, common_keys: &["title", "about", "rules", "quick"] },
            KeyTable { path: quick_path, fields: quick_fields, common_keys: &[] },
        ];
        let full = (kind.parse)(file, &name, &tables[..1])?;
        let small = (kind.parse)(file, &name, &tables)?;
        Ok(Self { kind: kind.name, name, common, step: if quick { small } else { full }, retired })
    }
}

pub struct Study {
    pub name: String,
    pub(super) quick: bool,
    pub(super) digest: String,
    pub(super) header: Header,
    pub(super) file: TomlFile,
    /// In the file's order.
    pub(super) steps: Vec<NamedStep>,
    pub(super) claims: Vec<Claim>,
}

/// Reads the tables under each kind's heading.
fn parse_steps(
    file: &TomlFile,
    headed: Vec<(StepKind, Value)>,
    quick: bool,
) -> Result<Vec<NamedStep>> {
    let mut steps: Vec<NamedStep> = Vec::new();
    for (kind, tables) in headed {
        for (name, table) in file.table(tables, kind.name)? {
            let step = NamedStep::parse(file, kind, name, table, quick)?;
            let place = file.place(&step.path());
            require!(
                steps.iter().all(|other| other.name != step.name),
                "{place}: another stage is named `{}`; rename one",
                step.name
            );
            steps.push(step);
            within(&format!("{place}: the number of stages"), steps.len(), 1, limits::STAGES)?;
        }
    }
    steps.sort_by_key(|step| file.line(&step.path()));
    Ok(steps)
}

fn parse_claims(file: &TomlFile, tables: Option<Value>) -> Result<Vec<Claim>> {
    let tables = match tables {
        None => Vec::new(),
        Some(Value::Array(tables)) => tables,
        Some(_) => {
            return Err(bad_input!("{}: write [[claim]], with two brackets", file.place("claim")));
        }
    };
    let mut claims = Vec::new();
    for (index, table) in tables.into_iter().enumerate() {
        let path = format!("claim.{index}");
        claims.push(file.overlay(Claim::default(), &file.table(table, &path)?, &path, &[])?);
    }
    Ok(claims)
}

impl Study {
    /// `origin` names the file in messages. `name` serves if the file gives none.
    pub fn parse(
        text: &str,
        origin: &str,
        name: &str,
        kinds: &[StepKind],
        quick: bool,
    ) -> Result<Self> {
        let (file, mut fields) = TomlFile::parse(text, origin)?;
        let version = fields.get("version").and_then(Value::as_u64).unwrap_or(0);
        require!(
            version <= VERSION.into(),
            "{}: the study has version {version}, newer than {VERSION}; upgrade schnap",
            file.place("version")
        );

        let mut headed = Vec::new();
        let mut headings = vec!["claim"];
        for &kind in kinds {
            headings.push(kind.name);
            if let Some(tables) = fields.shift_remove(kind.name) {
                headed.push((kind, tables));
            }
        }
        let claim_tables = fields.shift_remove("claim");
        let header = file.overlay(Header::default(), &fields, "", &headings)?;

        let steps = parse_steps(&file, headed, quick)?;
        require!(
            !steps.is_empty(),
            "{origin} has no stage; add one such as [tournament.first], or start from `schnap init`"
        );
        let claims = parse_claims(&file, claim_tables)?;
        let name = header.name.clone().unwrap_or_else(|| slug(name));
        check_name(&name).map_err(|error| error.at(file.place("name")))?;
        let digest = digest::of_bytes(text.as_bytes());
        Ok(Self { name, quick, digest, header, file, steps, claims })
    }

    /// Whether a claim names this figure of a step.
    pub(super) fn claims(&self, step: &str, figure: &str) -> bool {
        let name = format!("{step}/{figure}");
        self.claims
            .iter()
            .flat_map(Claim::figures)
            .any(|(_, named)| named.eq_ignore_ascii_case(&name))
    }

    pub fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;
    use crate::stages::Context;
    use crate::study::{Agenda, KINDS};

    const SAMPLE: &str = r#"seed = 1
[model.a]
vary = { hidden = [[2], [3]] }
quick = { games = 2 }
[tournament.t]
bots = ["ml:a"]
against = "rand"
[[claim]]
text = "x"
ours = "t/ml:a-2/win_rate"
above = 0.5"#;

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&[SAMPLE], |text| {
            let study = Study::parse(text, "s.toml", "s", KINDS, true)?;
            Agenda::new(&study, &Context::plain()).map(drop)
        });
    }
}
