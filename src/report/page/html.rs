//! A page as HTML, and reading back from that HTML which files belong to it.

use std::collections::BTreeSet;

use super::{Attachment, Block, Page, Section};
use crate::report::export::html_text;
use crate::report::sheet::Sheet;
use crate::store::digest;
use crate::store::folder::slug;

pub const DOCTYPE: &str = "<!doctype html>";

/// The start of the tag that holds a digest for each file beside the page.
const DIGESTS_TAG: &str = "<meta name=\"schnap-files\" content=\"";

/// How a caption names the three files of a table.
const TABLE_ENDINGS: &str = ".{csv,md,tex}";

/// A table with more rows is folded away until it is clicked.
const LONG_TABLE: usize = 30;

pub struct Rendered {
    pub html: String,
    pub attachments: Vec<Attachment>,
}

/// The part of a page below its title, while it is being written.
#[derive(Default)]
struct Body {
    html: String,
    attachments: Vec<Attachment>,
    /// The names given out, in lower case, because some disks ignore case.
    taken: BTreeSet<String>,
}

impl Body {
    /// A file name without its ending, which no other figure of the page has.
    fn free_stem(&mut self, folder: &str, section: &Section, name: &str) -> String {
        let wanted = format!("{folder}/{}-{}", slug(&section.name), slug(name));
        let mut stem = wanted.clone();
        let mut copy = 1;
        while !self.taken.insert(stem.to_lowercase()) {
            copy += 1;
            stem = format!("{wanted}-{copy}");
        }
        stem
    }

    fn attach(&mut self, name: String, bytes: impl Into<Vec<u8>>) {
        self.attachments.push(Attachment { name, bytes: bytes.into() });
    }

    fn add_figure(&mut self, caption: &str, file: &str, content: &str) {
        self.html += &format!(
            "<figure><figcaption>{} <code>{file}</code></figcaption>\n{content}</figure>\n",
            html_text(caption)
        );
    }

    fn add_table(&mut self, stem: &str, caption: &str, sheet: &Sheet) {
        self.attach(format!("{stem}.csv"), sheet.csv());
        self.attach(format!("{stem}.md"), sheet.markdown());
        self.attach(format!("{stem}.tex"), sheet.latex());

        let rows = sheet.rows.len();
        let mut table = sheet.html();
        if rows > LONG_TABLE {
            table = format!("<details><summary>{rows} rows</summary>{table}</details>");
        }
        self.add_figure(caption, &format!("{stem}{TABLE_ENDINGS}"), &table);
    }

    fn add_block(&mut self, section: &Section, block: &Block) {
        match block {
            Block::Text(text) => self.html += &format!("<p>{}</p>\n", html_text(text)),
            Block::Listing(text) => self.html += &format!("<pre>{}</pre>\n", html_text(text)),
            Block::Picture { name, caption, svg, .. } => {
                let file = self.free_stem("plots", section, name) + ".svg";
                self.add_figure(caption, &file, svg);
                self.attach(file, svg.as_str());
            }
            Block::Table { name, caption, sheet } => {
                let stem = self.free_stem("tables", section, name);
                self.add_table(&stem, caption, sheet);
            }
        }
    }
}

pub fn render(page: &Page) -> Rendered {
    let mut body = Body::default();
    let mut links = String::new();
    for (index, section) in page.sections.iter().enumerate() {
        let heading = html_text(&section.title);
        links += &format!("<a href=\"#s{index}\">{heading}</a>");
        body.html += &format!("<h2 id=\"s{index}\">{heading}</h2>\n");
        for block in &section.blocks {
            body.add_block(section, block);
        }
    }

    let digests: Vec<String> =
        body.attachments.iter().map(|file| digest::of_bytes(&file.bytes)).collect();
    let html = format!(
        "{DOCTYPE}\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         {DIGESTS_TAG}{digests}\">\n\
         <title>{title}</title>\n<style>\n{style}</style></head>\n\
         <body><h1>{title}</h1>\n<p>{about}</p>\n<nav>{links}</nav>\n{content}</body></html>\n",
        digests = digests.join(" "),
        title = html_text(&page.title),
        style = include_str!("page.css"),
        about = html_text(&page.about),
        content = body.html,
    );
    Rendered { html, attachments: body.attachments }
}

/// Whether `free_stem` could have made this. No such name leads out of the page's folder.
fn is_stem_in(folder: &str, stem: &str) -> bool {
    stem.split_once('/').is_some_and(|(first, name)| {
        first == folder && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    })
}

/// The files that a page's captions name. Users' text is escaped, so it cannot pose as a caption.
pub fn listed_files(html: &str) -> BTreeSet<String> {
    let mut files = BTreeSet::new();
    for after_tag in html.split("<code>").skip(1) {
        let Some((file, _)) = after_tag.split_once("</code></figcaption>") else { continue };
        if let Some(stem) = file.strip_suffix(".svg")
            && is_stem_in("plots", stem)
        {
            files.insert(file.to_owned());
        } else if let Some(stem) = file.strip_suffix(TABLE_ENDINGS)
            && is_stem_in("tables", stem)
        {
            files.extend(["csv", "md", "tex"].map(|ending| format!("{stem}.{ending}")));
        }
    }
    files
}

/// The digests of the files that were written with a page.
pub fn listed_digests(html: &str) -> Vec<&str> {
    let Some((_, after_tag)) = html.split_once(DIGESTS_TAG) else { return Vec::new() };
    after_tag.split('"').next().unwrap_or_default().split(' ').collect()
}
