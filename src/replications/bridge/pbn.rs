//! The syntax of Portable Bridge Notation: tags such as `[Deal "N:…"]`, and comments.

use crate::error::{Result, require};

/// What a line holds apart from its comments.
#[derive(Default)]
pub struct LineContent {
    /// The values of its `Deal` tags.
    pub deals: Vec<String>,
    /// Whatever stands outside the tags.
    pub rest: String,
}

/// Reads a file line by line, and remembers a comment that goes on over several.
#[derive(Default)]
pub struct TagScanner {
    /// Whether a tag was seen, which makes the file PBN.
    pub is_pbn: bool,
    /// The line of a `{` that is not closed yet.
    pub open_comment: Option<usize>,
}

impl TagScanner {
    pub fn scan(&mut self, line: &str, number: usize) -> Result<LineContent> {
        let mut content = LineContent::default();
        let mut unread = line.trim();
        if self.open_comment.is_none() && self.is_comment_line(unread) {
            return Ok(content);
        }

        while let Some(first) = unread.chars().next() {
            unread = &unread[first.len_utf8()..];
            if self.open_comment.is_some() {
                if first == '}' {
                    self.open_comment = None;
                }
                continue;
            }
            match first {
                '{' => self.open_comment = Some(number),
                '[' if self.is_pbn || content.rest.trim().is_empty() => {
                    self.is_pbn = true;
                    unread = read_tag(unread, &mut content.deals)?;
                }
                // In a CSV file, semicolons and quotes belong to the cells.
                ';' if self.is_pbn => break,
                '"' if self.is_pbn => unread = unread.split_once('"').map_or("", |(_, rest)| rest),
                '%' | '#' if !self.is_pbn && content.rest.contains('.') => break,
                _ => content.rest.push(first),
            }
        }
        Ok(content)
    }

    fn is_comment_line(&self, line: &str) -> bool {
        // A CSV row with an empty first cell starts with a semicolon too, as in `;N:AK2.QJ…`.
        let is_csv_row = !self.is_pbn && line.trim_start_matches([';', '"']).find(':') == Some(1);
        line.starts_with(['%', '#'])
            || line.starts_with("//")
            || line.starts_with(';') && !is_csv_row
    }
}

/// Reads a tag from after its `[`, adds its value to `deals` if it is a deal, and returns the rest.
fn read_tag<'a>(text: &'a str, deals: &mut Vec<String>) -> Result<&'a str> {
    let text = text.trim_start();
    let name_length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, text) = text.split_at(name_length);
    let is_deal = name.eq_ignore_ascii_case("deal");

    let Some((value, rest)) = split_value(text) else {
        require!(!is_deal, "write the tag as [Deal \"N:…\"]");
        return Ok("");
    };
    if is_deal {
        deals.push(value.into());
    }
    Ok(rest)
}

/// Splits `"value"] rest` into the value and the rest.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('"')?;
    for (end, _) in text.match_indices('"') {
        let value = &text[..end];
        let backslashes = value.len() - value.trim_end_matches('\\').len();
        let is_escaped = backslashes % 2 == 1;
        if !is_escaped && let Some(rest) = text[end + 1..].trim_start().strip_prefix(']') {
            return Some((value, rest));
        }
    }
    None
}
