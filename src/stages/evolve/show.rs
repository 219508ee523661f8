//! An evolution as a plot and a table.

use super::Evolved;
use crate::features::Model;
use crate::learn::evolution::Fitness;
use crate::report::page::Section;
use crate::report::plot::{Axis, LinePlot, Series};
use crate::report::sheet::{Cell, Sheet, row};

pub fn show_fitness(history: &[Fitness], section: &mut Section) {
    let mut best = Series { name: "best".into(), points: Vec::new() };
    let mut mean = Series { name: "mean".into(), points: Vec::new() };
    for (index, fitness) in history.iter().enumerate() {
        let generation = (index + 1) as f64;
        best.points.push((generation, fitness.best.into()));
        mean.points.push((generation, fitness.mean.into()));
    }
    let plot = LinePlot {
        x: Axis::plain("generation"),
        y: Axis::win_rate("wins against the default"),
        places: Vec::new(),
        series: vec![best, mean],
    };
    let caption = "Fitness while evolving. The best is partly the luckiest, so it overstates.";
    section.plot("fitness", caption, &plot);
}

/// The name and the weight of each column of an evolved model.
pub fn weights(model: &Model) -> Vec<(&String, f64)> {
    let mut named = Vec::new();
    if let Some(network) = model.skill.network() {
        for (column, &weight) in model.columns.iter().zip(network.layers()[0].weights().column(0)) {
            named.push((&column.name, weight.into()));
        }
    }
    named
}

impl Evolved {
    pub fn show(&self, section: &mut Section) {
        show_fitness(&self.fitness, section);
        let weights = weights(&self.model);
        let rows = weights.into_iter().map(|(name, weight)| row![name, Cell::Number(weight, 2)]);
        section.table(
            "weights",
            "The evolved evaluation.",
            Sheet::new(["feature", "weight"], rows),
        );
        if let Some(test) = &self.test {
            test.summary.body.show(&test.timing, section, false);
        }
    }
}
