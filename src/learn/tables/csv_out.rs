//! Writes tables of numbers as CSV that reads back to the same bits.

use std::borrow::Cow;
use std::io::Write;

use crate::learn::table::{GROUP, LABEL, Table};

/// Text that a spreadsheet shows as text: what would start a formula gets an apostrophe in front.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// One line of CSV, quoted where it must be.
pub fn line<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any record");
    writer.into_inner().expect("memory needs no flush")
}

pub fn header(columns: &[String]) -> Vec<u8> {
    line([GROUP].into_iter().chain(columns.iter().map(String::as_str)).chain([LABEL]))
}

/// Appends a line for each row: its group, its values, its label.
pub fn write_rows(table: &Table, width: usize, text: &mut Vec<u8>) {
    let zeros = b",0".repeat(width);
    let number = |text: &mut Vec<u8>, value: f64| match value {
        1.0 => text.extend_from_slice(b",1"),
        _ => write!(text, ",{value}").expect("memory takes any text"),
    };
    for (index, row) in table.rows.iter().enumerate() {
        text.extend_from_slice(itoa::Buffer::new().format(table.groups[index]).as_bytes());
        let mut next = 0;
        for &(column, value) in row {
            text.extend_from_slice(&zeros[2 * next..2 * column as usize]);
            number(text, value);
            next = column as usize + 1;
        }
        text.extend_from_slice(&zeros[2 * next..]);
        number(text, table.labels[index]);
        text.push(b'\n');
    }
}
