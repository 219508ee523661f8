//! Stored results as the chapters of a paper: their methods, sentences, tables and plots.

mod contest;
mod labels;
mod learning;
mod overlay;
mod study;
mod words;

use self::contest::{Contest, Stored};
use self::labels::Labels;
use self::study::StoredStudy;
use super::context::Context;
use super::overview::StoredNames;
use crate::error::{Result, require};
use crate::input::names::unknown;
use crate::report::paper::{Layout, Paper};

/// What the user asks of a paper.
pub struct PaperSettings {
    pub layout: Layout,
    /// The results to write about. Without any, all in the folder.
    pub names: Vec<String>,
    /// Each is `BOT=LABEL`.
    pub labels: Vec<String>,
    /// Each lists the sweeps of one plot, with commas between them.
    pub overlays: Vec<String>,
}

impl PaperSettings {
    /// The results to write about. A sweep that is overlaid is one of them, as its plot needs its
    /// methods.
    fn choose(&self, context: &Context) -> Result<(StoredNames, Vec<String>)> {
        let mut stored = StoredNames::of(&context.folder);
        let mut studies = study::names(&context.folder);
        let known = [stored.all(), studies.clone()].concat();
        require!(
            !known.is_empty(),
            "{} holds no tournament, ranking, model or study; run `schnap tournament` first, or \
             name another --dir",
            context.folder.0.display()
        );
        if let Some(absent) = self.names.iter().find(|name| !known.contains(name)) {
            return Err(unknown("tournament, ranking, model or study", absent, &known));
        }

        let mut wanted = self.names.clone();
        for list in &self.overlays {
            for name in overlay::names(list) {
                if !stored.tournaments.contains(&name) {
                    return Err(unknown("tournament", &name, &stored.tournaments).at("--overlay"));
                }
                wanted.push(name);
            }
        }
        if !self.names.is_empty() {
            stored.retain(&wanted);
            studies.retain(|name| wanted.contains(name));
            stored.tournaments.sort_by_key(|name| wanted.iter().position(|other| other == name));
        }
        Ok((stored, studies))
    }

    pub fn paper(&self, context: &Context) -> Result<Paper> {
        let (names, study_names) = self.choose(context)?;
        let mut tournaments = Vec::new();
        for name in &names.tournaments {
            tournaments.push(Stored::read(context, name)?);
        }
        // A study that nobody asked for by name need not keep the rest from being written.
        let may_leave_out = self.names.is_empty() && !names.all().is_empty();
        let mut studies = Vec::new();
        for name in &study_names {
            match StoredStudy::read(context, name) {
                Ok(study) => studies.push(study),
                Err(error) if may_leave_out => {
                    context.console.warn(format_args!("the paper leaves out a study: {error}"));
                }
                Err(error) => return Err(error),
            }
        }

        // A label must mean one bot in the whole paper, so all are given out before any is used.
        let in_studies = studies.iter().flat_map(StoredStudy::tournaments);
        let entries = tournaments.iter().chain(in_studies).flat_map(Stored::entries);
        let labels = Labels::new(entries.collect(), &self.labels)?;

        let contests: Vec<Contest> =
            tournaments.iter().map(|stored| Contest::new(stored, &labels)).collect();
        let mut chapters: Vec<_> = contests.iter().map(Contest::chapter).collect();
        for list in &self.overlays {
            chapters.push(overlay::chapter(list, &contests)?);
        }
        for name in &names.rankings {
            chapters.push(learning::ranking(name, &learning::read_ranking(context, name)?));
        }
        for name in &names.iterations {
            chapters.push(learning::generations(context, name)?);
        }
        chapters.extend(learning::models(context, &names.models)?);
        for study in &studies {
            chapters.extend(study.chapters(&labels));
        }
        Ok(Paper { layout: self.layout, chapters, key: labels.key() })
    }
}
