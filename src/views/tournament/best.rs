//! The best variant of a sweep, with its result on fresh deals.

use super::TournamentView;
use crate::render::words::{including, rate_interval, thousands};
use crate::render::{Cell, Section};
use crate::results::{Best, Measured};

impl TournamentView<'_> {
    pub fn about_best(&self, Best { result, forfeits, .. }: &Best) -> String {
        let measure = self.measure();
        let Measured { value, test } = result.measured(measure);
        let found = if measure.is_wins() {
            format!("it won {} ({})", Cell::Rate(value), rate_interval(test.ci95))
        } else {
            let [margin, interval] = measure.gap_words(value, test.ci95);
            format!("its {} was {margin} ({interval})", measure.noun())
        };
        format!(
            "The best setting of the sweep was {}; in {} further {} against {}, which had no part \
             in picking it, {found}{}.",
            self.called(&result.bot),
            thousands(result.games),
            self.games(),
            self.opponents(&result.against),
            including(forfeits.iter().sum())
        )
    }

    pub fn add_best(&self, section: &mut Section) {
        let Some(best) = &self.summary.best else { return };
        section.hint(format!(
            "{} Report this figure, because picking the best flatters the one in the table.",
            self.about_best(best).replace('\u{a0}', " ")
        ));
    }
}
