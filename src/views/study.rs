//! A study: its claims, and the records of its steps.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{anchor, claims, claims_in_lines};
use super::labels::Labels;
use super::making::about_players;
use super::tournament::plots::LADDER;
use super::tuning::add_tuning;
use super::{Shown, models, ranking, tournament};
use crate::error::{Result, failed};
use crate::render::words::list;
use crate::render::{
    Axis, Block, Cell, Intervals, LinePlot, Page, Plot, ResultTable, Row, Section, Sheet, row,
};
use crate::results::{Curves, Figure, Made, Played, StepRecord, StepResults, StoredStudy};
use crate::stages::Context;
use crate::study::Finished;

/// The figures of a step that has no other record.
fn add_figures(figures: &BTreeMap<String, Figure>, step: &str, section: &mut Section) {
    let in_words = |measure: &str| measure.replace('_', " ");
    let mut items = BTreeMap::<&str, BTreeMap<&str, Figure>>::new();
    let mut sentences = Vec::new();
    for (name, &figure) in figures {
        let Some(rest) = name.strip_prefix(step).and_then(|rest| rest.strip_prefix('/')) else {
            continue;
        };
        match rest.rsplit_once('/') {
            Some((item, measure)) => drop(items.entry(item).or_default().insert(measure, figure)),
            None => sentences
                .push(format!("In {step}, the figure “{}” is {figure}.", in_words(rest)).into()),
        }
    }
    section.findings.push(sentences);

    // Items with the same measures share a table.
    let mut tables = BTreeMap::<Vec<&str>, Vec<Row>>::new();
    for (item, measures) in &items {
        let row =
            tables.entry(measures.keys().copied().collect()).or_default().push_mut(Row::default());
        row.name(["name"; 2], *item);
        for (measure, figure) in measures {
            let [value, interval] = figure.cells();
            let heading = in_words(measure) + if figure.is_difference { " (points)" } else { "" };
            row.add([&heading; 2].map(String::as_str), value);
            row.add(
                [&format!("{} 95%\u{a0}CI", in_words(measure)); 2].map(String::as_str),
                interval,
            );
        }
    }
    for (measures, rows) in tables {
        section.add(ResultTable::of_rows(
            "figures",
            format!("The {} in {step}.", list(measures.iter().map(|measure| in_words(measure)))),
            rows,
        ));
    }

    for measure in items.values().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
        let rates = items.iter().filter_map(|(item, measures)| {
            Some((item, measures.get(measure).filter(|one| one.is_rate && !one.is_difference)?))
        });
        let rows: Vec<_> =
            rates.map(|(item, figure)| (item.to_string(), figure.estimate)).collect();
        if rows.len() > 1 {
            let bars = if rows.iter().any(|(_, estimate)| estimate.ci95.is_some()) {
                ", with 95% intervals"
            } else {
                ""
            };
            section.plot(
                measure,
                format!("The figure “{}” in {step}{bars}.", in_words(measure)),
                Plot::Intervals(Intervals { axis: Axis::rate(in_words(measure)), rows }),
            );
        }
    }
}

fn add_curves(Curves { title, curves, left_out }: &Curves, played: &Played, section: &mut Section) {
    let measure = played.setup.measure;
    let mut caption = format!("{} over {title}, with 95% intervals.", measure.title());
    caption.extend(left_out.iter().map(|bot| format!(" {bot} has no place on this axis.")));
    let mut curves = curves.clone();
    // A single curve needs no legend.
    if let [(name, _)] = &mut curves[..] {
        name.clear();
    }
    let result = if measure.is_wins() { "wins" } else { measure.noun() };
    let y = match &played.setup.against {
        Some(opponent) if !played.setup.has_several_opponents() => {
            format!("{result} against {opponent}")
        }
        _ => format!("{result} of the first bot"),
    };
    section.plot(
        "curve",
        caption,
        Plot::Lines(LinePlot::over_each(Axis::plain(title), measure.axis(y), curves)),
    );
}

fn add_published(
    published: &[(String, [f64; 2])],
    correlation: Option<&Figure>,
    section: &mut Section,
) {
    let Some(correlation) = correlation else { return };
    let caption = format!("Our ranks beside the paper's. Spearman's correlation is {correlation}.");
    let rows = published
        .iter()
        .map(|(name, [ours, theirs])| row![name, Cell::Number(*ours, 1), Cell::Number(*theirs, 1)]);
    section.table("paper", caption, Sheet::new(["feature", "our rank", "the paper's"], rows));
}

/// The step's own section, and after it one for each tournament that tested its models.
fn step_sections(
    stored: &StoredStudy,
    step: &StepRecord,
    found: &StepResults,
    labels: &Labels,
) -> Vec<Section> {
    let study = &stored.summary;
    let name = format!("{}/{}", study.name, step.name);
    let mut section = Section::new(&name, format!("Step {name}"));
    let mut tests = &found.tournaments[..];
    match (&step.made, found) {
        (Made::Dataset { rows, columns, games, teacher, shard }, _) => {
            let part = shard.map(|shard| format!("shard {shard} of ")).unwrap_or_default();
            section.text(format!(
                "{rows} rows of {columns} columns from {part}{games} games of {teacher}."
            ));
        }
        (
            Made::Ranking { with_columns, published, .. },
            StepResults { ranking: Some(stored), .. },
        ) => {
            section = ranking::section(&name, stored);
            if *with_columns {
                section.table(
                    "columns",
                    "The columns, the best first.",
                    stored.body.sheet(&stored.body.columns, "column"),
                );
            }
            add_published(
                published,
                study.figures.get(&format!("{}/correlation", step.name)),
                &mut section,
            );
        }
        (Made::Models { models, tuning, .. }, _) => {
            let repeats: Vec<_> = models
                .iter()
                .zip(&found.models)
                .map(|((name, _), all)| (name.as_str(), &all[..]))
                .collect();
            models::add(
                &repeats,
                tuning.as_ref().is_some_and(|tuning| tuning.has_fresh_repeats),
                &mut section,
            );
            if let Some(tuning) = tuning
                .as_ref()
                .filter(|tuning| tuning.variants.iter().any(|variant| variant.strength.is_some()))
            {
                add_tuning(tuning, &mut section);
            }
        }
        (Made::Advice(found), _) => super::advice::add(found, &mut section),
        (Made::Generations { .. }, StepResults { series: Some(series), .. }) => {
            section = models::generations(&name, series)
        }
        (Made::Tournaments { pooled, curves, with_ladder, has_single_trainings, .. }, _)
            if let [first, ..] = tests =>
        {
            section = match pooled {
                Some(pooled) => tournament::repeats::section(tests, pooled, labels),
                None => tournament::section(first, labels),
            };
            let described: Vec<_> = stored
                .results
                .iter()
                .flat_map(|step| step.models.iter().flatten())
                .map(|model| &model.record)
                .collect();
            section.setup.extend(about_players(&first.summary.body, &described));
            let mut usual = std::mem::take(&mut section.blocks);
            let is_ladder =
                |block: &mut Block| matches!(block, Block::Plot { name, .. } if name == LADDER);
            if *with_ladder {
                section.blocks.extend(usual.extract_if(.., is_ladder));
            }
            if let Some(curves) = curves {
                add_curves(curves, first, &mut section);
            }
            section.blocks.extend(usual);
            if *has_single_trainings {
                section.text(
                    "These results are about the very models that played. Two trainings differ by \
                     luck, so they do not show that one setting is better.",
                );
            }
            tests = &[];
        }
        _ => add_figures(&study.figures, &step.name, &mut section),
    }
    section.anchor = Some(anchor(&study.name, &step.name));
    [section]
        .into_iter()
        .chain(tests.iter().map(|played| tournament::section(played, labels)))
        .collect()
}

/// The claims, and then the steps, as they stand among other results.
pub fn sections(study: &StoredStudy, labels: &Labels) -> Vec<Section> {
    let mut sections = vec![claims(study)];
    for (step, found) in study.summary.steps.iter().zip(&study.results) {
        sections.extend(step_sections(study, step, found, labels));
    }
    sections
}

/// Writes the report of a study that has just run.
pub fn show(finished: Finished, context: &Context) -> Result<Shown> {
    let json = serde_json::json!(finished.summary());
    let Finished { whole, title, about, extras, .. } = finished;
    let name = whole.body.name.clone();
    let study = StoredStudy::new(&context.folder, whole, &name);
    if let Some(step) = study.lost.first() {
        return Err(failed!(
            "the results of `{step}` were replaced meanwhile; run the study again"
        ));
    }

    let mut sections =
        vec![Section { name: "study".into(), title: "Claims".into(), ..claims(&study) }];
    sections.retain(|_| !study.summary.claims.is_empty());
    let mut text = format!("{title}\n\n");
    for ((step, found), extra) in study.summary.steps.iter().zip(&study.results).zip(extras) {
        let mut own = step_sections(&study, step, found, &Labels::default());
        own[0].title = step.title.clone().unwrap_or_else(|| format!("{} {}", step.kind, step.name));
        // A step without a record has shown its figures itself.
        if matches!(step.made, Made::Figures) {
            own[0].blocks.clear();
        }
        own[0].blocks.splice(0..0, step.about.clone().map(Block::Text));
        own[0].blocks.extend(extra.blocks);
        for section in &mut own {
            section.name.clone_from(&step.name);
            text += &format!("{}\n\n{}\n", section.title, section.plain());
        }
        sections.extend(own);
    }

    let quick = if study.is_quick && study.summary.claims.is_empty() {
        " This is the quick form, too small to decide much."
    } else {
        ""
    };
    let page =
        Page { title, about: format!("{about} Seed {}.{quick}", study.provenance.seed), sections };
    let report = context.folder.study(&name).join("report.html");
    context.tell_of_backups(page.store(&context.folder, &report)?);
    Ok(Shown::new(
        json,
        format!("{text}{}\nReport: {}\n", claims_in_lines(&study.summary), report.display()),
    ))
}
