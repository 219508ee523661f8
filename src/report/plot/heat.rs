//! A grid of values: blue above the reference, orange below it.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Axis, COLOURS, Canvas, Drawn, FONT, INK, Plot, tidy, width_of, write};

pub struct HeatMap {
    pub value: Axis,
    /// A title, and a name for each row.
    pub rows: (String, Vec<String>),
    pub columns: (String, Vec<String>),
    /// Row by row.
    pub cells: Vec<Option<f64>>,
}

const CELL_HEIGHT: i32 = 24;

impl HeatMap {
    /// Figures are written in the cells only where those are wide enough.
    fn cell_width(&self) -> i32 {
        if self.columns.1.len() <= 20 { 48 } else { 18 }
    }

    fn has_upright_names(&self) -> bool {
        width_of(self.columns.1.iter()) as i32 > self.cell_width() + 10
    }

    /// Where the first cell begins.
    fn corner(&self) -> (i32, i32) {
        let names =
            if self.has_upright_names() { width_of(self.columns.1.iter()) as i32 } else { 24 };
        (width_of(self.rows.1.iter().chain([&self.rows.0])) as i32, 28 + names)
    }
}

fn shade(strength: f64) -> RGBColor {
    let full = COLOURS[usize::from(strength < 0.0)];
    let blend = |part: u8| (255.0 - (255.0 - f64::from(part)) * strength.abs()) as u8;
    RGBColor(blend(full.0), blend(full.1), blend(full.2))
}

impl Plot for HeatMap {
    fn size(&self) -> (u32, u32) {
        let (left, top) = self.corner();
        let grid = (self.cell_width() * self.columns.1.len() as i32).max(420);
        ((left + grid + 20) as u32, (top + CELL_HEIGHT * self.rows.1.len() as i32 + 64) as u32)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let ((left, top), width, centre) =
            (self.corner(), self.cell_width(), self.value.reference.unwrap_or(0.0));
        // A floor keeps mere noise in win rates from looking like a pattern.
        let least_reach = if self.value.is_rate { 0.1 } else { 1e-9 };
        let reach = self
            .cells
            .iter()
            .flatten()
            .fold(least_reach, |reach: f64, value| reach.max((value - centre).abs()));
        let figure = |value: f64| match value {
            _ if self.value.is_rate => format!("{:.1}", 100.0 * value),
            _ => format!(
                "{value:.*}",
                if reach < 0.1 {
                    3
                } else if reach < 10.0 {
                    2
                } else {
                    0
                }
            ),
        };
        write(canvas, &self.columns.0, (left, 14), HPos::Left, INK)?;
        write(canvas, &self.rows.0, (left - 8, top - 12), HPos::Right, COLOURS[7])?;
        for (x, name) in (left + width / 2..).step_by(width as usize).zip(&self.columns.1) {
            if self.has_upright_names() {
                let upright = FONT
                    .into_font()
                    .transform(FontTransform::Rotate270)
                    .color(&INK)
                    .pos(Pos::new(HPos::Left, VPos::Center));
                canvas.draw(&Text::new(tidy(name, super::LONGEST_NAME), (x, top - 6), upright))?;
            } else {
                write(canvas, name, (x, top - 12), HPos::Center, INK)?;
            }
        }
        let mut y = top;
        for (name, cells) in self.rows.1.iter().zip(self.cells.chunks(self.columns.1.len().max(1)))
        {
            write(canvas, name, (left - 8, y + CELL_HEIGHT / 2), HPos::Right, INK)?;
            for (x, value) in (left..)
                .step_by(width as usize)
                .zip(cells)
                .filter_map(|(x, value)| Some((x, (*value)?)))
            {
                let strength = (value - centre) / reach;
                canvas.draw(&Rectangle::new(
                    [(x, y), (x + width - 1, y + CELL_HEIGHT - 1)],
                    shade(strength).filled(),
                ))?;
                if width > 40 {
                    write(
                        canvas,
                        &figure(value),
                        (x + width / 2, y + CELL_HEIGHT / 2),
                        HPos::Center,
                        if strength.abs() > 0.75 { WHITE } else { INK },
                    )?;
                }
            }
            y += CELL_HEIGHT;
        }
        for step in 0..=20 {
            let (x, strength) = (left + 8 * step, f64::from(step - 10) / 10.0);
            canvas
                .draw(&Rectangle::new([(x, y + 14), (x + 8, y + 28)], shade(strength).filled()))?;
            if step % 10 == 0 {
                write(
                    canvas,
                    &figure(centre + strength * reach),
                    (x + 4, y + 42),
                    HPos::Center,
                    INK,
                )?;
            }
        }
        let unit = if self.value.is_rate { " (%)" } else { "" };
        write(
            canvas,
            &format!("{}{unit}", tidy(&self.value.title, 30)),
            (left + 180, y + 21),
            HPos::Left,
            INK,
        )
    }
}
