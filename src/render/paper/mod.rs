//! Tables, plots and sentences that are ready for a paper, in LaTeX and for Word.

mod columns;
pub mod files;
mod floats;
pub mod layout;
mod word;

pub use files::{PaperFiles, SAMPLE, WORD_PAGE};
pub use layout::Layout;

use super::references::Reference;
use super::section::shared_methods;
use super::{Block, Paragraph, Plot, ResultTable, Section, sentence};

pub struct Paper {
    layout: Layout,
    pub sections: Vec<Section>,
    /// What the bots' short labels stand for.
    key: Option<ResultTable>,
}

impl Paper {
    /// A caption may be copied alone, so each gets its section's conditions.
    pub fn new(layout: Layout, mut sections: Vec<Section>, key: Option<ResultTable>) -> Self {
        for Section { blocks, conditions, .. } in &mut sections {
            blocks.retain_mut(|block| {
                let (caption, is_kept) = match block {
                    Block::Table(table) => {
                        let is_kept = table.fit_for_paper();
                        (&mut table.caption, is_kept)
                    }
                    // A tree takes the width that it needs, which no printed page has.
                    Block::Plot { caption, plot, .. } => (caption, !matches!(plot, Plot::Tree(_))),
                    _ => return true,
                };
                *caption = format!("{caption} {conditions}").trim().into();
                is_kept
            });
        }
        Self { layout, sections, key }
    }

    /// What was done, then what the bots do, then the statistics.
    fn methods(&self) -> Vec<Paragraph> {
        let setups = self.sections.iter().map(|section| section.setup.clone());
        setups
            .chain(shared_methods(&self.sections))
            .filter(|sentences| !sentences.is_empty())
            .collect()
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
