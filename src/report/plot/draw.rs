//! What all plots are drawn with: colours, text, and a frame with two axes.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, Scale};

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Scale, Scale>>;

pub const WIDTH: u32 = 820;
pub const FONT: (&str, u32) = ("sans-serif", 16);
pub const LONGEST_NAME: usize = 48;

pub const INK: RGBColor = RGBColor(0x1c, 0x21, 0x28);
pub const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xec);
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const ORANGE: RGBColor = RGBColor(213, 94, 0);
pub const GREY: RGBColor = RGBColor(140, 140, 140);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
pub const COLOURS: [RGBColor; 8] = [
    BLUE,
    ORANGE,
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    GREY,
];

/// A name without what XML cannot hold. A long one loses its middle.
pub fn tidy(text: &str, longest: usize) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, " ");
    let length = text.chars().count();
    if length <= longest {
        return text;
    }

    let start: String = text.chars().take(longest / 2).collect();
    let end: String = text.chars().skip(length - longest / 2 + 1).collect();
    format!("{start}…{end}")
}

/// The pixels that the longest of some names takes, with a gap.
pub fn width_of<'a>(names: impl Iterator<Item = &'a String>) -> u32 {
    let longest = names.map(|name| name.chars().count()).max().unwrap_or(0);
    // A character is about 7.5 pixels wide.
    longest.min(LONGEST_NAME) as u32 * 15 / 2 + 16
}

pub fn write(canvas: &Canvas, text: &str, at: (i32, i32), anchor: HPos, colour: RGBColor) -> Drawn {
    let style = FONT.into_font().color(&colour).pos(Pos::new(anchor, VPos::Center));
    canvas.draw(&Text::new(tidy(text, LONGEST_NAME), at, style))
}

/// Two axes, and the pixels that stay free beside them for names.
pub(super) struct Frame<'a> {
    pub x: &'a Axis,
    pub y: &'a Axis,
    pub across: Scale,
    pub up: Scale,
    pub left_margin: u32,
    pub right_margin: u32,
}

impl Frame<'_> {
    /// Draws the grid, the axes and their reference lines, and returns the chart to draw in.
    pub fn draw<'a, 'b>(self, canvas: &'a Canvas<'b>) -> Drawn<Chart<'a, 'b>> {
        let Self { x, y, across, up, left_margin, right_margin } = self;
        let mut y_labels_width = 0;
        if !up.ticks.is_empty() {
            y_labels_width = 70.max(24 + width_of(up.ticks.iter().map(|tick| &tick.label)));
        }

        let mut chart = ChartBuilder::on(canvas)
            .margin(10)
            .margin_left(left_margin)
            .margin_right(right_margin)
            .x_label_area_size(46)
            .y_label_area_size(y_labels_width)
            .build_cartesian_2d(across.clone(), up.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GREY)
            .label_style(FONT.into_font().color(&INK))
            .x_label_formatter(&|at| across.label_at(*at))
            .y_label_formatter(&|at| up.label_at(*at))
            .x_desc(tidy(&x.title, 90))
            .y_desc(tidy(&y.title, 50))
            .draw()?;

        if let Some(at) = x.reference {
            let line = [(at, up.range.start), (at, up.range.end)];
            chart.draw_series([PathElement::new(line, GREY)])?;
        }
        if let Some(at) = y.reference {
            let line = [(across.range.start, at), (across.range.end, at)];
            chart.draw_series([PathElement::new(line, GREY)])?;
        }
        Ok(chart)
    }
}
