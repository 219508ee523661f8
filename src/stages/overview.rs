//! A page of everything in the working folder.

use super::context::Context;
use super::iteration::Lineage;
use super::ranking::Ranking;
use super::{tournament, training};
use crate::error::{Result, require};
use crate::input::names::unknown;
use crate::report::page::{Page, Section};
use crate::store::document::{Document, ITERATION, RANKING};

/// Shows the artifacts with the wanted names, or all if none is named.
pub fn page(context: &Context, wanted: &[String]) -> Result<Page> {
    let folder = &context.folder;
    let mut stored = [
        folder.names("tournaments", ""),
        folder.names("rankings", ".json"),
        folder.names("iterations", ".json"),
        folder.models(),
    ];
    stored[0].retain(|name| folder.tournament(name).join("summary.json").exists());
    stored[1].retain(|name| !name.ends_with(".meta"));
    let known = stored.concat();
    require!(
        !known.is_empty(),
        "{} holds no tournament, ranking or model; run `schnap tournament` first, or name another --dir",
        folder.0.display()
    );
    if let Some(absent) = wanted.iter().find(|name| !known.contains(name)) {
        return Err(unknown("tournament, ranking or model", absent, &known));
    }
    stored
        .iter_mut()
        .for_each(|names| names.retain(|name| wanted.is_empty() || wanted.contains(name)));
    let [tournaments, rankings, iterations, models] = stored;

    let mut sections = Vec::new();
    let mut add = |name: &str, title: String, fill: &dyn Fn(&mut Section)| {
        let mut section = Section::new(name, title);
        fill(&mut section);
        sections.push(section);
    };
    for name in &tournaments {
        let played = tournament::read(context, name)?;
        add(name, format!("Tournament {name}"), &|section| {
            played.summary.body.show(&played.timing, section, true)
        });
    }
    for name in &rankings {
        let ranking = Document::<Ranking>::read(&folder.ranking(name), RANKING)?.body;
        add(name, format!("Ranking {name}"), &|section| ranking.show(section));
    }
    for name in &iterations {
        let lineage = Document::<Lineage>::read(&folder.iteration(name), ITERATION)?.body;
        add(name, format!("Generations {name}"), &|section| lineage.show(section));
    }
    let summarised =
        |name: &String| Ok((name.clone(), vec![training::read_trained(context, name)?.outcome()]));
    let models = models.iter().map(summarised).collect::<Result<Vec<_>>>()?;
    let (models, others): (Vec<_>, Vec<_>) =
        models.into_iter().partition(|(_, outcomes)| outcomes[0].training.rows > 0);
    for (name, outcomes) in &others {
        let training = &outcomes[0].training;
        add(name, format!("Model {name}"), &|section| match training.agreement {
            Some(agreement) => super::imitate::show(&[(name.clone(), agreement)], section),
            None if training.fitness.is_empty() => {
                super::selfplay::show(&training.strength, section)
            }
            None => super::evolve::show_fitness(&training.fitness, section),
        });
    }
    if !models.is_empty() {
        add("models", "Models".into(), &|section| training::show(&models, section));
    }
    Ok(Page {
        title: "Schnapsen experiments".into(),
        about: "Intervals are 95%, and p-values two-sided.".into(),
        sections,
    })
}
