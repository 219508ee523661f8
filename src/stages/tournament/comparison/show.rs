//! The comparisons as tables, each below a sentence that says how to read it.

use super::findings::{
    Adjusted, Difference, Effect, EffectTests, Gap, LuckSources, Margin, TestedRate,
};
use crate::report::page::Section;
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::tournament::summary::Summary;
use crate::stats::mean::POWER;

/// A terminal leaves out a table of details that has more rows than this.
const MOST_DETAILS: usize = 40;
const ALL_OPPONENTS: &str = "all together";

/// A difference of two rates, in percentage points.
fn points(difference: f64) -> Cell {
    Cell::Number(100.0 * difference, 1)
}

fn range_of_points(ends: [f64; 2]) -> Cell {
    Cell::Range(ends.map(|end| 100.0 * end), 1)
}

fn factor<T>(adjusted: &Adjusted<T>) -> Cell {
    Cell::Number(adjusted.factor, 1)
}

/// Writes the tables of one summary.
struct Writer<'a> {
    summary: &'a Summary,
    section: &'a mut Section,
    in_full: bool,
    /// Whether a table has a column of games that are still needed.
    has_open_results: bool,
}

impl Writer<'_> {
    /// The terminal shows no captions, so the words come as a text above the table.
    fn table(&mut self, name: &str, words: String, sheet: Sheet) {
        let sheet = sheet.without_empty_columns();
        self.has_open_results |= sheet.header.iter().any(|heading| heading == "more games");
        self.section.text(&words);
        let first_sentence = words.split_inclusive(". ").next().unwrap_or_default();
        self.section.table(name, first_sentence.trim_end(), sheet);
    }

    /// Stopping when the result looks clear makes an ordinary p-value too small.
    fn p_value(&self, p_value: f64) -> Cell {
        if self.summary.is_sequential() { Cell::Empty } else { Cell::PValue(p_value) }
    }

    fn margin_cells(&self, margin: &Margin) -> Vec<Cell> {
        row![Cell::Number(margin.mean, 2), Cell::Range(margin.ci95, 2), self.p_value(margin.p_holm)]
    }

    fn rate_cells(&self, rate: &TestedRate) -> Vec<Cell> {
        row![
            Cell::Rate(rate.win_rate),
            Cell::RateRange(rate.ci95),
            self.p_value(rate.p_holm),
            &rate.verdict,
            rate.more_games
        ]
    }

    fn gap_cells(&self, gap: &Gap) -> Vec<Cell> {
        row![
            points(gap.difference),
            range_of_points(gap.ci95),
            self.p_value(gap.p_value),
            &gap.verdict,
            gap.more_games
        ]
    }

    fn margins(&mut self) {
        let pairings = &self.summary.pairings;
        let Some(first) = pairings.first().and_then(|one| one.game_point_margin.as_ref()) else {
            return;
        };
        if !self.in_full && pairings.len() > MOST_DETAILS {
            return;
        }
        let mut rows = Vec::new();
        for pairing in pairings {
            if let Some(margin) = &pairing.game_point_margin {
                rows.push([row![&pairing.a, &pairing.b], self.margin_cells(margin)].concat());
            }
        }
        for one in &self.summary.together {
            let names = row![&one.bot, ALL_OPPONENTS];
            rows.push([names, self.margin_cells(&one.game_point_margin)].concat());
        }
        let header = ["a", "b", "a's margin", "95% interval", p_heading(pairings.len())];
        let words = format!("Game points a {}: those of a, less those of b.", first.per);
        self.table("game-points", words, Sheet::new(header, rows));
    }

    fn together(&mut self) {
        let together = &self.summary.together;
        let Some(first) = together.first() else { return };
        let mut rows = Vec::new();
        for one in together {
            rows.push([row![&one.bot, one.games], self.rate_cells(&one.plain)].concat());
        }
        let p = p_heading(together.len());
        let header = ["bot", "games", "wins", "95% interval", p, "verdict", "more games"];
        let words = format!("Against {} together.", first.against.join(", "));
        self.table("together", words, Sheet::new(header, rows));
    }

    /// Each difference with its first two cells, and after it those against each opponent.
    fn difference_rows(&self) -> Vec<(Vec<Cell>, &Difference)> {
        let differences = &self.summary.differences;
        let details: usize = differences.iter().map(|one| one.by_opponent.len()).sum();
        let mut rows = Vec::new();
        for whole in differences {
            let against = (!whole.by_opponent.is_empty()).then_some(ALL_OPPONENTS);
            rows.push((row![&whole.bot, against], whole));
            if self.in_full || details <= MOST_DETAILS {
                for part in &whole.by_opponent {
                    rows.push((row![&part.bot, part.against.concat()], part));
                }
            }
        }
        rows
    }

    fn differences(&mut self) {
        let differences = &self.summary.differences;
        let Some(first) = differences.first() else { return };
        let p = p_heading(differences.len().max(first.by_opponent.len()));
        let mut rows = Vec::new();
        let mut margin_rows = Vec::new();
        for (names, one) in self.difference_rows() {
            let deals = row![self.summary.is_sequential().then_some(one.deals)];
            rows.push([names.clone(), deals, self.gap_cells(&one.plain)].concat());
            margin_rows.push([names, self.margin_cells(&one.game_point_margin)].concat());
        }

        let header =
            ["bot", "against", "deals", "difference", "95% interval", p, "verdict", "more games"];
        let mut words = format!(
            "Each bot's win rate less that of {}, in percentage points, compared deal by deal.",
            first.baseline
        );
        if self.summary.is_sequential() {
            words += " --sprt stopped each pairing at another deal, so only the deals that both \
                      played count. Drop --sprt for a verdict.";
        }
        self.table("differences", words, Sheet::new(header, rows));

        if self.in_full {
            let header = ["bot", "against", "difference", "95% interval", p];
            let words = format!(
                "Each bot's margin of game points a {} less that of {}.",
                first.game_point_margin.per, first.baseline
            );
            self.table("game-point-differences", words, Sheet::new(header, margin_rows));
        }
    }

    fn effects(&mut self, name: &str, words: &str, tests: fn(&Effect) -> Option<&EffectTests>) {
        let mut rows = Vec::new();
        for effect in &self.summary.effects {
            let Some(EffectTests { p_holm, trend, verdict, .. }) = tests(effect) else { continue };
            let trend = trend.as_ref();
            rows.push(row![
                &effect.option,
                self.p_value(*p_holm),
                trend.map(|trend| points(trend.slope)),
                trend.map(|trend| range_of_points(trend.ci95)),
                trend.map(|trend| self.p_value(trend.p_holm)),
                verdict
            ]);
        }
        if !rows.is_empty() {
            let header =
                ["option", "p (any effect)", "trend", "95% interval", "p (trend)", "verdict"];
            let correction =
                if rows.len() > 1 { " The p-values have Holm's correction." } else { "" };
            self.table(name, format!("{words}{correction}"), Sheet::new(header, rows));
        }
    }

    fn luck_sentence(&self, luck: &LuckSources) -> String {
        let mut sources = Vec::new();
        if luck.cards {
            sources.push("the cards".to_owned());
        }
        let names = self.summary.bots.iter().map(|bot| bot.name.as_str());
        let left: Vec<&str> =
            names.filter(|name| !luck.dice_of.iter().any(|asked| asked == name)).collect();
        if left.is_empty() {
            sources.push("every bot's dice".into());
        } else if !luck.dice_of.is_empty() {
            sources.push(format!("the dice of {}", luck.dice_of.join(", ")));
        }
        if sources.is_empty() {
            return "No luck could be taken out, so these are the plain results.".into();
        }

        let mut words = format!("Without the luck of {}.", sources.join(" and of "));
        if !left.is_empty() && luck.rolls > 0 {
            words += &format!(" The dice of {} cannot be rolled again.", left.join(", "));
        }
        words + " Plain results need `factor` times as many games to be as exact."
    }

    fn adjusted_rates(&mut self, luck: &LuckSources) {
        let mut rows = Vec::new();
        let pairings = self.summary.pairings.iter().map(|one| (&one.a, &*one.b, &one.adjusted));
        let pooled =
            self.summary.together.iter().map(|one| (&one.bot, ALL_OPPONENTS, &one.adjusted));
        for (a, b, adjusted) in pairings.chain(pooled) {
            if let Some(adjusted) = adjusted {
                rows.push(
                    [row![a, b, factor(adjusted)], self.rate_cells(&adjusted.result)].concat(),
                );
            }
        }
        let p = p_heading(rows.len());
        let header = ["a", "b", "factor", "a wins", "95% interval", p, "verdict", "more games"];
        self.table("adjusted", self.luck_sentence(luck), Sheet::new(header, rows));
    }

    fn adjusted_differences(&mut self) {
        let mut rows = Vec::new();
        for (names, one) in self.difference_rows() {
            if let Some(adjusted) = &one.adjusted {
                rows.push(
                    [names, row![factor(adjusted)], self.gap_cells(&adjusted.result)].concat(),
                );
            }
        }
        let Some(first) = self.summary.differences.first() else { return };
        let p = p_heading(rows.len());
        let header =
            ["bot", "against", "factor", "difference", "95% interval", p, "verdict", "more games"];
        let words = format!("The differences from {} without that luck.", first.baseline);
        self.table("adjusted-differences", words, Sheet::new(header, rows));
    }
}

fn p_heading(tests: usize) -> &'static str {
    if tests > 1 { "p (Holm)" } else { "p" }
}

impl Summary {
    /// `in_full` adds the tables that are too long or too special for a terminal.
    pub(in crate::stages::tournament) fn show_comparisons(
        &self,
        section: &mut Section,
        in_full: bool,
    ) {
        let has_open_results = self.pairings.iter().any(|pairing| pairing.more_games.is_some());
        let mut writer = Writer { summary: self, section, in_full, has_open_results };
        writer.together();
        writer.margins();
        writer.differences();
        writer.effects(
            "effects",
            "Whether the option matters. A trend is the first bot's gain from one value to the \
             next, in percentage points.",
            |effect| Some(&effect.plain),
        );
        if let Some(luck) = &self.luck {
            writer.adjusted_rates(luck);
            writer.adjusted_differences();
            writer.effects("adjusted-effects", "The option without that luck.", |effect| {
                effect.adjusted.as_ref()
            });
        }

        if writer.has_open_results {
            section.text(format!(
                "`more games` is a rough guide: if the measured difference is the true one, that \
                 many more games a pairing give a verdict in {:.0}% of runs.",
                100.0 * POWER
            ));
        }
    }
}
