//! Results on chosen deals, with the chosen hand and against it.

use super::TournamentView;
use crate::render::words::{rate_interval, thousands};
use crate::render::{Cell, Paragraph, ResultTable, Row, Section};
use crate::results::{BySide, Played};
use crate::results::{Pairing, SideRecord};
use crate::stats::{Estimate, Tested};

impl TournamentView<'_> {
    /// `repeats` has this tournament once for each training of its models.
    pub fn add_sides(&self, section: &mut Section, repeats: &[Played]) {
        let mut rows = Vec::new();
        for (index, pairing) in self.summary.pairings.iter().enumerate() {
            for (place, (side, opponent)) in
                pairing.by_side.iter().flatten().zip([&pairing.b, &pairing.a]).enumerate()
            {
                let all = repeats.iter().filter_map(|played| {
                    Some(&played.summary.body.pairings.get(index)?.by_side.as_ref()?[place])
                });
                let pooled = |record: fn(&BySide) -> &SideRecord| {
                    let rates =
                        all.clone().map(record).map(|one| Estimate::within(one.win_rate, one.ci95));
                    Tested::pooled_estimates(&Vec::from_iter(rates)).estimate.cut_to(0.0, 1.0)
                };
                let row = rows.push_mut(Row::default());
                for (heading, bot) in [("bot", &side.bot), ("opponent", opponent)] {
                    row.name([heading, ""], self.on_screen(bot));
                    row.name(["", heading], self.called(bot));
                }
                for (heading, rate) in [
                    ("with it", pooled(|side| &side.with_hand)),
                    ("against it", pooled(|side| &side.against_hand)),
                ] {
                    row.add([heading; 2], Cell::Rate(rate.value));
                    row.add(
                        ["95% interval", &format!("{heading} 95% CI")],
                        Cell::RateRange(rate.ends()),
                    );
                }
            }
        }
        if !rows.is_empty() {
            let caption =
                format!("Win rates with {}, and against it.", self.setup.dealing.chosen_hand());
            section.add(ResultTable::of_rows("by-side", &caption, rows)).introduced(caption);
        }
    }

    pub fn about_sides(&self, pairing: &Pairing) -> Paragraph {
        let Some([own, other]) = &pairing.by_side else { return Vec::new() };
        let won = |record: &SideRecord| {
            format!("{} ({})", Cell::Rate(record.win_rate), rate_interval(record.ci95))
        };
        vec![
            format!(
                "With {}, {} won {} of its {} {} against {}, which with that hand won {}.",
                self.setup.dealing.chosen_hand(),
                self.called(&own.bot),
                won(&own.with_hand),
                thousands(own.with_hand.games),
                self.games(),
                self.called(&other.bot),
                won(&other.with_hand)
            )
            .into(),
        ]
    }
}
