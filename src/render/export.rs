//! A table as CSV, Markdown, LaTeX and HTML. In each of them, text stays text.

use super::latex::characters;
use super::{Cell, Sheet};
use crate::tables::csv_out::{inert, line};

/// Text that HTML shows as it is.
pub fn html_text(text: &str) -> String {
    let escaped =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    escaped.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn markdown_text(text: &str) -> String {
    let marked = |c: char| if "\\`*_[]|~$".contains(c) { format!("\\{c}") } else { c.into() };
    html_text(text).chars().map(marked).collect()
}

/// pdflatex knows more letters with a package or two, so those that need one are left as they are.
fn latex_text(text: &str) -> String {
    let command = |character: char| characters::command(character).unwrap_or(character.into());
    text.chars().map(command).collect()
}

impl Cell {
    fn html(&self) -> String {
        let Self::Linked(parts) = self else { return html_text(&self.typeset()) };
        let part = |(text, anchor): &(String, Option<String>)| match anchor {
            Some(anchor) => format!("<a href=\"#{}\">{}</a>", html_text(anchor), html_text(text)),
            None => html_text(text),
        };
        parts.iter().map(part).collect()
    }

    /// The plain values for a program to read: two for an interval or a score.
    fn values(&self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![inert(text).into()],
            Self::Number(value, _) | Self::Rate(value) | Self::PValue(value) => {
                vec![format!("{value:?}")]
            }
            Self::RateRange(ends) | Self::Range(ends, _) => {
                ends.map(|end| format!("{end:?}")).into()
            }
            Self::Score(sides) => sides.map(|side| side.to_string()).into(),
            Self::Linked(_) => vec![inert(&self.to_string()).into()],
            Self::Count(_) | Self::Empty => vec![self.to_string()],
        }
    }
}

impl Sheet {
    fn shown_header(&self, escape: fn(&str) -> String) -> Vec<String> {
        self.header.iter().map(|name| escape(&Cell::from(name).to_string())).collect()
    }

    fn shown_rows(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(move |row| row.iter().map(|cell| escape(&cell.to_string())).collect())
    }

    /// For each column, `right` if it holds figures and `left` if not.
    fn aligned<'a>(&self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        (0..self.header.len())
            .map(|column| if self.is_numeric(column) { right } else { left })
            .collect()
    }

    /// What follows a column's name in each of the CSV columns that it becomes.
    fn csv_suffixes(&self, column: usize) -> &'static [&'static str] {
        for row in &self.rows {
            match row[column] {
                Cell::Score(_) => return &[" a", " b"],
                Cell::RateRange(_) | Cell::Range(..) => return &[" low", " high"],
                _ => {}
            }
        }
        &[""]
    }

    /// Unrounded, with rates as fractions and two columns for an interval or a score.
    pub fn csv(&self) -> Vec<u8> {
        let mut names = Vec::new();
        let mut widths = Vec::new();
        for (column, name) in self.header.iter().enumerate() {
            let suffixes = self.csv_suffixes(column);
            names.extend(suffixes.iter().map(|suffix| format!("{}{suffix}", inert(name))));
            widths.push(suffixes.len());
        }

        let mut text = line(names);
        for row in &self.rows {
            let mut fields = Vec::new();
            for (cell, &width) in row.iter().zip(&widths) {
                let mut values = cell.values();
                values.resize(width, String::new());
                fields.extend(values);
            }
            text.extend(line(fields));
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("| {} |\n", self.shown_header(markdown_text).join(" | "));
        text += &format!("| {} |\n", self.aligned("---", "---:").join(" | "));
        for row in self.shown_rows(markdown_text) {
            text += &format!("| {} |\n", row.join(" | "));
        }
        text
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let latex_row = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let columns = self.aligned("l", "r").concat();
        let header = latex_row(self.shown_header(latex_text));
        let rows: String = self.shown_rows(latex_text).map(latex_row).collect();
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\hline\n{header}\\hline\n\
             {rows}\\hline\n\\end{{tabular}}\n"
        )
    }

    pub fn html(&self) -> String {
        // Word keeps an alignment only if it stands in a cell's own tag.
        let sides = self.aligned("left", "right");
        let header = self.shown_header(html_text);
        let has_verdicts = header.iter().any(|heading| heading == "verdict");

        let mut html = String::from("<table>\n<tr>");
        for (heading, side) in header.iter().zip(&sides) {
            html += &format!("<th align=\"{side}\">{heading}</th>");
        }
        for row in &self.rows {
            html += "</tr>\n<tr>";
            for ((cell, side), heading) in row.iter().zip(&sides).zip(&header) {
                // A phone shows this in front of the cell.
                let label = if has_verdicts {
                    format!(" data-heading=\"{heading}\"")
                } else {
                    String::new()
                };
                html += &format!("<td align=\"{side}\"{label}>{}</td>", cell.html());
            }
        }
        html + "</tr>\n</table>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::row;

    #[test]
    fn a_name_stays_text_in_every_format() {
        let sheet = Sheet::new(
            ["bot", "95%"],
            [row!["=<b>|\\x_1&", Cell::RateRange([0.25, 0.5])], row!["[b]", Cell::Empty]],
        );
        assert_eq!(
            String::from_utf8(sheet.csv()).unwrap(),
            "bot,95% low,95% high\n'=<b>|\\x_1&,0.25,0.5\n[b],,\n"
        );
        assert!(sheet.markdown().contains(r"| =&lt;b&gt;\|\\x\_1&amp; | 25.0–50.0% |"));
        let name = r"=$<$b$>$$|$\textbackslash{}x\_1\&";
        assert!(sheet.latex().contains(&format!("{name} & 25.0--50.0\\% \\\\\n{{[}}b]")));
        assert_eq!(latex_text("é≥λ"), r"{\'{e}}$\geq$$\lambda$");
        assert!(sheet.html().contains(">=&lt;b&gt;|\\x_1&amp;</td>"));
    }
}
