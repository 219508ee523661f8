//! A tournament's tables. Each cell has two headings: one for a screen, and one for a paper.
//!
//! A paper has margins and adjusted results as further columns. A terminal has no room for those,
//! so a screen shows them as tables of their own.

use std::collections::BTreeSet;

use super::TournamentView;
use crate::arena::COUNTERS;
use crate::render::{Cell, ResultTable, Role, Row, Section, list, percent, row};
use crate::results::tournament::sweep::values_of;
use crate::results::{
    Difference, Gap, Margin, Measured, Pairing, Sequential, Significance, Standing, TestedRate,
};
use crate::stats::{Decision, Measure, NO_VERDICT};

const LEVEL_WITH: &str = "not told from places";

fn sequential_outcome(test: &Sequential) -> String {
    let [low, high] = test.win_rates.map(percent);
    match test.decision {
        Decision::Accepted => format!("above {low}"),
        Decision::Rejected => format!("below {high}"),
        Decision::Inconclusive => "undecided".into(),
    }
}

/// As in `120/80/40 : 100/60/20`.
pub fn wins_by_game_points(pairing: &Pairing) -> Option<String> {
    let both = pairing.wins_by_game_points?.map(|[one, two, three]| format!("{one}/{two}/{three}"));
    Some(both.join(" : "))
}

pub fn p_heading(tests: usize) -> &'static str {
    if tests > 1 { "p (Holm)" } else { "p" }
}

/// A tested figure, as it stands in a row.
pub struct Outcome {
    pub cells: [Cell; 2],
    pub test: Significance,
}

impl From<&TestedRate> for Outcome {
    fn from(TestedRate { win_rate, test }: &TestedRate) -> Self {
        Self { cells: Measure::Wins.cells(*win_rate, test.ci95), test: test.clone() }
    }
}

impl TournamentView<'_> {
    /// `bots` are those that its verdict may name, as in [`Self::verdict_on_screen`].
    pub fn outcome(
        &self,
        Measured { value, mut test }: Measured,
        bots: &[(&String, &str)],
    ) -> Outcome {
        test.verdict = self.verdict_on_screen(&test.verdict, bots);
        Outcome { cells: self.measure().cells(value, test.ci95), test }
    }

    pub fn outcome_of_gap(&self, gap: &Gap, of: &Difference) -> Outcome {
        let mut test = gap.test.clone();
        test.verdict = self
            .verdict_on_screen(&test.verdict, &[(&of.bot, "it"), (&of.baseline, "the baseline")]);
        Outcome { cells: self.measure().gap_cells(gap.difference, test.ci95), test }
    }

    /// The headings of a result in the tournament's measure. That of a screen begins with `whose`.
    pub fn result_headings(&self, whose: &str) -> [String; 2] {
        let measure = self.measure();
        let word = match measure {
            Measure::Wins => "wins",
            Measure::GamePoints => "margin",
            Measure::CardPoints => "card margin",
        };
        let of = if measure.is_wins() || whose.is_empty() { "" } else { "'s" };
        [format!("{whose}{of} {word}").trim().into(), measure.noun().into()]
    }

    /// Stopping when a result looks clear makes a p-value too small, and forfeits make it idle.
    pub fn p(&self, p_holm: f64, verdict: &str) -> Option<Cell> {
        (!self.summary.is_sequential() && !verdict.starts_with(NO_VERDICT))
            .then_some(Cell::PValue(p_holm))
    }

    /// `value` has the headings of its figure, and `tests` counts those that were corrected
    /// together.
    pub fn add_outcome(
        &self,
        row: &mut Row,
        value: [impl AsRef<str>; 2],
        outcome: Outcome,
        tests: usize,
    ) {
        let value = [value[0].as_ref(), value[1].as_ref()];
        let in_paper = |heading| if value[1].is_empty() { "" } else { heading };
        let Outcome { cells: [figure, interval], test } = outcome;
        row.add(value, figure);
        row.add(["95% interval", in_paper("95% CI")], interval);
        row.add([p_heading(tests), in_paper("p")], self.p(test.p_holm, &test.verdict));
        row.add(["verdict", ""], (!self.summary.is_race).then_some(&test.verdict));
        row.add(["more games", ""], test.more_games);
    }

    /// The further columns that a paper has.
    pub fn add_for_paper(
        &self,
        row: &mut Row,
        adjusted: Option<Outcome>,
        margins: [Option<&Margin>; 2],
        verdict: &str,
    ) {
        row.add(["", "adjusted"], adjusted.as_ref().map(|one| one.cells[0].clone()));
        row.add(["", "adjusted 95% CI"], adjusted.as_ref().map(|one| one.cells[1].clone()));
        row.add(
            ["", "adjusted p"],
            adjusted.and_then(|one| self.p(one.test.p_holm, &one.test.verdict)),
        );
        for (name, margin) in ["margin", "card margin"].into_iter().zip(margins) {
            for (ending, cell) in
                ["", " 95% CI", " p"].into_iter().zip(self.margin_cells(margin, verdict))
            {
                row.extra(["", &format!("{name}{ending}")], cell);
            }
        }
    }

    pub fn margin_cells(&self, margin: Option<&Margin>, verdict: &str) -> Vec<Cell> {
        let Some(margin) = margin else { return vec![Cell::Empty; 3] };
        row![
            Cell::Number(margin.mean, 2),
            Cell::Range(margin.ci95, 2),
            self.p(margin.p_holm, verdict)
        ]
    }

    /// Adds a table with a test in each row, if it has rows.
    pub fn add_tests<'s>(
        &self,
        section: &'s mut Section,
        name: &str,
        caption: String,
        rows: Vec<Row>,
    ) -> Option<&'s mut ResultTable> {
        let tests = rows.len();
        if tests == 0 {
            return None;
        }
        let table = section.add(ResultTable::of_rows(name, caption, rows));
        let game = if self.setup.matches { "match" } else { "game" };
        let less = if name.starts_with("differences") { ", less the baseline's" } else { "" };
        if tests > 1 {
            table
                .notes
                .push(("p", "The p-values are Holm-corrected, and the intervals are not.".into()));
        }
        table.notes.extend([
            ("adjusted", "Adjusted figures have the luck taken out.".into()),
            ("forfeits", "A forfeit counts as a loss; the opponent's are given second.".into()),
            (
                "margin",
                format!("A margin is a bot's lead in game points in the average {game}{less}."),
            ),
            (
                "card margin",
                format!("A card margin is a bot's lead in card points in the average game{less}."),
            ),
        ]);
        if !self.measure().is_wins() {
            let (noun, points) = (self.measure().noun(), self.measure().in_words());
            table.notes.push((
                noun,
                format!("A {noun} is a bot's lead in {points} in the average {game}."),
            ));
        }
        Some(table)
    }

    /// Whose results the pairings give, and against whom.
    pub fn whose_results(&self) -> String {
        let results = self.measure().title();
        if !self.summary.sweep.is_empty() {
            let opponents = list(self.listed().iter().skip(1));
            return format!("{results} of {} against {opponents}", self.swept_bot());
        }
        match self.only_opponent() {
            Some(opponent) => format!("{results} against {opponent}"),
            None => format!("{results} of each bot against each opponent"),
        }
    }

    /// What the differences are: from which baseline, and against whom.
    pub fn about_differences(&self, first: &Difference) -> String {
        format!(
            "{} less that of {}, in {}, against {} on the same deals",
            self.measure().title(),
            self.called(&first.baseline),
            self.measure().gap_unit(),
            self.opponents(&first.against)
        )
    }

    pub fn by_rating(&self) -> Vec<&Standing> {
        let mut bots: Vec<&Standing> = self.summary.bots.iter().collect();
        bots.sort_by(|a, b| b.elo.unwrap_or(f64::MIN).total_cmp(&a.elo.unwrap_or(f64::MIN)));
        bots
    }

    fn variant_heading(&self) -> &'static str {
        if self.summary.sweep.is_empty() { "bot" } else { "setting" }
    }

    /// A screen names both bots. A paper gives what differs between the rows.
    pub fn pairing_names(&self, index: usize, pairing: &Pairing) -> Row {
        let mut row = Row::default();
        row.name(["a", ""], self.on_screen(&pairing.a));
        row.name(["b", ""], self.on_screen(&pairing.b));
        let sweep = &self.summary.sweep;
        if sweep.is_empty() {
            row.name(["", "bot"], self.called(&pairing.a));
            if self.only_opponent().is_none() {
                row.name(["", "opponent"], self.called(&pairing.b));
            }
        }
        for (dimension, value) in sweep.iter().zip(values_of(sweep, index)) {
            match dimension.option.as_str() {
                _ if dimension.lists_opponents() => {
                    row.name(["", "opponent"], self.called(&pairing.b))
                }
                // Under a bare `p`, its values would be taken for p-values.
                "p" => row.name(["", "option p"], value),
                option => row.name(["", option], value),
            }
        }
        row
    }

    fn pairing_row(&self, index: usize, pairing: &Pairing) -> Row {
        let usual_if = |is_usual| if is_usual { Role::Usual } else { Role::OnRequest };
        let test = pairing.sprt.as_ref();
        let mut row = self.pairing_names(index, pairing);
        let games = if self.summary.is_race { self.unit() } else { "" };
        row.add_as(usual_if(self.summary.is_sequential()), [games, self.unit()], pairing.games);
        row.extra(["wins", "wins"], Cell::Score(pairing.wins));
        // Any other measure has a longer verdict, which needs the room.
        row.extra(
            [if self.measure().is_wins() { "game points" } else { "" }, "game points"],
            Cell::Score(pairing.game_points),
        );
        row.add(
            ["FORFEITS", ""],
            (pairing.forfeits != [0; 2]).then_some(Cell::Score(pairing.forfeits)),
        );
        row.extra(["", "wins by 1/2/3"], wins_by_game_points(pairing));
        let bots = [(&pairing.a, "a"), (&pairing.b, "b")];
        let Outcome { cells: [figure, interval], test: judged } =
            self.outcome(pairing.measured(self.measure()), &bots);
        let [on_screen, on_paper] = self.result_headings("a");
        row.add([&on_screen, &on_paper], figure);
        row.add(["95% interval", "95% CI"], interval);
        row.add(
            [p_heading(self.summary.pairings.len()), "p"],
            self.p(judged.p_holm, &judged.verdict),
        );
        row.add(["LLR", ""], test.map(|test| Cell::Number(test.log_likelihood_ratio, 2)));
        row.add(["", "sequential test"], test.map(sequential_outcome));
        row.add(["verdict", ""], (!self.summary.is_race).then_some(judged.verdict));
        row.add(["more games", ""], pairing.test.more_games);
        self.add_for_paper(
            &mut row,
            pairing.adjusted.as_ref().map(|one| (&one.result).into()),
            [&pairing.game_point_margin, &pairing.card_point_margin].map(Option::as_ref),
            &pairing.test.verdict,
        );
        row.add_as(
            usual_if(self.played.forfeits() > 0),
            ["", "forfeits"],
            Cell::Score(pairing.forfeits),
        );
        row
    }

    /// The start of a row about one of the bots that are compared.
    pub fn variant_row(&self, bot: &str) -> Row {
        let mut row = Row::default();
        row.name(["bot", ""], self.on_screen(bot));
        row.name(["", self.variant_heading()], self.briefly(bot));
        row
    }

    pub fn add_tables(&self, section: &mut Section) {
        let rows = self
            .summary
            .pairings
            .iter()
            .enumerate()
            .map(|(index, one)| self.pairing_row(index, one));
        let caption = format!("{}.", self.whose_results());
        if let Some(table) = self.add_tests(section, "pairings", caption.clone(), rows.collect())
            && !self.summary.sweep.is_empty()
        {
            // The short names do not say which bot was varied.
            table.introduced(caption);
        }
        self.add_sides(section, std::slice::from_ref(self.played));
        self.add_comparisons(section);
        self.add_best(section);
    }

    /// The places of the bots that cannot be told from this one, such as `1, 3–5`.
    fn places_level_with(&self, bot: &Standing) -> Option<String> {
        let names = bot.level_with.as_ref()?;
        let level = self.summary.bots.iter().filter(|other| names.contains(&other.name));
        let places = Vec::from_iter(level.filter_map(|other| other.place).collect::<BTreeSet<_>>());
        let runs = places.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
            [first, _, .., last] => format!("{first}–{last}"),
            _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
        });
        Some(runs.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }

    fn standing_row(&self, bot: &Standing) -> Row {
        let mut called = self.called(&bot.name);
        // In a sweep, the same bot with the same settings may play on both sides.
        if !self.summary.sweep.is_empty()
            && self.summary.pairings.iter().any(|one| one.b == bot.name)
        {
            called += " (opponent)";
        }
        let if_rated = |heading| if self.is_round_robin() { heading } else { "" };
        let time = self.played.timing.microseconds(&bot.name);

        let mut row = Row::default();

        row.name(["bot", ""], self.on_screen(&bot.name));
        row.name(["", "bot"], called);
        row.add(["place"; 2], bot.place.map(|place| place as u64));
        row.add(["Elo", if_rated("Elo")], bot.elo.map(|elo| Cell::Number(elo, 0)));
        row.add(
            ["95% interval", if_rated("95% CI")],
            bot.elo_ci95.map(|ends| Cell::Range(ends, 0)),
        );
        row.add([LEVEL_WITH; 2], self.places_level_with(bot));
        row.add(
            ["won"; 2],
            (bot.games > 0).then(|| Cell::Rate(bot.wins as f64 / bot.games as f64)),
        );
        row.add(["forfeits"; 2], (self.played.forfeits() > 0).then_some(bot.forfeits));
        row.extra(["game points"; 2], bot.game_points);
        for (counter, count) in COUNTERS.iter().zip(bot.counted.0) {
            row.extra([counter.name; 2], count);
        }
        row.add(["µs a move"; 2], time.map(|time| Cell::Number(time, 2)));
        row
    }

    pub fn add_bots(&self, section: &mut Section) {
        let rows = self.by_rating().into_iter().map(|bot| self.standing_row(bot)).collect();
        let table = section.add(ResultTable::of_rows(
            "bots",
            format!("Each bot over all its {}.", self.unit()),
            rows,
        ));
        table.notes.push((
            LEVEL_WITH,
            "A bot's rating does not clearly differ from those at the places in its row.".into(),
        ));
        table.ends_terminal = true;
        table.is_detail = self.summary.sweep.len() > 1;
        if self.is_round_robin() {
            self.add_ratings(section);
        }
    }
}
