//! `schnap check`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::error::{Result, failed, require};
use crate::report::sheet::{Sheet, row};
use crate::stages::context::Context;
use crate::store::document::{Document, STUDY};
use crate::store::folder::Folder;
use crate::store::staged::{Staged, unwritable};
use crate::study::Figure;
use crate::study::check::moved;
use crate::study::run::{SUMMARY, Schedule, Summary};

const EXAMPLES: &str = "\
Nothing is reused, and nothing is written but by --update.

Examples:
  schnap check
  schnap check mine.toml --update     Accept your own study's figures; from then on, gate CI with:
  schnap check mine.toml";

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

impl Args {
    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let (study, context) = super::run::load(context, &self.study, false)?;
        let path = self.results.join(&study.name).join(SUMMARY);
        require!(
            self.update || path.exists(),
            "there are no accepted figures in {}; make them with --update",
            path.display()
        );
        let accepted = path
            .exists()
            .then(|| Document::<Summary>::read(&path, STUDY).map(|found| found.body))
            .transpose();
        let accepted =
            if self.update { accepted.ok().flatten() } else { accepted? }.unwrap_or_default();
        let update = self.update.then(|| Staged::new(&path)).transpose()?;

        let scratch =
            tempfile::tempdir().map_err(|cause| unwritable(&std::env::temp_dir(), &cause))?;
        let mut schedule = Schedule::new(&study, &context)?;
        (schedule.context.folder, schedule.context.reuse) = (Folder(scratch.path().into()), false);
        let summary = schedule.run()?.summary;
        let (moved, count) = (moved(&accepted, &summary.body), summary.body.figures.len());
        if let Some(mut file) = update.filter(|_| !moved.is_empty()) {
            file.write(&summary.pretty())?;
            file.commit()?;
        }
        output.result(
            &json!({ "figures": count, "moved": moved, "updated": self.update }),
            || {
                let shown = |figure: Option<Figure>| {
                    figure.map_or("absent".into(), |figure| figure.to_string())
                };
                let sheet = Sheet::new(
                    ["figure", "accepted", "now"],
                    moved.iter().map(|one| row![&one.figure, shown(one.accepted), shown(one.now)]),
                );
                match (moved.len(), self.update) {
                    (0, _) => format!("All {count} figures are as in {}\n", path.display()),
                    (_, true) => format!("{sheet}\nAccepted into {}\n", path.display()),
                    (_, false) => sheet.to_string(),
                }
            },
        )?;
        if moved.is_empty() || self.update {
            Ok(())
        } else {
            Err(failed!(
                "{} of {count} figures moved; if that is meant, accept them with --update",
                moved.len()
            ))
        }
    }
}
