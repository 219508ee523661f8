//! Text as CSV cells.

use std::borrow::Cow;

/// Text that a spreadsheet shows as text: what would start a formula gets an apostrophe in front.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// One line of CSV, quoted where it must be.
pub fn line<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Vec<u8> {
    delimited_line(cells, b',')
}

/// The same with another delimiter than the comma.
pub fn delimited_line<T: AsRef<[u8]>>(
    cells: impl IntoIterator<Item = T>,
    delimiter: u8,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any record");
    writer.into_inner().expect("memory needs no flush")
}
