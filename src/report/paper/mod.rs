//! Tables, plots and sentences that are ready for a paper, in LaTeX and for Word.

mod columns;
mod files;
pub(super) mod latex;
mod layout;
pub mod references;
mod sentence;
mod word;

pub use files::{PaperFiles, SAMPLE, WORD_PAGE};
pub use layout::Layout;
use references::Reference;
pub use sentence::{Paragraph, Sentence};

use super::page::{Block, Section};
use super::plot::Printable;
use super::sheet::Sheet;

pub struct PaperTable {
    /// The end of its file's name.
    pub name: String,
    pub caption: String,
    pub sheet: Sheet,
    /// How many of the first columns say what a row is about. They are always shown.
    pub naming_columns: usize,
    /// The headings of the columns that are shown only if the user chooses them.
    pub on_request: Vec<String>,
    pub notes: Vec<ColumnNote>,
}

/// A sentence that the caption gets if a certain column is shown.
pub struct ColumnNote {
    pub heading: &'static str,
    pub text: String,
}

impl PaperTable {
    /// A table whose first column names its rows.
    pub fn new(name: &str, caption: impl Into<String>, sheet: Sheet) -> Self {
        Self {
            name: name.into(),
            caption: caption.into(),
            sheet: sheet.without_empty_columns(),
            naming_columns: 1,
            on_request: Vec::new(),
            notes: Vec::new(),
        }
    }
}

pub struct PaperPlot {
    /// The end of its files' names.
    pub name: String,
    pub caption: String,
    pub plot: Printable,
}

/// All that a paper says of one tournament, ranking, model or study.
#[derive(Default)]
pub struct Chapter {
    /// The start of its files' names.
    pub name: String,
    pub title: String,
    /// How it was made.
    pub setup: Paragraph,
    /// What the bots in it do. A sentence that several chapters have is written once.
    pub players: Paragraph,
    /// How its figures are computed. Here too, no sentence is written twice.
    pub statistics: Paragraph,
    pub results: Vec<Paragraph>,
    pub tables: Vec<PaperTable>,
    pub plots: Vec<PaperPlot>,
}

impl Chapter {
    pub fn new(name: &str, title: impl Into<String>) -> Self {
        Self { name: name.into(), title: title.into(), ..Self::default() }
    }

    pub fn plot(&mut self, name: &str, caption: impl Into<String>, plot: Printable) {
        self.plots.push(PaperPlot { name: name.into(), caption: caption.into(), plot });
    }

    /// A chapter with the texts, tables and plots of a page's section.
    pub fn of_section(section: Section) -> Self {
        let mut chapter = Self::new(&section.name, section.title);
        for block in section.blocks {
            match block {
                Block::Text(text) | Block::Listing(text) => chapter.results.push(vec![text.into()]),
                Block::Table { name, caption, sheet } => {
                    chapter.tables.push(PaperTable::new(&name, caption, sheet));
                }
                Block::Picture { name, caption, printable: Some(plot), .. } => {
                    chapter.plot(&name, caption, plot);
                }
                Block::Picture { printable: None, .. } => {}
            }
        }
        chapter
    }
}

pub struct Paper {
    pub layout: Layout,
    pub chapters: Vec<Chapter>,
    /// What the bots' short labels stand for.
    pub key: Option<PaperTable>,
}

impl Paper {
    /// What was done, then what the bots do, then the statistics.
    pub fn methods(&self) -> Vec<Paragraph> {
        let mut paragraphs: Vec<Paragraph> = Vec::new();
        let mut players = Vec::new();
        let mut statistics = Vec::new();
        for chapter in &self.chapters {
            paragraphs.push(chapter.setup.clone());
            sentence::add_new(&mut players, &chapter.players);
            sentence::add_new(&mut statistics, &chapter.statistics);
        }
        paragraphs.extend([players, statistics]);
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs
    }

    /// The works that it cites, in the order in which it first does.
    fn references(&self) -> Vec<&'static Reference> {
        let mut cited = Vec::new();
        for sentence in self.methods().iter().flatten() {
            sentence::add_new(&mut cited, &sentence.sources);
        }
        cited
    }
}
