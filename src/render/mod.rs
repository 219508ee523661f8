//! A table, a drawing or a sentence as text, HTML, LaTeX, SVG, PDF or PNG. It knows no Schnapsen.

pub mod drawing;
pub mod export;
mod figure;
pub mod latex;
pub mod page;
pub mod paper;
pub mod plot;
pub mod references;
pub mod section;
pub mod sentence;
pub mod sheet;
pub mod table;
pub mod words;
