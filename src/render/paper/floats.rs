//! A table that fits the page without being shrunk.
//!
//! As far as needed, its headings wrap, it spans both columns of the page, its texts wrap, and its
//! columns are shared out over several tables. A long table goes on in further ones.

use super::layout::Span;
use crate::render::latex::{breakable, count_lines, line, line_width, prose, widest_word};
use crate::render::{Layout, ResultTable, Sheet};

const BETWEEN_COLUMNS: f32 = 8.0;
/// A column of text is not squeezed below this width.
const NARROWEST_TEXT: f32 = 60.0;
/// A table spans both columns of the page rather than wrap texts that are narrower than this.
const WIDEST_IN_COLUMN: f32 = 100.0;
/// Figures are broken only if they are wider than this, which ordinary ones are not.
const WIDEST_FIGURE: f32 = 100.0;
/// With its headings and its caption, a table of so many lines fits on a page.
const MOST_LINES: usize = 34;
/// LaTeX gives up when too many floats wait for a place.
pub const MOST_WAITING_FLOATS: usize = 12;

const STYLE: &str = "\\fontsize{9}{11}\\selectfont\\setlength{\\tabcolsep}{4pt}\n";
const OUTER_RULE: &str = "\\noalign{\\kern2pt\\hrule height 0.8pt\\kern3pt}\n";
const INNER_RULE: &str = "\\noalign{\\kern2pt\\hrule\\kern3pt}\n";

struct Column {
    heading: String,
    cells: Vec<String>,
    is_numeric: bool,
    /// The width of its widest cell.
    content: f32,
}

impl Column {
    fn of(sheet: &Sheet, index: usize) -> Self {
        let cells: Vec<String> = sheet.rows.iter().map(|row| row[index].typeset()).collect();
        let content = cells.iter().map(|cell| line_width(cell)).fold(0.0, f32::max);
        let heading = sheet.header[index].clone();
        Self { heading, cells, is_numeric: sheet.is_numeric(index), content }
    }

    /// Its width if the heading wraps, and so do the texts that are wider than `limit`.
    fn width(&self, limit: f32) -> f32 {
        let limit = if self.is_numeric { limit.max(WIDEST_FIGURE) } else { limit };
        self.content.min(limit).max(widest_word(&self.heading).min(limit)).ceil()
    }

    /// A cell or the heading. `level` says which of its lines is level with the row: `t` or `b`.
    fn boxed(&self, text: &str, width: f32, level: char) -> String {
        if line_width(text) <= width {
            return line(text);
        }
        let side = if self.is_numeric { "raggedleft" } else { "raggedright" };
        let text = breakable(text, width);
        format!("\\parbox[{level}]{{{width}pt}}{{\\{side}\\strut {text}\\strut}}")
    }
}

/// Some columns, with a width for each.
struct Arrangement<'a> {
    columns: Vec<&'a Column>,
    widths: Vec<f32>,
}

impl<'a> Arrangement<'a> {
    fn new(columns: &[&'a Column], limit: f32) -> Self {
        let widths = columns.iter().map(|column| column.width(limit)).collect();
        Self { columns: columns.to_vec(), widths }
    }

    fn width(&self) -> f32 {
        self.widths.iter().sum::<f32>() + BETWEEN_COLUMNS * (self.widths.len() as f32 - 1.0)
    }

    /// Wraps as little as it can.
    fn within(columns: &[&'a Column], room: f32) -> Self {
        let mut limit = room;
        let mut arrangement = Self::new(columns, limit);
        while arrangement.width() > room && limit > NARROWEST_TEXT {
            limit = (limit - 2.0).max(NARROWEST_TEXT);
            arrangement = Self::new(columns, limit);
        }

        // The room that is left puts headings on one line, or else on two.
        for lines in [2.0, 1.0] {
            for (index, column) in columns.iter().enumerate() {
                let heading = line_width(&column.heading);
                let wanted = (heading / lines + widest_word(&column.heading) / 2.0).min(heading);
                let more = wanted.ceil() - arrangement.widths[index];
                if more > 0.0 && arrangement.width() + more <= room {
                    arrangement.widths[index] += more;
                }
            }
        }
        arrangement
    }

    fn row(&self, text_of: impl Fn(&Column) -> &str, level: char) -> String {
        let mut cells = Vec::new();
        for (column, &width) in self.columns.iter().zip(&self.widths) {
            cells.push(column.boxed(text_of(column), width, level));
        }
        cells.join(" & ") + " \\\\\n"
    }

    fn lines_of_row(&self, row: usize) -> usize {
        let columns = self.columns.iter().zip(&self.widths);
        columns.map(|(column, &width)| count_lines(&column.cells[row], width)).max().unwrap_or(1)
    }

    /// A `tabular` for each page that the rows fill.
    fn tabulars(&self, rows: usize) -> Vec<String> {
        let mut bodies = Vec::new();
        let mut body = String::new();
        let mut lines = 0;
        for row in 0..rows {
            let height = self.lines_of_row(row);
            if lines > 0 && lines + height > MOST_LINES {
                bodies.push(std::mem::take(&mut body));
                lines = 0;
            }
            body += &self.row(|column| &column.cells[row], 't');
            lines += height;
        }
        bodies.push(body);

        let side = |column: &&Column| if column.is_numeric { 'r' } else { 'l' };
        let sides: String = self.columns.iter().map(side).collect();
        let headings = self.row(|column| &column.heading, 'b');
        let tabular = |body: &String| {
            format!(
                "\\begin{{tabular}}{{@{{}}{sides}@{{}}}}\n{OUTER_RULE}{headings}{INNER_RULE}{body}\
                 {OUTER_RULE}\\end{{tabular}}\n"
            )
        };
        bodies.iter().map(tabular).collect()
    }
}

/// Shares the columns out over as few tables as hold them. Each has the naming columns.
fn groups<'a>(columns: &[&'a Column], naming: usize, room: f32) -> Vec<Vec<&'a Column>> {
    let (names, others) = columns.split_at(naming.min(columns.len()));
    let mut groups = Vec::new();
    let mut group = names.to_vec();
    for &column in others {
        group.push(column);
        let is_too_wide = Arrangement::new(&group, NARROWEST_TEXT).width() > room;
        if is_too_wide && group.len() > names.len() + 1 {
            // An interval stays with the figure before it.
            let is_interval = column.heading.contains("95%") && group.len() > names.len() + 2;
            let moved = group.split_off(group.len() - if is_interval { 2 } else { 1 });
            groups.push(group);
            group = [names, &moved].concat();
        }
    }
    groups.push(group);
    groups
}

fn span_for(columns: &[&Column], layout: Layout) -> Span {
    let hardly_wrapped = Arrangement::new(columns, WIDEST_IN_COLUMN).width();
    if hardly_wrapped <= layout.column().width { layout.column() } else { layout.page() }
}

/// One float with the table's caption and `label`, and more if the table does not fit in one.
pub fn floats(table: &ResultTable, label: &str, layout: Layout) -> Vec<String> {
    let sheet = &table.sheet;
    let columns: Vec<Column> = (0..sheet.header.len()).map(|at| Column::of(sheet, at)).collect();
    let columns: Vec<&Column> = columns.iter().collect();
    let span = span_for(&columns, layout);

    let mut floats = Vec::new();
    for group in groups(&columns, table.naming_columns(), span.width) {
        for tabular in Arrangement::within(&group, span.width).tabulars(sheet.rows.len()) {
            let caption = if floats.is_empty() {
                format!("\\caption{{{}}}\\label{{{label}}}\n", prose(&table.caption))
            } else {
                format!("\\caption{{Table~\\ref{{{label}}}, continued.}}\n")
            };
            floats.push(span.float("table", &format!("{caption}\\smallskip\n{STYLE}{tabular}")));
        }
    }
    floats
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::{Cell, row};

    fn floats_of(name: &str, figures: usize, rows: usize, layout: Layout) -> Vec<String> {
        let mut header = vec!["bot"];
        header.resize(1 + figures, "win rate");
        let mut row = row![name];
        row.resize(1 + figures, Cell::Rate(-0.5));
        floats(
            &ResultTable::new("t", "Wins.", Sheet::new(header, vec![row; rows])),
            "tab:t",
            layout,
        )
    }

    #[test]
    fn a_table_takes_no_more_room_than_it_needs() {
        let [small] = &floats_of("rand", 2, 1, Layout::TwoColumn)[..] else { panic!() };
        assert!(small.starts_with("\\begin{table}") && !small.contains("parbox"));
        assert!(small.contains(r"rand & $-$50.0\% & $-$50.0\% \\"));

        let [wide] = &floats_of("rand", 8, 1, Layout::TwoColumn)[..] else { panic!() };
        assert!(wide.starts_with("\\begin{table*}"));
        let [wrapped] = &floats_of(&"x".repeat(99), 2, 1, Layout::Lncs)[..] else { panic!() };
        assert!(wrapped.contains("parbox") && wrapped.contains("allowbreak"));
    }

    #[test]
    fn a_table_that_cannot_fit_goes_on_in_others_and_loses_no_cell() {
        let floats = floats_of("rand", 12, 40, Layout::Lncs);
        assert_eq!(floats.len(), 4);
        assert_eq!(floats.concat().matches("50.0").count(), 12 * 40);
        assert_eq!(floats.concat().matches("rand &").count(), 2 * 40);
    }
}
