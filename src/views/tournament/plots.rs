//! A tournament's plots.

use super::TournamentView;
use crate::render::plot::Scatter;
use crate::render::{Axis, HeatMap, Intervals, LinePlot, Plot, ResultTable, Section};
use crate::results::tournament::sweep::values_of;
use crate::results::{Pairing, Summary};
use crate::stats::Estimate;

/// The name of the plot of strength against time.
pub const LADDER: &str = "ladder";

/// With more pairings, a round robin shows them only in its cross table.
const MOST_ROWS: usize = 24;

/// A grid is drawn as curves too if it makes no more than these.
const MOST_CURVES: usize = 6;

/// The results over the first option of a sweep, for one value of the second.
pub struct Curve {
    pub opponent: String,
    second_value: Option<String>,
    pub points: Vec<(String, Estimate)>,
}

fn with_intervals(start: &str) -> String {
    format!("{start}, with 95% intervals.")
}

impl TournamentView<'_> {
    fn axis(&self) -> Axis {
        self.measure().axis(self.measure().noun())
    }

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
            let values = values_of(sweep, index);
            if index < count {
                let opponent = listed.get(1 + index).or(listed.last());
                curves.push(Curve {
                    opponent: opponent.copied().unwrap_or_default().into(),
                    second_value: values.get(1).map(|&value| value.into()),
                    points: Vec::new(),
                });
            }
            curves[index % count]
                .points
                .push((values[0].into(), pairing.measured(self.measure()).estimate()));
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
        let y = self.axis();
        let plot = LinePlot::over_each(Axis::plain(&first.option), y, series);
        section.plot("sweep", with_intervals(&self.whose_results()), Plot::Lines(plot));
    }

    /// The table is always added, and the plot if `is_drawn`.
    fn add_grid(&self, section: &mut Section, is_drawn: bool) {
        let [rows, columns] = &self.summary.sweep[..] else { return };
        let mut column_names = columns.values.clone();
        if columns.lists_opponents() {
            column_names = self.curves().into_iter().map(|curve| curve.opponent).collect();
        }
        let map = HeatMap {
            value: self.axis(),
            rows: (rows.option.clone(), rows.values.clone()),
            columns: (columns.option.clone(), column_names),
            cells: self
                .summary
                .pairings
                .iter()
                .map(|pairing| Some(pairing.measured(self.measure()).value))
                .collect(),
        };
        let caption = format!("{}.", self.whose_results());
        section
            .add(ResultTable::new("sweep", "The grid as a table.", map.sheet()).only_on_screen());
        if is_drawn {
            section.plot("grid", caption, Plot::Heat(map));
        }
    }

    /// What a pairing is called in a plot whose caption names an only opponent.
    fn pairing_label(&self, pairing: &Pairing) -> String {
        match self.only_opponent() {
            Some(_) => self.briefly(&pairing.a),
            None => format!("{} vs {}", self.briefly(&pairing.a), self.briefly(&pairing.b)),
        }
    }

    /// Draws a result for each pairing. Those against one opponent stand together, the best first.
    pub fn add_results(&self, section: &mut Section, results: impl Iterator<Item = Estimate>) {
        let pairings = &self.summary.pairings;
        let group = |pairing: &Pairing| pairings.iter().position(|first| first.b == pairing.b);
        let mut rows: Vec<_> = pairings
            .iter()
            .zip(results)
            .map(|(pairing, result)| (group(pairing), self.pairing_label(pairing), result))
            .collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.value.total_cmp(&a.2.value)));
        let rows = rows.into_iter().map(|(_, label, result)| (label, result)).collect();

        let whose = if self.only_opponent().is_some() { "" } else { "first bot's " };
        let axis = self.measure().axis(format!("{whose}{}", self.measure().noun()));
        let name = format!("{}s", self.measure().noun().replace(' ', "-"));
        section.plot(
            &name,
            with_intervals(&self.whose_results()),
            Plot::Intervals(Intervals { axis, rows }),
        );
    }

    /// Strength against CPU time: the result against the only opponent, or else the rating.
    pub fn add_ladder(&self, section: &mut Section) {
        let Summary { pairings, bots, .. } = self.summary;
        let (y, strengths): (Axis, Vec<(&String, Estimate)>) = match self.only_opponent() {
            Some(opponent) if pairings.len() > 1 => (
                self.measure().axis(format!("{} against {opponent}", self.measure().noun())),
                pairings
                    .iter()
                    .map(|one| (&one.a, one.measured(self.measure()).estimate()))
                    .collect(),
            ),
            _ => (
                Axis::plain("Elo, by wins"),
                bots.iter().filter_map(|bot| Some((&bot.name, bot.rating()?))).collect(),
            ),
        };
        let timed = |(bot, strength): (&String, Estimate)| {
            Some((self.briefly(bot), self.played.timing.microseconds(bot)?, strength))
        };
        let points: Vec<_> = strengths.into_iter().filter_map(timed).collect();
        if points.len() > 1 {
            let plot = Scatter { x: Axis::plain("µs of CPU time a move"), y, points };
            section.plot(LADDER, with_intervals("Strength against time"), Plot::Scatter(plot));
        }
    }

    fn add_differences(&self, section: &mut Section) {
        let differences = &self.summary.differences;
        let Some(first) = differences.first() else { return };
        let mut rows = Vec::new();
        for one in differences {
            rows.push((
                self.briefly(&one.bot),
                self.measure().gap_estimate(one.plain.difference, one.plain.test.ci95),
            ));
        }
        rows.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        let axis = Axis {
            reference: Some(0.0),
            ..Axis::plain(format!("difference in {}", self.measure().gap_unit()))
        };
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
                let result = pairing.measured(self.measure()).value;
                cells[a * bots.len() + b] = Some(result);
                cells[b * bots.len() + a] = Some(2.0 * self.measure().even() - result);
            }
        }
        let names: Vec<String> = bots.iter().map(|bot| self.called(&bot.name)).collect();
        let map = HeatMap {
            value: self.axis(),
            rows: ("bot".into(), names.clone()),
            columns: ("opponent".into(), names),
            cells,
        };
        let caption =
            format!("The {} of each row's bot against each column's.", self.measure().noun());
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
                let pairings = self.summary.pairings.iter();
                self.add_results(
                    section,
                    pairings.map(|one| one.measured(self.measure()).estimate()),
                );
            }
            _ => {}
        }
        self.add_differences(section);
        if self.is_round_robin() {
            self.add_cross_table(section);
        }
    }
}
