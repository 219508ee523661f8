//! The dataset stage: watched games as a table in a file.

mod merge;
pub mod write;

use super::GivenKeys;
use super::deal_keys::DEAL_KEYS;
use super::games::TARGET_KEYS;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::features::FEATURE_KEYS;
use super::games::GAME_KEYS;
use super::keys::{KeyGroup, keys};
use super::{Context, Recipe, Stage, ranking};
use crate::error::{Result, require};
use crate::store::{Shard, Staged};
use crate::tables::Format;

pub use self::merge::merge;
pub use self::write::{Dataset, Destination};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DatasetSettings {
    #[serde(flatten)]
    pub recipe: Recipe,
    pub out: Option<PathBuf>,
    pub format: Option<Format>,
    pub shard: Option<Shard>,
}

keys! { FILE_KEYS, "File":
    /// The file to write [default: in DIR/datasets, named after the settings]
    out: File "FILE",
    /// csv, tsv, arff, or memory for the course framework's replay memory [default: by --out's
    /// ending, with .txt for memory]
    format: Text "NAME",
    /// Watch only the Ith of N parts of the games, counted from 1; `schnap merge` joins them
    shard: Text "I/N",
}

/// Endings that promise a format which is not written here.
const FOREIGN_ENDINGS: [&str; 13] = [
    "xlsx", "xls", "ods", "parquet", "feather", "json", "jsonl", "gz", "zip", "npy", "npz", "pkl",
    "h5",
];

fn check_ending(out: &Path) -> Result<()> {
    let ending = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    require!(
        !FOREIGN_ENDINGS.contains(&ending.as_str()),
        "a table cannot be written as .{ending}; name a .csv, which spreadsheets and pandas open"
    );
    Ok(())
}

impl DatasetSettings {
    fn format(&self) -> Format {
        match (self.format, &self.out) {
            (Some(format), _) => format,
            (None, Some(out)) => Format::of_name(out),
            (None, None) => Format::default(),
        }
    }
}

impl Stage for DatasetSettings {
    type Outcome = Dataset;

    const KEYS: &[KeyGroup] = &[FEATURE_KEYS, GAME_KEYS, TARGET_KEYS, DEAL_KEYS, FILE_KEYS];

    fn follow(&mut self, given: &GivenKeys) {
        self.recipe.dealing.follow(given);
    }

    fn check(&self, checks: &mut Checks) -> Result<()> {
        if let Some(out) = &self.out {
            checks.at("out", check_ending(out))?;
        }
        if self.format() == Format::Memory && !self.recipe.target.is_usual() {
            checks.conflict("target", "a replay memory holds only wins");
        }
        self.recipe.check(checks)?;
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Dataset> {
        // A place that cannot be written is found before a ranking is made for the table.
        if let Some(out) = &self.out {
            Staged::new(out)?;
        }
        context.folder.require_writable()?;

        let observation = ranking::observe(context, &self.recipe)?;
        let destination =
            Destination { out: self.out.clone(), format: self.format(), shard: self.shard };
        let dataset = destination.write(context, &observation, |_| ())?;
        if dataset.reused {
            context.console.reused("dataset");
        }
        Ok(dataset)
    }
}
