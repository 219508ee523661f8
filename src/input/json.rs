//! JSON that people write by hand: keys in any letter case, and errors that name the field.

use serde::de::DeserializeOwned;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::{Error, Result, bad_input};

/// The cause of a parse error without serde's "at line 1 column 2".
pub fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.clone(), |(cause, _)| cause.to_owned())
}

/// A syntax error in `origin`, whose text begins on line `first_line`.
pub fn syntax_error(origin: &str, first_line: usize, error: &serde_json::Error) -> Error {
    let line = first_line + error.line().saturating_sub(1);
    let remedy = if error.is_eof() {
        "The file is cut short; make or copy it again"
    } else {
        "It must be JSON"
    };
    bad_input!("{origin}, line {line}, column {}: {}. {remedy}", error.column(), cause(error))
}

/// The integer that a number such as 2.0 stands for.
fn as_whole(number: &serde_json::Number) -> Option<i64> {
    let value = number.as_f64()?;
    let is_whole = number.is_f64() && value.fract() == 0.0 && value.abs() < 1e15;
    if is_whole { Some(value as i64) } else { None }
}

/// The value with its keys trimmed and in lower case, and with whole numbers as integers.
fn with_plain_keys(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (key.trim().to_lowercase(), with_plain_keys(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(with_plain_keys).collect(),
        // pandas writes whole numbers as 2.0.
        Value::Number(number) if let Some(whole) = as_whole(&number) => whole.into(),
        other => other,
    }
}

/// Reads a value whose keys may be in any letter case.
pub fn from_loose_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(with_plain_keys(value)).map_err(|error| {
        match error.path().to_string().as_str() {
            "." => bad_input!("{}", error.inner()),
            field => bad_input!("field `{field}`: {}", error.inner()),
        }
    })
}

/// Reads a text, or a list of texts as one.
pub fn comma_separated<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => {
            Vec::<String>::deserialize(list).map_err(D::Error::custom)?.join(",").into()
        }
        other => other,
    };
    T::deserialize(text).map_err(D::Error::custom)
}

/// Reads nothing, one value, or a list of them.
pub fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        single => vec![single],
    };
    Vec::deserialize(Value::Array(items)).map_err(D::Error::custom)
}
