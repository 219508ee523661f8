//! A page of everything in the working folder.

use super::context::Context;
use super::imitate::Imitated;
use super::iteration::Lineage;
use super::ranking::Ranking;
use super::training::{ModelFigures, Trainings};
use super::{evolve, exploit, imitate, model_files, selfplay, tournament, training};
use crate::error::{Result, require};
use crate::input::names::unknown;
use crate::report::page::{Page, Section};
use crate::store::document::{Document, ITERATION, RANKING};
use crate::store::folder::Folder;
use crate::store::model::Training;

/// The names of what a folder holds.
pub(super) struct StoredNames {
    pub tournaments: Vec<String>,
    pub rankings: Vec<String>,
    pub iterations: Vec<String>,
    pub models: Vec<String>,
}

impl StoredNames {
    pub fn of(folder: &Folder) -> Self {
        let mut tournaments = folder.names("tournaments", "");
        tournaments.retain(|name| folder.tournament(name).join("summary.json").exists());
        let mut rankings = folder.names("rankings", ".json");
        rankings.retain(|name| !name.ends_with(".meta"));
        let iterations = folder.names("iterations", ".json");
        Self { tournaments, rankings, iterations, models: folder.models() }
    }

    pub fn all(&self) -> Vec<String> {
        [&self.tournaments[..], &self.rankings, &self.iterations, &self.models].concat()
    }

    fn keep_only(&mut self, wanted: &[String]) -> Result<()> {
        let known = self.all();
        if let Some(absent) = wanted.iter().find(|name| !known.contains(name)) {
            return Err(unknown("tournament, ranking or model", absent, &known));
        }
        self.retain(wanted);
        Ok(())
    }

    pub fn retain(&mut self, wanted: &[String]) {
        for names in
            [&mut self.tournaments, &mut self.rankings, &mut self.iterations, &mut self.models]
        {
            names.retain(|name| wanted.contains(name));
        }
    }
}

/// The models that were fitted to tables share one section. Each other model has its own.
pub(super) fn model_sections(context: &Context, names: &[String]) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    let mut fitted = Vec::new();
    for name in names {
        let Document { provenance, body: file } = model_files::read(context, name)?;
        let mut section = Section::new(name, format!("Model {name}"));
        match file.training {
            Training::Fitted(fit) => {
                let seconds = training::stored_seconds(context, name, &provenance);
                let figures = ModelFigures::new(&file.model, fit, seconds);
                fitted.push(Trainings {
                    name: name.clone(),
                    repeats: vec![figures],
                    are_fresh: false,
                });
                continue;
            }
            Training::SelfPlay(curve) => selfplay::show(&curve, &mut section),
            Training::Response(found) => exploit::show::one(&found, &mut section),
            Training::Evolved(fitness) => evolve::show_fitness(&fitness, &mut section),
            Training::Imitated(agreement) => {
                imitate::show(&[Imitated { name: name.clone(), agreement }], &mut section);
            }
        }
        sections.push(section);
    }

    if !fitted.is_empty() {
        let mut section = Section::new("models", "Models");
        training::show(&fitted, &mut section);
        sections.push(section);
    }
    Ok(sections)
}

/// Shows the artifacts with the wanted names, or all if none is named.
pub fn page(context: &Context, wanted: &[String]) -> Result<Page> {
    let folder = &context.folder;
    let mut contents = StoredNames::of(folder);
    require!(
        !contents.all().is_empty(),
        "{} holds no tournament, ranking or model; run `schnap tournament` first, or name another \
         --dir",
        folder.0.display()
    );
    if !wanted.is_empty() {
        contents.keep_only(wanted)?;
    }

    let mut sections = Vec::new();
    for name in &contents.tournaments {
        let played = tournament::read(context, name)?;
        let mut section = Section::new(name, format!("Tournament {name}"));
        played.summary.body.show(&played.timing, &mut section, true);
        sections.push(section);
    }
    for name in &contents.rankings {
        let mut section = Section::new(name, format!("Ranking {name}"));
        Document::<Ranking>::read(&folder.ranking(name), RANKING)?.body.show(&mut section);
        sections.push(section);
    }
    for name in &contents.iterations {
        let mut section = Section::new(name, format!("Generations {name}"));
        Document::<Lineage>::read(&folder.iteration(name), ITERATION)?.body.show(&mut section);
        sections.push(section);
    }
    sections.extend(model_sections(context, &contents.models)?);

    Ok(Page {
        title: "Schnapsen experiments".into(),
        about: "Intervals are 95%, and p-values two-sided.".into(),
        sections,
    })
}
