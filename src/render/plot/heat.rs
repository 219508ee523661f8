//! A grid of values: blue above the reference, orange below it.

use std::ops::Range;

use crate::learn::Network;
use crate::render::drawing::{BLUE, Colour, ORANGE};
use crate::render::{Axis, Cell, Sheet, row};

const MOST_UNITS: usize = 64;

#[derive(Clone)]
pub struct HeatMap {
    pub value: Axis,
    /// A title, and a name for each row.
    pub rows: (String, Vec<String>),
    /// A title, and a name for each column.
    pub columns: (String, Vec<String>),
    /// Row by row.
    pub cells: Vec<Option<f64>>,
}

/// Turns values into colours and figures.
pub struct Shading {
    /// The value that is white.
    centre: f64,
    /// How far from the centre a value gets the full colour.
    reach: f64,
    /// The values that the legend shows.
    pub range: Range<f64>,
    is_rate: bool,
}

impl Shading {
    pub fn of(map: &HeatMap) -> Self {
        let values: Vec<f64> = map.cells.iter().flatten().copied().collect();
        let is_rate = map.value.is_rate;
        let centre = map.value.reference.unwrap_or(0.0);
        // A least reach keeps mere noise in win rates from looking like a pattern.
        let least_reach = if is_rate { 0.1 } else { 1e-9 };
        let reach = values.iter().map(|value| (value - centre).abs()).fold(least_reach, f64::max);
        let range = map.value.confine(centre - reach..centre + reach, &values);
        Self { centre, reach, range, is_rate }
    }

    /// From 0 for white to 1 for the full colour.
    pub fn strength(&self, value: f64) -> f64 {
        (value - self.centre).abs() / self.reach
    }

    pub fn colour(&self, value: f64) -> Colour {
        let Colour(red, green, blue) = if value < self.centre { ORANGE } else { BLUE };
        let blend = |part: u8| (255.0 - (255.0 - f64::from(part)) * self.strength(value)) as u8;
        Colour(blend(red), blend(green), blend(blue))
    }

    pub fn figure(&self, value: f64) -> String {
        if self.is_rate {
            format!("{:.1}", 100.0 * value)
        } else if !(0.005..1e5).contains(&self.reach) {
            format!("{value:.1e}")
        } else if self.reach < 0.1 {
            format!("{value:.3}")
        } else if self.reach < 10.0 {
            format!("{value:.2}")
        } else {
            format!("{value:.0}")
        }
    }
}

impl HeatMap {
    /// The weights from each of the named inputs to the first units of a network's first layer.
    pub fn of_first_layer(network: &Network, inputs: &[(usize, String)]) -> Self {
        let weights = network.layers()[0].weights();
        let units = weights.ncols().min(MOST_UNITS);
        let mut cells = Vec::new();
        for (input, _) in inputs {
            cells.extend((0..units).map(|unit| Some(f64::from(weights[(*input, unit)]))));
        }

        let unit_title = if network.layers().len() > 1 { "hidden unit" } else { "output" };
        Self {
            value: Axis::plain("weight"),
            rows: ("input".into(), inputs.iter().map(|(_, name)| name.clone()).collect()),
            columns: (unit_title.into(), (1..=units).map(|unit| unit.to_string()).collect()),
            cells,
        }
    }

    /// Its rates as a table.
    pub fn sheet(&self) -> Sheet {
        let (row_title, row_names) = &self.rows;
        let (column_title, column_names) = &self.columns;
        let mut rows = Vec::new();
        for (name, rates) in row_names.iter().zip(self.cells.chunks(column_names.len())) {
            let mut row = row![name];
            row.extend(rates.iter().map(|rate| Cell::from(rate.map(Cell::Rate))));
            rows.push(row);
        }
        let corner = format!("{row_title} \\ {column_title}");
        Sheet::new([&corner].into_iter().chain(column_names), rows)
    }

    pub fn row_names(&self) -> &[String] {
        let (_, names) = &self.rows;
        names
    }

    pub fn column_names(&self) -> &[String] {
        let (_, names) = &self.columns;
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_legend_of_a_share_has_no_negative_half() {
        let names = || ("title".to_owned(), vec!["name".to_owned()]);
        let map = HeatMap {
            value: Axis::rate("share"),
            rows: names(),
            columns: names(),
            cells: vec![Some(0.8)],
        };
        assert_eq!(Shading::of(&map).range, 0.0..0.8);
    }
}
