//! A grid of values: blue above the reference, orange below it.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::draw::{
    BLUE, Canvas, Drawn, FONT, GREY, INK, LONGEST_NAME, ORANGE, tidy, width_of, write,
};
use super::{Axis, Plot, Printable};
use crate::learn::network::Network;

const CELL_HEIGHT: i32 = 24;
/// Only wide cells have their figure written in them.
const WIDE_CELL: i32 = 48;
const NARROW_CELL: i32 = 18;
const MOST_WIDE_COLUMNS: usize = 20;
const LEGEND_STEPS: i32 = 20;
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
pub(super) struct Shading {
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

    pub fn colour(&self, value: f64) -> RGBColor {
        let RGBColor(red, green, blue) = if value < self.centre { ORANGE } else { BLUE };
        let blend = |part: u8| (255.0 - (255.0 - f64::from(part)) * self.strength(value)) as u8;
        RGBColor(blend(red), blend(green), blend(blue))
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

    pub fn row_names(&self) -> &[String] {
        let (_, names) = &self.rows;
        names
    }

    pub fn column_names(&self) -> &[String] {
        let (_, names) = &self.columns;
        names
    }

    fn cell_width(&self) -> i32 {
        if self.column_names().len() <= MOST_WIDE_COLUMNS { WIDE_CELL } else { NARROW_CELL }
    }

    /// Column names that are wider than a cell are turned to read upwards.
    fn has_turned_names(&self) -> bool {
        width_of(self.column_names().iter()) as i32 > self.cell_width() + 10
    }

    fn left(&self) -> i32 {
        let (title, names) = &self.rows;
        width_of(names.iter().chain([title])) as i32
    }

    fn top(&self) -> i32 {
        let names = if self.has_turned_names() { width_of(self.column_names().iter()) } else { 24 };
        28 + names as i32
    }

    fn bottom(&self) -> i32 {
        self.top() + CELL_HEIGHT * self.row_names().len() as i32
    }

    fn draw_names(&self, canvas: &Canvas) -> Drawn {
        let left = self.left();
        let top = self.top();

        let (title, names) = &self.columns;
        write(canvas, title, (left, 14), HPos::Left, INK)?;
        for (column, name) in (0..).zip(names) {
            let x = left + column * self.cell_width() + self.cell_width() / 2;
            if self.has_turned_names() {
                let font = FONT.into_font().transform(FontTransform::Rotate270);
                let style = font.color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
                canvas.draw(&Text::new(tidy(name, LONGEST_NAME), (x, top - 6), style))?;
            } else {
                write(canvas, name, (x, top - 12), HPos::Center, INK)?;
            }
        }

        let (title, names) = &self.rows;
        write(canvas, title, (left - 8, top - 12), HPos::Right, GREY)?;
        for (row, name) in (0..).zip(names) {
            let y = top + row * CELL_HEIGHT + CELL_HEIGHT / 2;
            write(canvas, name, (left - 8, y), HPos::Right, INK)?;
        }
        Ok(())
    }

    fn draw_cells(&self, canvas: &Canvas, shading: &Shading) -> Drawn {
        let left = self.left();
        let top = self.top();
        let width = self.cell_width();
        let columns = self.column_names().len().max(1) as i32;

        for (index, cell) in (0..).zip(&self.cells) {
            let Some(value) = *cell else { continue };
            let x = left + index % columns * width;
            let y = top + index / columns * CELL_HEIGHT;
            let corners = [(x, y), (x + width - 1, y + CELL_HEIGHT - 1)];
            canvas.draw(&Rectangle::new(corners, shading.colour(value).filled()))?;

            if width == WIDE_CELL {
                let ink = if shading.strength(value) > 0.75 { WHITE } else { INK };
                let middle = (x + width / 2, y + CELL_HEIGHT / 2);
                write(canvas, &shading.figure(value), middle, HPos::Center, ink)?;
            }
        }
        Ok(())
    }

    fn draw_legend(&self, canvas: &Canvas, shading: &Shading) -> Drawn {
        let left = self.left();
        let y = self.bottom();
        let Range { start, end } = shading.range;

        for step in 0..=LEGEND_STEPS {
            let value = start + (end - start) * (f64::from(step) / f64::from(LEGEND_STEPS));
            let x = left + 8 * step;
            let corners = [(x, y + 14), (x + 8, y + 28)];
            canvas.draw(&Rectangle::new(corners, shading.colour(value).filled()))?;
            if step % (LEGEND_STEPS / 2) == 0 {
                write(canvas, &shading.figure(value), (x + 4, y + 42), HPos::Center, INK)?;
            }
        }

        let unit = if self.value.is_rate { " (%)" } else { "" };
        let title = tidy(&self.value.title, 30) + unit;
        write(canvas, &title, (left + 180, y + 21), HPos::Left, INK)
    }
}

impl Plot for HeatMap {
    fn printable(&self) -> Option<Printable> {
        Some(Printable::Heat(self.clone()))
    }

    fn size(&self) -> (u32, u32) {
        let grid_width = (self.cell_width() * self.column_names().len() as i32).max(420);
        ((self.left() + grid_width + 20) as u32, (self.bottom() + 64) as u32)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let shading = Shading::of(self);
        self.draw_names(canvas)?;
        self.draw_cells(canvas, &shading)?;
        self.draw_legend(canvas, &shading)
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
