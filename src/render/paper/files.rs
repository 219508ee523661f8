//! A paper as files: a text, table or plot in each, and a sample paper that inputs them all.

use std::collections::BTreeSet;

use super::floats::{MOST_WAITING_FLOATS, floats};
use super::word::WordPage;
use crate::render::references::Reference;
use crate::render::{Block, Layout, Paper, Paragraph, Plot, ResultTable, Section, latex};
use crate::store::Bundle;

pub const SAMPLE: &str = "sample.tex";
pub const WORD_PAGE: &str = "word.html";
/// The name of the BibTeX file. It is not `references`, which the user's own is likely to be.
const BIBLIOGRAPHY: &str = "schnap";

/// A heading of so many characters fits on a line.
const SHORT_HEADING: usize = 16;

/// Where a paper's files are kept until they are stored.
pub struct PaperFiles {
    pub bundle: Bundle,
    /// The file of each table, in the order of the sections.
    pub tables: Vec<String>,
    /// The characters that the LaTeX files show by their codes.
    pub unprintable: BTreeSet<char>,
}

struct Writer {
    layout: Layout,
    bundle: Bundle,
    sample: String,
    waiting_floats: usize,
    word: WordPage,
}

fn cite(sources: &[&Reference]) -> String {
    let keys: Vec<&str> = sources.iter().map(|source| source.key).collect();
    format!("~\\cite{{{}}}", keys.join(","))
}

impl Writer {
    /// Adds a LaTeX file, which the sample paper inputs. Returns its path.
    fn input(&mut self, stem: &str, latex: String) -> String {
        let path = format!("{stem}.tex");
        self.sample += &format!("\\input{{{path}}}\n");
        self.bundle.add(&path, latex);
        path
    }

    fn place_floats(&mut self) {
        if self.waiting_floats > 0 {
            self.sample += "\\clearpage\n";
        }
        self.waiting_floats = 0;
    }

    fn make_room_for(&mut self, floats: usize) {
        if self.waiting_floats + floats > MOST_WAITING_FLOATS {
            self.place_floats();
        }
        self.waiting_floats += floats;
    }

    fn heading(&mut self, level: &str, text: &str) {
        // LaTeX spreads a heading of several lines over the width, which a long name may not allow.
        let ragged = if text.len() > SHORT_HEADING { "\\protect\\raggedright " } else { "" };
        self.sample += &format!("\n\\{level}{{{ragged}{}}}\n", latex::prose(text));
        self.word.heading(text);
    }

    fn text(&mut self, start: &str, name: &str, paragraphs: &[Paragraph]) {
        let mut texts = Vec::new();
        for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
            let mut text = String::new();
            for sentence in paragraph {
                text += &(sentence.written(latex::prose, cite) + "\n");
            }
            // TeX then widens the spaces, rather than let a name stick out into the margin.
            texts.push(format!("\\begin{{sloppypar}}\n{text}\\end{{sloppypar}}\n"));
        }
        if !texts.is_empty() {
            let stem = self.bundle.free_stem("text", start, name);
            self.input(&stem, texts.join("\n"));
            self.word.paragraphs(paragraphs);
        }
    }

    fn table(&mut self, start: &str, table: &ResultTable) -> String {
        let stem = self.bundle.free_stem("tables", start, &table.name);
        let floats = floats(table, &stem.replace("tables/", "tab:"), self.layout);
        self.make_room_for(floats.len());
        self.word.table(table);

        let batches: Vec<String> = floats.chunks(MOST_WAITING_FLOATS).map(<[_]>::concat).collect();
        self.input(&stem, batches.join("\\clearpage\n"))
    }

    fn plot(&mut self, start: &str, name: &str, caption: &str, plot: &Plot) {
        let column = self.layout.column();
        let span = if plot.is_cramped(column.width) { self.layout.page() } else { column };
        let panels = plot.printed(span.width);
        for (part, drawing) in (1..).zip(&panels) {
            let mut caption = caption.to_owned();
            if panels.len() > 1 {
                caption += &format!(" Part {part} of {}.", panels.len());
            }
            let stem = self.bundle.free_stem("plots", start, name);
            self.bundle.add(format!("{stem}.pdf"), drawing.pdf());
            self.bundle.add(format!("{stem}.png"), drawing.png());
            self.word.figure(&format!("{stem}.png"), drawing, &caption);

            // Without a width, the plot keeps the size for which its text was made.
            let figure = format!(
                "\\includegraphics{{{stem}.pdf}}\n\\caption{{{}}}\\label{{{}}}\n",
                latex::prose(&caption),
                stem.replace("plots/", "fig:")
            );
            self.make_room_for(1);
            self.input(&stem, span.float("figure", &figure));
        }
    }

    /// Its sentences, then its tables, then its plots. Returns the files of the tables.
    fn section(&mut self, section: &Section) -> Vec<String> {
        self.heading("subsection", &section.title);
        let mut paragraphs = section.findings.clone();
        for block in &section.blocks {
            if let Block::Text(text) | Block::Listing(text) = block {
                paragraphs.push(vec![text.as_str().into()]);
            }
        }
        self.text(&section.name, "results", &paragraphs);

        let mut tables = Vec::new();
        for block in &section.blocks {
            if let Block::Table(table) = block {
                tables.push(self.table(&section.name, table));
            }
        }
        for block in &section.blocks {
            if let Block::Plot { name, caption, plot } = block {
                self.plot(&section.name, name, caption, plot);
            }
        }
        tables
    }

    fn bibliography(&mut self, references: &[&Reference]) {
        let entries: Vec<String> = references.iter().map(|work| work.bibtex()).collect();
        self.bundle.add(format!("{BIBLIOGRAPHY}.bib"), entries.join("\n"));
        // An empty list of references is an error in LaTeX.
        if !references.is_empty() {
            let style = self.layout.bibliography_style();
            self.sample += &format!("\n\\bibliographystyle{{{style}}}\n");
            self.sample += &format!("\\bibliography{{{BIBLIOGRAPHY}}}\n");
        }
    }
}

fn preamble(layout: Layout) -> String {
    let below_author = if layout == Layout::Lncs { "institute{Your university}" } else { "date{}" };
    format!(
        "% `schnap report --paper` writes this file anew each time. Edit a copy of it.\n\
         {}\n\\usepackage{{graphicx}}\n\n\\begin{{document}}\n\\title{{Schnapsen experiments}}\n\
         \\author{{Your name}}\n\\{below_author}\n\\maketitle\n",
        layout.document_class()
    )
}

impl Paper {
    /// `word_page` is the name for the page for Word.
    pub fn files(&self, word_page: &str) -> PaperFiles {
        let references = self.references();
        let mut writer = Writer {
            layout: self.layout,
            bundle: Bundle::default(),
            sample: preamble(self.layout),
            waiting_floats: 0,
            word: WordPage::new(references.clone()),
        };

        writer.heading("section", "Methods");
        writer.text("", "methods", &self.methods());
        if let Some(key) = &self.key {
            writer.table("", key);
        }
        writer.heading("section", "Results");
        let mut tables = Vec::new();
        for section in &self.sections {
            tables.extend(writer.section(section));
        }
        writer.place_floats();
        writer.bibliography(&references);

        let Writer { mut bundle, sample, word, .. } = writer;
        // The page for Word has all the text as it was before it became LaTeX.
        let page = word.finish();
        let unprintable = latex::unprintable(&page);
        bundle.add(SAMPLE, sample + "\\end{document}\n");
        bundle.add(word_page, page);
        PaperFiles { bundle, tables, unprintable }
    }
}
