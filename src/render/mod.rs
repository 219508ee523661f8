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

pub use self::export::html_text;
pub use self::page::Page;
pub use self::paper::layout::Layout;
pub use self::paper::{Paper, PaperFiles, SAMPLE, WORD_PAGE};
pub use self::plot::{Axis, Comparison, HeatMap, Intervals, LinePlot, Plot, Series, WIDE};
pub use self::references::{
    ADAM, AIVAT, ALPHA_BETA, BAGGING, BRADLEY_TERRY, C45, HOLM, ID3, ISMCTS, MCNEMAR, MIVAT,
    NEWCOMBE, PERMUTATION, PIMC, RFE, RPROP, TANGO, WALD,
};
pub use self::section::{Block, Section};
pub use self::sentence::{Paragraph, Sentence};
pub(crate) use self::sheet::row;
pub use self::sheet::{Cell, Sheet};
pub use self::table::{ResultTable, Role, Row};
pub use self::words::{
    NOT_A_TEST, counted, in_points, list, p_value, percent, rate_interval, thousands,
};
