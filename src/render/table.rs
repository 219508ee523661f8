//! A table whose columns have roles, so that a screen and a paper can each show it their own way.

use super::{Cell, Sheet};

/// What a column is to a paper.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It says what the row is about, and is always shown.
    Naming,
    Usual,
    /// It is shown only if the user chooses it.
    OnRequest,
}

/// A row that knows its headings: one for a screen, and one for a paper. An empty heading leaves
/// the cell out there. All rows of a table must have the same headings.
#[derive(Default)]
pub struct Row {
    headings: Vec<[String; 2]>,
    roles: Vec<Role>,
    cells: Vec<Cell>,
}

impl Row {
    pub fn add_as(&mut self, role: Role, headings: [&str; 2], cell: impl Into<Cell>) {
        self.headings.push(headings.map(String::from));
        self.roles.push(role);
        self.cells.push(cell.into());
    }

    pub fn name(&mut self, headings: [&str; 2], cell: impl Into<Cell>) {
        self.add_as(Role::Naming, headings, cell);
    }

    pub fn add(&mut self, headings: [&str; 2], cell: impl Into<Cell>) {
        self.add_as(Role::Usual, headings, cell);
    }

    pub fn extra(&mut self, headings: [&str; 2], cell: impl Into<Cell>) {
        self.add_as(Role::OnRequest, headings, cell);
    }
}

pub struct ResultTable {
    /// The end of its files' names.
    pub name: String,
    pub caption: String,
    /// What a screen shows above it, in place of the caption. A terminal shows no captions.
    pub introduction: Option<String>,
    /// Whether it is too long or too special for a terminal.
    pub is_detail: bool,
    /// Whether a terminal shows it last, where it stays in sight.
    pub ends_terminal: bool,
    /// Each is a heading, and the sentence that a paper's caption gets if that column is shown.
    pub notes: Vec<(&'static str, String)>,
    /// All columns, under their headings for a screen.
    pub sheet: Sheet,
    paper_headings: Vec<String>,
    pub roles: Vec<Role>,
}

impl ResultTable {
    /// A table that is the same everywhere. Its first column names its rows.
    pub fn new(name: &str, caption: impl Into<String>, sheet: Sheet) -> Self {
        let role = |column| if column == 0 { Role::Naming } else { Role::Usual };
        Self {
            name: name.into(),
            caption: caption.into(),
            introduction: None,
            is_detail: false,
            ends_terminal: false,
            notes: Vec::new(),
            paper_headings: sheet.header.clone(),
            roles: (0..sheet.header.len()).map(role).collect(),
            sheet,
        }
    }

    /// It has no column in which all cells are empty.
    pub fn of_rows(name: &str, caption: impl Into<String>, rows: Vec<Row>) -> Self {
        let (headings, roles) =
            rows.first().map(|row| (row.headings.clone(), row.roles.clone())).unwrap_or_default();
        let sheet = Sheet::new(
            headings.iter().map(|[screen, _]| screen),
            rows.into_iter().map(|row| row.cells),
        );
        let paper_headings = headings.into_iter().map(|[_, paper]| paper).collect();
        let mut table = Self { paper_headings, roles, ..Self::new(name, caption, sheet) };
        table.retain(|table, column| !table.sheet.is_empty_column(column));
        table
    }

    pub fn introduced(&mut self, text: impl Into<String>) -> &mut Self {
        self.introduction = Some(text.into());
        self
    }

    #[must_use]
    pub fn only_on_screen(mut self) -> Self {
        self.paper_headings.fill(String::new());
        self
    }

    pub fn hide_on_screen(&mut self) {
        self.sheet.header.fill(String::new());
    }

    pub fn naming_columns(&self) -> usize {
        self.roles.iter().filter(|&&role| role == Role::Naming).count()
    }

    /// Keeps these columns, in this order.
    pub fn keep(&mut self, columns: &[usize]) {
        self.sheet = self.sheet.with_columns(columns);
        self.paper_headings =
            columns.iter().map(|&column| self.paper_headings[column].clone()).collect();
        self.roles = columns.iter().map(|&column| self.roles[column]).collect();
    }

    fn retain(&mut self, is_kept: fn(&Self, usize) -> bool) {
        self.keep(&Vec::from_iter((0..self.roles.len()).filter(|&column| is_kept(self, column))));
    }

    /// `None` if only a paper shows it.
    pub fn on_screen(&self) -> Option<Sheet> {
        let columns: Vec<usize> =
            (0..self.roles.len()).filter(|&column| !self.sheet.header[column].is_empty()).collect();
        (!columns.is_empty()).then(|| self.sheet.with_columns(&columns))
    }

    /// Turns it into the table of a paper. Returns false if only a screen shows it.
    pub fn fit_for_paper(&mut self) -> bool {
        self.sheet.header.clone_from(&self.paper_headings);
        self.retain(|table, column| {
            !table.sheet.header[column].is_empty() && !table.sheet.is_empty_column(column)
        });
        self.roles.len() > self.naming_columns()
    }
}
