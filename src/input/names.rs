//! Errors for names that do not exist, with the nearest one that does.

use crate::error::{Error, bad_input};

const LONGEST_ECHO: usize = 60;
const LONGEST_LIST: usize = 32;
/// How alike two names must be, from 0 to 1, for one to be suggested for the other.
const LEAST_LIKENESS: f64 = 0.7;

/// A user's text made fit for a one-line message: short, and free of control characters.
pub fn echo(text: &str) -> String {
    let shown: String = text
        .chars()
        .take(LONGEST_ECHO)
        .map(|c| if c.is_control() { '\u{fffd}' } else { c })
        .collect();
    if text.chars().nth(LONGEST_ECHO).is_some() { format!("{shown}…") } else { shown }
}

/// The known name that `given` is most likely a slip for.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = echo(given).to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&given, &name)
            .max(strsim::normalized_damerau_levenshtein(&given, &name))
    };

    let mut best = None;
    let mut best_score = 0.0;
    for name in known {
        let score = likeness(name);
        if score >= LEAST_LIKENESS && score > best_score {
            best = Some(name);
            best_score = score;
        }
    }
    best
}

/// "unknown bot `rdep`; did you mean `rdeep`? Choose from: …"
pub fn unknown<S: AsRef<str>>(
    kind: &str,
    given: &str,
    known: impl IntoIterator<Item = S>,
) -> Error {
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let hint = nearest(given, known.iter().copied())
        .map_or(".".into(), |name| format!("; did you mean `{name}`?"));
    let choices = match known.len() {
        0 => " There is none to choose from.".into(),
        1..=LONGEST_LIST => format!(" Choose from: {}", known.join(", ")),
        _ => format!(" Choose from: {}, …", known[..LONGEST_LIST].join(", ")),
    };
    bad_input!("unknown {kind} `{}`{hint}{choices}", echo(given))
}

/// Gives a field-less enum its names in text: `ALL`, `name`, `Display`, `FromStr` and serde.
macro_rules! named {
    ($type:ident, $kind:literal, { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every value, in the order of the manual.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name used on the command line and in files.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> Result<Self, $crate::error::Error> {
                for &value in Self::ALL {
                    let plain = |name: &str| name.trim().to_lowercase().replace(['-', ' '], "_");
                    if plain(value.name()) == plain(text) {
                        return Ok(value);
                    }
                }
                Err($crate::input::names::unknown($kind, text, [$($name),+]))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        $crate::input::names::serde_as_text!($type);
    };
}

/// Stores a type as the text of its `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($type:ident) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use {named, serde_as_text};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_names_that_are_close() {
        assert_eq!(nearest("rdep", ["rand", "rdeep", "bully"]), Some("rdeep"));
        assert_eq!(nearest("BULY", ["rand", "rdeep", "bully"]), Some("bully"));
        assert_eq!(nearest("zzz", ["rand", "rdeep", "bully"]), None);
    }
}
