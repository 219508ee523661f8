//! A tournament's summary as tables and plots.

use super::summary::{Baseline, Pairing, Standing, Summary, Timing};
use super::sweep::Dimension;
use crate::arena::counters::COUNTERS;
use crate::report::page::Section;
use crate::report::plot::{Axis, HeatMap, Intervals, LinePlot};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::NO_VERDICT;
use crate::stats::estimate::Estimate;

/// More rows than this make a plot too tall to read.
const MOST_ROWS: usize = 40;

impl Pairing {
    pub fn estimate(&self) -> Estimate {
        Estimate::within(self.win_rate, self.ci95)
    }
}

impl Standing {
    pub fn rating(&self) -> Estimate {
        Estimate::within(self.elo, self.elo_ci95)
    }
}

impl Baseline {
    fn show(&self, section: &mut Section) {
        let rows = self.z_tests.iter().map(|test| {
            row![
                &test.bot,
                Cell::Rate(test.difference),
                Cell::Number(test.z, 2),
                Cell::PValue(test.p_value),
                Cell::PValue(test.p_holm)
            ]
        });
        let sheet = Sheet::new(
            ["bot", &format!("wins more than {} by", self.bot), "z", "p", "p (Holm)"],
            rows,
        );
        section.text(
            "For comparison with older papers, here are tests that ignore the shared deals. They \
             find less, and no verdict goes by them.",
        );
        section.table("z-tests", "Two-proportion z-tests against the baseline.", sheet);
        if let Some(anova) = &self.anova {
            let [between, within] = anova.degrees_of_freedom;
            let p = Cell::PValue(anova.p_value);
            section.text(format!(
                "ANOVA over these bots and the baseline: F({between}, {within}) = {:.2}, p {p}.",
                anova.f
            ));
        }
    }
}

/// The win rates of a heat map as a table.
fn sheet_of(map: &HeatMap) -> Sheet {
    let (row_title, row_names) = &map.rows;
    let (column_title, column_names) = &map.columns;
    let mut rows = Vec::new();
    for (name, rates) in row_names.iter().zip(map.cells.chunks(column_names.len())) {
        let mut row = row![name];
        row.extend(rates.iter().map(|rate| Cell::from(rate.map(Cell::Rate))));
        rows.push(row);
    }
    let corner = format!("{row_title} \\ {column_title}");
    Sheet::new([&corner].into_iter().chain(column_names), rows)
}

impl Summary {
    /// The bot that is in every pairing as `b`, if there are several pairings.
    pub fn common_opponent(&self) -> Option<&str> {
        let opponent = &self.pairings.get(1)?.b;
        self.pairings.iter().all(|pairing| pairing.b == *opponent).then_some(opponent)
    }

    fn pairings_sheet(&self) -> Sheet {
        let rows = self.pairings.iter().map(|pairing| {
            // Stopping when the result looks clear makes an ordinary p-value too small.
            let is_tested = pairing.sprt.is_none() && !pairing.verdict.starts_with(NO_VERDICT);
            row![
                &pairing.a,
                &pairing.b,
                Cell::Score(pairing.wins),
                Cell::Score(pairing.game_points),
                (pairing.forfeits != [0; 2]).then_some(Cell::Score(pairing.forfeits)),
                Cell::Rate(pairing.win_rate),
                Cell::RateRange(pairing.ci95),
                is_tested.then_some(Cell::PValue(pairing.p_holm)),
                pairing.sprt.as_ref().map(|test| Cell::Number(test.log_likelihood_ratio, 2)),
                &pairing.verdict,
                pairing.more_games,
            ]
        });
        let p = if self.pairings.len() > 1 { "p (Holm)" } else { "p" };
        Sheet::new(
            [
                "a",
                "b",
                "wins",
                "game points",
                "FORFEITS",
                "a wins",
                "95% interval",
                p,
                "LLR",
                "verdict",
                "more games",
            ],
            rows,
        )
        .without_empty_columns()
    }

    fn by_rating(&self) -> Vec<&Standing> {
        let mut order: Vec<&Standing> = self.bots.iter().collect();
        order.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        order
    }

    fn standings_sheet(&self, timing: &Timing) -> Sheet {
        let mut headings = vec!["bot", "Elo", "95% interval", "won", "game points"];
        headings.extend(COUNTERS.iter().map(|counter| counter.name));
        headings.push("µs a move");

        let mut rows = Vec::new();
        for bot in self.by_rating() {
            let mut row = row![
                &bot.name,
                Cell::Number(bot.elo, 0),
                Cell::Range(bot.elo_ci95, 0),
                Cell::Rate(bot.wins as f64 / bot.games as f64),
                bot.game_points,
            ];
            for count in bot.counted.0 {
                row.push(count.map(Cell::from).into());
            }
            row.push(timing.microseconds(&bot.name).map(|time| Cell::Number(time, 2)).into());
            rows.push(row);
        }
        Sheet::new(headings, rows).without_empty_columns()
    }

    /// The win rate of `bot` against `opponent`, if they met.
    fn win_rate(&self, bot: &str, opponent: &str) -> Option<f64> {
        let find = |a: &str, b: &str| {
            self.pairings.iter().find(|pairing| pairing.a == a && pairing.b == b)
        };
        match find(bot, opponent) {
            Some(pairing) => Some(pairing.win_rate),
            None => find(opponent, bot).map(|pairing| 1.0 - pairing.win_rate),
        }
    }

    fn cross_table(&self) -> HeatMap {
        let names: Vec<String> = self.by_rating().iter().map(|bot| bot.name.clone()).collect();
        let mut cells = Vec::new();
        for bot in &names {
            cells.extend(names.iter().map(|opponent| self.win_rate(bot, opponent)));
        }
        HeatMap {
            value: Axis::win_rate("the row's wins"),
            rows: ("bot".into(), names.clone()),
            columns: ("opponent".into(), names),
            cells,
        }
    }

    fn win_rate_axis(&self) -> Axis {
        Axis::win_rate(match self.common_opponent() {
            Some(opponent) => format!("wins against {opponent}"),
            None => "wins of the first bot".into(),
        })
    }

    fn show_line(&self, section: &mut Section, dimension: &Dimension) {
        let estimates = self.pairings.iter().map(Pairing::estimate);
        let points = dimension.values.iter().cloned().zip(estimates).collect();
        let line = LinePlot::over(Axis::plain(&dimension.option), self.win_rate_axis(), points);
        section.plot("sweep", "Win rates with 95% intervals.", &line);
    }

    fn show_grid(&self, section: &mut Section, rows: &Dimension, columns: &Dimension) {
        let map = HeatMap {
            value: self.win_rate_axis(),
            rows: (rows.option.clone(), rows.values.clone()),
            columns: (columns.option.clone(), columns.values.clone()),
            cells: self.pairings.iter().map(|pairing| Some(pairing.win_rate)).collect(),
        };
        section.plot("sweep", "Win rates over the grid.", &map);
        section.table("sweep", "The same as a table.", sheet_of(&map));
    }

    fn show_intervals(&self, section: &mut Section) {
        let mut rows = Vec::new();
        for pairing in &self.pairings {
            let name = match self.common_opponent() {
                Some(_) => pairing.a.clone(),
                None => format!("{} vs {}", pairing.a, pairing.b),
            };
            rows.push((name, pairing.estimate()));
        }
        let plot = Intervals { axis: self.win_rate_axis(), rows };
        section.plot("win-rates", "Win rates with 95% intervals.", &plot);
    }

    fn show_round_robin(&self, section: &mut Section, in_full: bool) {
        let map = self.cross_table();
        section.plot("cross-table", "Each bot against each other.", &map);
        if in_full {
            section.table("cross-table", "The same as a table.", sheet_of(&map));
        }

        let rows = self.by_rating().iter().map(|bot| (bot.name.clone(), bot.rating())).collect();
        let plot = Intervals { axis: Axis::plain("Elo"), rows };
        section.plot("elo", "Bradley-Terry ratings with 95% intervals.", &plot);
    }

    fn show_win_rates(&self, section: &mut Section, in_full: bool) {
        match &self.sweep[..] {
            [dimension] => self.show_line(section, dimension),
            [rows, columns] => self.show_grid(section, rows, columns),
            _ => {
                if self.pairings.len() <= MOST_ROWS {
                    self.show_intervals(section);
                }
                if (3..=MOST_ROWS).contains(&self.bots.len()) && self.common_opponent().is_none() {
                    self.show_round_robin(section, in_full);
                }
            }
        }
    }

    pub fn warn_of_forfeits(&self, section: &mut Section) {
        let forfeits: u64 = self.bots.iter().map(|bot| bot.forfeits).sum();
        if forfeits == 0 {
            return;
        }
        let culprits = self.bots.iter().filter(|bot| bot.forfeits > 0);
        let by: Vec<String> =
            culprits.map(|bot| format!("{} by {}", bot.forfeits, bot.name)).collect();
        section.text(format!(
            "WARNING: {forfeits} deals were forfeited ({}); they count as losses. forfeits.jsonl \
             in the tournament's folder has each reason.",
            by.join(", ")
        ));
    }

    /// `in_full` adds the tables that only repeat a plot.
    pub fn show(&self, timing: &Timing, section: &mut Section, in_full: bool) {
        self.warn_of_forfeits(section);
        self.show_win_rates(section, in_full);
        section.table(
            "pairings",
            format!("Under {} rules, each deal played from both seats.", self.rules),
            self.pairings_sheet(),
        );
        self.show_comparisons(section, in_full);
        if self.pairings.iter().any(|pairing| pairing.game_point_margin.is_none()) {
            section.text(
                "An earlier release stored this tournament, and its games.csv is gone or changed, \
                 so nothing can be compared deal by deal. Play it again for that.",
            );
        }
        if in_full && let Some(baseline) = &self.baseline {
            baseline.show(section);
        }
        if in_full || self.sweep.len() < 2 {
            section.table(
                "bots",
                "Each bot over all its games. Ratings have a mean of 0.",
                self.standings_sheet(timing),
            );
        }
    }
}
