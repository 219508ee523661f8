//! A tournament's comparisons as figures, also over repeated trainings.

use super::Settled;
use super::figures::Recorder;
use super::subject::{Score, Subject};
use crate::error::Result;
use crate::results::Best;
use crate::results::{
    Difference, Effect, Figure, Gap, Margin, NamedFigure, Pairing, Summary, TestedRate, Together,
};
use crate::stats::{Estimate, Tested};
use crate::stats::{Measure, NO_VERDICT};
use crate::study::{Findings, Outline};

/// What the names of the figures without luck start with.
const ADJUSTED: &str = "adjusted_";
const EFFECT_P: &str = "effect_p";

const BEST_WIN_RATE: &str = "best_win_rate";

/// A figure of one summary.
struct Entry {
    name: String,
    figure: Figure,
    subject: Subject,
}

/// A difference of two results.
fn gap(measure: Measure, value: f64, ci95: [f64; 2]) -> Figure {
    let figure = Figure::number(Estimate::within(value, ci95));
    if measure.is_wins() { figure.in_points() } else { figure }
}

fn margin(margin: &Margin) -> Figure {
    Figure::number(Estimate::within(margin.mean, margin.ci95))
}

fn rate(rate: &TestedRate) -> Figure {
    Figure::rate(Estimate::within(rate.win_rate, rate.test.ci95))
}

impl Settled {
    pub(super) fn promise_comparisons(&self, mut outline: Outline) -> Outline {
        let wanted = self.entrants.comparisons(&self.settings.setup);
        let pairings = self.entrants.paired_names();
        let items: Vec<String> = pairings.iter().map(|[a, b]| self.item(a, b)).collect();
        outline = outline
            .measuring(&items, &["margin"])
            .measuring(wanted.pooled(), &["win_rate", "margin"])
            .measuring(wanted.compared(), &["difference", "margin_difference"]);

        if !self.settings.setup.matches {
            outline = outline
                .measuring(&items, &["card_margin"])
                .measuring(wanted.pooled(), &["card_margin"])
                .measuring(wanted.compared(), &["card_margin_difference"]);
        }
        if self.repeats == 1
            && self.settings.setup.dealing.deals.is_none()
            && !wanted.candidates().is_empty()
        {
            outline = outline.with_figures(&[BEST_WIN_RATE]);
        }
        if self.settings.setup.race {
            return outline;
        }
        let mut prefixes = vec![""];
        if self.settings.setup.luck {
            prefixes.push(ADJUSTED);
            outline = outline
                .measuring(&items, &["adjusted_win_rate"])
                .measuring(wanted.pooled(), &["adjusted_win_rate"])
                .measuring(wanted.compared(), &["adjusted_difference"]);
        }
        for dimension in self.entrants.sweep.iter().filter(|dimension| dimension.has_effect()) {
            let option = [&dimension.option];
            for prefix in &prefixes {
                if self.repeats == 1 {
                    outline = outline.measuring(option, &[&format!("{prefix}{EFFECT_P}")]);
                }
                if dimension.numbers().is_some() {
                    outline = outline.measuring(option, &[&format!("{prefix}trend")]);
                }
            }
        }
        outline
    }

    fn entries_of(&self, summary: &Summary) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut add = |item: &str, measure: &str, figure: Option<Figure>, subject| {
            let name = format!("{item}/{measure}");
            entries.extend(figure.map(|figure| Entry { name, figure, subject }));
        };
        let of_cards = Score::Plain(Measure::CardPoints);
        let gap_of = |found: &Gap| gap(summary.measure, found.difference, found.test.ci95);
        for Pairing { a, b, game_point_margin, card_point_margin, adjusted, .. } in
            &summary.pairings
        {
            let item = self.item(a, b);
            let subject = |measure| Subject::of_pairing(measure, a, b);
            let adjusted = adjusted.as_ref().map(|adjusted| rate(&adjusted.result));
            add(
                &item,
                "margin",
                game_point_margin.as_ref().map(margin),
                subject(Score::Plain(Measure::GamePoints)),
            );
            add(&item, "card_margin", card_point_margin.as_ref().map(margin), subject(of_cards));
            add(&item, "adjusted_win_rate", adjusted, subject(Score::AdjustedWins));
        }
        for Together {
            bot, against, plain, game_point_margin, card_point_margin, adjusted, ..
        } in &summary.together
        {
            let subject = |measure| Subject::of_result(measure, bot, None, against);
            let adjusted = adjusted.as_ref().map(|adjusted| rate(&adjusted.result));
            add(bot, "win_rate", Some(rate(plain)), subject(Score::Plain(Measure::Wins)));
            add(
                bot,
                "margin",
                Some(margin(game_point_margin)),
                subject(Score::Plain(Measure::GamePoints)),
            );
            add(bot, "card_margin", card_point_margin.as_ref().map(margin), subject(of_cards));
            add(bot, "adjusted_win_rate", adjusted, subject(Score::AdjustedWins));
        }
        for one @ Difference { bot, baseline, against, .. } in &summary.differences {
            let subject = |measure| Subject::of_result(measure, bot, Some(baseline), against);
            let adjusted = one.adjusted.as_ref().map(|adjusted| gap_of(&adjusted.result));
            add(
                bot,
                "difference",
                Some(gap_of(&one.plain)),
                subject(Score::Plain(summary.measure)),
            );
            add(
                bot,
                "card_margin_difference",
                one.card_point_margin.as_ref().map(margin),
                subject(of_cards),
            );
            let margin = Some(margin(&one.game_point_margin));
            add(bot, "margin_difference", margin, subject(Score::Plain(Measure::GamePoints)));
            add(bot, "adjusted_difference", adjusted, subject(Score::AdjustedWins));
        }
        for Effect { option, plain, adjusted } in &summary.effects {
            for (prefix, tests) in
                [("", plain)].into_iter().chain(adjusted.iter().map(|tests| (ADJUSTED, tests)))
            {
                // The mean of several p-values would be no p-value.
                let p = (self.repeats == 1).then(|| Figure::number(tests.p_holm));
                add(option, &format!("{prefix}{EFFECT_P}"), p, Subject::Sweep);
                let trend =
                    tests.trend.as_ref().map(|trend| gap(summary.measure, trend.slope, trend.ci95));
                add(option, &format!("{prefix}trend"), trend, Subject::Sweep);
            }
        }
        entries
    }
}

impl Recorder<'_> {
    pub(super) fn add_comparisons(&self, findings: &mut Findings) -> Result<Vec<NamedFigure>> {
        let summaries = self.summaries();
        let by_repeat: Vec<_> = summaries.iter().map(|one| self.settled.entries_of(one)).collect();
        let mut added = Vec::new();
        for (index, Entry { name, figure, subject }) in by_repeat[0].iter().enumerate() {
            let repeats = by_repeat.iter().filter_map(|entries| entries.get(index));
            let estimates: Vec<Estimate> = repeats.map(|entry| entry.figure.estimate).collect();
            let mut figure =
                Figure { estimate: Tested::pooled_estimates(&estimates).estimate, ..*figure };
            if figure.is_rate {
                figure.estimate = figure.estimate.cut_to(0.0, 1.0);
            }
            added.push(NamedFigure { name: name.clone(), figure });
            let evidence = self.add(findings, name.clone(), figure, subject)?;
            if name.ends_with(EFFECT_P) {
                evidence.set_p_value(figure.estimate.value);
            }
        }
        if let [Summary { best: Some(Best { result, .. }), .. }] = &summaries[..] {
            // Its deals are those of no other figure, and no race has stopped them.
            let evidence = findings.add(BEST_WIN_RATE, rate(&result.plain));
            evidence.conditions = self.conditions();
            evidence.flaw = result
                .plain
                .test
                .verdict
                .strip_prefix(&format!("{NO_VERDICT}: "))
                .map(String::from);
        }
        Ok(added)
    }
}
