//! The stored results that a report or a paper is about.

use super::labels::{Entry, Labels};
use super::making::about_players;
use super::tournament::{self, TournamentView, overlay};
use super::{models, ranking, study};
use crate::error::{Result, require};
use crate::input::unknown;
use crate::render::{Layout, Page, Paper, Section};
use crate::results::{Lineage, ModelRecord, Played, Ranking, SUMMARY, StoredModel, StoredStudy};
use crate::stages::Context;
use crate::store::{Document, Folder, ITERATION, RANKING};

/// The names of what a folder holds.
#[derive(Default)]
pub(super) struct Names {
    pub tournaments: Vec<String>,
    pub rankings: Vec<String>,
    pub iterations: Vec<String>,
    pub models: Vec<String>,
    pub studies: Vec<String>,
}

impl Names {
    pub fn of(folder: &Folder) -> Self {
        let finished = |kind: &str| {
            let mut names = folder.names(kind, "");
            names.retain(|name| folder.0.join(kind).join(name).join(SUMMARY).exists());
            names
        };
        let mut rankings = folder.names("rankings", ".json");
        rankings.retain(|name| !name.ends_with(".meta"));
        Self {
            tournaments: finished("tournaments"),
            rankings,
            iterations: folder.names("iterations", ".json"),
            models: folder.models(),
            studies: finished("studies"),
        }
    }

    fn all(&self) -> Vec<String> {
        [&self.tournaments[..], &self.rankings, &self.iterations, &self.models, &self.studies]
            .concat()
    }

    /// Keeps the wanted ones, in their order.
    fn keep_only(&mut self, wanted: &[String]) -> Result<()> {
        let known = self.all();
        if let Some(absent) = wanted.iter().find(|name| !known.contains(name)) {
            return Err(unknown("tournament, ranking, model or study", absent, &known));
        }
        for names in [
            &mut self.tournaments,
            &mut self.rankings,
            &mut self.iterations,
            &mut self.models,
            &mut self.studies,
        ] {
            names.retain(|name| wanted.contains(name));
            names.sort_by_key(|name| wanted.iter().position(|other| other == name));
        }
        Ok(())
    }
}

/// What the user asks for.
#[derive(Default)]
pub struct Selection {
    /// Without any, all in the folder.
    pub names: Vec<String>,
    /// Each is `BOT=LABEL`.
    pub labels: Vec<String>,
    /// Each lists the sweeps of one plot, with commas between them.
    pub overlays: Vec<String>,
}

struct Collection {
    tournaments: Vec<Played>,
    rankings: Vec<(String, Document<Ranking>)>,
    series: Vec<(String, Document<Lineage>)>,
    models: Vec<StoredModel>,
    studies: Vec<StoredStudy>,
}

impl Collection {
    fn sections(&self, labels: &Labels, overlays: &[String]) -> Result<Vec<Section>> {
        let described: Vec<&ModelRecord> = self.models.iter().map(|model| &model.record).collect();
        let mut sections = Vec::new();
        for played in &self.tournaments {
            sections
                .push_mut(tournament::section(played, labels))
                .setup
                .extend(about_players(&played.summary.body, &described));
        }
        let views: Vec<_> =
            self.tournaments.iter().map(|played| TournamentView::new(played, labels)).collect();
        for list in overlays {
            sections.push(overlay::section(list, &views)?);
        }
        sections.extend(self.rankings.iter().map(|(name, stored)| ranking::section(name, stored)));
        sections.extend(self.series.iter().map(|(name, stored)| models::generations(name, stored)));
        sections.extend(models::sections(&self.models));
        sections.extend(self.studies.iter().flat_map(|stored| study::sections(stored, labels)));
        Ok(sections)
    }

    /// A tournament that another model played under this one's name, unless this one played too.
    fn played_by_namesake(&self, ModelRecord { name, digest, .. }: &ModelRecord) -> Option<&str> {
        let summaries = || self.tournaments.iter().map(|played| &played.summary.body);
        if summaries().flat_map(|summary| &summary.models).any(|model| model.digest == *digest) {
            return None;
        }
        summaries()
            .find(|summary| summary.models.iter().any(|model| model.name == *name))
            .map(|summary| summary.name.as_str())
    }
}

impl Selection {
    /// A sweep that is overlaid is one of the results, as its plot needs its methods.
    fn choose(&self, folder: &Folder, takes_studies: bool) -> Result<Names> {
        let mut stored = Names::of(folder);
        stored.studies.retain(|_| takes_studies || !self.names.is_empty());
        require!(
            !stored.all().is_empty(),
            "{} holds no tournament, ranking or model; run `schnap tournament` first, or name \
             another --dir",
            folder.0.display()
        );
        let overlaid: Vec<String> =
            self.overlays.iter().flat_map(|list| overlay::names(list)).collect();
        if let Some(absent) = overlaid.iter().find(|name| !stored.tournaments.contains(name)) {
            return Err(unknown("tournament", absent, &stored.tournaments).at("--overlay"));
        }
        if !self.names.is_empty() {
            stored.keep_only(&[self.names.clone(), overlaid].concat())?;
        }
        Ok(stored)
    }

    fn read(
        &self,
        Context { folder, console, .. }: &Context,
        takes_studies: bool,
    ) -> Result<Collection> {
        let names = self.choose(folder, takes_studies)?;
        // A study that nobody asked for by name need not keep the rest from being written.
        let may_leave_out = self.names.is_empty() && names.all().len() > names.studies.len();
        let mut studies = Vec::new();
        for name in &names.studies {
            match StoredStudy::read(folder, name) {
                Ok(study) => {
                    for step in &study.lost {
                        console.warn(format_args!(
                            "the results of `{step}` in the study `{name}` are gone or were \
                             replaced, so only its figures are shown; run the study again for the \
                             rest"
                        ));
                    }
                    studies.push(study);
                }
                Err(error) if may_leave_out => {
                    console.warn(format_args!("the paper leaves out a study: {error}"))
                }
                Err(error) => return Err(error),
            }
        }
        let ranking =
            |name: &String| Ok((name.clone(), Document::read(&folder.ranking(name), RANKING)?));
        let series =
            |name: &String| Ok((name.clone(), Document::read(&folder.iteration(name), ITERATION)?));
        Ok(Collection {
            tournaments: names
                .tournaments
                .iter()
                .map(|name| Played::read(folder, name))
                .collect::<Result<_>>()?,
            rankings: names.rankings.iter().map(ranking).collect::<Result<_>>()?,
            series: names.iterations.iter().map(series).collect::<Result<_>>()?,
            models: names
                .models
                .iter()
                .map(|name| StoredModel::read(folder, name))
                .collect::<Result<_>>()?,
            studies,
        })
    }

    /// A study has a report of its own, so this page shows one only if it is named.
    pub fn page(&self, context: &Context) -> Result<Page> {
        let sections = self.read(context, false)?.sections(&Labels::default(), &[])?;
        Ok(Page {
            title: "Schnapsen experiments".into(),
            about: "Intervals are 95%, and p-values two-sided.".into(),
            sections,
        })
    }

    pub fn paper(&self, context: &Context, layout: Layout) -> Result<Paper> {
        let mut collection = self.read(context, true)?;
        // A reader would take such a model for the bot of that tournament.
        for model in std::mem::take(&mut collection.models) {
            let Some(tournament) = collection.played_by_namesake(&model.record) else {
                collection.models.push(model);
                continue;
            };
            let fault = format!(
                "the model `{}` is not the one that played under its name in `{tournament}`",
                model.record.name
            );
            require!(self.names.is_empty(), "{fault}. Leave it out, or play the tournament again");
            context.console.warn(format_args!("{fault}, so the paper leaves it out"));
        }

        // A label must mean one bot in the whole paper, so all are given out before any is used.
        let in_studies = collection
            .studies
            .iter()
            .flat_map(|study| &study.results)
            .flat_map(|step| &step.tournaments);
        let mut entries = Vec::new();
        for Played { listed, summary, .. } in collection.tournaments.iter().chain(in_studies) {
            entries.extend(listed.iter().map(|(name, spec)| Entry {
                name,
                spec,
                tournament: &summary.body.name,
            }));
        }
        let labels = Labels::new(entries, &self.labels)?;
        Ok(Paper::new(layout, collection.sections(&labels, &self.overlays)?, labels.key()))
    }
}
