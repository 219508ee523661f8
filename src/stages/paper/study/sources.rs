//! Finds the stored results behind the figures of a study's step.

use super::figures::{Step, StoredFigure};
use crate::error::Result;
use crate::report::paper::Paragraph;
use crate::stages::context::Context;
use crate::stages::model_files;
use crate::stages::overview::StoredNames;
use crate::stages::paper::contest::Stored;
use crate::stages::paper::learning::{self, NamedModel};
use crate::stages::ranking::Ranking;
use crate::stages::tournament::summary::Pairing;
use crate::store::document::Document;
use crate::store::folder::check_name;
use crate::store::model::Training;

pub enum Source {
    /// One for each training of the models that played.
    Tournaments(Vec<Stored>),
    Ranking(Box<Document<Ranking>>),
    /// How the step's models were made.
    Models(Paragraph),
    Unknown,
}

/// Looks in the folder of one study.
pub struct Sources<'a> {
    pub context: Context,
    pub study: &'a str,
    pub seed: u64,
}

fn agrees(figure: Option<StoredFigure>, value: f64) -> bool {
    figure.is_some_and(|figure| (figure.estimate.value - value).abs() < 1e-6)
}

/// A pairing's figure goes by both names, or by the first if all have the same opponent.
pub fn figure_of(step: &Step, pairing: &Pairing, measure: &str) -> Option<StoredFigure> {
    let by_both = step.figure(&format!("{} vs {}", pairing.a, pairing.b), measure);
    by_both.or_else(|| step.figure(&pairing.a, measure))
}

/// Whether the step's figures are the means over these tournaments. Win rates alone could agree
/// by chance, so the game points must too.
fn gives_figures(repeats: &[Stored], step: &Step) -> bool {
    let pairings = &repeats[0].summary().pairings;
    pairings.iter().enumerate().all(|(index, pairing)| {
        let is_mean = |measure: &str, value_of: fn(&Pairing) -> f64| {
            let own = repeats.iter().filter_map(|repeat| repeat.summary().pairings.get(index));
            let mean = own.map(value_of).sum::<f64>() / repeats.len() as f64;
            agrees(figure_of(step, pairing, measure), mean)
        };
        is_mean("win_rate", |one| one.win_rate)
            && is_mean("game_points", |one| one.game_points[0] as f64)
            && is_mean("opponent_points", |one| one.game_points[1] as f64)
    })
}

impl Sources<'_> {
    /// The tournament of this name, or its repeats `name.1`, `name.2` and so on.
    fn tournaments_named(&self, name: &str, step: &Step) -> Option<Vec<Stored>> {
        let read = |stored_name: &str| {
            let mut stored = Stored::read(&self.context, check_name(stored_name).ok()?).ok()?;
            stored.name = step.name_in(self.study);
            stored.seed = self.seed;
            Some(stored)
        };
        let single = Vec::from_iter(read(name));
        if !single.is_empty() && gives_figures(&single, step) {
            return Some(single);
        }

        // An earlier run may have had more repeats, and left them here.
        let mut repeats: Vec<_> = (1..).map_while(|nth| read(&format!("{name}.{nth}"))).collect();
        while repeats.len() > 1 && !gives_figures(&repeats, step) {
            repeats.pop();
        }
        (repeats.len() > 1).then_some(repeats)
    }

    fn tournaments(&self, step: &Step) -> Option<Vec<Stored>> {
        // A step may give its tournament another name than its own.
        let stored = StoredNames::of(&self.context.folder).tournaments;
        let others = stored.iter().map(|name| name.strip_suffix(".1").unwrap_or(name));
        let mut names = [step.name.as_str()].into_iter().chain(others);
        names.find_map(|name| self.tournaments_named(name, step))
    }

    fn ranking(&self, step: &Step) -> Option<Document<Ranking>> {
        let names = StoredNames::of(&self.context.folder).rankings;
        let read = |name: &String| learning::read_ranking(&self.context, name).ok();
        names.iter().filter_map(read).find(|ranking| {
            let places = &ranking.body.features;
            places.len() == step.items.len()
                && places.iter().all(|place| agrees(step.figure(&place.name, "rank"), place.rank))
        })
    }

    /// The trainings of a model whose mean accuracy is the step's figure for it.
    fn trainings(&self, name: &str, step: &Step) -> Vec<NamedModel> {
        let read = |stored_name: &str| {
            let file = model_files::read(&self.context, check_name(stored_name).ok()?).ok()?;
            Some(NamedModel { name: name.into(), file })
        };
        let gives_accuracy = |models: &[NamedModel]| {
            let mut sum = 0.0;
            for model in models {
                if let Training::Fitted(fit) = &model.file.body.training {
                    sum += fit.validation_accuracy;
                }
            }
            agrees(step.figure(name, "validation_accuracy"), sum / models.len() as f64)
        };

        let single = Vec::from_iter(read(name));
        if gives_accuracy(&single) {
            return single;
        }
        let mut repeats: Vec<_> = (1..).map_while(|nth| read(&format!("{name}.{nth}"))).collect();
        while !repeats.is_empty() && !gives_accuracy(&repeats) {
            repeats.pop();
        }
        repeats
    }

    fn models(&self, step: &Step) -> Result<Paragraph> {
        let mut models = Vec::new();
        let mut most_trainings = 0;
        for name in step.items.keys() {
            let trainings = self.trainings(name, step);
            most_trainings = most_trainings.max(trainings.len());
            models.extend(trainings.into_iter().next());
        }

        let mut sentences = learning::about_models(&models)?;
        if most_trainings > 1 {
            let text = format!("Each training was made {most_trainings} times, with other seeds.");
            sentences.push(text.into());
        }
        Ok(sentences)
    }

    pub fn of(&self, step: &Step) -> Result<Source> {
        if step.has_measure("opponent_points") {
            return Ok(self.tournaments(step).map_or(Source::Unknown, Source::Tournaments));
        }
        if step.has_measure("validation_accuracy") {
            return Ok(Source::Models(self.models(step)?));
        }
        if step.has_measure("rank")
            && let Some(ranking) = self.ranking(step)
        {
            return Ok(Source::Ranking(Box::new(ranking)));
        }
        Ok(Source::Unknown)
    }
}
