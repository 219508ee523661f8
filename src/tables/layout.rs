//! Finds the delimiter and the header of a CSV file from its first lines.

/// In order of preference: where semicolons or tabs split evenly, commas are decimal marks.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];

pub struct Layout {
    pub delimiter: u8,
    /// The lines above the header: a title, a `sep=` line, blank ones.
    pub lines_above: usize,
}

pub fn reader_settings(delimiter: u8) -> csv::ReaderBuilder {
    let mut settings = csv::ReaderBuilder::new();
    settings.delimiter(delimiter).has_headers(false).flexible(true);
    settings
}

/// A cell without the spaces around it, and without quotes that such spaces hid from the CSV reader.
#[inline]
pub fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

/// What the cells of a line look like.
#[derive(Clone, Copy)]
struct Outline {
    cells: usize,
    filled: usize,
    has_number: bool,
}

fn outline(line: &str, delimiter: u8) -> Outline {
    let mut reader = reader_settings(delimiter).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    let filled = || record.iter().map(tidy).filter(|cell| !cell.is_empty());
    Outline {
        cells: record.len(),
        filled: filled().count(),
        has_number: filled().any(super::numbers::looks_numeric),
    }
}

/// The commonest number of cells above one, and how many lines have it.
fn usual_width(lines: &[Outline]) -> (usize, usize) {
    let count = |width| lines.iter().filter(|line| line.cells == width).count();
    let widths = lines.iter().map(|line| line.cells).filter(|&width| width > 1);
    widths
        .map(|width| (width, count(width)))
        .max_by_key(|&(width, count)| (count, width))
        .unwrap_or((1, 0))
}

pub fn detect(first_lines: &[String]) -> Layout {
    let outlines =
        |delimiter| first_lines.iter().map(|line| outline(line, delimiter)).collect::<Vec<_>>();
    let evenness = |delimiter: &u8| usual_width(&outlines(*delimiter)).1;
    let best = DELIMITERS.iter().map(evenness).max().unwrap_or(0);
    // A ragged row or a title must not hand a file with decimal commas to the comma.
    let delimiter =
        DELIMITERS.into_iter().find(|delimiter| 4 * evenness(delimiter) > 3 * best).unwrap_or(b',');

    let lines = outlines(delimiter);
    let (width, _) = usual_width(&lines);
    let is_title = |index: usize| {
        let line = lines[index];
        let next = lines[index + 1..].iter().find(|next| next.filled > 0);
        let header_follows = next.is_some_and(|next| next.cells == width && !next.has_number);
        line.filled <= 1
            || line.filled + 1 < width.min(line.cells) && header_follows
            || line.cells < width && header_follows
    };
    Layout { delimiter, lines_above: (0..lines.len()).find(|&index| !is_title(index)).unwrap_or(0) }
}
