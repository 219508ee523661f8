//! The distinct words of a text column.

use std::collections::HashMap;

use super::numbers;
use crate::input::echo;

/// A word as it was first written, and the line that it was on.
pub struct Word {
    pub text: String,
    pub line: u64,
}

/// The distinct words of a column, whatever their letter case, numbered as they appear.
#[derive(Default)]
pub struct Words {
    numbers: HashMap<String, usize>,
    pub distinct: Vec<Word>,
}

impl Words {
    /// The word's number. A new word gets the next one.
    pub fn number(&mut self, text: &str, line: u64) -> usize {
        // Most words are in lower case already, and this lookup saves copying them.
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        *self.numbers.entry(text.to_lowercase()).or_insert_with(|| {
            self.distinct.push(Word { text: text.to_owned(), line });
            self.distinct.len() - 1
        })
    }

    /// Each word as 0 or 1, if all are truth values.
    pub fn truths(&self) -> Option<Vec<f64>> {
        self.distinct.iter().map(|word| numbers::truth(&word.text).map(f64::from)).collect()
    }
}

impl Word {
    /// The word and its place, for a message.
    pub fn located(&self, origin: &str, column: &str) -> String {
        format!("{origin}, line {}, column `{}`: `{}`", self.line, echo(column), echo(&self.text))
    }
}
