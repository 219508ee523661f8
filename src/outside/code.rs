//! Which files an outside bot's code is in, and whether they are still what they were.
//!
//! A run starts a bot many times. If its code were edited in between, the games of two different
//! bots would be added up under one name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::protocol::Welcome;
use super::{Host, scripts};
use crate::error::{Result, bad_input};
use crate::platform::{files, programs};

const CODE_EXTENSIONS: &str = "py pyw pyx pyz pyd so dylib dll exe wasm sh bash zsh js mjs cjs ts \
                               rb pl pm lua php r jl java class jar kts scala clj go hs ml lisp \
                               scm rkt tcl awk ex exs bat cmd ps1";
/// The search for helper files stops at this many.
const MOST_FILES: usize = 2000;

/// Whether a file holds code rather than data, going by its name and its permissions.
pub fn is_code(file: &Path) -> bool {
    match file.extension() {
        Some(extension) => {
            CODE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
        }
        None => programs::is_executable(file),
    }
}

/// Absent for a file that cannot be read.
fn fingerprint(file: &Path) -> Option<u64> {
    fs::read(file).ok().map(|bytes| xxh3_64(&bytes))
}

fn last_written(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|about| about.modified()).ok()
}

/// An outside bot's files, as they were when the run began.
pub struct BotFiles {
    /// The time just before the bot's first start.
    pub began: SystemTime,
    /// The folders that its code is in.
    pub folders: BTreeSet<PathBuf>,
    code: BTreeMap<PathBuf, Option<u64>>,
    data: BTreeMap<PathBuf, Option<SystemTime>>,
    edited_code: OnceLock<PathBuf>,
    pub edited_data: OnceLock<PathBuf>,
}

impl BotFiles {
    pub fn new() -> Self {
        Self {
            began: SystemTime::now(),
            folders: BTreeSet::new(),
            code: BTreeMap::new(),
            data: BTreeMap::new(),
            edited_code: OnceLock::new(),
            edited_data: OnceLock::new(),
        }
    }

    /// Notes a file that the bot depends on, be it code or data.
    pub fn add(&mut self, file: &Path) {
        if is_code(file) {
            self.add_code(file);
        } else if let Ok(file) = std::path::absolute(file)
            && file.is_file()
            && !self.code.contains_key(&file)
        {
            self.data.entry(file).or_insert_with_key(|file| last_written(file));
        }
    }

    /// Notes a file of code, and the files near it that it runs. Python itself tells its imports.
    pub fn add_code(&mut self, file: &Path) {
        let Ok(file) = std::path::absolute(file) else { return };

        // Paths with `..` in them can name one file in endless ways.
        let mut visited = BTreeSet::new();
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            let Ok(real) = files::real_path(&file) else { continue };
            if self.code.contains_key(&file) || !visited.insert(real.clone()) {
                continue;
            }
            if self.code.len() < MOST_FILES {
                waiting.extend(scripts::run_by(&real));
            }
            self.folders.extend(real.parent().map(Path::to_owned));
            self.add_program(file);
        }
    }

    /// Notes the files that a bot names in its answer to the greeting, also as inputs of the result.
    pub fn add_those_of(&mut self, welcome: &Welcome, resources: &dyn Host) {
        for file in welcome.files().map(Path::new) {
            resources.depends_on(file);
            self.add(file);
        }
    }

    /// The Python files among its code.
    pub fn python_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.code.keys().filter(|file| scripts::is_python(file))
    }

    /// Notes an installed program. Its neighbours are not the bot's.
    pub fn add_program(&mut self, file: PathBuf) {
        self.code.entry(file).or_insert_with_key(|file| fingerprint(file));
    }

    /// Compares the files with what they were. Call it once a new process has loaded them.
    pub fn compare(&self) -> Result<()> {
        if let Some((file, _)) = self.code.iter().find(|(file, was)| fingerprint(file) != **was) {
            self.edited_code.get_or_init(|| file.clone());
        }
        if let Some((file, _)) = self.data.iter().find(|(file, was)| last_written(file) != **was) {
            self.edited_data.get_or_init(|| file.clone());
        }
        self.require_same_code()
    }

    /// Fails if any comparison so far has found other code.
    pub fn require_same_code(&self) -> Result<()> {
        match self.edited_code.get() {
            None => Ok(()),
            Some(file) => Err(bad_input!(
                "{} changed during the run, so its later games would be those of another bot. \
                 Run the command again, and meanwhile edit only a copy",
                file.display()
            )),
        }
    }
}
