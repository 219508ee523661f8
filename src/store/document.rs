//! JSON files that begin with their format, its version, and all that went into making them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Staged, digest, migrations};
use crate::error::{Error, Result, bad_input, require};
use crate::input::{json, limits, text};

/// The release, and a digest of the sources that this program was built from.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SCHNAP_SOURCE_HASH"));

/// The version of all formats. Raise it when older releases would misread a file, and teach
/// `migrations` the older version.
pub const VERSION: u32 = 3;

/// A kind of file, by the name in its field `format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DocumentKind(&'static str);

pub const DATASET: DocumentKind = DocumentKind("schnap-dataset");
pub const RANKING: DocumentKind = DocumentKind("schnap-ranking");
pub const MODEL: DocumentKind = DocumentKind("schnap-model");
pub const CURVE: DocumentKind = DocumentKind("schnap-curve");
pub const TOURNAMENT: DocumentKind = DocumentKind("schnap-tournament");
pub const STUDY: DocumentKind = DocumentKind("schnap-study");
pub const CHECKPOINT: DocumentKind = DocumentKind("schnap-checkpoint");
pub const ITERATION: DocumentKind = DocumentKind("schnap-iteration");
pub const PROGRESS: DocumentKind = DocumentKind("schnap-progress");
pub const PART: DocumentKind = DocumentKind("schnap-part");
pub const STRENGTH: DocumentKind = DocumentKind("schnap-strength");
pub const TIMING: DocumentKind = DocumentKind("schnap-timing");

/// The digest of each input, by a name that does not depend on the working folder.
pub type Inputs = BTreeMap<String, String>;

/// All that went into an artifact. A stored one may stand in for new work only if this is equal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub format: String,
    /// That of the file that it was read from. Whatever is written has today's.
    #[serde(serialize_with = "todays_version")]
    version: u32,
    pub build: String,
    pub seed: u64,
    pub settings: Value,
    pub inputs: Inputs,
}

fn todays_version<S: Serializer>(_: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(VERSION)
}

/// The version says how a file is written, and not how it was made.
impl PartialEq for Provenance {
    fn eq(&self, other: &Self) -> bool {
        (&self.format, &self.build, self.seed, &self.settings, &self.inputs)
            == (&other.format, &other.build, other.seed, &other.settings, &other.inputs)
    }
}

impl Provenance {
    pub fn new(format: DocumentKind, seed: u64, settings: Value, inputs: Inputs) -> Self {
        Self {
            format: format.0.into(),
            version: VERSION,
            build: BUILD.into(),
            seed,
            settings,
            inputs,
        }
    }

    /// Whether its file has an earlier version of the format.
    pub fn is_older(&self) -> bool {
        self.version < VERSION
    }

    /// The same origin for a file of another format that is written along with this one.
    pub fn for_format(&self, format: DocumentKind) -> Self {
        Self { format: format.0.into(), ..self.clone() }
    }

    /// A table that has this origin and its `.meta.json`, ready to be stored.
    pub fn with_table(self, path: &Path, table: &[u8]) -> Result<Vec<Staged>> {
        let meta = Document { provenance: self, body: () }.pretty();
        Ok(vec![Staged::holding(path, table)?, Staged::holding(meta_path(path), &meta)?])
    }

    /// The first thing in which another origin differs, for a message.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if let Some(settings) = self.settings.as_object() {
            for (key, value) in settings {
                if other.settings.get(key) != Some(value) {
                    return Some(format!("the setting `{key}`"));
                }
            }
        }
        if self.seed != other.seed {
            return Some("the seed".into());
        }
        for key in self.inputs.keys().chain(other.inputs.keys()) {
            if self.inputs.get(key) != other.inputs.get(key) {
                return Some(format!("the input `{key}`"));
            }
        }
        if self != other {
            return Some("the build of schnap".into());
        }
        None
    }

    /// Eight characters that stand for the seed, settings and inputs in a default name.
    pub fn tag(&self) -> String {
        let origin = serde_json::json!([self.seed, self.settings, self.inputs]).to_string();
        let mut tag = digest::of_bytes(origin.as_bytes());
        tag.truncate(8);
        tag
    }
}

/// A JSON file: the fields of its provenance, then those of its body.
#[derive(Serialize)]
pub struct Document<T> {
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub body: T,
}

impl<T: Serialize> Document<T> {
    pub fn pretty(&self) -> Vec<u8> {
        let text = serde_json::to_string_pretty(self).expect("documents have text keys");
        (text + "\n").into_bytes()
    }

    /// On one line, for files that are mostly weights.
    pub fn compact(&self) -> Vec<u8> {
        (serde_json::to_string(self).expect("documents have text keys") + "\n").into_bytes()
    }
}

/// The fields that are read first, since they say whether the rest can be understood.
#[derive(Deserialize)]
struct Stamp {
    format: Option<String>,
    version: Option<u64>,
}

/// Whether a file is one of ours, of any kind.
pub fn is_document(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|ending| ending == "json");
    let stamp =
        || serde_json::from_str::<Stamp>(&text::read(path, limits::DOCUMENT_BYTES).ok()?).ok();
    is_json
        && stamp().and_then(|stamp| stamp.format).is_some_and(|name| name.starts_with("schnap-"))
}

fn unparsable(origin: &str, error: &serde_json::Error) -> Error {
    if !error.is_data() {
        return json::syntax_error(origin, 1, error);
    }
    bad_input!(
        "{origin}, line {}: {}. The file is damaged; make it again",
        error.line(),
        json::cause(error)
    )
}

impl<T: DeserializeOwned> Document<T> {
    /// Reads a document from text. `origin` names its file in messages.
    pub fn parse(text: &str, origin: &str, format: DocumentKind) -> Result<Self> {
        let damaged = |error| unparsable(origin, &error);
        let stamp: Stamp = serde_json::from_str(text).map_err(damaged)?;

        let DocumentKind(name) = format;
        require!(
            stamp.format.as_deref() == Some(name),
            "{origin} is not a {name} file; name one that is"
        );
        let version = stamp.version.unwrap_or(0);
        require!(
            version <= u64::from(VERSION),
            "{origin} has format version {version}, newer than {VERSION}; upgrade schnap to read it"
        );

        let provenance = serde_json::from_str(text).map_err(damaged)?;
        if version == u64::from(VERSION) {
            return Ok(Self { provenance, body: serde_json::from_str(text).map_err(damaged)? });
        }

        let mut fields = serde_json::from_str(text).map_err(damaged)?;
        migrations::bring_up_to_date(format, &mut fields);
        // Through text, since each other way to read a record would be compiled once more.
        let body = serde_json::from_str(&Value::Object(fields).to_string()).map_err(|error| {
            bad_input!("{origin}: {}. The file is damaged; make it again", json::cause(&error))
        })?;
        Ok(Self { provenance, body })
    }

    pub fn read(path: &Path, format: DocumentKind) -> Result<Self> {
        let text = text::read(path, limits::DOCUMENT_BYTES)?;
        Self::parse(&text, &path.display().to_string(), format)
    }

    /// The body of the file at `path`, if it is sound and has exactly this provenance.
    pub fn reusable(path: &Path, format: DocumentKind, wanted: &Provenance) -> Option<T> {
        match Self::read(path, format) {
            Ok(found) if found.provenance == *wanted => Some(found.body),
            _ => None,
        }
    }
}

/// Where a table's provenance is kept: `games.meta.json` for `games.csv`, and
/// `games.arff.meta.json` for `games.arff`.
pub fn meta_path(table: &Path) -> PathBuf {
    if table.extension().is_some_and(|extension| extension == "csv") {
        table.with_extension("meta.json")
    } else {
        table.with_added_extension("meta.json")
    }
}
