//! All that is said of one result. The terminal, a page and a paper each write it their own way.

use super::{Paragraph, Plot, ResultTable, Sheet, sentence};

pub enum Block {
    Text(String),
    /// How to read a table, or what to type next. A paper leaves it out, and a page gives it once.
    Hint(String),
    /// Text whose layout matters.
    Listing(String),
    Table(ResultTable),
    Plot {
        name: String,
        caption: String,
        plot: Plot,
    },
}

#[derive(Default)]
pub struct Section {
    /// The start of its files' names.
    pub name: String,
    pub title: String,
    /// What a link to it goes by, if there is any link.
    pub anchor: Option<String>,
    /// What no reader of its figures may miss. It heads the section, and ends each caption of a
    /// paper.
    pub conditions: String,
    /// How it was made.
    pub setup: Paragraph,
    /// What the bots in it do. A sentence that several sections have is written once.
    pub players: Paragraph,
    /// How its figures are computed. Here too, no sentence is written twice.
    pub statistics: Paragraph,
    /// What its tables show, in sentences for a paper.
    pub findings: Vec<Paragraph>,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn new(name: &str, title: impl Into<String>) -> Self {
        Self { name: name.into(), title: title.into(), ..Self::default() }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    pub fn hint(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Hint(text.into()));
    }

    pub fn listing(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Listing(text.into()));
    }

    pub fn add(&mut self, table: ResultTable) -> &mut ResultTable {
        match self.blocks.push_mut(Block::Table(table)) {
            Block::Table(table) => table,
            _ => unreachable!("a table was just added"),
        }
    }

    pub fn table(
        &mut self,
        name: &str,
        caption: impl Into<String>,
        sheet: Sheet,
    ) -> &mut ResultTable {
        self.add(ResultTable::new(name, caption, sheet))
    }

    pub fn plot(&mut self, name: &str, caption: impl Into<String>, plot: Plot) {
        self.blocks.push(Block::Plot { name: name.into(), caption: caption.into(), plot });
    }

    pub fn tables(&mut self) -> impl Iterator<Item = &mut ResultTable> {
        self.blocks.iter_mut().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    }

    /// The conditions, texts and tables, for a terminal.
    pub fn plain(&self) -> String {
        let mut parts = vec![self.conditions.clone()];
        let mut blocks: Vec<&Block> = self.blocks.iter().collect();
        blocks.sort_by_key(|block| matches!(block, Block::Table(table) if table.ends_terminal));
        for block in blocks {
            match block {
                Block::Text(text) | Block::Hint(text) | Block::Listing(text) => {
                    parts.push(text.clone())
                }
                Block::Table(table)
                    if !table.is_detail
                        && let Some(sheet) = table.on_screen() =>
                {
                    parts
                        .extend([table.introduction.clone().unwrap_or_default(), sheet.to_string()])
                }
                _ => {}
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.iter().map(|part| format!("{}\n", part.trim_end())).collect::<Vec<_>>().join("\n")
    }
}

/// What the bots of some sections do, and then how their figures are computed.
pub fn shared_methods(sections: &[Section]) -> [Paragraph; 2] {
    let mut players = Vec::new();
    let mut statistics = Vec::new();
    for section in sections {
        sentence::add_new(&mut players, &section.players);
        sentence::add_new(&mut statistics, &section.statistics);
    }
    [players, statistics]
}
