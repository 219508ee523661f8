//! The tables of what is compared deal by deal: margins, differences, effects and adjusted results.

use super::TournamentView;
use super::tables::{Outcome, p_heading};
use crate::render::{Cell, ResultTable, Row, Section, Sheet, percent, row};
use crate::results::{
    Adjusted, Baseline, Difference, Effect, EffectTests, Gap, LuckSources, Summary, TestedRate,
};
use crate::stats::POWER;
use crate::stats::groups::Anova;

/// A terminal leaves out a table of details that has more rows than this.
const MOST_DETAILS: usize = 40;

const ALL_OPPONENTS: &str = "all together";

impl TournamentView<'_> {
    fn add_together(&self, section: &mut Section) {
        let together = &self.summary.together;
        let Some(first) = together.first() else { return };
        let mut rows = Vec::new();
        for one in together {
            let mut row = self.variant_row(&one.bot);
            row.extra(["games", self.unit()], one.games);
            self.add_outcome(&mut row, ["wins", "win rate"], (&one.plain).into(), together.len());
            self.add_for_paper(
                &mut row,
                one.adjusted.as_ref().map(|one| (&one.result).into()),
                Some(&one.game_point_margin),
                &one.plain.test.verdict,
            );
            rows.push(row);
        }
        let whose = if self.summary.sweep.is_empty() {
            String::new()
        } else {
            format!(" of {}", self.swept_bot())
        };
        let caption = format!("Win rates{whose} against {}.", self.opponents(&first.against));
        if let Some(table) = self.add_tests(section, "together", caption, rows) {
            table.introduced(format!("Against {} together.", first.against.join(", ")));
        }
    }

    fn add_margins(&self, section: &mut Section) {
        let Summary { pairings, together, .. } = self.summary;
        let Some(first) = pairings.first().and_then(|one| one.game_point_margin.as_ref()) else {
            return;
        };
        let alone = pairings.iter().map(|one| {
            [
                row![&one.a, &one.b],
                self.margin_cells(one.game_point_margin.as_ref(), &one.test.verdict),
            ]
        });
        let pooled = together.iter().map(|one| {
            [
                row![&one.bot, ALL_OPPONENTS],
                self.margin_cells(Some(&one.game_point_margin), &one.plain.test.verdict),
            ]
        });
        let header = ["a", "b", "a's margin", "95% interval", p_heading(pairings.len())];
        let sheet = Sheet::new(header, alone.chain(pooled).map(|parts| parts.concat()));
        add_on_screen(
            section,
            "game-points",
            format!("Game points a {}: those of a, less those of b.", first.per),
            sheet,
        )
        .is_detail = pairings.len() > MOST_DETAILS;
    }

    /// Each difference, and after it those against each opponent. With each comes its cell under
    /// `against`.
    fn all_differences(&self) -> Vec<(Option<String>, &Difference)> {
        let mut all = Vec::new();
        for whole in &self.summary.differences {
            all.push(((!whole.by_opponent.is_empty()).then(|| ALL_OPPONENTS.into()), whole));
            all.extend(whole.by_opponent.iter().map(|part| (Some(part.against.concat()), part)));
        }
        all
    }

    fn difference_row(&self, one: &Difference, against: Option<String>, tests: usize) -> Row {
        let mut row = self.variant_row(&one.bot);
        let is_part = against.as_ref().is_some_and(|against| against != ALL_OPPONENTS);
        row.name(["against", ""], against);
        row.name(["", "opponent"], is_part.then(|| self.opponents(&one.against)));
        row.add(["deals", ""], self.summary.is_sequential().then_some(one.deals));
        self.add_outcome(&mut row, ["difference", "difference"], (&one.plain).into(), tests);
        self.add_for_paper(
            &mut row,
            one.adjusted.as_ref().map(|one| (&one.result).into()),
            Some(&one.game_point_margin),
            &one.plain.test.verdict,
        );
        row
    }

    fn add_differences_tables(&self, section: &mut Section) {
        let Some(first) = self.summary.differences.first() else { return };
        let all = self.all_differences();
        let rows = |is_wanted: &dyn Fn(&Difference) -> bool| -> Vec<Row> {
            let wanted = all.iter().filter(|(_, one)| is_wanted(one));
            wanted
                .map(|(against, one)| self.difference_row(one, against.clone(), all.len()))
                .collect()
        };
        let is_whole = |one: &Difference| one.against == first.against;

        // A screen has the opponents in one table, and a paper has one for each family of tests.
        let mut words = format!(
            "Each bot's win rate less that of {}, in percentage points, compared deal by deal.",
            first.baseline
        );
        if self.summary.is_sequential() {
            words += " --sprt stopped each pairing at another deal, so only the deals that \
 both played count. Drop --sprt for a verdict.";
        }
        let is_long = all.len() - self.summary.differences.len() > MOST_DETAILS;
        section
            .add(
                ResultTable::of_rows("differences", "", rows(&|one| !is_long || is_whole(one)))
                    .only_on_screen(),
            )
            .introduced(words);
        if let Some(table) = self.add_tests(
            section,
            "differences",
            format!("{}.", self.about_differences(first)),
            rows(&is_whole),
        ) {
            table.hide_on_screen();
        }
        let caption = format!(
            "Win rates less that of {}, in percentage points, against each opponent alone.",
            self.called(&first.baseline)
        );
        match self.add_tests(
            section,
            "differences-by-opponent",
            caption,
            rows(&|one| !is_whole(one)),
        ) {
            Some(table) if is_long => table.is_detail = true,
            Some(table) => table.hide_on_screen(),
            None => {}
        }

        let margins = all.iter().map(|(against, one)| {
            [
                row![&one.bot, against.clone()],
                self.margin_cells(Some(&one.game_point_margin), &one.plain.test.verdict),
            ]
            .concat()
        });
        let sheet = Sheet::new(
            ["bot", "against", "difference", "95% interval", p_heading(all.len())],
            margins,
        );
        let words = format!(
            "Each bot's margin of game points a {} less that of {}.",
            first.game_point_margin.per, first.baseline
        );
        add_on_screen(section, "game-point-differences", words, sheet).is_detail = true;
    }

    fn add_effects(
        &self,
        section: &mut Section,
        name: &str,
        words: &str,
        tests: fn(&Effect) -> Option<&EffectTests>,
    ) {
        let mut rows = Vec::new();
        for effect in &self.summary.effects {
            let Some(EffectTests { p_holm, trend, verdict, .. }) = tests(effect) else { continue };
            let trend = trend.as_ref();
            rows.push(row![
                &effect.option,
                self.p(*p_holm, verdict),
                trend.map(|trend| Cell::points(trend.slope)),
                trend.map(|trend| Cell::range_of_points(trend.ci95)),
                trend.and_then(|trend| self.p(trend.p_holm, verdict)),
                verdict
            ]);
        }
        if !rows.is_empty() {
            let header =
                ["option", "p (any effect)", "trend", "95% interval", "p (trend)", "verdict"];
            let correction =
                if rows.len() > 1 { " The p-values have Holm's correction." } else { "" };
            add_on_screen(section, name, format!("{words}{correction}"), Sheet::new(header, rows));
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

    /// Each result comes with the two cells under `names`.
    fn add_adjusted<T>(
        &self,
        section: &mut Section,
        [name, words]: [&str; 2],
        [names @ .., value]: [&str; 3],
        results: Vec<(Vec<Cell>, &Option<Adjusted<T>>)>,
    ) where
        for<'t> &'t T: Into<Outcome<'t>>,
    {
        let mut rows = Vec::new();
        for (cells, adjusted) in &results {
            let Some(Adjusted { result, factor }) = adjusted else { continue };
            let mut row = Row::default();
            for (heading, cell) in names.into_iter().zip(cells) {
                row.name([heading, ""], cell.clone());
            }
            row.add(["factor", ""], Cell::Number(*factor, 1));
            self.add_outcome(&mut row, [value, ""], result.into(), results.len());
            rows.push(row);
        }
        section.add(ResultTable::of_rows(name, "", rows)).introduced(words);
    }

    fn add_without_luck(&self, section: &mut Section, luck: &LuckSources) {
        let alone = self.summary.pairings.iter().map(|one| (row![&one.a, &one.b], &one.adjusted));
        let pooled =
            self.summary.together.iter().map(|one| (row![&one.bot, ALL_OPPONENTS], &one.adjusted));
        self.add_adjusted::<TestedRate>(
            section,
            ["adjusted", &self.luck_sentence(luck)],
            ["a", "b", "a wins"],
            alone.chain(pooled).collect(),
        );
        if let Some(first) = self.summary.differences.first() {
            let words = format!(
                "The differences from {} without that luck, in percentage points.",
                first.baseline
            );
            let all = self
                .all_differences()
                .into_iter()
                .map(|(against, one)| (row![&one.bot, against], &one.adjusted));
            self.add_adjusted::<Gap>(
                section,
                ["adjusted-differences", &words],
                ["bot", "against", "difference"],
                all.collect(),
            );
        }
        self.add_effects(section, "adjusted-effects", "The option without that luck.", |effect| {
            effect.adjusted.as_ref()
        });
    }

    pub fn add_comparisons(&self, section: &mut Section) {
        self.add_together(section);
        self.add_margins(section);
        self.add_differences_tables(section);
        self.add_effects(
            section,
            "effects",
            "Whether the option matters. A trend is the first bot's gain from one value to the \
             next, in percentage points.",
            |effect| Some(&effect.plain),
        );
        if let Some(luck) = &self.summary.luck {
            self.add_without_luck(section, luck);
        }
        if section
            .tables()
            .any(|table| table.sheet.header.iter().any(|heading| heading == "more games"))
        {
            section.hint(format!(
                "`more games` is a rough guide: if the measured difference is the true one, that \
                 many more games a pairing give a verdict in {} of runs.",
                percent(POWER)
            ));
        }
        if let Some(baseline) = &self.summary.baseline
            && self.summary.forfeiters.is_empty()
            && !self.summary.is_sequential()
        {
            add_older_tests(baseline, section);
        }
    }
}

fn add_on_screen<'s>(
    section: &'s mut Section,
    name: &str,
    words: String,
    sheet: Sheet,
) -> &'s mut ResultTable {
    section
        .add(ResultTable::new(name, "", sheet.without_empty_columns()).only_on_screen())
        .introduced(words)
}

fn add_older_tests(Baseline { bot, z_tests, anova }: &Baseline, section: &mut Section) {
    let mut words = format!(
        "Two-proportion z-tests of {}, as older papers have them; they ignore the shared deals, \
         and no verdict goes by them.",
        section.name
    );
    if let Some(Anova { f, degrees_of_freedom: [between, within], p_value }) = anova {
        words += &format!(
            " ANOVA over these bots and the baseline: F({between}, {within}) = {f:.2}, {}.",
            crate::render::p_value(*p_value, 1)
        );
    }
    let rows = z_tests.iter().map(|test| {
        row![
            &test.bot,
            Cell::points(test.difference),
            Cell::Number(test.z, 2),
            Cell::PValue(test.p_value),
            Cell::PValue(test.p_holm)
        ]
    });
    let header = ["bot", &format!("percentage points above {bot}"), "z", "p", "p (Holm)"];
    add_on_screen(section, "z-tests", words, Sheet::new(header, rows)).is_detail = true;
}
