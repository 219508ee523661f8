//! A study's tournament that was played once for each training of its models.
//!
//! Its single tournaments would each look surer than they are, since they miss the luck of the
//! training. So only the pooled results are given.

use super::{TournamentView, warn_of_forfeits};
use crate::render::words::including;
use crate::render::{Section, Sentence, Sheet, row};
use crate::results::{Gap, Measured, Played, Pooled, PooledResult};
use crate::views::labels::Labels;

pub fn about_pooling() -> Sentence {
    "A mean over several trainings has Student's 95% confidence interval (CI), widened where the \
     sampling error of all their games is larger; its p-value is the larger of those over the \
     trainings and over the games."
        .into()
}

impl TournamentView<'_> {
    fn add_pooled_pairings(
        &self,
        section: &mut Section,
        repeats: &[Played],
        results: &[PooledResult],
    ) {
        let mut sentences = Vec::new();
        let mut rows = Vec::new();

        for (index, (pairing, result)) in self.summary.pairings.iter().zip(results).enumerate() {
            let measured = Measured { value: result.value, test: result.test.clone() };
            let own = repeats.iter().filter_map(|repeat| repeat.summary.body.pairings.get(index));
            let forfeits = including(own.flat_map(|pairing| pairing.forfeits).sum());
            let [bot, opponent] = [&pairing.a, &pairing.b].map(|name| self.called(name));
            let (trainings, games, won) =
                (repeats.len(), self.games(), self.tested_result(&measured, results.len()));
            sentences.push(
                format!(
                    "Over {trainings} trainings, in {games} against {opponent}, {bot} \
                     {won}{forfeits}."
                )
                .into(),
            );
            let row = rows.push_mut(self.pairing_names(index, pairing));
            let outcome = self.outcome(measured, &[(&pairing.a, "a"), (&pairing.b, "b")]);
            self.add_outcome(row, self.result_headings("a"), outcome, results.len());
        }
        section.findings.push(sentences);
        self.add_results(section, results.iter().map(PooledResult::estimate));
        self.add_tests(section, "pairings", format!("{}.", self.whose_results()), rows);
    }

    fn add_pooled_differences(&self, section: &mut Section, results: &[PooledResult]) {
        let Some(first) = self.summary.differences.first() else { return };
        let mut sentences = Vec::new();
        let mut rows = Vec::new();
        for (one, result) in self.summary.differences.iter().zip(results) {
            let gap = Gap { difference: result.value, test: result.test.clone() };
            sentences.push(format!("{}.", self.about_gap(one, &gap, results.len())).into());
            let heading =
                format!("{} above {}", self.measure().gap_unit(), self.on_screen(&result.b));
            self.add_outcome(
                rows.push_mut(self.variant_row(&result.a)),
                [heading.as_str(), "difference"],
                self.outcome_of_gap(&gap, one),
                results.len(),
            );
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
            "The tournament was played {trainings} times, each time with newly trained models and \
             other deals."
        )
        .into(),
    );
    view.add_statistics(&mut section);
    section.statistics.push(about_pooling());

    for played in repeats {
        warn_of_forfeits(played, &mut section);
    }
    view.add_pooled_pairings(&mut section, repeats, &pooled.pairings);
    view.add_sides(&mut section, repeats);
    view.add_pooled_differences(&mut section, &pooled.differences);
    let rows = pooled.comparisons.iter().map(|one| row![&one.name, one.figure.to_string()]);
    section.table(
        "comparisons",
        "Comparisons over the trainings.",
        Sheet::new(["figure", "mean (95% interval)"], rows),
    );
    section
}
