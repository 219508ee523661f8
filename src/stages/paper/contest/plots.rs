//! A tournament's plots.

use super::sentences::points;
use super::{Contest, values_of};
use crate::report::paper::Chapter;
use crate::report::plot::{Axis, HeatMap, Intervals, LinePlot, Printable};
use crate::stages::tournament::summary::Pairing;
use crate::stats::estimate::Estimate;

/// A plot with more rows than this says less than the table does.
const MOST_ROWS: usize = 24;
const MOST_IN_CROSS_TABLE: usize = 20;
/// A grid is drawn as curves too if it makes no more than these.
const MOST_CURVES: usize = 6;

/// The win rates over the first option of a sweep, for one value of the second.
pub struct Curve {
    pub opponent: String,
    second_value: Option<String>,
    pub points: Vec<(String, Estimate)>,
}

impl Contest<'_> {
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

    fn with_intervals(&self, start: &str) -> String {
        format!("{start}, with 95% intervals. {}", self.conditions())
    }

    fn add_curves(&self, chapter: &mut Chapter) {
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
        chapter.plot("sweep", self.with_intervals(&self.whose_win_rates()), Printable::Lines(plot));
    }

    fn add_grid(&self, chapter: &mut Chapter) {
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
        let caption = format!("{}. {}", self.whose_win_rates(), self.conditions());
        chapter.plot("grid", caption, Printable::Heat(map));
    }

    /// What a pairing is called in a plot whose caption names an only opponent.
    pub fn pairing_label(&self, pairing: &Pairing) -> String {
        match self.only_opponent() {
            Some(_) => self.called(&pairing.a),
            None => format!("{} vs {}", self.called(&pairing.a), self.called(&pairing.b)),
        }
    }

    fn add_win_rates(&self, chapter: &mut Chapter) {
        let pairings = self.summary.pairings.iter();
        let rows = pairings.map(|pairing| (self.pairing_label(pairing), pairing.estimate()));
        let title =
            if self.only_opponent().is_some() { "win rate" } else { "first bot's win rate" };
        let plot =
            Printable::Intervals(Intervals { axis: Axis::win_rate(title), rows: rows.collect() });
        chapter.plot("win-rates", self.with_intervals(&self.whose_win_rates()), plot);
    }

    fn add_differences(&self, chapter: &mut Chapter) {
        let differences = &self.summary.differences;
        let Some(first) = differences.first().filter(|_| differences.len() <= MOST_ROWS) else {
            return;
        };
        let mut rows = Vec::new();
        for one in differences {
            let estimate =
                Estimate::within(points(one.plain.difference), one.plain.ci95.map(points));
            rows.push((self.briefly(&one.bot), estimate));
        }
        let axis = Axis { reference: Some(0.0), ..Axis::plain("difference in percentage points") };
        let caption = self.with_intervals(&self.about_differences(first));
        chapter.plot("differences", caption, Printable::Intervals(Intervals { axis, rows }));
    }

    fn add_round_robin(&self, chapter: &mut Chapter) {
        let bots = self.by_rating();
        let rows = bots.iter().map(|bot| (self.called(&bot.name), bot.rating())).collect();
        let plot = Printable::Intervals(Intervals { axis: Axis::plain("Elo"), rows });
        chapter.plot("elo", self.with_intervals("Elo ratings"), plot);
        if bots.len() > MOST_IN_CROSS_TABLE {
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
        let caption = format!("{}. {}", self.whose_win_rates(), self.conditions());
        chapter.plot("cross-table", caption, Printable::Heat(map));
    }

    pub(super) fn add_plots(&self, chapter: &mut Chapter) {
        match &self.summary.sweep[..] {
            [_] => self.add_curves(chapter),
            [_, second] => {
                let has_few_curves = second.values.len() <= MOST_CURVES;
                if has_few_curves {
                    self.add_curves(chapter);
                }
                if !has_few_curves || !second.lists_opponents() {
                    self.add_grid(chapter);
                }
            }
            _ if self.summary.pairings.len() <= MOST_ROWS || !self.is_round_robin() => {
                self.add_win_rates(chapter);
            }
            _ => {}
        }
        self.add_differences(chapter);
        if self.is_round_robin() {
            self.add_round_robin(chapter);
        }
    }
}
