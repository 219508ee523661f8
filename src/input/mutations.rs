//! Seeded fuzzing for the tests of every parser.

use crate::random::GameRng;

/// What tends to trip a parser.
const SPLINTERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "9",
    "255",
    "66",
    "1e999",
    "nan",
    "99999999999999999999",
    "0.5",
    "é",
    "\u{0}",
    "\u{130}",
    "♥",
    "\n",
    " ",
    "\t",
    "\"",
    "'",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ":",
    "=",
    "|",
    "&",
    "~",
    "+",
    "-",
    ".",
    "..",
    "#",
    "%",
    "?",
    "->",
    "<-",
    "null",
    "true",
    "AH",
    "KH",
    "QH",
    "JS",
    "close",
    "exchange",
];

fn mutated(text: &str, rng: &mut GameRng) -> String {
    // Whole words are the likeliest to give input that gets far into the parser.
    let characters: Vec<char> = text.chars().collect();
    let by_words = rng.below(4) > 0;
    let mut pieces: Vec<String> = characters
        .chunk_by(|a, b| by_words && a.is_alphanumeric() && b.is_alphanumeric())
        .map(String::from_iter)
        .collect();
    for _ in 0..=rng.below(3) {
        let [at, other] = [(); 2].map(|()| rng.below(pieces.len() as u32) as usize);
        let splinter = SPLINTERS[rng.below(SPLINTERS.len() as u32) as usize];
        match rng.below(8) {
            0 => pieces[at].clear(),
            1 => pieces[at] += splinter,
            2 | 3 => pieces[at] = splinter.into(),
            4 => pieces.swap(at, other),
            5 => pieces[at] = pieces[other].clone(),
            6 => pieces[at] = pieces[at.min(other)..=at.max(other)].concat(),
            _ => pieces[at..].iter_mut().take(1 + other % 6).for_each(String::clear),
        }
    }
    pieces.concat()
}

/// Feeds `parse` mutations of samples that it accepts. It must never panic, and must accept some and refuse some.
#[track_caller]
pub fn fuzz<T, E: std::fmt::Display>(samples: &[&str], parse: impl Fn(&str) -> Result<T, E>) {
    let count = std::env::var("SCHNAP_MUTATIONS").map_or(4000, |count| count.parse().unwrap());
    samples
        .iter()
        .for_each(|sample| assert_eq!(parse(sample).err().map(|error| error.to_string()), None));
    let accepts = |seed: &usize| {
        let text = mutated(samples[seed % samples.len()], &mut GameRng::new(*seed as u64));
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&text).is_ok()));
        outcome.unwrap_or_else(|_| panic!("mutation {seed} made the parser panic: {text:?}"))
    };
    assert!((1..count).contains(&(0..count).filter(accepts).count()));
}
