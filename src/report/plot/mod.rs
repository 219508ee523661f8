//! Plots as SVG, drawn with plotters. They need no fonts to make.

mod heat;
mod intervals;
mod lines;
mod model;
mod scatter;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::stats::estimate::Estimate;
pub use heat::HeatMap;
pub use intervals::Intervals;
pub use lines::{Lines, Series};
pub use model::TreePlot;
pub use scatter::Scatter;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const WIDTH: u32 = 820;
const FONT: (&str, u32) = ("sans-serif", 16);
const INK: RGBColor = RGBColor(0x1c, 0x21, 0x28);
const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xec);
/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

pub trait Plot {
    fn size(&self) -> (u32, u32);

    fn draw(&self, canvas: &Canvas) -> Drawn;

    fn svg(&self) -> String {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, self.size()).into_drawing_area();
        canvas
            .fill(&WHITE)
            .and_then(|()| self.draw(&canvas))
            .and_then(|()| canvas.present())
            .expect("memory takes any drawing");
        drop(canvas);
        svg
    }
}

/// What is measured along an axis.
#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    /// Whether values are fractions to be shown as percentages.
    pub is_rate: bool,
    /// A value to mark, such as 50%.
    pub reference: Option<f64>,
}

impl Axis {
    pub fn plain(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn rate(title: impl Into<String>) -> Self {
        Self { is_rate: true, ..Self::plain(title) }
    }

    pub fn win_rate(title: impl Into<String>) -> Self {
        Self { reference: Some(0.5), ..Self::rate(title) }
    }

    fn label(&self, value: f64) -> String {
        let digits = format!("{:.4}", if self.is_rate { 100.0 * value } else { value });
        let short = digits.trim_end_matches('0').trim_end_matches('.');
        format!(
            "{}{}",
            if short == "-0" { "0" } else { short },
            if self.is_rate { "%" } else { "" }
        )
    }

    /// A range that holds the values and the reference, with some room.
    fn range(&self, values: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
        let finite = values.chain(self.reference).filter(|value| value.is_finite());
        let (low, high) = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        let room = if high > low { 0.06 * (high - low) } else { 0.1 * high.abs().max(0.1) };
        low - room..high + room
    }
}

/// A name short enough for a margin, without what XML cannot hold.
fn tidy(text: &str, longest: usize) -> String {
    let characters: Vec<char> = text
        .chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect();
    if characters.len() <= longest {
        return characters.into_iter().collect();
    }
    characters[..longest / 2]
        .iter()
        .chain(&['…'])
        .chain(&characters[characters.len() - longest / 2 + 1..])
        .collect()
}

const LONGEST_NAME: usize = 48;

/// The pixels that the longest of some names takes.
fn width_of<'a>(names: impl Iterator<Item = &'a String>) -> u32 {
    names.map(|name| name.chars().count().min(LONGEST_NAME) as u32 * 15 / 2).max().unwrap_or(0) + 16
}

fn write(canvas: &Canvas, text: &str, at: (i32, i32), anchor: HPos, colour: RGBColor) -> Drawn {
    canvas.draw(&Text::new(
        tidy(text, LONGEST_NAME),
        at,
        FONT.into_font().color(&colour).pos(Pos::new(anchor, VPos::Center)),
    ))
}

type Chart<'a, 'b> = ChartContext<
    'a,
    SVGBackend<'b>,
    Cartesian2d<plotters::coord::types::RangedCoordf64, plotters::coord::types::RangedCoordf64>,
>;

/// Draws the grid and the axes. An axis without a title gets no figures, since its caller names its places.
fn frame(chart: &mut Chart, x: &Axis, y: &Axis, x_label: &dyn Fn(&f64) -> String) -> Drawn {
    let ticks = |axis: &Axis| if axis.title.is_empty() { 0 } else { 9 };
    let y_label = |value: &f64| y.label(*value);
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(COLOURS[7])
        .label_style(FONT.into_font().color(&INK));
    mesh.x_labels(ticks(x))
        .y_labels(ticks(y))
        .x_label_formatter(x_label)
        .y_label_formatter(&y_label);
    mesh.x_desc(tidy(&x.title, 90)).y_desc(tidy(&y.title, 50)).draw()?;
    let (across, up) = (chart.x_range(), chart.y_range());
    let marks = [
        x.reference.map(|at| [(at, up.start), (at, up.end)]),
        y.reference.map(|at| [(across.start, at), (across.end, at)]),
    ];
    chart
        .draw_series(
            marks
                .into_iter()
                .flatten()
                .map(|ends| PathElement::new(ends, COLOURS[7].stroke_width(1))),
        )
        .map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_no_data_is_too_little() {
        let name = || String::from("<script>&\u{1}");
        for count in [0, 1, 3] {
            let points = vec![Estimate::within(0.5, [0.5; 2]); count];
            let named: Vec<_> = points.iter().map(|&point| (name(), point)).collect();
            let series = vec![Series {
                name: name(),
                points: points.iter().map(|&point| (1.0, point)).collect(),
            }];
            let (x, y) = (Axis::plain(name()), Axis::win_rate(name()));
            for svg in [
                Intervals { axis: y.clone(), rows: named.clone() }.svg(),
                Lines { x: x.clone(), y: y.clone(), places: vec![name(); count], series }.svg(),
                Scatter {
                    x,
                    y: y.clone(),
                    points: named.into_iter().map(|(name, point)| (name, 0.0, point)).collect(),
                }
                .svg(),
                HeatMap {
                    value: y,
                    rows: (name(), vec![name(); count]),
                    columns: (name(), vec![name()]),
                    cells: vec![Some(0.5); count],
                }
                .svg(),
            ] {
                assert!(
                    svg.contains("&lt;script&gt;&amp; ")
                        && !svg.contains("<script")
                        && !svg.contains("NaN")
                );
            }
        }
    }
}
