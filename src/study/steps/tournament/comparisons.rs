//! A tournament's comparisons as figures, also over repeated trainings.

use super::Settled;
use super::figures::Recorder;
use super::subject::Measure::{AdjustedWins, Margin, Wins};
use super::subject::Subject;
use crate::error::Result;
use crate::results::{Difference, EffectTests, Figure, NamedFigure, Summary, TestedRate, Together};
use crate::stats::{Estimate, Tested};
use crate::study::{Findings, Outline};

/// What the names of the figures without luck start with.
const ADJUSTED: &str = "adjusted_";
const EFFECT_P: &str = "effect_p";

/// A figure of one summary.
struct Entry {
    name: String,
    figure: Figure,
    subject: Subject,
}

#[derive(Default)]
struct Entries(Vec<Entry>);

impl Entries {
    fn add(&mut self, item: &str, measure: &str, figure: Figure, subject: Subject) {
        self.0.push(Entry { name: format!("{item}/{measure}"), figure, subject });
    }

    fn add_effect(&mut self, option: &str, prefix: &str, tests: &EffectTests, with_p: bool) {
        if with_p {
            self.add(
                option,
                &format!("{prefix}{EFFECT_P}"),
                Figure::number(tests.p_holm),
                Subject::Sweep,
            );
        }
        if let Some(trend) = &tests.trend {
            self.add(
                option,
                &format!("{prefix}trend"),
                number(trend.slope, trend.ci95).in_points(),
                Subject::Sweep,
            );
        }
    }
}

fn number(value: f64, ci95: [f64; 2]) -> Figure {
    Figure::number(Estimate::within(value, ci95))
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
        let mut entries = Entries::default();
        for pairing in &summary.pairings {
            let item = self.item(&pairing.a, &pairing.b);
            let subject = |measure| Subject::of_pairing(measure, &pairing.a, &pairing.b);
            if let Some(margin) = &pairing.game_point_margin {
                entries.add(&item, "margin", number(margin.mean, margin.ci95), subject(Margin));
            }
            if let Some(adjusted) = &pairing.adjusted {
                entries.add(
                    &item,
                    "adjusted_win_rate",
                    rate(&adjusted.result),
                    subject(AdjustedWins),
                );
            }
        }
        for Together { bot, against, plain, game_point_margin: margin, adjusted, .. } in
            &summary.together
        {
            let subject = |measure| Subject::Result {
                measure,
                bot: bot.clone(),
                baseline: None,
                against: against.clone(),
            };
            entries.add(bot, "win_rate", rate(plain), subject(Wins));
            entries.add(bot, "margin", number(margin.mean, margin.ci95), subject(Margin));
            if let Some(adjusted) = adjusted {
                entries.add(
                    bot,
                    "adjusted_win_rate",
                    rate(&adjusted.result),
                    subject(AdjustedWins),
                );
            }
        }
        for one in &summary.differences {
            let Difference { bot, plain, game_point_margin: margin, .. } = one;
            let subject = |measure| Subject::Result {
                measure,
                bot: bot.clone(),
                baseline: Some(one.baseline.clone()),
                against: one.against.clone(),
            };
            entries.add(
                bot,
                "difference",
                number(plain.difference, plain.test.ci95).in_points(),
                subject(Wins),
            );
            entries.add(
                bot,
                "margin_difference",
                number(margin.mean, margin.ci95),
                subject(Margin),
            );
            if let Some(adjusted) = &one.adjusted {
                let figure =
                    number(adjusted.result.difference, adjusted.result.test.ci95).in_points();
                entries.add(bot, "adjusted_difference", figure, subject(AdjustedWins));
            }
        }
        for effect in &summary.effects {
            // The mean of several p-values would be no p-value.
            let with_p = self.repeats == 1;
            entries.add_effect(&effect.option, "", &effect.plain, with_p);
            if let Some(adjusted) = &effect.adjusted {
                entries.add_effect(&effect.option, ADJUSTED, adjusted, with_p);
            }
        }
        entries.0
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
        Ok(added)
    }
}
