//! A tournament's plots.

use super::{TournamentView, values_of};
use crate::render::{Axis, HeatMap, Intervals, LinePlot, Plot, ResultTable, Section};
use crate::results::Pairing;
use crate::stats::Estimate;

/// With more pairings, a round robin shows them only in its cross table.
const MOST_ROWS: usize = 24;

/// A grid is drawn as curves too if it makes no more than these.
const MOST_CURVES: usize = 6;

/// The win rates over the first option of a sweep, for one value of the second.
pub struct Curve {
    pub opponent: String,
    second_value: Option<String>,
    pub points: Vec<(String, Estimate)>,
}

fn with_intervals(start: &str) -> String {
    format!("{start}, with 95% intervals.")
}

impl TournamentView<'_> {
    /// The option, if this is a sweep over just one.
    pub fn only_option(&self) -> Option<&str> {
        match &self.summary.sweep[..] {
            [only] => Some(&only.option),
            [first, second] if second.lists_opponents() => Some(&first.option),
            _ => None,
        }
    }

    pub fn curves(&self) -> Vec<Curve> {
        let sweep = &self.summary.sweep;
        let count = sweep.get(1).map_or(1, |second| second.values.len());
        let listed = self.listed();
        let mut curves = Vec::new();
        for (index, pairing) in self.summary.pairings.iter().enumerate() {
            let values = values_of(self.summary, index);
            if index < count {
                let opponent = listed.get(1 + index).or(listed.last());
                curves.push(Curve {
                    opponent: opponent.copied().unwrap_or_default().into(),
                    second_value: values.get(1).map(|&value| value.into()),
                    points: Vec::new(),
                });
            }
            curves[index % count].points.push((values[0].into(), pairing.estimate()));
        }
        curves
    }

    fn add_curves(&self, section: &mut Section) {
        let first = &self.summary.sweep[0];
        let second = self.summary.sweep.get(1);
        let mut series = Vec::new();
        for Curve { opponent, second_value, points } in self.curves() {
            let legend = match second.zip(second_value) {
                Some((second, _)) if second.lists_opponents() => format!("against {opponent}"),
                Some((second, value)) => format!("{}={value}", second.option),
                None => String::new(),
            };
            series.push((legend, points));
        }
        let y = Axis::win_rate("win rate");
        let plot = LinePlot::over_each(Axis::plain(&first.option), y, series);
        section.plot("sweep", with_intervals(&self.whose_win_rates()), Plot::Lines(plot));
    }

    /// The table is always added, and the plot if `is_drawn`.
    fn add_grid(&self, section: &mut Section, is_drawn: bool) {
        let [rows, columns] = &self.summary.sweep[..] else { return };
        let mut column_names = columns.values.clone();
        if columns.lists_opponents() {
            column_names = self.curves().into_iter().map(|curve| curve.opponent).collect();
        }
        let map = HeatMap {
            value: Axis::win_rate("win rate"),
            rows: (rows.option.clone(), rows.values.clone()),
            columns: (columns.option.clone(), column_names),
            cells: self.summary.pairings.iter().map(|pairing| Some(pairing.win_rate)).collect(),
        };
        let caption = format!("{}.", self.whose_win_rates());
        section
            .add(ResultTable::new("sweep", "The grid as a table.", map.sheet()).only_on_screen());
        if is_drawn {
            section.plot("grid", caption, Plot::Heat(map));
        }
    }

    /// What a pairing is called in a plot whose caption names an only opponent.
    pub fn pairing_label(&self, pairing: &Pairing) -> String {
        match self.only_opponent() {
            Some(_) => self.called(&pairing.a),
            None => format!("{} vs {}", self.called(&pairing.a), self.called(&pairing.b)),
        }
    }

    pub fn add_win_rates(&self, section: &mut Section, rows: Vec<(String, Estimate)>) {
        let title =
            if self.only_opponent().is_some() { "win rate" } else { "first bot's win rate" };
        let plot = Plot::Intervals(Intervals { axis: Axis::win_rate(title), rows });
        section.plot("win-rates", with_intervals(&self.whose_win_rates()), plot);
    }

    fn add_differences(&self, section: &mut Section) {
        let differences = &self.summary.differences;
        let Some(first) = differences.first() else { return };
        let mut rows = Vec::new();
        for one in differences {
            let estimate = Estimate::within(
                100.0 * one.plain.difference,
                one.plain.test.ci95.map(|end| 100.0 * end),
            );
            rows.push((self.briefly(&one.bot), estimate));
        }
        let axis = Axis { reference: Some(0.0), ..Axis::plain("difference in percentage points") };
        let caption = with_intervals(&self.about_differences(first));
        section.plot("differences", caption, Plot::Intervals(Intervals { axis, rows }));
    }

    pub fn add_ratings(&self, section: &mut Section) {
        let rows = self
            .by_rating()
            .iter()
            .filter_map(|bot| Some((self.called(&bot.name), bot.rating()?)))
            .collect::<Vec<_>>();
        if rows.is_empty() {
            return;
        }
        let plot = Plot::Intervals(Intervals { axis: Axis::plain("Elo"), rows });
        section.plot("elo", with_intervals("Elo ratings"), plot);
    }

    fn add_cross_table(&self, section: &mut Section) {
        let mut bots = self.by_rating();
        bots.retain(|bot| bot.elo.is_some());
        if bots.is_empty() {
            return;
        }

        let place = |name: &String| bots.iter().position(|bot| bot.name == *name);
        let mut cells = vec![None; bots.len() * bots.len()];
        for pairing in &self.summary.pairings {
            if let Some((a, b)) = place(&pairing.a).zip(place(&pairing.b)) {
                cells[a * bots.len() + b] = Some(pairing.win_rate);
                cells[b * bots.len() + a] = Some(1.0 - pairing.win_rate);
            }
        }
        let names: Vec<String> = bots.iter().map(|bot| self.called(&bot.name)).collect();
        let map = HeatMap {
            value: Axis::win_rate("win rate"),
            rows: ("bot".into(), names.clone()),
            columns: ("opponent".into(), names),
            cells,
        };
        let caption = "The win rate of each row's bot against each column's.";
        let sheet = map.sheet();
        section.plot("cross-table", caption, Plot::Heat(map));
        section
            .add(
                ResultTable::new("cross-table", "The cross table in figures.", sheet)
                    .only_on_screen(),
            )
            .is_detail = true;
    }

    pub fn add_plots(&self, section: &mut Section) {
        match &self.summary.sweep[..] {
            [_] => self.add_curves(section),
            [_, second] => {
                let has_few_curves = second.values.len() <= MOST_CURVES;
                if has_few_curves {
                    self.add_curves(section);
                }
                self.add_grid(section, !has_few_curves || !second.lists_opponents());
            }
            _ if self.summary.pairings.len() <= MOST_ROWS || !self.is_round_robin() => {
                let rows = self
                    .summary
                    .pairings
                    .iter()
                    .map(|one| (self.pairing_label(one), one.estimate()));
                self.add_win_rates(section, rows.collect());
            }
            _ => {}
        }
        self.add_differences(section);
        if self.is_round_robin() {
            self.add_cross_table(section);
        }
    }
}
