//! A tournament's tables. Each shows a few columns, and has more for `--columns` to choose.

use super::sentences::points;
use super::{Contest, values_of};
use crate::arena::counters::COUNTERS;
use crate::report::paper::{ColumnNote, PaperTable};
use crate::report::sheet::{Cell, Sheet};
use crate::stages::paper::words::{list, p_cell, percent};
use crate::stages::tournament::comparison::findings::{
    Adjusted, Difference, Gap, Margin, TestedRate, Together,
};
use crate::stages::tournament::summary::{Pairing, Sequential, Standing};
use crate::stats::sprt::Decision;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It says what the row is about.
    Naming,
    Usual,
    OnRequest,
}

struct Field {
    heading: String,
    cell: Cell,
    role: Role,
}

/// A row that knows its headings. All rows of a table must have the same ones.
#[derive(Default)]
struct Row(Vec<Field>);

impl Row {
    fn add(&mut self, role: Role, heading: &str, cell: impl Into<Cell>) {
        self.0.push(Field { heading: heading.into(), cell: cell.into(), role });
    }
}

fn table(name: &str, caption: String, rows: Vec<Row>) -> Option<PaperTable> {
    let Row(fields) = rows.first()?;
    let headings_of = |role: Role| -> Vec<String> {
        let own = fields.iter().filter(|field| field.role == role);
        own.map(|field| field.heading.clone()).collect()
    };
    let cells = rows.iter().map(|Row(row)| row.iter().map(|field| field.cell.clone()).collect());
    let sheet = Sheet::new(fields.iter().map(|field| &field.heading), cells);
    Some(PaperTable {
        naming_columns: headings_of(Role::Naming).len(),
        on_request: headings_of(Role::OnRequest),
        ..PaperTable::new(name, caption, sheet)
    })
}

fn sequential_outcome(test: &Sequential) -> String {
    let [low, high] = test.win_rates.map(percent);
    match test.decision {
        Decision::Accepted => format!("above {low}"),
        Decision::Rejected => format!("below {high}"),
        Decision::Inconclusive => "undecided".into(),
    }
}

impl Contest<'_> {
    /// A sequential test makes a p-value too small, so it is then left out.
    fn p(&self, p_value: f64) -> Cell {
        if self.summary.is_sequential() { Cell::Empty } else { p_cell(p_value) }
    }

    /// A table with a test in each row, whose caption begins with `start`.
    fn table_of_tests(&self, name: &str, start: &str, rows: Vec<Row>) -> Option<PaperTable> {
        let mut caption = format!("{start} {}", self.conditions());
        if rows.len() > 1 && !self.summary.is_sequential() {
            caption += " The p-values are Holm-corrected, and the intervals are not.";
        }

        let game = if self.programme.matches { "match" } else { "game" };
        let mut margin = format!("A margin is a bot's lead in game points in the average {game}");
        margin += if name.starts_with("differences") { ", less the baseline's." } else { "." };
        let notes = [
            ("adjusted", "Adjusted figures have the luck taken out.".into()),
            ("forfeits", "A forfeit counts as a loss; the opponent's are given second.".into()),
            ("margin", margin),
        ];
        let notes = notes.map(|(heading, text)| ColumnNote { heading, text }).into();
        Some(PaperTable { notes, ..table(name, caption, rows)? })
    }

    fn add_adjusted_rate(&self, row: &mut Row, adjusted: Option<&Adjusted<TestedRate>>) {
        let rate = adjusted.map(|adjusted| &adjusted.result);
        row.add(Role::Usual, "adjusted", rate.map(|rate| Cell::Rate(rate.win_rate)));
        row.add(Role::Usual, "adjusted 95% CI", rate.map(|rate| Cell::RateRange(rate.ci95)));
        row.add(Role::Usual, "adjusted p", rate.map(|rate| self.p(rate.p_holm)));
    }

    fn add_margin(&self, row: &mut Row, margin: Option<&Margin>) {
        row.add(Role::OnRequest, "margin", margin.map(|margin| Cell::Number(margin.mean, 2)));
        row.add(Role::OnRequest, "margin 95% CI", margin.map(|one| Cell::Range(one.ci95, 2)));
        row.add(Role::OnRequest, "margin p", margin.map(|margin| self.p(margin.p_holm)));
    }

    fn pairing_names(&self, index: usize, pairing: &Pairing) -> Row {
        let mut row = Row::default();
        let sweep = &self.summary.sweep;
        if sweep.is_empty() {
            row.add(Role::Naming, "bot", self.called(&pairing.a));
            if self.only_opponent().is_none() {
                row.add(Role::Naming, "opponent", self.called(&pairing.b));
            }
        }
        for (dimension, value) in sweep.iter().zip(values_of(self.summary, index)) {
            if dimension.lists_opponents() {
                row.add(Role::Naming, "opponent", self.called(&pairing.b));
            } else if dimension.option == "p" {
                // Under a bare `p`, its values would be taken for p-values.
                row.add(Role::Naming, "option p", value);
            } else {
                row.add(Role::Naming, &dimension.option, value);
            }
        }
        row
    }

    fn pairing_row(&self, index: usize, pairing: &Pairing) -> Row {
        let mut row = self.pairing_names(index, pairing);
        let games_vary = self.summary.is_sequential();
        row.add(if games_vary { Role::Usual } else { Role::OnRequest }, self.unit(), pairing.games);
        row.add(Role::OnRequest, "wins", Cell::Score(pairing.wins));
        row.add(Role::Usual, "win rate", Cell::Rate(pairing.win_rate));
        row.add(Role::Usual, "95% CI", Cell::RateRange(pairing.ci95));
        row.add(Role::Usual, "p", self.p(pairing.p_holm));
        row.add(Role::Usual, "sequential test", pairing.sprt.as_ref().map(sequential_outcome));
        self.add_adjusted_rate(&mut row, pairing.adjusted.as_ref());

        let has_forfeits = self.forfeits_in(|_| true) > 0;
        let role = if has_forfeits { Role::Usual } else { Role::OnRequest };
        row.add(role, "forfeits", Cell::Score(pairing.forfeits));
        row.add(Role::OnRequest, "game points", Cell::Score(pairing.game_points));
        self.add_margin(&mut row, pairing.game_point_margin.as_ref());
        row
    }

    /// Whose win rates the pairings give, and against whom.
    pub(super) fn whose_win_rates(&self) -> String {
        if !self.summary.sweep.is_empty() {
            let opponents = list(self.listed().iter().skip(1));
            return format!("Win rates of {} against {opponents}", self.swept_bot());
        }
        match self.only_opponent() {
            Some(opponent) => format!("Win rates against {opponent}"),
            None => "Win rates of each bot against each opponent".into(),
        }
    }

    fn pairings_table(&self) -> Option<PaperTable> {
        let pairings = &self.summary.pairings;
        let rows = pairings.iter().enumerate().map(|(index, one)| self.pairing_row(index, one));
        let start = format!("{}.", self.whose_win_rates());
        self.table_of_tests("pairings", &start, rows.collect())
    }

    fn variant_heading(&self) -> &'static str {
        if self.summary.sweep.is_empty() { "bot" } else { "setting" }
    }

    fn add_gap(&self, row: &mut Row, headings: [&str; 3], gap: Option<&Gap>) {
        let [difference, interval, p] = headings;
        row.add(Role::Usual, difference, gap.map(|gap| Cell::Number(points(gap.difference), 1)));
        row.add(Role::Usual, interval, gap.map(|gap| Cell::Range(gap.ci95.map(points), 1)));
        row.add(Role::Usual, p, gap.map(|gap| self.p(gap.p_value)));
    }

    fn difference_row(&self, difference: &Difference, against: Option<String>) -> Row {
        let mut row = Row::default();
        row.add(Role::Naming, self.variant_heading(), self.briefly(&difference.bot));
        if let Some(against) = against {
            row.add(Role::Naming, "opponent", against);
        }
        self.add_gap(&mut row, ["difference", "95% CI", "p"], Some(&difference.plain));
        let adjusted = difference.adjusted.as_ref().map(|adjusted| &adjusted.result);
        self.add_gap(&mut row, ["adjusted", "adjusted 95% CI", "adjusted p"], adjusted);
        self.add_margin(&mut row, Some(&difference.game_point_margin));
        row
    }

    /// What the differences are: from which baseline, and against whom.
    pub(super) fn about_differences(&self, first: &Difference) -> String {
        format!(
            "Win rates less that of {}, in percentage points, against {} on the same deals",
            self.called(&first.baseline),
            self.opponents(&first.against)
        )
    }

    fn differences_table(&self) -> Option<PaperTable> {
        let differences = &self.summary.differences;
        let start = format!("{}.", self.about_differences(differences.first()?));
        let rows = differences.iter().map(|difference| self.difference_row(difference, None));
        self.table_of_tests("differences", &start, rows.collect())
    }

    fn differences_by_opponent_table(&self) -> Option<PaperTable> {
        let differences = &self.summary.differences;
        let mut rows = Vec::new();
        for part in differences.iter().flat_map(|whole| &whole.by_opponent) {
            rows.push(self.difference_row(part, Some(self.opponents(&part.against))));
        }
        let start = format!(
            "Win rates less that of {}, in percentage points, against each opponent alone.",
            self.called(&differences.first()?.baseline)
        );
        self.table_of_tests("differences-by-opponent", &start, rows)
    }

    fn together_row(&self, together: &Together) -> Row {
        let mut row = Row::default();
        row.add(Role::Naming, self.variant_heading(), self.briefly(&together.bot));
        row.add(Role::OnRequest, self.unit(), together.games);
        row.add(Role::Usual, "win rate", Cell::Rate(together.plain.win_rate));
        row.add(Role::Usual, "95% CI", Cell::RateRange(together.plain.ci95));
        row.add(Role::Usual, "p", self.p(together.plain.p_holm));
        self.add_adjusted_rate(&mut row, together.adjusted.as_ref());
        self.add_margin(&mut row, Some(&together.game_point_margin));
        row
    }

    fn together_table(&self) -> Option<PaperTable> {
        let together = &self.summary.together;
        let mut start = String::from("Win rates");
        if !self.summary.sweep.is_empty() {
            start += &format!(" of {}", self.swept_bot());
        }
        start += &format!(" against {}.", self.opponents(&together.first()?.against));
        let rows = together.iter().map(|one| self.together_row(one)).collect();
        self.table_of_tests("together", &start, rows)
    }

    fn standing_row(&self, bot: &Standing) -> Row {
        let mut row = Row::default();
        let mut name = self.called(&bot.name);
        // In a sweep, the same bot with the same settings may play on both sides.
        if !self.summary.sweep.is_empty()
            && self.summary.pairings.iter().any(|one| one.b == bot.name)
        {
            name += " (opponent)";
        }
        row.add(Role::Naming, "bot", name);
        if self.is_round_robin() {
            row.add(Role::Usual, "Elo", Cell::Number(bot.elo, 0));
            row.add(Role::Usual, "95% CI", Cell::Range(bot.elo_ci95, 0));
        }
        row.add(Role::Usual, "won", Cell::Rate(bot.wins as f64 / bot.games as f64));
        row.add(Role::OnRequest, "game points", bot.game_points);
        for (counter, count) in COUNTERS.iter().zip(bot.counted.0) {
            row.add(Role::OnRequest, counter.name, count);
        }
        let time = self.stored.played.timing.microseconds(&bot.name);
        row.add(Role::Usual, "µs a move", time.map(|time| Cell::Number(time, 1)));
        row
    }

    pub(super) fn by_rating(&self) -> Vec<&Standing> {
        let mut bots: Vec<&Standing> = self.summary.bots.iter().collect();
        if self.is_round_robin() {
            bots.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        }
        bots
    }

    fn bots_table(&self) -> Option<PaperTable> {
        let rows = self.by_rating().into_iter().map(|bot| self.standing_row(bot)).collect();
        let caption = format!("Each bot over all its {}. {}", self.unit(), self.conditions());
        table("bots", caption, rows)
    }

    pub(super) fn tables(&self) -> Vec<PaperTable> {
        let tables = [
            self.pairings_table(),
            self.together_table(),
            self.differences_table(),
            self.differences_by_opponent_table(),
            self.bots_table(),
        ];
        tables.into_iter().flatten().collect()
    }
}
