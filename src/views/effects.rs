//! Whether the options of a sweep matter, for tournaments and for trainings.

use crate::render::sheet::row;
use crate::render::words::p_value;
use crate::render::{Cell, Paragraph, Sheet};
use crate::results::{Effect, EffectTests};
use crate::stats::{ALPHA, Measure, NO_VERDICT};

/// A row for each option that has the `tests`, if any has, and the words to put above them.
pub fn sheet(
    effects: &[Effect],
    tests: fn(&Effect) -> Option<&EffectTests>,
    measure: Measure,
    words: &str,
) -> Option<(String, Sheet)> {
    let mut rows = Vec::new();
    for effect in effects {
        let Some(EffectTests { p_holm, trend, verdict, .. }) = tests(effect) else { continue };
        let p = |p_holm| (!verdict.starts_with(NO_VERDICT)).then_some(Cell::PValue(p_holm));
        let trend = trend.as_ref();
        let [slope, interval] = trend
            .map_or([Cell::Empty, Cell::Empty], |trend| measure.gap_cells(trend.slope, trend.ci95));
        rows.push(row![
            &effect.option,
            p(*p_holm),
            slope,
            interval,
            trend.and_then(|trend| p(trend.p_holm)),
            verdict
        ]);
    }
    let header = ["option", "p (any effect)", "trend", "95% interval", "p (trend)", "verdict"];
    let correction = if rows.len() > 1 { " The p-values have Holm's correction." } else { "" };
    (!rows.is_empty())
        .then(|| (format!("{words}{correction}"), Sheet::new(header, rows).without_empty_columns()))
}

/// What the sentences about a sweep's effects share.
pub struct EffectWords<'a> {
    /// All that were corrected together.
    pub effects: &'a [Effect],
    pub measure: Measure,
    /// What was tested, such as `win rate`, and whose it was.
    pub result: &'a str,
    pub owner: &'a str,
    /// The end of the first sentence.
    pub caveat: String,
}

impl EffectWords<'_> {
    /// `opening` is the start of the first sentence, up to its comma.
    pub fn about(&self, opening: &str, option: &str, tests: &EffectTests) -> Paragraph {
        let Self { effects, measure, result, owner, caveat } = self;
        let [between, within] = tests.overall.degrees_of_freedom;
        let test = format!(
            "F({between:.1},\u{a0}{within:.1})\u{a0}=\u{a0}{:.2}, {}",
            tests.overall.f,
            p_value(tests.p_holm, effects.len())
        );
        let finding = if tests.p_holm < ALPHA {
            format!("{option} had a significant effect on the {result} ({test})")
        } else {
            format!("the test over all values leaves undecided whether {option} matters ({test})")
        };
        let mut sentences = vec![format!("{opening}, {finding}{caveat}.").into()];

        let Some(trend) = &tests.trend else { return sentences };
        let conclusion = if trend.p_holm >= ALPHA {
            "which leaves undecided whether there is a trend"
        } else if trend.slope > 0.0 {
            "which is a significant rise"
        } else {
            "which is a significant fall"
        };
        let [slope, interval] = measure.gap_words(trend.slope, trend.ci95);
        let p =
            p_value(trend.p_holm, effects.iter().filter(|one| one.plain.trend.is_some()).count());
        let unit = measure.gap_unit();
        sentences.push(
            format!(
                "From one value to the next larger one, the {result} of {owner} changed by {slope} \
                 {unit} on average ({interval}, {p}), {conclusion}."
            )
            .into(),
        );
        sentences
    }
}
