//! The page layouts that a paper can have.

use crate::input::names::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Springer's Lecture Notes in Computer Science.
    Lncs,
    Article,
    TwoColumn,
}

named!(Layout, "layout", { Lncs => "lncs", Article => "article", TwoColumn => "two-column" });

/// The place that a table or a plot takes on the page.
#[derive(Clone, Copy)]
pub struct Span {
    /// In points.
    pub width: f32,
    /// Whether it reaches across both columns of the page.
    pub is_starred: bool,
}

impl Span {
    /// A float, as LaTeX calls a table or a figure that it may move to where there is room.
    pub fn float(self, kind: &str, content: &str) -> String {
        let star = if self.is_starred { "*" } else { "" };
        let places = if self.is_starred { "tp" } else { "htbp" };
        format!("\\begin{{{kind}{star}}}[{places}]\n\\centering\n{content}\\end{{{kind}{star}}}\n")
    }
}

impl Layout {
    /// A column of text. The widths are a little below the narrowest that each class has, on A4
    /// or on letter paper, because TeX's points are slightly smaller than those of a PDF.
    pub fn column(self) -> Span {
        let width = match self {
            Self::Lncs => 345.0,
            Self::Article => 343.0,
            Self::TwoColumn => 220.0,
        };
        Span { width, is_starred: false }
    }

    /// The whole width of the text.
    pub fn page(self) -> Span {
        match self {
            Self::Lncs | Self::Article => self.column(),
            Self::TwoColumn => Span { width: 450.0, is_starred: true },
        }
    }

    pub fn document_class(self) -> &'static str {
        match self {
            Self::Lncs => "\\documentclass[runningheads]{llncs}",
            Self::Article => "\\documentclass[a4paper]{article}",
            Self::TwoColumn => "\\documentclass[a4paper,twocolumn]{article}",
        }
    }

    pub fn bibliography_style(self) -> &'static str {
        match self {
            Self::Lncs => "splncs04",
            Self::Article | Self::TwoColumn => "plain",
        }
    }
}
