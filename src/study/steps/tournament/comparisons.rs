//! A tournament's comparisons as figures, also over repeated trainings.

use super::Settled;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::tournament::comparison::findings::EffectTests;
use crate::stages::tournament::summary::{Summary, verdict};
use crate::stats::estimate::Estimate;
use crate::stats::normal::{Z95, two_sided_p};
use crate::stats::{holm, sample};
use crate::study::{Figure, Findings, Outline};

/// What the names of the figures without luck start with.
const ADJUSTED: &str = "adjusted_";

/// The figures of one summary, by name.
#[derive(Default)]
struct Figures(Vec<(String, Figure)>);

impl Figures {
    fn add_number(&mut self, item: &str, measure: &str, value: f64, ci95: [f64; 2]) {
        self.0.push((format!("{item}/{measure}"), Figure::number(Estimate::within(value, ci95))));
    }

    fn add_rate(&mut self, item: &str, measure: &str, value: f64, ci95: [f64; 2]) {
        self.0.push((format!("{item}/{measure}"), Figure::rate(Estimate::within(value, ci95))));
    }

    fn add_effect(&mut self, option: &str, prefix: &str, tests: &EffectTests, with_p: bool) {
        if with_p {
            let p_value = Figure::number(tests.overall.p_value);
            self.0.push((format!("{option}/{prefix}effect_p"), p_value));
        }
        if let Some(trend) = &tests.trend {
            self.add_number(option, &format!("{prefix}trend"), trend.slope, trend.ci95);
        }
    }
}

/// The interval that the games of all repeats give their mean, as each has deals of its own.
fn sampling_interval(repeats: &[Estimate], mean: f64) -> [f64; 2] {
    let mut squares = 0.0;
    for repeat in repeats {
        let [low, high] = repeat.ends();
        squares += ((high - low) / 2.0).powi(2);
    }
    let margin = squares.sqrt() / repeats.len() as f64;
    [mean - margin, mean + margin]
}

/// The mean of the repeats. As a win rate is, it is never surer than their games make it.
fn over_repeats(repeats: &[Estimate]) -> Estimate {
    if let [only] = repeats {
        return *only;
    }
    let values: Vec<f64> = repeats.iter().map(|repeat| repeat.value).collect();
    let estimate = Estimate::of_repeats(&values);
    estimate.at_least_as_wide_as(sampling_interval(repeats, estimate.value))
}

/// The p-value that goes with [`over_repeats`], for a true mean of 0.
fn p_over_repeats(repeats: &[Estimate]) -> f64 {
    let values: Vec<f64> = repeats.iter().map(|repeat| repeat.value).collect();
    let mean = sample::mean(&values);
    let [_, high] = sampling_interval(repeats, mean);
    sample::p_value(&values, 0.0).max(two_sided_p(Z95 * mean / (high - mean)))
}

impl Settled {
    /// `schnap check` fails on a figure that is new. So a study gets these only if it asks for
    /// them, or has a setting that came with them.
    fn has_comparison_figures(&self) -> bool {
        let programme = &self.settings.programme;
        self.asks_for_comparisons || programme.luck || programme.has_several_opponents()
    }

    pub(super) fn promise_comparisons(&self, mut outline: Outline) -> Outline {
        if !self.has_comparison_figures() {
            return outline;
        }
        let wanted = self.entrants.comparisons(&self.settings.programme);
        let pairings = self.entrants.paired_names();
        let items: Vec<String> = pairings.iter().map(|[a, b]| self.item(a, b)).collect();
        outline = outline
            .measuring(&items, &["margin"])
            .measuring(wanted.pooled(), &["win_rate", "margin"])
            .measuring(wanted.compared(), &["difference", "margin_difference"]);

        let mut prefixes = vec![""];
        if self.settings.programme.luck {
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
                    outline = outline.measuring(option, &[&format!("{prefix}effect_p")]);
                }
                if dimension.numbers().is_some() {
                    outline = outline.measuring(option, &[&format!("{prefix}trend")]);
                }
            }
        }
        outline
    }

    fn figures_of(&self, summary: &Summary) -> Figures {
        let mut figures = Figures::default();
        for pairing in &summary.pairings {
            let item = self.item(&pairing.a, &pairing.b);
            if let Some(margin) = &pairing.game_point_margin {
                figures.add_number(&item, "margin", margin.mean, margin.ci95);
            }
            if let Some(adjusted) = &pairing.adjusted {
                let rate = &adjusted.result;
                figures.add_rate(&item, "adjusted_win_rate", rate.win_rate, rate.ci95);
            }
        }
        for one in &summary.together {
            let margin = &one.game_point_margin;
            figures.add_rate(&one.bot, "win_rate", one.plain.win_rate, one.plain.ci95);
            figures.add_number(&one.bot, "margin", margin.mean, margin.ci95);
            if let Some(adjusted) = &one.adjusted {
                let rate = &adjusted.result;
                figures.add_rate(&one.bot, "adjusted_win_rate", rate.win_rate, rate.ci95);
            }
        }
        for one in &summary.differences {
            let margin = &one.game_point_margin;
            figures.add_number(&one.bot, "difference", one.plain.difference, one.plain.ci95);
            figures.add_number(&one.bot, "margin_difference", margin.mean, margin.ci95);
            if let Some(adjusted) = &one.adjusted {
                let gap = &adjusted.result;
                figures.add_number(&one.bot, "adjusted_difference", gap.difference, gap.ci95);
            }
        }
        for effect in &summary.effects {
            // The mean of several p-values would be no p-value.
            let with_p = self.repeats == 1;
            figures.add_effect(&effect.option, "", &effect.plain, with_p);
            if let Some(adjusted) = &effect.adjusted {
                figures.add_effect(&effect.option, ADJUSTED, adjusted, with_p);
            }
        }
        figures
    }

    /// The summaries are those of the repeats.
    pub(super) fn add_comparisons(&self, summaries: &[Summary], findings: &mut Findings) {
        let by_repeat: Vec<Figures> = summaries.iter().map(|one| self.figures_of(one)).collect();
        let mut rows = Vec::new();
        for (index, (name, mut figure)) in by_repeat[0].0.iter().cloned().enumerate() {
            let repeats = by_repeat.iter().filter_map(|figures| figures.0.get(index));
            let estimates: Vec<Estimate> = repeats.map(|(_, figure)| figure.estimate).collect();
            figure.estimate = over_repeats(&estimates);
            if figure.is_rate {
                figure.estimate = figure.estimate.cut_to(0.0, 1.0);
            }
            rows.push(row![&name, figure.to_string()]);
            if self.has_comparison_figures() {
                findings.add(name, figure);
            }
        }

        if summaries.len() > 1 {
            show_differences(summaries, findings);
            let sheet = Sheet::new(["figure", "mean (95% interval)"], rows);
            findings.section.table("comparisons", "Comparisons over the trainings.", sheet);
        }
    }
}

/// The differences from the baseline over all repeats, with their verdicts.
fn show_differences(summaries: &[Summary], findings: &mut Findings) {
    let differences = &summaries[0].differences;
    let Some(first) = differences.first() else { return };
    let mut estimates = Vec::new();
    let mut p_values = Vec::new();
    for index in 0..differences.len() {
        let gaps = summaries.iter().map(|summary| &summary.differences[index].plain);
        let repeats: Vec<_> = gaps.map(|gap| Estimate::within(gap.difference, gap.ci95)).collect();
        estimates.push(over_repeats(&repeats).cut_to(-1.0, 1.0));
        p_values.push(p_over_repeats(&repeats));
    }

    let mut rows = Vec::new();
    for (index, p_holm) in holm::adjust(&p_values).into_iter().enumerate() {
        let one = &differences[index];
        let estimate = estimates[index];
        let mut row = row![
            &one.bot,
            Cell::Number(100.0 * estimate.value, 1),
            Cell::Range(estimate.ends().map(|end| 100.0 * end), 1)
        ];
        if summaries[0].is_sequential() {
            row.extend(row![Cell::Empty, &one.plain.verdict]);
        } else {
            let verdict = verdict([&one.bot, &one.baseline], 0.5 + estimate.value, p_holm);
            row.extend(row![Cell::PValue(p_holm), verdict]);
        }
        rows.push(row);
    }
    let lead = format!("percentage points above {}", first.baseline);
    let sheet = Sheet::new(["bot", &lead, "95% interval", "p (Holm)", "verdict"], rows);
    let caption = "Differences from the baseline, deal by deal and then over the trainings.";
    findings.section.table("differences", caption, sheet.without_empty_columns());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_that_agree_by_chance_are_no_surer_than_their_games() {
        let repeats = [Estimate::within(0.01, [-0.03, 0.05]); 4];
        let [low, high] = over_repeats(&repeats).ends();
        assert!((low + 0.01).abs() < 1e-12 && (high - 0.03).abs() < 1e-12);
        assert!(p_over_repeats(&repeats) > 0.3);
    }
}
