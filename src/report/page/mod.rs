//! One self-contained HTML page, with each of its plots and tables as files beside it.

use std::collections::BTreeSet;
use std::path::Path;

use super::export::html_text;
use super::plot::Plot;
use super::sheet::Sheet;
use crate::error::Result;
use crate::store::folder::slug;
use crate::store::staged::{Staged, parent_of};

/// A longer table is folded away until it is clicked.
const LONG_TABLE: usize = 30;

enum Block {
    Text(String),
    Listing(String),
    Table { name: String, caption: String, sheet: Sheet },
    Picture { name: String, caption: String, svg: String },
}

pub struct Section {
    /// The start of its files' names.
    pub name: String,
    pub title: String,
    blocks: Vec<Block>,
}

impl Section {
    pub fn new(name: &str, title: impl Into<String>) -> Self {
        Self { name: name.into(), title: title.into(), blocks: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Text whose layout matters.
    pub fn listing(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Listing(text.into()));
    }

    pub fn table(&mut self, name: &str, caption: impl Into<String>, sheet: Sheet) {
        self.blocks.push(Block::Table { name: name.into(), caption: caption.into(), sheet });
    }

    pub fn plot(&mut self, name: &str, caption: impl Into<String>, plot: &impl Plot) {
        self.blocks.push(Block::Picture {
            name: name.into(),
            caption: caption.into(),
            svg: plot.svg(),
        });
    }

    /// The texts and tables, for a terminal.
    pub fn plain(&self) -> String {
        let shown = |block: &Block| match block {
            Block::Text(text) | Block::Listing(text) => Some(format!("{}\n", text.trim_end())),
            Block::Table { sheet, .. } => Some(sheet.to_string()),
            Block::Picture { .. } => None,
        };
        self.blocks.iter().filter_map(shown).collect::<Vec<_>>().join("\n")
    }
}

pub struct Page {
    pub title: String,
    pub about: String,
    pub sections: Vec<Section>,
}

impl Page {
    /// The page at `path`, and its `plots` and `tables` folders beside it. Files are opened one at a time, as
    /// they are asked for, because a page can have more of them than a process may hold open.
    pub fn files(&self, path: &Path) -> impl Iterator<Item = Result<Staged>> + use<> {
        let (mut files, mut taken) = (Vec::<(String, Vec<u8>)>::new(), BTreeSet::new());
        let (title, mut body) = (html_text(&self.title), String::new());
        for (index, section) in self.sections.iter().enumerate() {
            body += &format!("<h2 id=\"s{index}\">{}</h2>\n", html_text(&section.title));
            let mut free_name = |folder: &str, name: &str| {
                let stem = format!("{folder}/{}-{}", slug(&section.name), slug(name));
                let numbered = (2..).map(|copy| format!("{stem}-{copy}"));
                [stem.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| taken.insert(name.to_lowercase()))
                    .unwrap_or_default()
            };
            let figure = |caption: &str, file: &str, content: &str| {
                format!(
                    "<figure><figcaption>{} <code>{file}</code></figcaption>\n{content}</figure>\n",
                    html_text(caption)
                )
            };
            for block in &section.blocks {
                body += &match block {
                    Block::Text(text) => format!("<p>{}</p>\n", html_text(text)),
                    Block::Listing(text) => format!("<pre>{}</pre>\n", html_text(text)),
                    Block::Picture { name, caption, svg } => {
                        let file = free_name("plots", name) + ".svg";
                        files.push((file.clone(), svg.clone().into()));
                        figure(caption, &file, svg)
                    }
                    Block::Table { name, caption, sheet } => {
                        let stem = free_name("tables", name);
                        let forms = [
                            ("csv", sheet.csv()),
                            ("md", sheet.markdown().into()),
                            ("tex", sheet.latex().into()),
                        ];
                        files.extend(
                            forms.map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes)),
                        );
                        let (rows, table) = (sheet.rows.len(), sheet.html());
                        let table = if rows > LONG_TABLE {
                            format!("<details><summary>{rows} rows</summary>{table}</details>")
                        } else {
                            table
                        };
                        figure(caption, &format!("{stem}.{{csv,md,tex}}"), &table)
                    }
                };
            }
        }
        let link = |(index, section): (usize, &Section)| {
            format!("<a href=\"#s{index}\">{}</a>", html_text(&section.title))
        };
        let html = format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{}</style></head>\n<body><h1>{title}</h1>\n<p>{}</p>\n<nav>{}</nav>\n{body}</body></html>\n",
            include_str!("page.css"),
            html_text(&self.about),
            self.sections.iter().enumerate().map(link).collect::<String>(),
        );
        let folder = parent_of(path).to_owned();
        let beside = files.into_iter().map(move |(name, bytes)| (folder.join(name), bytes));
        [(path.to_owned(), html.into_bytes())]
            .into_iter()
            .chain(beside)
            .map(|(path, bytes)| Staged::holding(path, &bytes))
    }
}
