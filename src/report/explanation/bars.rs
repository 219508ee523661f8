//! A breakdown on the page: a table in which each figure has its dot and its interval drawn.
//!
//! The drawings are placed in percent and hold no text, so they fit a screen of any width.

use std::ops::RangeInclusive;

use super::breakdown::{Breakdown, Owner};
use crate::report::export::html_text;
use crate::report::plot::Plot;
use crate::stats::estimate::Estimate;
use crate::store::folder::slug;

/// The steps between the ticks of an axis, of which the smallest that will do is taken.
const STEPS: [f64; 10] = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0];
const MOST_STEPS: f64 = 6.0;

/// From values to places across a drawing.
struct Ruler {
    low: f64,
    high: f64,
    /// The distance between two ticks.
    step: f64,
}

impl Ruler {
    /// Shares run from 0 to 100%. Costs get a range that holds 0 and all intervals.
    fn of(breakdown: &Breakdown) -> Self {
        let mut low = 0.0_f64;
        let mut high = if breakdown.axis.is_rate { 1.0 } else { STEPS[0] };
        for estimate in breakdown.rows.iter().flat_map(|row| row.estimates.iter().flatten()) {
            let [from, to] = estimate.ends();
            low = low.min(from);
            high = high.max(to);
        }
        let step = STEPS.into_iter().find(|step| high - low <= MOST_STEPS * step);
        Self { low, high, step: step.unwrap_or(high - low) }
    }

    /// Each tick as a number of steps from 0.
    fn ticks(&self) -> RangeInclusive<i32> {
        (self.low / self.step).ceil() as i32..=(self.high / self.step).floor() as i32
    }

    fn value_at(&self, tick: i32) -> f64 {
        f64::from(tick) * self.step
    }

    fn place(&self, value: f64) -> String {
        format!("{:.2}%", 100.0 * (value - self.low) / (self.high - self.low))
    }
}

/// The class that gives an owner's marks their colour and shape.
fn class_of(owner: Owner) -> &'static str {
    match owner {
        Owner::Bot => "bot",
        Owner::Beside => "beside",
        Owner::Judge => "judge",
        Owner::Opponent => "opponent",
        Owner::Difference => "difference",
    }
}

fn drawing(breakdown: &Breakdown, ruler: &Ruler, estimate: Option<Estimate>) -> String {
    let mut svg = String::from("<svg aria-hidden=\"true\">");
    for value in ruler.ticks().map(|tick| ruler.value_at(tick)) {
        let class = if breakdown.axis.reference == Some(value) { "reference" } else { "grid" };
        let x = ruler.place(value);
        svg += &format!("<line class=\"{class}\" x1=\"{x}\" x2=\"{x}\" y2=\"100%\"/>");
    }
    if let Some(estimate) = estimate {
        let [low, high] = estimate.ends().map(|end| ruler.place(end));
        svg += &format!(
            "<line class=\"interval\" x1=\"{low}\" x2=\"{high}\" y1=\"50%\" y2=\"50%\"/>\
             <circle cx=\"{}\" cy=\"50%\" r=\"4\"/>",
            ruler.place(estimate.value)
        );
    }
    svg + "</svg>"
}

fn figures(breakdown: &Breakdown, estimate: Option<Estimate>) -> String {
    let Some(Estimate { value, ci95 }) = estimate else { return "<small>no case</small>".into() };
    let interval = ci95.map(|ends| breakdown.interval_cell(ends).to_string());
    let interval = interval.unwrap_or("too few cases".into());
    format!("<b>{}</b> <small>{interval}</small>", breakdown.value_cell(value))
}

fn axis(breakdown: &Breakdown, ruler: &Ruler) -> String {
    let mut labels = String::new();
    for tick in ruler.ticks() {
        let value = ruler.value_at(tick);
        let hundredths = (100.0 * value).round();
        let label = if breakdown.axis.is_rate {
            format!("{hundredths}%")
        } else {
            (hundredths / 100.0).to_string()
        };

        // A narrow screen has room only for every other label.
        let class = if tick % 2 == 0 { "major" } else { "minor" };
        let left = ruler.place(value);
        labels += &format!("<span class=\"{class}\" style=\"left:{left}\">{label}</span>");
    }
    format!(
        "<div class=\"axis\" aria-hidden=\"true\"><div>{labels}</div><p>{}</p></div>\n",
        html_text(&breakdown.axis.title)
    )
}

/// A link that holds its file, so that the page needs none beside it.
fn download(label: &str, file: &str, bytes: &[u8]) -> String {
    let mut encoded = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || b"-_.,=/:()".contains(&byte) {
            encoded.push(byte.into());
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    format!("<a download=\"{file}\" href=\"data:application/octet-stream,{encoded}\">{label}</a>")
}

fn downloads(breakdown: &Breakdown) -> String {
    let stem = slug(&breakdown.heading);
    let sheet = breakdown.sheet(|_| true);
    let links = [
        download("SVG", &format!("{stem}.svg"), breakdown.plot().svg().as_bytes()),
        download("CSV", &format!("{stem}.csv"), &sheet.csv()),
        download("LaTeX", &format!("{stem}.tex"), sheet.latex().as_bytes()),
    ];
    format!("<p class=\"save\">Save as {}</p>\n", links.join(" "))
}

/// Nothing if it has no rows.
pub fn figure(breakdown: &Breakdown) -> String {
    if breakdown.rows.is_empty() {
        return String::new();
    }
    let title = html_text(&breakdown.title);
    let ruler = Ruler::of(breakdown);
    let mut html = format!("<figure class=\"bars\"><figcaption>{title}</figcaption>\n");

    for row in &breakdown.rows {
        let unit =
            if row.count == 1 { breakdown.unit.trim_end_matches('s') } else { breakdown.unit };
        html += &format!(
            "<dl><dt>{} <small>{} {unit}</small></dt>\n",
            html_text(&row.label),
            row.count
        );
        for (column, &estimate) in breakdown.columns.iter().zip(&row.estimates) {
            html += &format!(
                "<dd class=\"{}\"><span class=\"who\" title=\"{name}\">{name}</span>{}\
                 <span class=\"figures\">{}</span></dd>\n",
                class_of(column.owner),
                drawing(breakdown, &ruler, estimate),
                figures(breakdown, estimate),
                name = html_text(&column.name),
            );
        }
        html += "</dl>\n";
    }
    html + &axis(breakdown, &ruler) + &downloads(breakdown) + "</figure>\n"
}
