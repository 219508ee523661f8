//! A sweep of trainings: its variants, what each varied key does, and the best model.

use super::effects::{self, EffectWords};
use super::tournament::methods::{about_win_rates, padded_test};
use super::tournament::repeats::about_pooling;
use super::training::{measure_name, with_forfeits};
use crate::render::references::HOLM;
use crate::render::sentence::add_new;
use crate::render::words::list;
use crate::render::{
    Axis, Cell, Intervals, LinePlot, Plot, Section, Sentence, Sheet, row, thousands,
};
use crate::results::{Effect, Strength, TunedVariant, Tuning};
use crate::stages::as_label;
use crate::stats::Measure;

fn tuning_sheet(tuning: &Tuning) -> Sheet {
    let keys = tuning.variants.first().into_iter().flat_map(|variant| variant.values.keys());
    let measure = format!("validation {}", measure_name(tuning.predicts_number));
    let first = tuning.variants.first().and_then(|variant| variant.strength.as_ref());
    let opponents: Vec<String> = first
        .iter()
        .flat_map(|all| &all.by_opponent)
        .map(|one| format!("against {}", one.against))
        .collect();
    let mut header = vec!["model"];
    header.extend(keys.clone().chain(&opponents).map(String::as_str));
    header.extend([
        &measure,
        "95% interval",
        "FORFEITS",
        "win rate",
        "95% interval",
        "behind",
        "behind 95%",
        "p (Bonferroni)",
        "verdict",
    ]);

    let mut rows = Vec::new();
    for variant in &tuning.variants {
        let strength = variant.strength.as_ref();
        let mut row = row![&variant.name];
        row.extend(keys.clone().map(|key| variant.values.get(key).map(as_label).into()));
        row.extend((0..opponents.len()).map(|index| {
            strength
                .and_then(|all| all.by_opponent.get(index))
                .map(|one| Cell::Rate(one.win_rate))
                .into()
        }));
        row.extend(row![
            Cell::Rate(variant.validation_accuracy),
            variant.validation_ci95.filter(|_| strength.is_none()).map(Cell::RateRange),
            strength.map(|strength| strength.forfeits).filter(|&forfeits| forfeits > 0),
            strength.map(|strength| Cell::Rate(strength.win_rate)),
            strength.map(|strength| Cell::RateRange(strength.ci95)),
            variant.behind.map(|gap| Cell::points(gap.value)),
            variant.behind.and_then(|gap| gap.ci95).map(Cell::range_of_points),
            variant.p_bonferroni.map(Cell::PValue),
            variant.verdict.as_ref().filter(|_| tuning.variants.len() > 1)
        ]);
        rows.push(row);
    }
    let mut sheet = Sheet::new(header, rows).without_empty_columns();
    // A model's name only repeats its values, and its accuracy counts for little once it has played.
    if sheet.is_too_wide() && tuning.variants.len() > 1 {
        sheet = sheet.without("model");
    }
    if !sheet.can_fit() && first.is_some() {
        sheet = sheet.without(&measure);
    }
    sheet
}

/// How to read the table, and what came of it.
fn about_tuning(tuning: &Tuning) -> Vec<String> {
    const ADVICE: &str =
        "Report this figure, because picking the best flatters the one in the table.";

    let Tuning { best, repeats, .. } = tuning;
    let strengths: Vec<&Strength> =
        tuning.variants.iter().flat_map(|variant| &variant.strength).collect();
    let Some(Strength { games, against, .. }) = strengths.first() else {
        let measure = measure_name(tuning.predicts_number);
        let mut text =
            format!("No games were played, so {best} is picked for its validation {measure}.");
        if let Some(test) = tuning.test_score {
            text += &format!(
                " On rows that had no part in that, its {measure} is {} ({}). {ADVICE}",
                Cell::Rate(test.value),
                Cell::RateRange(test.ends())
            );
        }
        return vec![text];
    };

    let forfeits = if strengths.iter().any(|strength| strength.forfeits > 0) {
        "; the games that it forfeited count as wins"
    } else {
        ""
    };
    let mut sentences = vec![match repeats {
        1 => format!("Each model played the same {games} games against {against}{forfeits}."),
        _ => format!(
            "Each row sums up {repeats} trainings, with {games} games against {against} in \
             all{forfeits}."
        ),
    }];
    if strengths.len() > 1 {
        sentences.push(
            "`behind` is the gap to the best in percentage points, compared deal by deal.".into(),
        );
        sentences.push(if tuning.has_fresh_repeats {
            "p allows for picking the best.".into()
        } else {
            "Two trainings differ by luck, so a verdict on a setting needs --repeats 5 or so, on \
             fresh games and not on --data or --deals."
                .into()
        });
    }
    if let Some(retest) = &tuning.retest {
        sentences.push(format!(
            "The best model is {best}. On {} fresh games it wins {} ({}){}. {ADVICE}",
            retest.games,
            Cell::Rate(retest.win_rate),
            Cell::RateRange(retest.ci95),
            with_forfeits(against, retest.forfeits)
        ));
    }
    sentences
}

pub fn add_tuning(tuning: &Tuning, section: &mut Section) {
    section.setup.extend(about_variants(tuning));
    add_training_sizes(tuning, section);
    let played = tuning
        .variants
        .iter()
        .filter_map(|variant| Some((variant.name.clone(), variant.strength.as_ref()?)));
    let mut caption = format!("The variants that {} was picked from.", tuning.best);
    if let Some((_, Strength { against, .. })) = played.clone().next() {
        let forfeits = played.clone().map(|(_, strength)| strength.forfeits).sum();
        let games = thousands(played.clone().map(|(_, strength)| strength.games).sum());
        let mut rows: Vec<_> = played.map(|(name, strength)| (name, strength.estimate())).collect();
        rows.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        let plot = Intervals { axis: Axis::win_rate("win rate"), rows };
        section.plot(
            "strength",
            format!("Each variant's wins against {against}, with 95% intervals."),
            Plot::Intervals(plot),
        );
        caption += &format!(
            " Together they played {games} games against {against}{}; “behind” is the gap to the \
             best, in percentage points.",
            with_forfeits(against, forfeits)
        );
        section.statistics.push(about_win_rates());
        if tuning.has_fresh_repeats {
            section.statistics.extend(padded_test());
            section.statistics.extend([
                about_pooling(),
                "The gap between a variant and the best one has the padded t-test, and its \
                 p-value is multiplied by the number of pairs of variants (Bonferroni's \
                 correction)."
                    .into(),
            ]);
        }
    }
    section.table("strength", caption, tuning_sheet(tuning));
    section.hint(about_tuning(tuning).join(" "));
    add_effects(tuning, section);
}

/// The table of the varied keys' effects with the words above it, if they were tested.
fn effects_sheet(tuning: &Tuning) -> Option<(String, Sheet)> {
    let words = format!(
        "Whether each key matters for the {}, over the {} trainings. A trend is the gain from one \
         value to the next, in percentage points.",
        tuning.result(),
        tuning.repeats
    );
    effects::sheet(&tuning.effects, |effect| Some(&effect.plain), Measure::Wins, &words)
}

fn add_effects(tuning: &Tuning, section: &mut Section) {
    let Some((caption, sheet)) = effects_sheet(tuning) else { return };
    section.table("effects", &caption, sheet).introduced(caption);
    let result = &tuning.result();
    let words = EffectWords {
        effects: &tuning.effects,
        measure: Measure::Wins,
        result,
        owner: "the models",
        caveat: String::new(),
    };
    let others =
        if tuning.effects.len() > 1 { ", averaged over the other varied settings" } else { "" };
    let opening = format!("Over {} trainings of each model{others}", tuning.repeats);
    for Effect { option, plain, .. } in &tuning.effects {
        section.findings.push(words.about(&opening, &format!("the setting {option}"), plain));
    }
    section.statistics.push(Sentence::citing(
        "Whether a setting of the training matters was tested with a repeated-measures analysis \
         of variance over the repeats, with the Huynh-Feldt correction, and a trend with \
         Student's t-test of the repeats' least-squares slopes over the ranks of its values; \
         several settings have Holm's correction.",
        &[HOLM],
    ));
}

/// Win rate over the number of games that were learned from, with a line for each opponent and
/// each combination of the other varied values.
fn add_training_sizes(tuning: &Tuning, section: &mut Section) {
    let mut lines: Vec<(String, Vec<_>)> = Vec::new();
    for TunedVariant { values, strength, .. } in &tuning.variants {
        let Some((games, strength)) = values.get("games").zip(strength.as_ref()) else { return };
        let others = values.iter().filter(|(key, _)| *key != "games");
        let settings: String =
            others.map(|(key, value)| format!("{key}={} ", as_label(value))).collect();
        for part in strength.parts() {
            let name = format!("{settings}against {}", part.against);
            let point = (as_label(games), part.estimate());
            match lines.iter_mut().find(|(known, _)| *known == name) {
                Some((_, points)) => points.push(point),
                None => lines.push((name, vec![point])),
            }
        }
    }
    let luck = if tuning.has_fresh_repeats {
        ""
    } else {
        " These leave out the luck of training, since each point is one dataset."
    };
    let plot =
        LinePlot::over_each(Axis::plain("training games"), Axis::win_rate("win rate"), lines);
    section.plot(
        "training-size",
        format!("Win rates over the number of training games, with 95% intervals.{luck}"),
        Plot::Lines(plot),
    );
}

/// The same for a terminal.
pub fn plain(tuning: &Tuning) -> String {
    let mut text = format!("{}\n{}\n\n", tuning_sheet(tuning), about_tuning(tuning).join("\n"));
    text.extend(effects_sheet(tuning).map(|(words, sheet)| format!("{words}\n\n{sheet}\n")));
    text
}

impl Tuning {
    /// What its variants were compared by.
    fn result(&self) -> String {
        if self.variants.iter().any(|variant| variant.strength.is_some()) {
            "win rate".into()
        } else {
            format!("validation {}", measure_name(self.predicts_number))
        }
    }
}

/// The methods describe the best model, so this says how the others differed.
fn about_variants(tuning: &Tuning) -> Option<Sentence> {
    let keys = tuning.variants.first()?.values.keys();
    let tried = list(keys.map(|key| {
        let mut values: Vec<String> = Vec::new();
        for variant in &tuning.variants {
            add_new(&mut values, &Vec::from_iter(variant.values.get(key).map(as_label)));
        }
        format!("{key} ({})", values.join("; "))
    }));
    (!tried.is_empty()).then(|| {
        format!(
"{} was the best of a sweep over {tried}; each variant had the defaults that go with its values, \
 and else the same settings.", tuning.best
).into()
    })
}
