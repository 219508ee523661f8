//! Users' own features as Python functions.
//!
//! Datasets and models store only the functions' names and a fingerprint of their file. The code
//! comes from a file that the user names, so opening a stranger's model runs nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::Definitions;
use crate::error::{Error, Result, bad_input, require};
use crate::game::{Move, View};
use crate::input::{echo, limits, text, within};

/// A function of the file, which fills one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub takes_move: bool,
}

/// What a function is called with.
#[cfg_attr(not(feature = "python"), allow(dead_code))]
#[derive(Clone, Copy)]
pub enum Arguments {
    /// A view that may lack some of its player's own cards, such as one drawn after the move.
    Position(View),
    /// The view of a player who is about to move.
    Turn(View),
    /// The same, with a move that they could make.
    Move(View, Move),
}

/// One call of the function at this place in the file.
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub struct Call {
    pub place: usize,
    pub arguments: Arguments,
}

/// Gives a finite number for each call.
pub type Evaluate = Box<dyn Fn(&[Call]) -> Result<Vec<f64>> + Send + Sync>;

/// What running a file has brought to light.
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub struct Module {
    pub functions: Vec<Function>,
    /// The public functions that take something else than a view.
    pub left_out: Vec<String>,
    /// The text of the modules beside the file that it imports.
    pub imported: String,
    pub evaluate: Evaluate,
}

/// Runs the text of the file at a path.
type Loader = fn(&Path, &str) -> Result<Module>;

/// Only the Python package has an interpreter, and it sets this when it is imported.
static LOADER: OnceLock<Loader> = OnceLock::new();

#[cfg(feature = "python")]
pub fn set_loader(loader: Loader) {
    LOADER.get_or_init(|| loader);
}

/// Whether a feature file holds Python rather than expressions.
pub fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

struct Code {
    evaluate: Evaluate,
    /// The first failure inside a bot, whose search has no way to pass it on.
    fault: OnceLock<Error>,
}

/// What stands between the digests of files that were joined.
const JOINT: &str = "+";

/// A Python file of features, or several that were joined.
#[derive(Clone, Serialize, Deserialize)]
pub struct PythonFile {
    /// Its name without the folder. This is for messages only, and is never opened.
    pub file: String,
    pub digest: String,
    pub functions: Vec<Function>,
    /// Absent in what was read from a dataset or a model.
    #[serde(skip)]
    code: Option<Arc<Code>>,
}

impl PartialEq for PythonFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest && self.functions == other.functions
    }
}

impl fmt::Debug for PythonFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.file, self.digest)
    }
}

impl PythonFile {
    /// Runs the file. Only call this with a path that the user gave.
    pub fn load(
        path: &Path,
        digest_of: fn(&[u8]) -> String,
        warn: impl Fn(String),
    ) -> Result<Self> {
        let origin = path.display();
        let text = text::read(path, limits::SOURCE_BYTES)?;
        let Some(loader) = LOADER.get() else {
            return Err(bad_input!(
                "{origin} is Python, which this build of schnap cannot run. Install the Python \
                 package as the README tells, and use its `schnap` command or `python -m schnap`"
            ));
        };
        let module = loader(path, &text)?;

        require!(
            !module.functions.is_empty(),
            "{origin} defines no feature; write a function that takes `(view)` or \
             `(view, move)`, with these very names"
        );
        let what = format!("{origin}: the number of features");
        within(&what, module.functions.len(), 1, limits::RANKED_COLUMNS)?;
        Definitions::default()
            .check_functions(&module.functions)
            .map_err(|error| error.at(&origin))?;
        for name in &module.left_out {
            warn(format!(
                "{origin}: `{name}` is no feature, because it takes neither `(view)` nor \
                 `(view, move)`. If it is a helper, call it `_{name}`"
            ));
        }

        Ok(Self {
            file: path.file_name().unwrap_or_default().to_string_lossy().into(),
            digest: digest_of((text + &module.imported).as_bytes()),
            functions: module.functions,
            code: Some(Arc::new(Code { evaluate: module.evaluate, fault: OnceLock::new() })),
        })
    }

    /// Some files that have been run, as one that has all their functions.
    pub fn joined(mut files: Vec<Self>) -> Option<Self> {
        if files.len() < 2 {
            return files.pop();
        }
        let all = |part: fn(&Self) -> &str| files.iter().map(part).collect::<Vec<_>>();
        let file = all(|one| &one.file).join(" and ");
        let digest = all(|one| &one.digest).join(JOINT);
        let functions = files.iter().flat_map(|one| one.functions.clone()).collect();
        let evaluate = Box::new(move |calls: &[Call]| {
            let mut values = vec![0.0; calls.len()];
            let mut first = 0;
            for file in &files {
                let own = first..first + file.functions.len();
                let meant = calls.iter().enumerate().filter(|(_, call)| own.contains(&call.place));
                let (places, own_calls): (Vec<usize>, Vec<Call>) = meant
                    .map(|(index, call)| (index, Call { place: call.place - first, ..*call }))
                    .unzip();
                for (index, value) in places.into_iter().zip(file.values(&own_calls)?) {
                    values[index] = value;
                }
                first = own.end;
            }
            Ok(values)
        });
        Some(Self {
            file,
            digest,
            functions,
            code: Some(Arc::new(Code { evaluate, fault: OnceLock::new() })),
        })
    }

    /// The same with its code, if that is among some files that have been run.
    pub fn found_among<'a>(&self, files: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let part = |digest| files.clone().find(|file| file.digest == digest).cloned();
        Self::joined(self.digest.split(JOINT).map(part).collect::<Option<_>>()?)
            .filter(|found| found == self)
    }

    /// The flags that name it.
    pub fn as_flags(&self) -> String {
        format!("--feature-file {}", echo(&self.file).replace(" and ", " --feature-file "))
    }

    fn code(&self) -> Result<&Code> {
        self.code.as_deref().ok_or_else(|| {
            bad_input!(
                "its features are Python functions, which run only if you name their file; add \
                 {} (in Python: feature_file={:?})",
                self.as_flags(),
                Vec::from_iter(self.file.split(" and ").map(echo))
            )
        })
    }

    /// Fails unless the user has named the file, so that its functions can be called.
    pub fn require_loaded(&self) -> Result<()> {
        self.code()?;
        Ok(())
    }

    pub(super) fn values(&self, calls: &[Call]) -> Result<Vec<f64>> {
        let code = self.code()?;
        self.require_sound()?;
        (code.evaluate)(calls)
    }

    /// Keeps a failure inside a bot for [`Self::require_sound`].
    pub fn note_fault(&self, error: Error) {
        if let Some(code) = &self.code {
            code.fault.get_or_init(|| error);
        }
    }

    /// Fails if a function has failed inside a bot, whose moves since then mean nothing.
    pub fn require_sound(&self) -> Result<()> {
        match self.code.as_ref().and_then(|code| code.fault.get()) {
            Some(fault) => Err(fault.clone()),
            None => Ok(()),
        }
    }
}

/// The files that one command has run. Each runs once, so an edit meanwhile cannot mix two
/// versions, and a model finds the file that an earlier stage of its study named.
#[derive(Default)]
pub struct PythonFiles(Mutex<BTreeMap<PathBuf, PythonFile>>);

impl PythonFiles {
    pub fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, PythonFile>> {
        self.0.lock()
    }
}
