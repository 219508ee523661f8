//! A study's tournament that was played once for each training of its models.
//!
//! Its single tournaments would each look surer than they are, since they miss the luck of the
//! training. So only the pooled results are given.

use super::tables::Outcome;
use super::{TournamentView, warn_of_forfeits};
use crate::render::plot::intervals::Intervals;
use crate::render::plot::{Axis, Plot};
use crate::render::section::Section;
use crate::render::sentence::Sentence;
use crate::render::sheet::{Cell, Sheet, row};
use crate::render::words::{in_points, including, p_value, rate_interval};
use crate::results::study::{Pooled, PooledResult};
use crate::results::tournament::Played;
use crate::stats::{ALPHA, NO_VERDICT};
use crate::views::labels::Labels;

pub fn about_pooling() -> Sentence {
    "A mean over several trainings has Student's 95% confidence interval (CI), widened where the \
     sampling error of all their games is larger; its p-value is the larger of those over the \
     trainings and over the games."
        .into()
}

impl TournamentView<'_> {
    /// `(95% CI …, p = …), so it is significantly more than half`
    fn pooled_conclusion(
        &self,
        result: &PooledResult,
        interval: String,
        tests: usize,
        [more, less]: [&str; 2],
        even: f64,
    ) -> String {
        if let Some(reason) = result.verdict.strip_prefix(NO_VERDICT) {
            return format!("({interval}), with {NO_VERDICT}{reason}");
        }
        let conclusion = match result.p_holm < ALPHA {
            false => "which leaves the comparison undecided",
            true if result.tested.estimate.value > even => more,
            true => less,
        };
        format!("({interval}, {}), {conclusion}", p_value(result.p_holm, tests))
    }

    fn add_pooled_pairings(
        &self,
        section: &mut Section,
        repeats: &[Played],
        results: &[PooledResult],
    ) {
        let mut sentences = Vec::new();
        let mut rows = Vec::new();
        let mut dots = Vec::new();
        for (index, (pairing, result)) in self.summary.pairings.iter().zip(results).enumerate() {
            let rate = result.tested.estimate;
            let own = repeats.iter().filter_map(|repeat| repeat.summary.body.pairings.get(index));
            let sides =
                ["which is significantly more than half", "which is significantly less than half"];
            sentences.push(Sentence::from(format!(
                "Over {} trainings, {} won {} of its {} against {} {}{}.",
                repeats.len(),
                self.called(&pairing.a),
                Cell::Rate(rate.value),
                self.games(),
                self.called(&pairing.b),
                self.pooled_conclusion(
                    result,
                    rate_interval(rate.ends()),
                    results.len(),
                    sides,
                    0.5
                ),
                including(own.flat_map(|pairing| pairing.forfeits).sum())
            )));
            let mut row = self.pairing_names(index, pairing);
            let outcome = Outcome {
                value: Cell::Rate(rate.value),
                interval: Cell::RateRange(rate.ends()),
                p_holm: result.p_holm,
                verdict: &result.verdict,
                more_games: None,
            };
            self.add_outcome(&mut row, ["a wins", "win rate"], outcome, results.len());
            rows.push(row);
            dots.push((self.pairing_label(pairing), rate));
        }
        section.findings.push(sentences);
        let plot = Intervals { axis: Axis::win_rate("win rate"), rows: dots };
        section.plot(
            "win-rates",
            format!("{}, with 95% intervals.", self.whose_win_rates()),
            Plot::Intervals(plot),
        );
        self.add_tests(section, "pairings", format!("{}.", self.whose_win_rates()), rows);
    }

    fn add_pooled_differences(&self, section: &mut Section, results: &[PooledResult]) {
        let Some(first) = self.summary.differences.first() else { return };
        let mut sentences = Vec::new();
        let mut rows = Vec::new();
        for result in results {
            let gap = result.tested.estimate;
            let [difference, interval] = in_points(gap.value, gap.ends());
            let sides = ["so it did significantly better", "so it did significantly worse"];
            sentences.push(Sentence::from(format!(
                "In {} against {}, the win rate of {} differed from that of {} by {difference} \
                 percentage points {}.",
                self.games(),
                self.opponents(&first.against),
                self.called(&result.a),
                self.called(&result.b),
                self.pooled_conclusion(result, interval, results.len(), sides, 0.0)
            )));
            let mut row = self.variant_row(&result.a);
            let outcome = Outcome {
                value: Cell::points(gap.value),
                interval: Cell::range_of_points(gap.ends()),
                p_holm: result.p_holm,
                verdict: &result.verdict,
                more_games: None,
            };
            self.add_outcome(
                &mut row,
                [&format!("percentage points above {}", result.b), "difference"],
                outcome,
                results.len(),
            );
            rows.push(row);
        }
        section.findings.push(sentences);
        self.add_tests(
            section,
            "differences",
            format!("{}, and then over the trainings.", self.about_differences(first)),
            rows,
        );
    }
}

pub fn section(repeats: &[Played], pooled: &Pooled, labels: &Labels) -> Section {
    let view = TournamentView::new(&repeats[0], labels);
    let trainings = repeats.len();
    let mut section = view.blank_section(repeats.iter().map(Played::forfeits).sum());
    section.conditions =
        format!("Means of {trainings} trainings, each on deals of its own. {}", section.conditions);
    section.setup.push(
        format!(
            "It was played {trainings} times, each time with newly trained models and other \
             deals."
        )
        .into(),
    );
    view.add_statistics(&mut section);
    section.statistics.push(about_pooling());

    for played in repeats {
        warn_of_forfeits(played, &mut section);
    }
    view.add_pooled_pairings(&mut section, repeats, &pooled.pairings);
    view.add_pooled_differences(&mut section, &pooled.differences);
    let rows = pooled.comparisons.iter().map(|one| row![&one.name, one.figure.to_string()]);
    section.table(
        "comparisons",
        "Comparisons over the trainings.",
        Sheet::new(["figure", "mean (95% interval)"], rows),
    );
    section
}
