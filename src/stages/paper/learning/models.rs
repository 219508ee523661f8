//! Models, and series of generations, as chapters.

use super::learner::{about_learner, learner_in};
use super::{MOST_NAMED, games_of, origin, shown};
use crate::error::Result;
use crate::learn::split::Unit;
use crate::report::page::Section;
use crate::report::paper::{Chapter, Paragraph, Sentence};
use crate::report::sheet::Cell;
use crate::stages::context::Context;
use crate::stages::iteration::Lineage;
use crate::stages::paper::words::{
    counted, list, p_value, program, rate_interval, signed, signed_interval, thousands,
};
use crate::stages::{exploit, model_files, overview};
use crate::stats::exploitation::Exploitation;
use crate::store::document::{Document, ITERATION};
use crate::store::model::{Fit, ModelFile, Training};

pub fn generations(context: &Context, name: &str) -> Result<Chapter> {
    let Document { provenance, body: lineage } =
        Document::<Lineage>::read(&context.folder.iteration(name), ITERATION)?;
    let mut section = Section::new(name, format!("Generations {name}"));
    lineage.show(&mut section);
    let mut chapter = Chapter::of_section(section);
    for table in &mut chapter.tables {
        table.caption = format!("The generations, and who played their games. {}", table.caption);
    }

    let settings = &provenance.settings;
    chapter.setup.push(Sentence::from(format!(
        "In the series {name}, we trained {} of models {}. Each learned from {} new games, first \
         by {} and later by its predecessors, and from all earlier games.",
        counted(lineage.generations.len() as u64, "generation"),
        origin(&provenance),
        shown(&settings["games"]),
        shown(&settings["teacher"])
    )));
    chapter.setup.extend(about_learner(&learner_in(settings, name)?));

    let accuracies = lineage.generations.iter().map(|one| Cell::Rate(one.validation_accuracy));
    chapter.results.push(vec![
        format!(
            "In their order, the generations had a validation accuracy of {}.",
            list(accuracies)
        )
        .into(),
        "Each was measured on its own data, so this does not show which plays best.".into(),
    ]);
    Ok(chapter)
}

/// How a model was made. Models that were made alike share their sentences.
#[derive(PartialEq)]
struct Making {
    /// The rest of a sentence that begins with "The model … was".
    data: String,
    learner: Paragraph,
}

fn making(name: &str, Document { provenance, body }: &Document<ModelFile>) -> Result<Making> {
    let settings = &provenance.settings;
    let mut learner = Vec::new();
    let data = match &body.training {
        Training::Fitted(fit) => {
            learner = about_learner(&learner_in(&settings["learner"], name)?);
            match settings.get("dataset") {
                Some(dataset) => format!("trained on {}", games_of(dataset)),
                None => format!("trained on a table of {}", counted(fit.rows as u64, "row")),
            }
        }
        Training::SelfPlay(_) => {
            let own = &settings["selfplay"];
            let start = match own["from"].as_str() {
                Some(earlier) => format!(", starting from {earlier}"),
                None => String::new(),
            };
            format!("trained in {} games against itself{start}", shown(&own["games"]))
        }
        Training::Response(found) => format!(
            "trained in {} games against {} under the {} rules with the seed {}, starting from \
             the network of the bot net",
            thousands(found.games),
            found.bot,
            found.rules,
            provenance.seed
        ),
        Training::Imitated(_) => format!(
            "taught to imitate {} from {} games, with the learner {}",
            shown(&settings["teacher"]),
            shown(&settings["games"]),
            shown(&settings["imitate"])
        ),
        Training::Evolved(_) => {
            let own = &settings["evolve"];
            format!(
                "evolved as a heuristic for {}, in {} of {} candidates with {} games each",
                shown(&own["bot"]),
                counted(own["generations"].as_u64().unwrap_or_default(), "generation"),
                shown(&own["population"]),
                shown(&own["games"])
            )
        }
    };
    Ok(Making { data: format!("{data} ({})", program(&provenance.build)), learner })
}

/// A stored model, and what the paper calls it.
pub struct NamedModel {
    pub name: String,
    pub file: Document<ModelFile>,
}

/// How some models were made.
pub fn about_models(models: &[NamedModel]) -> Result<Paragraph> {
    let mut groups: Vec<(Making, Vec<&str>)> = Vec::new();
    for NamedModel { name, file } in models {
        let own = making(name, file)?;
        match groups.iter_mut().find(|(other, _)| *other == own) {
            Some((_, names)) => names.push(name),
            None => groups.push((own, vec![name])),
        }
    }

    let mut sentences = Vec::new();
    let mut last_learner = Vec::new();
    for (Making { data, learner }, names) in groups {
        let subject = match &names[..] {
            [only] => format!("The model {only} was"),
            several => format!("The models {} were each", list(several)),
        };
        sentences.push(format!("{subject} {data}.").into());
        if !learner.is_empty() && learner == last_learner {
            sentences.push("The learner and the validation were the same as before.".into());
        } else {
            sentences.extend(learner.clone());
        }
        last_learner = learner;
    }
    for NamedModel { name, file } in models {
        let features = &file.provenance.settings["dataset"]["features"];
        match features.as_array().map(Vec::len) {
            None => {}
            Some(1..=MOST_NAMED) => {
                sentences.push(
                    format!("The model {name} uses the features {}.", shown(features)).into(),
                );
            }
            Some(count) => sentences.push(format!("The model {name} has {count} features.").into()),
        }
    }
    Ok(sentences)
}

fn about_fit(NamedModel { name, file }: &NamedModel, fit: &Fit) -> String {
    let score = |value: f64| {
        if file.body.model.label.is_numeric() {
            format!("an R² of {value:.3}").replace('-', "−")
        } else {
            format!("an accuracy of {}", Cell::Rate(value))
        }
    };
    if let Some(test) = fit.test {
        return format!(
            "The model {name} was the best of several, and reached {} on test data that had no \
             part in picking it.",
            score(test.value)
        );
    }
    let is_split_by_row = file.provenance.settings["learner"]["split"] == Unit::Row.name();
    let caveat = if is_split_by_row {
        "rows, which overstates it if other rows of the same games were trained on"
    } else {
        "data"
    };
    let score = score(fit.validation_accuracy);
    format!("In one training, the model {name} reached {score} on the held-out {caveat}.")
}

fn about_response(name: &str, found: &Exploitation) -> String {
    let Exploitation { bot, response, net, gain, .. } = found;
    let text = format!(
        "In {} fresh games against {bot}, the model {name} won {} ({}), and net won {} ({}). The \
         difference was {} percentage points ({}, {}). {} {}",
        thousands(found.test_games),
        Cell::Rate(response.win_rate),
        rate_interval(response.ci95),
        Cell::Rate(net.win_rate),
        rate_interval(net.ci95),
        signed(100.0 * gain.win_rate, 1),
        signed_interval(gain.ci95.map(|end| 100.0 * end), 1),
        p_value(gain.p_value, 1),
        found.verdict(),
        exploit::show::about_bot(found).replace('\n', " ")
    );
    match found.about_forfeits() {
        Some(forfeits) => format!("{text} {forfeits}"),
        None => text,
    }
}

fn model_result(model: &NamedModel) -> Option<Sentence> {
    let NamedModel { name, file } = model;
    let text = match &file.body.training {
        Training::Fitted(fit) => about_fit(model, fit),
        Training::SelfPlay(curve) => {
            let last = curve.last()?;
            format!(
                "After {} games of self-play, the model {name} won {} of its test games against \
                 {} ({}).",
                thousands(last.games),
                Cell::Rate(last.win_rate),
                shown(&file.provenance.settings["selfplay"]["against"]),
                rate_interval(last.ci95)
            )
        }
        Training::Response(found) => about_response(name, found),
        Training::Imitated(agreement) => {
            let [all, _, unforced] = agreement.shares().map(Cell::Rate);
            format!(
                "In held-out games, the model {name} chose its teacher's card in {all} of the \
                 moves, and in {unforced} of those with more than one legal card."
            )
        }
        Training::Evolved(history) => format!(
            "In the last generation, the candidates for {name} won {} of their games on average; \
             they were chosen by such games, so only a tournament can show its strength.",
            Cell::Rate(history.last()?.mean)
        ),
    };
    Some(text.into())
}

/// The models that were fitted to tables share one chapter. Each other model has its own.
pub fn models(context: &Context, names: &[String]) -> Result<Vec<Chapter>> {
    let mut groups = vec![Vec::new()];
    for name in names {
        let model = NamedModel { name: name.clone(), file: model_files::read(context, name)? };
        if matches!(model.file.body.training, Training::Fitted(_)) {
            groups[0].push(model);
        } else {
            groups.push(vec![model]);
        }
    }

    let mut chapters = Vec::new();
    for group in &groups {
        let names: Vec<String> = group.iter().map(|model| model.name.clone()).collect();
        for section in overview::model_sections(context, &names)? {
            let mut chapter = Chapter::of_section(section);
            chapter.setup = about_models(group)?;
            if matches!(group[0].file.body.training, Training::Response(_)) {
                // Its section's sentences are for a terminal, and would say the result twice.
                chapter.results.clear();
            }
            chapter.results.push(group.iter().filter_map(model_result).collect());
            for table in &mut chapter.tables {
                table.caption = match &group[0].file.body.training {
                    Training::Fitted(_) => "The models, from one training each.".into(),
                    Training::SelfPlay(_) => format!("The strength of {} in self-play.", names[0]),
                    Training::Response(_) => {
                        format!("The response {}. {}", names[0], table.caption)
                    }
                    _ => format!("Agreement with the teacher. {}", table.caption),
                };
            }
            chapters.push(chapter);
        }
    }
    Ok(chapters)
}
