//! A TOML file as plain values that remember their lines.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use toml::de::{DeTable, DeValue};

use crate::error::{Result, bad_input, require};
use crate::input::limits::NESTING;
use crate::input::names::{echo, unknown};

pub type Fields = Map<String, Value>;

pub struct Source {
    pub origin: String,
    /// By dotted path, as in `model.big.hidden`.
    lines: BTreeMap<String, usize>,
}

pub fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

impl Source {
    /// Keys come out in lower case and in the file's order.
    pub fn parse(text: &str, origin: &str) -> Result<(Self, Fields)> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| 1 + breaks.partition_point(|&end| end < offset);
        let table = DeTable::parse(text).map_err(|error| {
            let line = error.span().map_or(1, |span| line_of(span.start));
            bad_input!(
                "{origin}, line {line}: {}. A study is TOML; `schnap init` writes an example",
                error.message().trim().replace('\n', "; ")
            )
        })?;
        let mut source = Self { origin: origin.into(), lines: BTreeMap::new() };
        let fields = source.fields(table.get_ref(), "", 0, &line_of)?;
        Ok((source, fields))
    }

    fn fields(
        &mut self,
        table: &DeTable,
        path: &str,
        depth: usize,
        line_of: &dyn Fn(usize) -> usize,
    ) -> Result<Fields> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut fields = Fields::new();
        for (key, value) in entries {
            let name = key.get_ref().trim().to_lowercase();
            let path = joined(path, &name);
            self.lines.insert(path.clone(), line_of(key.span().start));
            let value = self.value(value.get_ref(), &path, depth + 1, line_of)?;
            require!(
                fields.insert(name, value).is_none(),
                "{}: the key is given twice; keep one",
                self.place(&path)
            );
        }
        Ok(fields)
    }

    fn value(
        &mut self,
        value: &DeValue,
        path: &str,
        depth: usize,
        line_of: &dyn Fn(usize) -> usize,
    ) -> Result<Value> {
        require!(
            depth <= NESTING,
            "{}: values nest more than {NESTING} deep; flatten them",
            self.place(path)
        );
        let plain = match value {
            DeValue::String(text) => Some(json!(text)),
            DeValue::Boolean(truth) => Some(json!(truth)),
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Value::from)
            }
            DeValue::Float(number) => number
                .as_str()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Value::from),
            DeValue::Datetime(_) => None,
            DeValue::Table(table) => Some(self.fields(table, path, depth, line_of)?.into()),
            DeValue::Array(items) => {
                let item = |(index, item): (usize, &toml::Spanned<DeValue>)| {
                    let path = format!("{path}.{index}");
                    self.lines.insert(path.clone(), line_of(item.span().start));
                    self.value(item.get_ref(), &path, depth + 1, line_of)
                };
                Some(items.iter().enumerate().map(item).collect::<Result<_>>()?)
            }
        };
        plain.ok_or_else(|| {
            bad_input!("{}: write a text or an ordinary number here", self.place(path))
        })
    }

    /// The line of a key, or of the nearest table around it.
    pub fn line(&self, path: &str) -> usize {
        self.lines
            .get(path)
            .copied()
            .unwrap_or_else(|| path.rsplit_once('.').map_or(1, |(outer, _)| self.line(outer)))
    }

    pub fn place(&self, path: &str) -> String {
        format!("{}, line {}", self.origin, self.line(path))
    }

    pub fn table(&self, value: Value, path: &str) -> Result<Fields> {
        let Value::Object(fields) = value else {
            return Err(bad_input!(
                "{}: `{}` must be a table, under a heading such as [model.NAME]",
                self.place(path),
                echo(path)
            ));
        };
        Ok(fields)
    }

    /// Lays the fields at `path` over `base`. Its keys are the only ones allowed; errors suggest `others` too.
    pub fn overlay<T: Serialize + DeserializeOwned>(
        &self,
        base: T,
        fields: &Fields,
        path: &str,
        others: &[&str],
    ) -> Result<T> {
        let (mut whole, mut result) = (json!(base), base);
        let known: Vec<String> =
            whole.as_object().into_iter().flat_map(Map::keys).cloned().collect();
        for (written, value) in fields {
            let (key, place) = (written.replace('-', "_"), self.place(&joined(path, written)));
            if !known.contains(&key) {
                return Err(unknown(
                    "key",
                    &key,
                    known.iter().map(String::as_str).chain(others.iter().copied()),
                )
                .at(place));
            }
            // One value may stand for a list of one.
            whole[&key] = if whole[&key].is_array() && !value.is_array() {
                json!([value])
            } else {
                value.clone()
            };
            result =
                T::deserialize(&whole).map_err(|cause| bad_input!("{place}: `{key}`: {cause}"))?;
        }
        Ok(result)
    }
}
