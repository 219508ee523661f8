//! The tables of what is compared deal by deal: margins, differences, effects and adjusted results.

use super::TournamentView;
use super::tables::{Outcome, p_heading, wins_by_game_points};
use crate::render::{Cell, ResultTable, Row, Section, Sheet, percent, row};
use crate::results::{
    Adjusted, Baseline, Difference, Effect, EffectTests, LuckSources, Measured, Summary, TestedRate,
};
use crate::stats::groups::Anova;
use crate::stats::{Measure, POWER};
use crate::views::effects;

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
            let outcome = self.outcome(one.measured(self.measure()), &[(&one.bot, "it")]);
            self.add_outcome(&mut row, self.result_headings(""), outcome, together.len());
            self.add_for_paper(
                &mut row,
                one.adjusted.as_ref().map(|one| (&one.result).into()),
                [Some(&one.game_point_margin), one.card_point_margin.as_ref()],
                &one.plain.test.verdict,
            );
            rows.push(row);
        }
        let whose = if self.summary.sweep.is_empty() {
            String::new()
        } else {
            format!(" of {}", self.swept_bot())
        };
        let caption = format!(
            "{}{whose} against {}.",
            self.measure().title(),
            self.opponents(&first.against)
        );
        if let Some(table) = self.add_tests(section, "together", caption, rows) {
            table.introduced(format!("Against {} together.", first.against.join(", ")));
        }
    }

    /// A table of the margins in game points, or in card points.
    fn add_margins(&self, section: &mut Section, measure: Measure) {
        let Summary { pairings, together, .. } = self.summary;
        let of_games = measure == Measure::GamePoints;
        let mut rows = Vec::new();
        let mut unit = None;
        for one in pairings {
            let margin = if of_games { &one.game_point_margin } else { &one.card_point_margin };
            unit = unit.or(margin.as_ref().map(|margin| margin.per));
            let names = row![self.on_screen(&one.a), self.on_screen(&one.b)];
            let counts = row![wins_by_game_points(one).filter(|_| of_games)];
            rows.push(
                [names, self.margin_cells(margin.as_ref(), &one.test.verdict), counts].concat(),
            );
        }
        for one in together {
            let margin = if of_games {
                Some(&one.game_point_margin)
            } else {
                one.card_point_margin.as_ref()
            };
            let names = row![self.on_screen(&one.bot), ALL_OPPONENTS];
            rows.push(
                [names, self.margin_cells(margin, &one.plain.test.verdict), row![Cell::Empty]]
                    .concat(),
            );
        }
        let Some(unit) = unit else { return };

        let header =
            ["a", "b", "a's margin", "95% interval", p_heading(pairings.len()), "wins by 1/2/3"];
        let (name, points) =
            if of_games { ("game-points", "Game points") } else { ("card-points", "Card points") };
        let mut words = format!("{points} a {unit}: those of a, less those of b.");
        let mut sheet = Sheet::new(header, rows);

        if measure == self.measure() && of_games && pairings[0].wins_by_game_points.is_some() {
            // The first table has these margins already.
            sheet = sheet.with_columns(&[0, 1, 5]);
            sheet.rows.truncate(pairings.len());
            words = "The games that a won by 1, 2 and 3 game points, and those of b.".into();
        }
        add_on_screen(section, name, words, sheet).is_detail =
            pairings.len() > MOST_DETAILS || !of_games || self.summary.is_race;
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
        self.add_outcome(
            &mut row,
            ["difference", "difference"],
            self.outcome_of_gap(&one.plain, one),
            tests,
        );
        self.add_for_paper(
            &mut row,
            one.adjusted.as_ref().map(|adjusted| self.outcome_of_gap(&adjusted.result, one)),
            [Some(&one.game_point_margin), one.card_point_margin.as_ref()],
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
            "Each bot's {} less that of {}, in {}, compared deal by deal.",
            self.measure().noun(),
            self.on_screen(&first.baseline),
            self.measure().gap_unit()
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
            "{} less that of {}, in {}, against each opponent alone.",
            self.measure().title(),
            self.called(&first.baseline),
            self.measure().gap_unit()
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
                row![self.on_screen(&one.bot), against.clone()],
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
        if let Some((words, sheet)) =
            effects::sheet(&self.summary.effects, tests, self.measure(), words)
        {
            add_on_screen(section, name, words, sheet);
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

    /// Each result comes with the two cells under `names`, and with its factor.
    fn add_adjusted(
        &self,
        section: &mut Section,
        [name, words]: [&str; 2],
        [names @ .., value]: [&str; 3],
        results: Vec<(Vec<Cell>, f64, Outcome)>,
    ) {
        let tests = results.len();
        let mut rows = Vec::new();
        for (cells, factor, outcome) in results {
            let row = rows.push_mut(Row::default());
            for (heading, cell) in names.into_iter().zip(cells) {
                row.name([heading, ""], cell);
            }
            row.add(["factor", ""], Cell::Number(factor, 1));
            self.add_outcome(row, [value, ""], outcome, tests);
        }
        section.add(ResultTable::of_rows(name, "", rows)).introduced(words);
    }

    fn add_without_luck(&self, section: &mut Section, luck: &LuckSources) {
        let all_opponents = ALL_OPPONENTS.to_owned();
        let alone = self.summary.pairings.iter().map(|one| (&one.a, &one.b, &one.adjusted));
        let pooled =
            self.summary.together.iter().map(|one| (&one.bot, &all_opponents, &one.adjusted));
        let rates = alone.chain(pooled).filter_map(|(a, b, adjusted)| {
            let Adjusted { result: TestedRate { win_rate, test }, factor } = adjusted.clone()?;
            let outcome = self.outcome(Measured { value: win_rate, test }, &[(a, "a"), (b, "b")]);
            Some((row![self.on_screen(a), self.on_screen(b)], factor, outcome))
        });
        self.add_adjusted(
            section,
            ["adjusted", &self.luck_sentence(luck)],
            ["a", "b", "a wins"],
            rates.collect(),
        );
        if let Some(first) = self.summary.differences.first() {
            let words = format!(
                "The differences from {} without that luck, in percentage points.",
                self.on_screen(&first.baseline)
            );
            let all = self.all_differences().into_iter().filter_map(|(against, one)| {
                let Adjusted { result, factor } = one.adjusted.as_ref()?;
                Some((
                    row![self.on_screen(&one.bot), against],
                    *factor,
                    self.outcome_of_gap(result, one),
                ))
            });
            self.add_adjusted(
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
        self.add_margins(section, Measure::GamePoints);
        self.add_margins(section, Measure::CardPoints);
        self.add_differences_tables(section);
        self.add_effects(
            section,
            "effects",
            &format!(
                "Whether the option matters. A trend is the first bot's gain from one value to the \
                 next, in {}.",
                self.measure().gap_unit()
            ),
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
