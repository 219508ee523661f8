//! The figures that a step of a study found, as tables and plots.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::report::paper::{Chapter, PaperTable, Paragraph, Sentence};
use crate::report::plot::{Axis, Intervals, Printable};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::paper::words::counted;
use crate::stats::estimate::Estimate;

#[derive(Clone, Copy, Deserialize)]
pub struct StoredFigure {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(default)]
    is_rate: bool,
}

impl StoredFigure {
    fn decimals(self) -> usize {
        let Estimate { value, ci95 } = self.estimate;
        match value.abs() {
            _ if value.fract() == 0.0 && ci95.is_none_or(|ends| ends == [value; 2]) => 0,
            100.0.. => 0,
            1.0.. => 2,
            0.0 | 0.001.. => 3,
            _ => 6,
        }
    }

    pub fn value(self) -> Cell {
        let value = self.estimate.value;
        if self.is_rate { Cell::Rate(value) } else { Cell::Number(value, self.decimals()) }
    }

    pub fn interval(self) -> Cell {
        match self.estimate.ci95 {
            Some(ends) if self.is_rate => Cell::RateRange(ends),
            Some(ends) => Cell::Range(ends, self.decimals()),
            None => Cell::Empty,
        }
    }
}

/// The figures of one thing, such as a model, by what they measure.
type Measures = BTreeMap<String, StoredFigure>;

#[derive(Default)]
pub struct Step {
    pub name: String,
    /// The figures about the step as a whole.
    pub whole: Measures,
    pub items: BTreeMap<String, Measures>,
}

fn in_words(measure: &str) -> String {
    measure.replace('_', " ")
}

pub fn about_forfeits(forfeits: u64) -> Option<Sentence> {
    let deals = counted(forfeits, "forfeited deal");
    (forfeits > 0).then(|| format!("These results include {deals}.").into())
}

impl Step {
    /// Sorts figures that are named `step/measure` or `step/item/measure` into their steps.
    pub fn all(figures: BTreeMap<String, StoredFigure>) -> Vec<Self> {
        let mut steps = BTreeMap::<String, Self>::new();
        for (name, figure) in figures {
            let (step_name, rest) = name.split_once('/').unwrap_or((&name, &name));
            let step = steps.entry(step_name.into()).or_default();
            step.name = step_name.into();
            match rest.rsplit_once('/') {
                Some((item, measure)) => {
                    step.items.entry(item.into()).or_default().insert(measure.into(), figure)
                }
                None => step.whole.insert(rest.into(), figure),
            };
        }
        steps.into_values().collect()
    }

    /// What a paper calls it.
    pub fn name_in(&self, study: &str) -> String {
        format!("{study}/{}", self.name)
    }

    pub fn figure(&self, item: &str, measure: &str) -> Option<StoredFigure> {
        self.items.get(item)?.get(measure).copied()
    }

    pub fn has_measure(&self, measure: &str) -> bool {
        self.items.values().any(|measures| measures.contains_key(measure))
    }

    /// A figure about the whole step that counts something.
    pub fn count(&self, measure: &str) -> u64 {
        self.whole.get(measure).map_or(0, |figure| figure.estimate.value as u64)
    }

    pub fn forfeits(&self) -> u64 {
        self.count("forfeits")
    }

    pub fn about_whole(&self) -> Paragraph {
        let mut sentences = Vec::new();
        for (measure, figure) in &self.whole {
            let interval = match figure.interval() {
                Cell::Empty => String::new(),
                interval => format!(" (95%\u{a0}CI {interval})"),
            };
            let measure = in_words(measure);
            let value = figure.value();
            sentences.push(format!("The figure “{measure}” is {value}{interval}.").into());
        }
        sentences
    }

    /// A row for each of the items, which all have the same measures.
    fn table(&self, name: &str, items: &[&String]) -> PaperTable {
        let mut header = vec!["name".to_owned()];
        for measure in self.items[items[0]].keys() {
            header.push(in_words(measure));
            header.push(format!("{} 95%\u{a0}CI", in_words(measure)));
        }
        let mut rows = Vec::new();
        for &item in items {
            let mut row = row![item];
            for figure in self.items[item].values() {
                row.extend([figure.value(), figure.interval()]);
            }
            rows.push(row);
        }
        PaperTable::new("figures", format!("The figures of {name}."), Sheet::new(header, rows))
    }

    fn add_plot(&self, chapter: &mut Chapter, measure: &str) {
        let mut rows = Vec::new();
        for item in self.items.keys() {
            if let Some(figure) = self.figure(item, measure).filter(|figure| figure.is_rate) {
                rows.push((item.clone(), figure.estimate));
            }
        }
        if rows.len() < 2 {
            return;
        }
        let has_bars = rows.iter().any(|(_, estimate)| estimate.ci95.is_some());
        let bars = if has_bars { ", with 95% intervals" } else { "" };
        let caption = format!("The figure “{}” in {}{bars}.", in_words(measure), chapter.name);
        let plot = Intervals { axis: Axis::rate(in_words(measure)), rows };
        chapter.plot(measure, caption, Printable::Intervals(plot));
    }

    pub fn chapter(&self, name: &str) -> Chapter {
        let mut chapter = Chapter::new(name, format!("Step {name}"));
        chapter.results.push(self.about_whole());

        let mut alike = BTreeMap::<Vec<&String>, Vec<&String>>::new();
        for (item, measures) in &self.items {
            alike.entry(measures.keys().collect()).or_default().push(item);
        }
        for items in alike.values() {
            chapter.tables.push(self.table(name, items));
        }
        for measure in alike.keys().flatten().collect::<BTreeSet<_>>() {
            self.add_plot(&mut chapter, measure);
        }
        chapter
    }
}
