//! A paper as files: a text, table or plot in each, and a sample paper that inputs them all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::latex::table::{self, MOST_WAITING_FLOATS};
use super::references::Reference;
use super::word::WordPage;
use super::{Chapter, Layout, Paper, PaperPlot, PaperTable, Paragraph, latex};
use crate::error::Result;
use crate::report::plot::Printed;
use crate::store::folder::{Folder, slug};
use crate::store::staged::Staged;
use crate::store::{digest, walk};

pub const SAMPLE: &str = "sample.tex";
pub const WORD_PAGE: &str = "word.html";
/// The name of the BibTeX file. It is not `references`, which the user's own is likely to be.
const BIBLIOGRAPHY: &str = "schnap";
/// Has the digest of each file, so that a later run can tell them from the user's own.
const RECEIPT: &str = ".schnap-paper.json";
/// A heading of so many characters fits on a line.
const SHORT_HEADING: usize = 16;
const FOLDERS: [&str; 3] = ["text", "tables", "plots"];

/// Where a paper's files are kept until they are stored.
pub struct PaperFiles {
    /// By their paths from the paper's folder.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// The file of each table, in the order of the chapters.
    pub tables: Vec<String>,
    /// The characters that the LaTeX files show by their codes.
    pub unprintable: BTreeSet<char>,
}

struct Writer {
    layout: Layout,
    contents: BTreeMap<String, Vec<u8>>,
    /// The names given out, in lower case, because some disks ignore case.
    taken: BTreeSet<String>,
    sample: String,
    waiting_floats: usize,
    word: WordPage,
}

fn cite(sources: &[&Reference]) -> String {
    let keys: Vec<&str> = sources.iter().map(|source| source.key).collect();
    format!("~\\cite{{{}}}", keys.join(","))
}

impl Writer {
    /// A name without folder or ending, which no other file in that folder has.
    fn free_stem(&mut self, folder: &str, wanted: &str) -> String {
        let mut stem = wanted.to_owned();
        let mut copy = 1;
        while !self.taken.insert(format!("{folder}/{}", stem.to_lowercase())) {
            copy += 1;
            stem = format!("{wanted}-{copy}");
        }
        stem
    }

    /// Adds a LaTeX file, which the sample paper inputs. Returns its path.
    fn input(&mut self, folder: &str, stem: &str, latex: String) -> String {
        let path = format!("{folder}/{stem}.tex");
        self.sample += &format!("\\input{{{path}}}\n");
        self.contents.insert(path.clone(), latex.into_bytes());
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

    fn text(&mut self, name: &str, paragraphs: &[Paragraph]) {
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
            let stem = self.free_stem("text", name);
            self.input("text", &stem, texts.join("\n"));
            self.word.paragraphs(paragraphs);
        }
    }

    fn table(&mut self, name: &str, table: &PaperTable) -> String {
        let stem = self.free_stem("tables", name);
        let floats = table::floats(table, &format!("tab:{stem}"), self.layout);
        self.make_room_for(floats.len());
        self.word.table(table);

        let batches: Vec<String> = floats.chunks(MOST_WAITING_FLOATS).map(<[_]>::concat).collect();
        self.input("tables", &stem, batches.join("\\clearpage\n"))
    }

    fn plot(&mut self, name: &str, PaperPlot { caption, plot, .. }: &PaperPlot) {
        let column = self.layout.column();
        let span = if plot.is_cramped(column.width) { self.layout.page() } else { column };
        let Printed { drawing, omission } = plot.print(span.width);
        let caption = match omission {
            Some(omission) => format!("{caption} {omission}"),
            None => caption.clone(),
        };

        let stem = self.free_stem("plots", name);
        self.contents.insert(format!("plots/{stem}.pdf"), drawing.pdf());
        self.contents.insert(format!("plots/{stem}.png"), drawing.png());
        self.word.figure(&format!("plots/{stem}.png"), &drawing, &caption);

        // Without a width, the plot keeps the size for which its text was made.
        let figure = format!(
            "\\includegraphics{{plots/{stem}.pdf}}\n\\caption{{{}}}\\label{{fig:{stem}}}\n",
            latex::prose(&caption)
        );
        self.make_room_for(1);
        self.input("plots", &stem, span.float("figure", &figure));
    }

    /// Returns the files of its tables.
    fn chapter(&mut self, chapter: &Chapter) -> Vec<String> {
        let start = slug(&chapter.name);
        self.heading("subsection", &chapter.title);
        self.text(&format!("{start}-results"), &chapter.results);

        let mut tables = Vec::new();
        for table in &chapter.tables {
            tables.push(self.table(&format!("{start}-{}", slug(&table.name)), table));
        }
        for plot in &chapter.plots {
            self.plot(&format!("{start}-{}", slug(&plot.name)), plot);
        }
        tables
    }

    fn bibliography(&mut self, references: &[&Reference]) {
        let entries: Vec<String> = references.iter().map(|work| work.bibtex()).collect();
        self.contents.insert(format!("{BIBLIOGRAPHY}.bib"), entries.join("\n").into_bytes());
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
            contents: BTreeMap::new(),
            taken: BTreeSet::new(),
            sample: preamble(self.layout),
            waiting_floats: 0,
            word: WordPage::new(references.clone()),
        };

        writer.heading("section", "Methods");
        writer.text("methods", &self.methods());
        if let Some(key) = &self.key {
            writer.table(&key.name, key);
        }
        writer.heading("section", "Results");
        let mut tables = Vec::new();
        for chapter in &self.chapters {
            tables.extend(writer.chapter(chapter));
        }
        writer.place_floats();
        writer.bibliography(&references);

        let Writer { mut contents, sample, word, .. } = writer;
        // The page for Word has all the text as it was before it became LaTeX.
        let page = word.finish();
        let unprintable = latex::unprintable(&page);
        contents.insert(SAMPLE.into(), (sample + "\\end{document}\n").into_bytes());
        contents.insert(word_page.into(), page.into_bytes());
        PaperFiles { contents, tables, unprintable }
    }
}

impl PaperFiles {
    /// Writes the files into `place`, and returns how many old ones went to the backups.
    ///
    /// Those are the ones that it replaces, and those of an earlier paper that this one does not
    /// have: their short labels may mean other bots than the new key says.
    pub fn store(&self, folder: &Folder, place: &Path) -> Result<usize> {
        let receipt = fs::read(place.join(RECEIPT)).unwrap_or_default();
        let earlier: BTreeMap<String, String> =
            serde_json::from_slice(&receipt).unwrap_or_default();

        let mut backups = 0;
        let mut digests = BTreeMap::new();
        for (name, bytes) in &self.contents {
            let file = Staged::holding(place.join(name), bytes)?;
            let is_ours = |old: &Path| {
                digest::of_file(old).is_ok_and(|found| earlier.get(name) == Some(&found))
            };
            backups += usize::from(folder.replace_known(vec![file], is_ours)?.is_some());
            digests.insert(name, digest::of_bytes(bytes));
        }

        // Some disks keep the old name of a file that is replaced by one in another letter case.
        let written: BTreeSet<String> = digests.keys().map(|name| name.to_lowercase()).collect();
        for inner in FOLDERS {
            for file in walk::files_in(&place.join(inner)) {
                let name = format!("{inner}/{}", walk::name_of(&file));
                if let Some(digest) = earlier.get(&name)
                    && !written.contains(&name.to_lowercase())
                    && digest::of_file(&file).is_ok_and(|found| found == *digest)
                {
                    folder.set_aside(&file)?;
                    backups += 1;
                }
            }
        }

        let receipt = serde_json::json!(digests).to_string();
        Staged::holding(place.join(RECEIPT), receipt.as_bytes())?.commit()?;
        Ok(backups)
    }
}
