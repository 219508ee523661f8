//! A table as CSV, Markdown, LaTeX and HTML. In each of them, text stays text.

use super::sheet::{Cell, Sheet};
use crate::tables::csv_out::{inert, line};

pub fn html_text(text: &str) -> String {
    let escaped =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    escaped.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn markdown_text(text: &str) -> String {
    let marked = |c: char| if "\\`*_[]|~$".contains(c) { format!("\\{c}") } else { c.into() };
    html_text(text).chars().map(marked).collect()
}

fn latex_text(text: &str) -> String {
    let command = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // After a line break, these would be read as its argument.
        '[' | '*' => format!("{{{c}}}"),
        '–' => "--".into(),
        'µ' => "$\\mu$".into(),
        _ => c.into(),
    };
    text.chars().map(command).collect()
}

impl Cell {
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
            Self::Count(_) | Self::Empty => vec![self.to_string()],
        }
    }
}

impl Sheet {
    /// The header and the rows as they are shown.
    fn shown(&self, escape: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let header: Vec<Cell> = self.header.iter().map(Cell::from).collect();
        [&header]
            .into_iter()
            .chain(&self.rows)
            .map(|row| row.iter().map(|cell| escape(&cell.to_string())).collect())
            .collect()
    }

    fn aligned<'a>(&self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        (0..self.header.len())
            .map(|column| if self.is_numeric(column) { right } else { left })
            .collect()
    }

    /// Unrounded, with rates as fractions and two columns for an interval or a score.
    pub fn csv(&self) -> Vec<u8> {
        let suffixes = |column: usize| match self
            .rows
            .iter()
            .map(|row| &row[column])
            .find(|cell| cell.values().len() == 2)
        {
            Some(Cell::Score(_)) => &[" a", " b"][..],
            Some(_) => &[" low", " high"],
            None => &[""],
        };
        let suffixes: Vec<_> = (0..self.header.len()).map(suffixes).collect();
        let mut text = line(
            self.header
                .iter()
                .zip(&suffixes)
                .flat_map(|(name, ends)| ends.iter().map(|end| inert(name).into_owned() + end)),
        );
        for row in &self.rows {
            let padded = |(cell, ends): (&Cell, &&[&str])| {
                cell.values().into_iter().chain([String::new()]).take(ends.len())
            };
            text.extend(line(row.iter().zip(&suffixes).flat_map(padded)));
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<String> =
            self.shown(markdown_text).iter().map(|row| row.join(" | ")).collect();
        lines.insert(1, self.aligned("---", "---:").join(" | "));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let lines: Vec<String> =
            self.shown(latex_text).iter().map(|row| row.join(" & ") + " \\\\\n").collect();
        let columns = self.aligned("l", "r").concat();
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            lines[0],
            lines[1..].concat()
        )
    }

    pub fn html(&self) -> String {
        let classes = self.aligned("", " class=\"figure\"");
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            let cells: String = cells
                .iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"))
                .collect();
            format!("<tr>{cells}</tr>\n")
        };
        format!(
            "<table>\n{}</table>",
            self.shown(html_text).iter().enumerate().map(row).collect::<String>()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::sheet::row;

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
        assert!(
            sheet.latex().contains(
                "=\\textless{}b\\textgreater{}\\textbar{}\\textbackslash{}x\\_1\\& & 25.0--50.0\\% \\\\\n{[}b]"
            )
        );
        assert!(sheet.html().contains("<td>=&lt;b&gt;|\\x_1&amp;</td>"));
    }
}
