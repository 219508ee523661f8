//! Stored models of every kind, and series of generations.

use serde::Deserialize;

use super::making::{about_learner, about_models, origin};
use super::tournament::methods::{about_win_rates, padded_test};
use super::{exploit, training};
use crate::learn::{Fitness, Unit};
use crate::render::{
    Axis, Cell, HOLM, LinePlot, Plot, Section, Sentence, Series, Sheet, counted, list,
    rate_interval, row, thousands,
};
use crate::results::{
    Lineage, Making, Milestone, ModelFigures, ModelRecord, SeriesSettings, SplitMade, SplitUnit,
    StoredModel, Training, Trainings,
};
use crate::stages::Imitated;
use crate::stats::Estimate;
use crate::store::Document;

pub fn curve_sheet(curve: &[Milestone]) -> Sheet {
    let rows = curve.iter().map(|point| {
        row![
            point.games,
            Cell::Rate(point.win_rate),
            Cell::RateRange(point.ci95),
            (point.forfeits > 0).then_some(point.forfeits)
        ]
    });
    Sheet::new(["games", "win rate", "95% interval", "FORFEITS"], rows).without_empty_columns()
}

fn add_curve(name: &str, against: &str, curve: &[Milestone], section: &mut Section) {
    let points = curve.iter().map(|point| {
        ((point.games as f64 / 1e6).to_string(), Estimate::within(point.win_rate, point.ci95))
    });
    let plot = LinePlot::over(
        Axis::plain("million games of self-play"),
        Axis::win_rate(format!("wins against {against}")),
        points.collect(),
    );
    section.plot("strength", "Strength during self-play, with 95% intervals.", Plot::Lines(plot));
    section.table(
        "strength",
        format!("The wins of {name} against {against} in self-play."),
        curve_sheet(curve),
    );
    section.statistics.push(about_win_rates());
}

pub fn add_fitness(history: &[Fitness], section: &mut Section) {
    let mut best = Series { name: "best".into(), points: Vec::new() };
    let mut mean = Series { name: "mean".into(), points: Vec::new() };
    for (index, fitness) in history.iter().enumerate() {
        let generation = (index + 1) as f64;
        best.points.push((generation, fitness.best.into()));
        mean.points.push((generation, fitness.mean.into()));
    }
    let plot = LinePlot {
        x: Axis::plain("generation"),
        y: Axis::win_rate("wins against the default"),
        places: Vec::new(),
        series: vec![best, mean],
    };
    let caption = "Fitness while evolving. The best is partly the luckiest, so it overstates.";
    section.plot("fitness", caption, Plot::Lines(plot));
}

pub fn add_agreements(models: &[Imitated], section: &mut Section) {
    let mut rows = Vec::new();
    for Imitated { name, agreement } in models {
        let [_, forced_moves] = agreement.forced;
        let [_, unforced_moves] = agreement.unforced;
        let mut row = row![name, forced_moves, unforced_moves];
        row.extend(agreement.shares().map(Cell::Rate));
        rows.push(row);
    }
    let header =
        ["model", "forced moves", "unforced moves", "agreement", "on forced", "on unforced"];
    let caption = "Agreement with the teacher, on held-out games. A forced move has one \
     legal card, which a tree must have learned to find.";
    section.table("agreement", caption, Sheet::new(header, rows));
}

/// The opponent of a self-play's test games.
fn yardstick(model: &StoredModel) -> &str {
    match &model.record.training {
        Some(Making::SelfPlay(settings)) => &settings.against,
        _ => "the test opponent",
    }
}

fn about_fit(StoredModel { record, figures, tests, .. }: &StoredModel) -> Option<String> {
    let ModelFigures { fit, predicts_number, .. } = figures.as_ref()?;
    let name = &record.name;
    let score = |value: f64| {
        if *predicts_number {
            format!("an R² of {}", Cell::Number(value, 3).typeset())
        } else {
            format!("an accuracy of {}", Cell::Rate(value))
        }
    };
    if let Some(test) = fit.test {
        return Some(format!(
            "The model {name} was the best of several, and reached {} on test data that had no \
             part in picking it.",
            score(test.value)
        ));
    }
    let trainings =
        if tests.tuning.is_some() { "As the best of several trainings" } else { "In one training" };
    let is_split_by_row = fit.split.is_some_and(|split| split.unit == SplitUnit::Rows);
    let caveat = if is_split_by_row {
        "rows, which overstates it if other rows of the same games were trained on"
    } else {
        "data"
    };
    Some(format!(
        "{trainings}, the model {name} reached {} on the held-out {caveat}.",
        score(fit.validation_accuracy)
    ))
}

fn about_result(model: &StoredModel) -> Option<String> {
    let name = &model.record.name;
    Some(match &model.training {
        Training::Fitted(_) => about_fit(model)?,
        Training::SelfPlay(curve) => {
            let last = curve.last()?;
            let against = yardstick(model);
            format!(
                "After {} games of self-play, the model {name} won {} of its test games against \
                 {against} ({}){}.",
                thousands(last.games),
                Cell::Rate(last.win_rate),
                rate_interval(last.ci95),
                training::with_forfeits(against, last.forfeits)
            )
        }
        Training::Response(found) => exploit::about_response(name, found),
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
    })
}

/// The trainings of one model, under the name that they share.
pub type Repeats<'a> = (&'a str, &'a [StoredModel]);

/// Adds the methods and the sentences.
fn describe(models: &[Repeats], section: &mut Section) {
    let first_records = models
        .iter()
        .map(|(name, all)| ModelRecord { name: (*name).into(), ..all[0].record.clone() });
    section.setup = about_models(&Vec::from_iter(first_records));
    let mut findings = Vec::new();
    for (name, all) in models {
        let [only] = all else { continue };
        findings.extend(about_result(only));
        findings.extend(
            only.tests
                .strengths
                .iter()
                .map(|strength| training::about_strength(&format!("the model {name}"), strength)),
        );
    }
    section.findings.push(findings.into_iter().map(Sentence::from).collect());
    if let Some(most @ 2..) = models.iter().map(|(_, all)| all.len()).max() {
        section.setup.push(
            format!("Each training was made {most} times; the seed above is that of the first.")
                .into(),
        );
    }
}

fn add_strengths(models: &[Repeats], section: &mut Section) {
    let singles = || models.iter().filter(|(_, all)| all.len() == 1).map(|(_, all)| &all[0]);
    let tests = singles()
        .flat_map(|model| model.tests.strengths.iter().map(|one| (Some(&model.record.name), one)));
    let sheet = training::strength_sheet(tests);
    if !sheet.rows.is_empty() {
        section.table(
            "strength",
            "How the models play, on deals that they did not learn from.",
            sheet,
        );
        section.statistics.push(about_win_rates());
    }
    for tuning in singles().flat_map(|model| &model.tests.tuning) {
        super::tuning::add_tuning(tuning, section);
    }
}

/// Adds some models of one kind. `are_fresh` says whether repeats each had games of their own.
pub fn add(models: &[Repeats], are_fresh: bool, section: &mut Section) {
    describe(models, section);
    let mut fitted = Vec::new();
    let mut imitators = Vec::new();
    let mut responses = Vec::new();
    for &(name, all) in models {
        match &all[0].training {
            Training::Fitted(_) => fitted.push(Trainings {
                name: name.into(),
                repeats: all.iter().filter_map(|one| one.figures.clone()).collect(),
                are_fresh,
            }),
            Training::Imitated(agreement) => {
                imitators.push(Imitated { name: name.into(), agreement: *agreement })
            }
            Training::Response(found) => responses.push(&**found),
            Training::SelfPlay(curve) => add_curve(name, yardstick(&all[0]), curve, section),
            Training::Evolved(fitness) => {
                add_fitness(fitness, section);
                let rows = all[0]
                    .weights
                    .iter()
                    .map(|(name, weight)| row![name, Cell::Number(*weight, 2)]);
                section.table(
                    "weights",
                    "The evolved evaluation.",
                    Sheet::new(["feature", "weight"], rows),
                );
            }
        }
    }
    training::add_figures(&fitted, section);
    add_strengths(models, section);
    if !imitators.is_empty() {
        add_agreements(&imitators, section);
    }
    match responses[..] {
        [] => return,
        [only] => exploit::one(only, section),
        _ => exploit::several(&responses, section),
    }
    section.statistics.push(about_win_rates());
    section.statistics.extend(padded_test());
    section.statistics.push(Sentence::citing(
        "A response was compared with net in wins and in game points, and the verdict corrects \
         these two tests with Holm's method; the p-value that we give is that of the wins, \
         uncorrected.",
        &[HOLM],
    ));
}

fn alone(model: &StoredModel) -> Repeats<'_> {
    (&model.record.name, std::slice::from_ref(model))
}

pub fn section(model: &StoredModel) -> Section {
    let name = &model.record.name;
    let mut section = Section::new(name, format!("Model {name}"));
    add(&[alone(model)], false, &mut section);
    section
}

/// The models that were fitted to tables share one section. Each other model has its own.
pub fn sections(models: &[StoredModel]) -> Vec<Section> {
    let mut sections = Vec::new();
    let fitted: Vec<Repeats> =
        models.iter().filter(|model| model.figures.is_some()).map(alone).collect();
    if !fitted.is_empty() {
        add(&fitted, false, sections.push_mut(Section::new("models", "Models")));
    }
    sections.extend(models.iter().filter(|model| model.figures.is_none()).map(section));
    sections
}

pub fn generations(name: &str, Document { provenance, body }: &Document<Lineage>) -> Section {
    let mut section = Section::new(name, format!("Generations {name}"));
    let all = &body.generations;
    let points = (1..).zip(all).map(|(number, one): (usize, _)| {
        (number.to_string(), Estimate { value: one.validation_accuracy, ci95: one.validation_ci95 })
    });
    let plot = LinePlot::over(
        Axis::plain("generation"),
        Axis::rate("validation accuracy"),
        points.collect(),
    );
    section.plot(
        "accuracy",
        "Each generation's accuracy on what was held out from its own data.",
        Plot::Lines(plot),
    );
    let rows = all.iter().map(|one| {
        row![
            &one.model,
            one.parents.join(" vs "),
            one.rows,
            one.epochs,
            Cell::Rate(one.validation_accuracy)
        ]
    });
    let header = ["model", "new games", "rows", "epochs", "validation accuracy"];
    section.table(
        "generations",
        "The generations, and who played their games. All earlier games are kept.",
        Sheet::new(header, rows),
    );

    if let Ok(SeriesSettings { games, teacher, learner }) =
        SeriesSettings::deserialize(&provenance.settings)
    {
        section.setup.push(Sentence::from(format!(
            "In the series {name}, we trained {} of models {}. Each learned from {} new games, \
             first by {teacher} and later by its predecessors, and from all earlier games.",
            counted(all.len() as u64, "generation"),
            origin(&provenance.build, provenance.seed),
            thousands(games)
        )));
        let unit = if learner.split == Unit::Row { SplitUnit::Rows } else { SplitUnit::Games };
        section.setup.extend(about_learner(
            &learner,
            Some(SplitMade {
                unit,
                stopped_by_other_rows: false,
                grown_again: false,
                kept_back: false,
            }),
        ));
    }
    let accuracies = list(all.iter().map(|one| Cell::Rate(one.validation_accuracy)));
    section.findings.push(vec![
        format!("In their order, the generations had a validation accuracy of {accuracies}.")
            .into(),
        "Each was measured on its own data, so this does not show which plays best.".into(),
    ]);
    section
}
