//! One self-contained HTML page, with each of its plots and tables as files beside it.

mod html;
mod stale;

use std::path::Path;

use super::plot::{Plot, Printable};
use super::sheet::Sheet;
use crate::error::Result;
use crate::store::folder::Folder;
use crate::store::staged::{Staged, parent_of};

pub(super) enum Block {
    Text(String),
    Listing(String),
    Table { name: String, caption: String, sheet: Sheet },
    Picture { name: String, caption: String, svg: String, printable: Option<Printable> },
}

/// A heading, with texts, tables and plots below it.
pub struct Section {
    /// The start of its files' names.
    pub name: String,
    pub title: String,
    pub(super) blocks: Vec<Block>,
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
            printable: plot.printable(),
        });
    }

    /// The texts and tables, for a terminal.
    pub fn plain(&self) -> String {
        let mut parts = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Text(text) | Block::Listing(text) => {
                    parts.push(format!("{}\n", text.trim_end()));
                }
                Block::Table { sheet, .. } => parts.push(sheet.to_string()),
                Block::Picture { .. } => {}
            }
        }
        parts.join("\n")
    }
}

/// A plot or a table as a file beside its page.
struct Attachment {
    /// The path from the page's folder, such as `plots/duel-wins.svg`.
    name: String,
    bytes: Vec<u8>,
}

pub struct Page {
    pub title: String,
    pub about: String,
    pub sections: Vec<Section>,
}

impl Page {
    /// Writes the page to `path`, with its `plots` and `tables` folders beside it.
    ///
    /// Files that it replaces go to the backups, and so do those that only the page's previous
    /// version showed. Returns how many went there.
    pub fn store(&self, folder: &Folder, path: &Path) -> Result<usize> {
        let rendered = html::render(self);
        let page = Staged::holding(path, rendered.html.as_bytes())?;

        let previous = stale::read_page(path).unwrap_or_default();
        let is_ours = |file: &Path| stale::is_unchanged(file, &previous);
        let mut backups = 0;
        for file in stale::files(path, &rendered.attachments) {
            folder.set_aside(&file)?;
            backups += 1;
        }

        // One at a time, because a page can have more files than a process may hold open.
        for Attachment { name, bytes } in &rendered.attachments {
            let file = Staged::holding(parent_of(path).join(name), bytes)?;
            backups += usize::from(folder.replace_known(vec![file], is_ours)?.is_some());
        }

        // The page comes last: if the run is cut off, the old page still lists the old files.
        backups += usize::from(
            folder
                .replace_known(vec![page], |_| !html::listed_digests(&previous).is_empty())?
                .is_some(),
        );
        Ok(backups)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::report::plot::{Axis, Intervals};
    use crate::report::sheet::row;
    use crate::store::walk;

    fn page_of(names: &[&str]) -> Page {
        let mut sections = Vec::new();
        for name in names {
            let mut section = Section::new(name, *name);
            section.plot("p", "A plot", &Intervals { axis: Axis::plain(*name), rows: Vec::new() });
            section.table("t", "A table", Sheet::new(["name"], [row![*name]]));
            sections.push(section);
        }
        Page { title: "Title".into(), about: String::new(), sections }
    }

    fn names_in(folder: &Path) -> Vec<String> {
        walk::files_in(folder).iter().map(|file| walk::name_of(file).to_owned()).collect()
    }

    #[test]
    fn only_the_files_that_a_page_no_longer_shows_go_to_the_backups() {
        let home = tempfile::tempdir().unwrap();
        let at = |name: &str| home.path().join(name);
        let folder = Folder(home.path().into());
        page_of(&["shared"]).store(&folder, &at("other.html")).unwrap();
        let all = page_of(&["kept", "gone", "shared", "model"]);
        assert_eq!(all.store(&folder, &at("report.html")).unwrap(), 0);
        fs::write(at("plots/mine.svg"), "the user's").unwrap();
        fs::write(folder.picture("p"), "drawn by inspect").unwrap();
        fs::write(at("tables/gone-t.tex"), "edited by the user").unwrap();

        // The page, a plot and five forms of tables.
        assert_eq!(page_of(&["kept"]).store(&folder, &at("report.html")).unwrap(), 7);
        let plots = ["kept-p.svg", "mine.svg", "model-p.svg", "shared-p.svg"];
        assert_eq!(names_in(&at("plots")), plots);
        assert_eq!(names_in(&at("backups/1/plots")), ["gone-p.svg"]);
        assert!(at("tables/gone-t.tex").exists() && at("tables/shared-t.md").exists());
    }

    #[test]
    fn a_page_without_digests_proves_no_file_to_be_ours() {
        let home = tempfile::tempdir().unwrap();
        let at = |name: &str| home.path().join(name);
        let folder = Folder(home.path().into());
        page_of(&["gone", "model"]).store(&folder, &at("report.html")).unwrap();
        let html = fs::read_to_string(at("report.html")).unwrap();
        let lines = html.split_inclusive('\n').filter(|line| !line.contains("schnap-files"));
        fs::write(at("report.html"), lines.collect::<String>()).unwrap();
        fs::write(folder.picture("p"), "drawn by inspect").unwrap();

        page_of(&[]).store(&folder, &at("report.html")).unwrap();
        assert_eq!(names_in(&at("plots")), ["gone-p.svg", "model-p.svg"]);
    }
}
