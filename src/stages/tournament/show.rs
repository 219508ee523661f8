//! A tournament's summary as tables and plots.

use super::summary::{Baseline, Pairing, Standing, Summary, Timing};
use crate::report::page::Section;
use crate::report::plot::{Axis, HeatMap, Intervals, Lines};
use crate::report::sheet::{Cell, Sheet, row};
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
        section.table("z-tests", "Two-proportion z-tests against the baseline.", sheet);
        if let Some(anova) = &self.anova {
            let ([between, within], p) = (anova.degrees_of_freedom, Cell::PValue(anova.p_value));
            section.text(format!(
                "ANOVA over these bots and the baseline: F({between}, {within}) = {:.2}, p {p}.",
                anova.f
            ));
        }
    }
}

impl Summary {
    /// The bot that is in every pairing as `b`, if there are several pairings.
    pub fn common_opponent(&self) -> Option<&str> {
        let opponent = &self.pairings.get(1)?.b;
        self.pairings.iter().all(|pairing| pairing.b == *opponent).then_some(opponent)
    }

    fn pairings_sheet(&self) -> Sheet {
        let rows = self.pairings.iter().map(|pairing| {
            row![
                &pairing.a,
                &pairing.b,
                Cell::Score(pairing.wins),
                Cell::Score(pairing.game_points),
                (pairing.forfeits != [0; 2]).then_some(Cell::Score(pairing.forfeits)),
                Cell::Rate(pairing.win_rate),
                Cell::RateRange(pairing.ci95),
                // Stopping when the result looks clear makes an ordinary p-value too small.
                pairing.sprt.is_none().then_some(Cell::PValue(pairing.p_holm)),
                pairing.sprt.as_ref().map(|test| Cell::Number(test.log_likelihood_ratio, 2)),
                &pairing.verdict,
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
        let rows = self.by_rating().into_iter().map(|bot| {
            let (won, time) = (
                Cell::Rate(bot.wins as f64 / bot.games as f64),
                timing.microseconds(&bot.name).map(|time| Cell::Number(time, 2)),
            );
            row![
                &bot.name,
                Cell::Number(bot.elo, 0),
                Cell::Range(bot.elo_ci95, 0),
                won,
                bot.game_points,
                bot.marriages,
                bot.exchanges,
                bot.closings,
                time
            ]
        });
        Sheet::new(
            [
                "bot",
                "Elo",
                "95% interval",
                "won",
                "game points",
                "marriages",
                "exchanges",
                "closings",
                "µs a move",
            ],
            rows,
        )
        .without_empty_columns()
    }

    fn show_grid(section: &mut Section, name: &str, caption: &str, map: &HeatMap, as_table: bool) {
        section.plot(name, caption, map);
        let rows = map.rows.1.iter().zip(map.cells.chunks(map.columns.1.len()));
        let rows = rows.map(|(name, cells)| {
            row![name]
                .into_iter()
                .chain(cells.iter().map(|cell| cell.map(Cell::Rate).into()))
                .collect()
        });
        let corner = format!("{} \\ {}", map.rows.0, map.columns.0);
        if as_table {
            section.table(
                name,
                "The same as a table.",
                Sheet::new([&corner].into_iter().chain(&map.columns.1), rows),
            );
        }
    }

    fn cross_table(&self) -> HeatMap {
        let names: Vec<String> = self.by_rating().iter().map(|bot| bot.name.clone()).collect();
        let rate = |a: &String, b: &String| {
            self.pairings
                .iter()
                .find(|pairing| pairing.a == *a && pairing.b == *b)
                .map(|pairing| pairing.win_rate)
        };
        let cells = names
            .iter()
            .flat_map(|a| {
                names.iter().map(move |b| rate(a, b).or(rate(b, a).map(|rate| 1.0 - rate)))
            })
            .collect();
        HeatMap {
            value: Axis::win_rate("the row's wins"),
            rows: ("bot".into(), names.clone()),
            columns: ("opponent".into(), names),
            cells,
        }
    }

    fn show_win_rates(&self, section: &mut Section, in_full: bool) {
        let axis = Axis::win_rate(
            self.common_opponent().map_or("wins of the first bot".into(), |opponent| {
                format!("wins against {opponent}")
            }),
        );
        match &self.sweep[..] {
            [only] => {
                let points = only
                    .values
                    .iter()
                    .cloned()
                    .zip(self.pairings.iter().map(Pairing::estimate))
                    .collect();
                section.plot(
                    "sweep",
                    "Win rates with 95% intervals.",
                    &Lines::over(Axis::plain(&only.option), axis, points),
                );
            }
            [rows, columns] => {
                let [rows, columns] = [rows, columns]
                    .map(|dimension| (dimension.option.clone(), dimension.values.clone()));
                let cells = self.pairings.iter().map(|pairing| Some(pairing.win_rate)).collect();
                Self::show_grid(
                    section,
                    "sweep",
                    "Win rates over the grid.",
                    &HeatMap { value: axis, rows, columns, cells },
                    true,
                );
            }
            _ => {
                let name = |pairing: &Pairing| {
                    self.common_opponent()
                        .map_or(format!("{} vs {}", pairing.a, pairing.b), |_| pairing.a.clone())
                };
                let rows: Vec<_> = self
                    .pairings
                    .iter()
                    .map(|pairing| (name(pairing), pairing.estimate()))
                    .collect();
                if rows.len() <= MOST_ROWS {
                    section.plot(
                        "win-rates",
                        "Win rates with 95% intervals.",
                        &Intervals { axis, rows },
                    );
                }
                if self.bots.len() > 2
                    && self.bots.len() <= MOST_ROWS
                    && self.common_opponent().is_none()
                {
                    Self::show_grid(
                        section,
                        "cross-table",
                        "Each bot against each other.",
                        &self.cross_table(),
                        in_full,
                    );
                    let rows = self
                        .by_rating()
                        .iter()
                        .map(|bot| (bot.name.clone(), bot.rating()))
                        .collect();
                    section.plot(
                        "elo",
                        "Bradley-Terry ratings with 95% intervals.",
                        &Intervals { axis: Axis::plain("Elo"), rows },
                    );
                }
            }
        }
    }

    pub fn warn_of_forfeits(&self, section: &mut Section) {
        let forfeits: u64 = self.bots.iter().map(|bot| bot.forfeits).sum();
        if forfeits > 0 {
            let by: Vec<String> = self
                .bots
                .iter()
                .filter(|bot| bot.forfeits > 0)
                .map(|bot| format!("{} by {}", bot.forfeits, bot.name))
                .collect();
            section.text(format!(
                "WARNING: {forfeits} deals were forfeited ({}); they count as losses. forfeits.jsonl in the tournament's folder has each reason.",
                by.join(", ")
            ));
        }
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
        if let Some(baseline) = &self.baseline {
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
