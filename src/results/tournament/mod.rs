//! A tournament's record: its settings, its summary, and the files of its games.

pub mod archive;
pub mod comparison;
pub mod consistency;
pub mod findings;
pub mod moves;
pub mod row_checks;
pub mod rows;
pub mod scores;
pub mod setup;
pub mod standings;
pub mod summary;
pub mod sweep;
pub mod totals;
pub mod verdicts;

use std::path::{Path, PathBuf};

use super::{Setup, Summary, Timing};
use crate::bots::{Spec, registry};
use crate::error::Result;
use crate::store::{Document, Folder, TIMING, TOURNAMENT};

pub const SUMMARY: &str = "summary.json";

pub struct Played {
    pub folder: PathBuf,
    pub summary: Document<Summary>,
    pub timing: Timing,
    pub setup: Setup,
    /// The bots as the user listed them, with those of `--against` last, and the name of each.
    pub listed: Vec<(String, Spec)>,
}

/// Judges an older summary as a new one would be.
fn bring_up_to_date(summary: &mut Summary, setup: &Setup, folder: &Path) {
    summary.test_pairings();
    // The first release stored no comparisons, but its games tell them. Without those the rest of
    // the summary is still right, and its tables say what lacks.
    if summary.pairings.iter().all(|pairing| pairing.game_point_margin.is_none()) {
        let baseline = summary.baseline.as_ref().map(|baseline| baseline.bot.clone());
        comparison::add(summary, setup, baseline.as_deref(), None, folder).ok();
    }
    summary.judge(setup);
}

impl Played {
    pub fn new(folder: PathBuf, summary: Document<Summary>, timing: Timing) -> Result<Self> {
        let setup = Setup::stored(&summary.provenance)?;
        let specs = [setup.given_bots()?, setup.opponents()?].concat();
        // A swept bot may meet its own usual form. Its settings then tell the two apart.
        let names = if summary.body.sweep.is_empty() {
            registry::names(&specs)
        } else {
            specs.iter().map(|spec| spec.label().into()).collect()
        };
        Ok(Self { folder, summary, timing, setup, listed: names.into_iter().zip(specs).collect() })
    }

    /// A stored tournament. Its times are left out if they are gone.
    pub fn read(home: &Folder, name: &str) -> Result<Self> {
        let folder = home.tournament(name);
        let path = folder.join(SUMMARY);
        let summary = Document::<Summary>::read(&path, TOURNAMENT)?;
        consistency::of_summary(&summary).map_err(|flaw| consistency::damaged(&path, flaw))?;
        let timing = Document::reusable(
            &home.timing("tournaments", name),
            TIMING,
            &summary.provenance.for_format(TIMING),
        );
        let mut played = Self::new(folder, summary, timing.unwrap_or_default())
            .map_err(|error| error.at(path.display()))?;
        if played.summary.provenance.is_older() {
            bring_up_to_date(&mut played.summary.body, &played.setup, &played.folder);
        }
        Ok(played)
    }

    pub fn forfeits(&self) -> u64 {
        self.summary.body.bots.iter().map(|bot| bot.forfeits).sum()
    }
}
