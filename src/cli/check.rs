//! `schnap check`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::Printer;
use crate::error::{Result, failed, require};
use crate::render::{Sheet, row};
use crate::replications::shipped::load;
use crate::results::{Figure, SUMMARY, StudySummary};
use crate::stages::Context;
use crate::store::staged::unwritable;
use crate::store::{Document, Folder, STUDY, Staged};
use crate::study::Agenda;
use crate::study::check::{Moved, moved};

const EXAMPLES: &str = "\
Nothing is reused, and nothing is written but by --update.

Examples:
  schnap check
  schnap check mine.toml --update     Accept your own study's figures
  schnap check mine.toml              From then on, this gates your CI";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A TOML file, or a study that `schnap run` knows by name
    #[arg(default_value = "regression")]
    study: String,
    /// Accept the new figures
    #[arg(long)]
    update: bool,
    /// Where the accepted figures are, as NAME/summary.json
    #[arg(long, value_name = "FOLDER", default_value = "results")]
    results: PathBuf,
}

fn sheet(moved: &[Moved]) -> Sheet {
    let shown = |figure: Option<Figure>| figure.map_or("absent".into(), |it| it.to_string());
    let rows = moved.iter().map(|one| row![&one.figure, shown(one.accepted), shown(one.now)]);
    Sheet::new(["figure", "accepted", "now"], rows)
}

impl Args {
    /// The accepted figures, and whether an older release stored them.
    fn accepted(&self, path: &Path) -> Result<(StudySummary, bool)> {
        let stored = Document::<StudySummary>::read(path, STUDY);
        if self.update {
            // A missing or damaged file is about to be replaced.
            return Ok((stored.map(|document| document.body).unwrap_or_default(), false));
        }
        require!(
            path.exists(),
            "there are no accepted figures in {}; make them with --update",
            path.display()
        );
        stored.map(|document| (document.body, document.provenance.is_older()))
    }

    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let (study, context) = load(context, &self.study, false)?;
        let path = self.results.join(&study.name).join(SUMMARY);
        let (accepted, is_older) = self.accepted(&path)?;
        if self.update {
            Staged::new(&path)?;
        }

        let scratch =
            tempfile::tempdir().map_err(|cause| unwritable(&std::env::temp_dir(), &cause))?;
        let mut agenda = Agenda::new(&study, &context)?;
        agenda.work_afresh_in(Folder(scratch.path().into()));
        let finished = agenda.run()?;
        let summary = finished.summary();
        let moved = moved(&accepted, is_older, &summary.body);
        if self.update && !moved.is_empty() {
            Staged::holding(&path, &summary.pretty())?.commit()?;
        }

        let count = if is_older { &accepted } else { &summary.body }.figures.len();
        let result = json!({ "figures": count, "moved": moved, "updated": self.update });
        output.result(&result, || {
            if moved.is_empty() {
                format!("All {count} figures are as in {}\n", path.display())
            } else if self.update {
                format!("{}\nAccepted into {}\n", sheet(&moved), path.display())
            } else {
                sheet(&moved).to_string()
            }
        })?;
        if !moved.is_empty() && !self.update {
            let hint = if is_older {
                ". An earlier release accepted them: CHANGELOG.md has the keys that keep its \
                 defaults"
            } else {
                ""
            };
            return Err(failed!(
                "{} of {count} figures moved; if that is meant, accept them with --update{hint}",
                moved.len()
            ));
        }
        finished.require_win_rates()
    }
}
