//! Property tests with a fixed seed, and the one that every parser gets: no input makes it panic.

use std::cell::Cell;
use std::fmt::Display;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// How many texts a parser gets, unless `PROPTEST_CASES` says otherwise.
const MUTATIONS: u32 = 4000;

/// What tends to trip a parser.
#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "0", "1", "-1", "9", "255", "66", "1e999", "nan", "99999999999999999999", "0.5",
    "é", "\u{0}", "\u{130}", "♥", "\n", " ", "\t", "\"", "'", "\\",
    "(", ")", "[", "]", "{", "}", ",", ";", ":", "=", "|", "&", "~", "+", "-", ".", "..",
    "#", "%", "?", "->", "<-", "null", "true", "AH", "KH", "QH", "JS", "close", "exchange",
];

/// What is done to one piece of a text. An `Index` picks a second piece.
#[derive(Clone, Debug)]
enum Edit {
    Delete { pieces: usize },
    Append(&'static str),
    Replace(&'static str),
    SwapWith(Index),
    CopyFrom(Index),
    RepeatUpTo(Index),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            1 => Just(Self::Delete { pieces: 1 }),
            1 => (1..=6usize).prop_map(|pieces| Self::Delete { pieces }),
            1 => select(SPLINTERS).prop_map(Self::Append),
            2 => select(SPLINTERS).prop_map(Self::Replace),
            1 => any::<Index>().prop_map(Self::SwapWith),
            1 => any::<Index>().prop_map(Self::CopyFrom),
            1 => any::<Index>().prop_map(Self::RepeatUpTo),
        ]
    }

    fn apply(&self, pieces: &mut [String], at: usize) {
        let count = pieces.len();
        match self {
            Self::Delete { pieces: deleted } => {
                pieces[at..count.min(at + deleted)].fill(String::new())
            }
            Self::Append(splinter) => pieces[at].push_str(splinter),
            Self::Replace(splinter) => pieces[at] = splinter.to_string(),
            Self::SwapWith(other) => pieces.swap(at, other.index(count)),
            Self::CopyFrom(other) => pieces[at] = pieces[other.index(count)].clone(),
            Self::RepeatUpTo(other) => {
                let other = other.index(count);
                pieces[at] = pieces[at.min(other)..=at.max(other)].concat();
            }
        }
    }
}

/// Cuts a text into characters, or into words and the characters between them.
fn pieces_of(text: &str, by_words: bool) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    characters
        .chunk_by(|a, b| by_words && a.is_alphanumeric() && b.is_alphanumeric())
        .map(String::from_iter)
        .collect()
}

/// One of the samples after one to three edits.
fn mutated(samples: &[&str]) -> impl Strategy<Value = String> {
    // Edits of whole words are the likeliest to give input that gets far into the parser.
    let by_words = proptest::bool::weighted(0.75);
    let edits = proptest::collection::vec((any::<Index>(), Edit::any()), 1..=3);
    (any::<Index>(), by_words, edits).prop_map(|(sample, by_words, edits)| {
        let mut pieces = pieces_of(samples[sample.index(samples.len())], by_words);
        for (place, edit) in edits {
            let at = place.index(pieces.len());
            edit.apply(&mut pieces, at);
        }
        pieces.concat()
    })
}

/// Runs `test` on the same `cases` values every time, or on as many as `PROPTEST_CASES` says.
/// If it panics, the smallest value that makes it do so is shown.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    // The default settings have read the variable already.
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }

    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let outcome = TestRunner::new_with_rng(config, rng).run(&values, |value| {
        test(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// Feeds `parse` mutations of samples that it accepts. It must never panic, and must accept some
/// and refuse some.
#[track_caller]
pub fn fuzz<T, E: Display>(samples: &[&str], parse: impl Fn(&str) -> Result<T, E>) {
    for sample in samples {
        if let Err(error) = parse(sample) {
            panic!("the sample {sample:?} is refused: {error}");
        }
    }

    let accepted = Cell::new(0);
    let refused = Cell::new(0);
    for_all(MUTATIONS, mutated(samples), |text| {
        let counter = if parse(&text).is_ok() { &accepted } else { &refused };
        counter.set(counter.get() + 1);
    });

    // A run that `PROPTEST_CASES` has made much shorter may meet only one kind.
    if accepted.get() + refused.get() >= MUTATIONS / 4 {
        assert!(accepted.get() > 0, "no mutation was accepted, so none got far into the parser");
        assert!(refused.get() > 0, "no mutation was refused");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "minimal failing input")]
    fn a_parser_that_panics_is_reported_with_its_input() {
        fuzz(&["12"], |text| Ok::<u8, String>(text.parse().unwrap()));
    }
}
