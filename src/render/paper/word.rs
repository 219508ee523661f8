//! The paper as one web page, which Word opens and from which its parts can be copied.

use crate::render::drawing::Drawing;
use crate::render::references::Reference;
use crate::render::{Paragraph, ResultTable, html_text};

/// A web page counts 96 pixels to the inch, and a drawing 72 points.
const PIXELS_PER_POINT: f32 = 96.0 / 72.0;

const HEAD: &str = "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">
<title>Schnapsen experiments</title>
<style>
body { font: 11pt Cambria, Georgia, serif; max-width: 17cm; margin: 2em auto; }
table { border-collapse: collapse; font-size: 9pt; border-bottom: 1pt solid; }
th { border-top: 1pt solid; border-bottom: 0.5pt solid; }
th, td { padding: 1pt 4pt; vertical-align: top; overflow-wrap: anywhere; }
</style></head><body>\n";

pub struct WordPage {
    html: String,
    references: Vec<&'static Reference>,
    tables: usize,
    figures: usize,
}

impl WordPage {
    pub fn new(references: Vec<&'static Reference>) -> Self {
        Self { html: HEAD.into(), references, tables: 0, figures: 0 }
    }

    pub fn heading(&mut self, text: &str) {
        self.html += &format!("<h2>{}</h2>\n", html_text(text));
    }

    fn citation(&self, sources: &[&Reference]) -> String {
        let mut numbers = Vec::new();
        for (number, reference) in (1..).zip(&self.references) {
            if sources.contains(reference) {
                numbers.push(format!("{number}"));
            }
        }
        format!("&nbsp;[{}]", numbers.join(", "))
    }

    pub fn paragraphs(&mut self, paragraphs: &[Paragraph]) {
        for paragraph in paragraphs {
            let mut sentences = Vec::new();
            for sentence in paragraph {
                sentences.push(sentence.written(html_text, |sources| self.citation(sources)));
            }
            self.html += &format!("<p>{}</p>\n", sentences.join("\n"));
        }
    }

    pub fn table(&mut self, ResultTable { caption, sheet, .. }: &ResultTable) {
        self.tables += 1;
        self.html += &format!("<p><b>Table {}.</b> {}</p>\n", self.tables, html_text(caption));

        self.html += &sheet.html();
    }

    pub fn figure(&mut self, file: &str, drawing: &Drawing, caption: &str) {
        self.figures += 1;
        let caption = html_text(caption);
        self.html += &format!(
            "<p><img src=\"{file}\" width=\"{:.0}\" height=\"{:.0}\" alt=\"{caption}\"></p>\n\
             <p><b>Figure {}.</b> {caption}</p>\n",
            drawing.width * PIXELS_PER_POINT,
            drawing.height * PIXELS_PER_POINT,
            self.figures
        );
    }

    pub fn finish(mut self) -> String {
        if !self.references.is_empty() {
            self.heading("References");
        }
        for (number, reference) in (1..).zip(&self.references) {
            self.html += &format!("<p>[{number}] {}</p>\n", html_text(&reference.plain()));
        }
        self.html + "</body></html>\n"
    }
}
