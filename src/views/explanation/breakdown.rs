//! The tables of an explanation. Each has a row for each case, and an estimate for each bot.

use super::sentences::{mistake_name, phase_name};
use crate::analysis::decisions::habits::Frequency;
use crate::analysis::{Cost, Explanation, Phase, Topic, WinRates};
use crate::render::{Axis, Cell, Comparison, Plot, Section, Sheet, row};
use crate::stats::Estimate;

/// Whose figures a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Bot,
    Beside,
    Judge,
    /// Only where the bot beside it is not its opponent.
    Opponent,
    Difference,
}

pub struct BreakdownColumn {
    pub name: String,
    pub owner: Owner,
}

pub struct BreakdownRow {
    pub label: String,
    /// How much the explained bot's figure rests on.
    pub count: u64,
    /// One for each column.
    pub estimates: Vec<Option<Estimate>>,
}

pub struct Breakdown {
    pub title: String,
    /// What the rows are.
    pub heading: String,
    /// What their counts count.
    pub unit: &'static str,
    pub axis: Axis,
    pub columns: Vec<BreakdownColumn>,
    pub rows: Vec<BreakdownRow>,
}

impl Breakdown {
    pub fn value_cell(&self, value: f64) -> Cell {
        if self.axis.is_rate { Cell::Rate(value) } else { Cell::Number(value, 3) }
    }

    pub fn interval_cell(&self, ends: [f64; 2]) -> Cell {
        if self.axis.is_rate { Cell::RateRange(ends) } else { Cell::Range(ends, 3) }
    }

    /// With an interval beside each column for which `has_interval` holds.
    pub fn sheet(&self, has_interval: impl Fn(Owner) -> bool) -> Sheet {
        let mut header = vec![self.heading.as_str(), self.unit];
        for column in &self.columns {
            header.push(&column.name);
            if has_interval(column.owner) {
                header.push("95% interval");
            }
        }

        let mut rows = Vec::new();
        for BreakdownRow { label, count, estimates } in &self.rows {
            let mut row = row![label, *count];
            for (column, estimate) in self.columns.iter().zip(estimates) {
                row.push(estimate.map(|it| self.value_cell(it.value)).into());
                if has_interval(column.owner) {
                    let ends = estimate.and_then(|it| it.ci95);
                    row.push(ends.map(|ends| self.interval_cell(ends)).into());
                }
            }
            rows.push(row);
        }
        Sheet::new(header, rows)
    }

    /// Adds it as a plot and as a table, if it has rows.
    pub fn add_to(&self, section: &mut Section) {
        if self.rows.is_empty() {
            return;
        }
        let rows = self.rows.iter().map(|row| (row.label.clone(), row.estimates.clone())).collect();
        let series = self.columns.iter().map(|column| column.name.clone()).collect();
        section.plot(
            &self.heading,
            format!("{}.", self.title),
            Plot::Comparison(Comparison { axis: self.axis.clone(), series, rows }),
        );
        section.table(&self.heading, "", self.sheet(|_| true));
        if self
            .rows
            .iter()
            .flat_map(|row| row.estimates.iter().flatten())
            .any(|it| it.ci95.is_none())
        {
            section.hint("A figure has no interval if too few different deals have such a case.");
        }
    }
}

fn column(name: &str, owner: Owner) -> BreakdownColumn {
    BreakdownColumn { name: name.into(), owner }
}

fn both_bots(explanation: &Explanation) -> Vec<BreakdownColumn> {
    vec![
        column(&explanation.profile.bot, Owner::Bot),
        column(&explanation.beside.bot, Owner::Beside),
    ]
}

fn topic_name(topic: Topic) -> &'static str {
    match topic {
        Topic::All => "all decisions",
        Topic::Phase(phase) => phase_name(phase),
        Topic::AfterClosing => "phase two, closed",
        Topic::AsLeader => "leading",
        Topic::AsFollower => "following",
        Topic::Kind(kind) => mistake_name(kind),
    }
}

fn of_costs(explanation: &Explanation, title: &str, heading: &str, costs: &[Cost]) -> Breakdown {
    let mut rows = Vec::new();
    for cost in costs {
        let other = explanation.beside.costs.lost(cost.topic);
        let difference = explanation.differences.lost(cost.topic);
        rows.push(BreakdownRow {
            label: topic_name(cost.topic).into(),
            count: cost.cases.unwrap_or_default(),
            estimates: vec![Some(cost.lost), Some(other), Some(difference)],
        });
    }

    let mut columns = both_bots(explanation);
    columns.push(column("difference", Owner::Difference));
    Breakdown {
        title: title.into(),
        heading: heading.into(),
        unit: "cases",
        axis: Axis { reference: Some(0.0), ..Axis::plain("game points lost a deal") },
        columns,
        rows,
    }
}

/// By phase and role, and then by kind of mistake with the costliest first.
pub fn costs(explanation: &Explanation) -> [Breakdown; 2] {
    let mut kinds = Vec::new();
    let mut others = Vec::new();
    for &cost in &explanation.profile.costs.0 {
        match cost.topic {
            Topic::Kind(_) => kinds.push(cost),
            Topic::Phase(Phase::One) | Topic::AfterClosing
                if explanation.conditions.starts_in_phase_two => {}
            _ => others.push(cost),
        }
    }

    // A kind that neither bot has shown would only be a row of zeros.
    let other_costs = &explanation.beside.costs;
    kinds.retain(|cost| cost.cases != Some(0) || other_costs.lost(cost.topic).value != 0.0);
    kinds.sort_by(|a, b| b.lost.value.total_cmp(&a.lost.value));
    [
        of_costs(explanation, "By phase, and by role", "decisions", &others),
        of_costs(explanation, "By kind of mistake", "mistake", &kinds),
    ]
}

pub fn habits(explanation: &Explanation) -> Breakdown {
    let mut columns = both_bots(explanation);
    if !explanation.is_beside_opponent {
        columns.push(column("opponent", Owner::Opponent));
    }
    columns.push(column("judge", Owner::Judge));

    let mut rows = Vec::new();
    for own in &explanation.profile.habits {
        let other = explanation.beside.habits.iter().find(|it| it.habit.name == own.habit.name);
        let frequency_of = |column: &BreakdownColumn| match column.owner {
            Owner::Bot => own.bot,
            Owner::Beside => other?.bot,
            Owner::Opponent => own.opponent,
            Owner::Judge => own.judge,
            Owner::Difference => None,
        };
        rows.push(BreakdownRow {
            label: own.habit.deed.into(),
            count: own.bot.map_or(0, |frequency| frequency.chances),
            estimates: columns.iter().map(|it| frequency_of(it).map(Frequency::estimate)).collect(),
        });
    }
    Breakdown {
        title: "How often each does it, given the chance".into(),
        heading: "habit".into(),
        unit: "chances",
        axis: Axis::rate("share of its chances"),
        columns,
        rows,
    }
}

fn of_win_rates(explanation: &Explanation, own: &WinRates, other: &WinRates) -> Breakdown {
    let mut rows = Vec::new();
    for (own, other) in own.groups.iter().zip(&other.groups) {
        if own.deals + other.deals > 0 {
            let estimates = vec![own.estimate(), other.estimate()];
            rows.push(BreakdownRow { label: own.group.clone(), count: own.deals, estimates });
        }
    }

    let heading = match own.trick {
        Some(trick) => format!("{} at trick {trick}", own.by),
        None => own.by.clone(),
    };
    Breakdown {
        title: format!("By {heading}"),
        heading,
        unit: "deals",
        axis: Axis::win_rate("deals won"),
        columns: both_bots(explanation),
        rows,
    }
}

/// One for each way of grouping the deals.
pub fn win_rates(explanation: &Explanation) -> Vec<Breakdown> {
    let pairs = explanation.profile.win_rates.iter().zip(&explanation.beside.win_rates);
    pairs.map(|(own, other)| of_win_rates(explanation, own, other)).collect()
}
