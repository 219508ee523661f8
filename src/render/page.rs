//! One self-contained HTML page, with each of its plots and tables as files beside it.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use super::plot::NARROW;
use super::references::Reference;
use super::section::shared_methods;
use super::sentence::with_owners;
use super::{Block, Plot, ResultTable, Section, Sentence, html_text};
use crate::error::{Result, bad_input};
use crate::store::{Bundle, Folder, parent_of, walk};

/// A table with more rows is folded away until it is clicked.
const LONG_TABLE: usize = 70;

const UNSAFE_IN_LINK: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'&').add(b'<').add(b'>');

pub struct Page {
    pub title: String,
    pub about: String,
    pub sections: Vec<Section>,
}

/// A whole web page. `style` is added to what all of our pages have.
pub fn web_page(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta \
 charset=\"utf-8\">\n<meta name=\"viewport\" \
 content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" \
 href=\"data:,\">\n<title>{}</title>\n<style>\n{}{style}</style></head>\n\
 <body>{body}</body></html>\n",
        html_text(title),
        include_str!("page.css")
    )
}

pub fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", html_text(text))
}

fn in_sentences(sentences: &[Sentence]) -> String {
    let cite = |sources: &[&Reference]| {
        let works: Vec<String> = sources.iter().map(|work| work.short()).collect();
        format!(" ({})", works.join("; "))
    };
    let texts: Vec<String> = sentences.iter().map(|one| one.written(str::to_owned, cite)).collect();
    paragraph(&texts.join(" "))
}

/// A section without its title, for a page that is a single file.
pub fn self_contained(section: &Section) -> String {
    let mut body = Body { holds_files: true, ..Body::default() };
    body.section(section);
    body.html
}

/// The part of a page below its title, while it is being written.
#[derive(Default)]
struct Body {
    html: String,
    files: Bundle,
    /// Whether each link holds its file, so that the page needs none beside it.
    holds_files: bool,
    /// The hints of the page so far, and the sentences of this section's captions.
    hints: BTreeSet<String>,
    captions: BTreeSet<String>,
}

impl Body {
    /// Each of `forms` is a label, an ending and the bytes of a file.
    fn figure(
        &mut self,
        stem: &str,
        caption: &str,
        forms: Vec<(&str, &str, Vec<u8>)>,
        content: &str,
    ) {
        let sentences = caption.split_inclusive(". ");
        let caption: String =
            sentences.filter(|one| self.captions.insert(one.trim().into())).collect();
        self.html += &format!("<figure><figcaption>{}", html_text(&caption));
        for (label, ending, bytes) in forms {
            let file = format!("{stem}.{ending}");
            if self.holds_files {
                let name = walk::name_of(Path::new(&file));
                self.html += &format!(
                    " <a download=\"{name}\" href=\"data:application/octet-stream,{}\">{label}</a>",
                    percent_encode(&bytes, UNSAFE_IN_LINK)
                );
            } else {
                self.html += &format!(" <a href=\"{file}\">{label}</a>");
                self.files.add(file, bytes);
            }
        }
        self.html += &format!("</figcaption>\n{content}</figure>\n");
    }

    fn table(&mut self, start: &str, table: &ResultTable) {
        let Some(sheet) = table.on_screen() else { return };
        let stem = self.files.free_stem("tables", start, &table.name);
        let forms = vec![
            ("CSV", "csv", sheet.csv()),
            ("Markdown", "md", sheet.markdown().into()),
            ("LaTeX", "tex", sheet.latex().into()),
        ];
        let rows = sheet.rows.len();
        let mut html = format!("<div class=\"scrolls\">{}</div>", sheet.html());
        if rows > LONG_TABLE {
            html = format!("<details><summary>{rows} rows</summary>{html}</details>");
        }
        self.figure(&stem, table.introduction.as_ref().unwrap_or(&table.caption), forms, &html);
    }

    /// Shrunk to a phone, a plot's text could not be read. So it is laid out once more for that.
    fn plot(&mut self, start: &str, name: &str, caption: &str, plot: &Plot) {
        let stem = self.files.free_stem("plots", start, name);
        let wide = plot.svg();
        let html = match plot {
            Plot::Tree(_) => format!("<div class=\"plot scrolls\">{wide}</div>"),
            _ => format!(
                "<div class=\"plot wide\">{wide}</div><div class=\"plot narrow\">{}</div>",
                plot.on_screen(NARROW).svg()
            ),
        };
        self.figure(&stem, caption, vec![("SVG", "svg", wide.into())], &html);
    }

    fn section(&mut self, section: &Section) {
        self.captions.clear();
        if !section.conditions.is_empty() {
            self.html += &paragraph(&section.conditions);
        }
        for block in &section.blocks {
            match block {
                Block::Hint(text) if !self.hints.insert(text.clone()) => {}
                Block::Text(text) | Block::Hint(text) => self.html += &paragraph(text),
                Block::Listing(text) => self.html += &format!("<pre>{}</pre>\n", html_text(text)),
                Block::Table(table) => self.table(&section.name, table),
                Block::Plot { name, caption, plot } => {
                    self.plot(&section.name, name, caption, plot)
                }
            }
        }
    }
}

impl Page {
    /// Writes the page to `path`, with its `plots` and `tables` folders beside it. Returns how many
    /// old files went to the backups.
    pub fn store(&self, folder: &Folder, path: &Path) -> Result<usize> {
        let mut body = Body::default();
        let mut links = String::new();
        let mut heading = |body: &mut Body, anchor: &str, title: &str| {
            let [anchor, title] = [anchor, title].map(html_text);
            links += &format!("<a href=\"#{anchor}\">{title}</a>");
            body.html += &format!("<h2 id=\"{anchor}\">{title}</h2>\n");
        };
        // What several sections say of their making is said once, among the methods.
        let setups = self.sections.iter().flat_map(|section| {
            section.setup.iter().map(|sentence| (section.title.as_str(), sentence))
        });
        let mut shared = with_owners(setups);
        shared.retain(|(_, titles)| titles.len() > 1);
        for (index, section) in self.sections.iter().enumerate() {
            heading(
                &mut body,
                section.anchor.as_ref().unwrap_or(&format!("s{index}")),
                &section.title,
            );
            body.section(section);
            let mut own = section.setup.clone();
            own.retain(|sentence| shared.iter().all(|(other, _)| *other != sentence));
            if !own.is_empty() {
                body.html += &format!("<h3>How it was made</h3>\n{}", in_sentences(&own));
            }
        }
        let [players, statistics] = shared_methods(&self.sections);
        let setup = shared.iter().map(|(sentence, titles)| sentence.only_for(titles)).collect();
        let methods = [setup, players, statistics];
        if methods.iter().any(|sentences| !sentences.is_empty()) {
            heading(&mut body, "methods", "Methods");
            body.html.extend(
                methods
                    .iter()
                    .filter(|sentences| !sentences.is_empty())
                    .map(|one| in_sentences(one)),
            );
        }

        let content = format!(
            "<h1>{}</h1>\n{}<nav>{links}</nav>\n{}",
            html_text(&self.title),
            paragraph(&self.about),
            body.html
        );
        let name = path.file_name().and_then(|name| name.to_str());
        let name =
            name.ok_or_else(|| bad_input!("{} cannot be a page; name a file", path.display()))?;
        body.files.add(name, web_page(&self.title, "", &content));
        body.files.store(folder, parent_of(path), name)
    }
}
