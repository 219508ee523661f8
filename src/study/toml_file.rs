//! A TOML file as plain values that remember their lines.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use toml::de::{DeTable, DeValue};

use crate::error::{Result, bad_input, require};
use crate::input::{NESTING, echo, unknown};
use crate::stages::with_field;

pub type Fields = Map<String, Value>;

pub struct TomlFile {
    origin: String,
    /// Where each line of the text ends.
    line_ends: Vec<usize>,
    /// The line of each key, by its dotted path, as in `model.big.hidden`.
    lines: BTreeMap<String, usize>,
}

pub fn joined(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

/// The names of a struct's fields.
pub fn field_names(settings: &impl Serialize) -> Vec<String> {
    match json!(settings) {
        Value::Object(fields) => fields.keys().cloned().collect(),
        _ => Vec::new(),
    }
}

impl TomlFile {
    /// Keys come out in lower case and in the file's order.
    pub fn parse(text: &str, origin: &str) -> Result<(Self, Fields)> {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let mut file = Self { origin: origin.into(), line_ends, lines: BTreeMap::new() };
        let table = DeTable::parse(text).map_err(|error| {
            let line = error.span().map_or(1, |span| file.line_at(span.start));
            let cause = error.message().trim().replace('\n', "; ");
            bad_input!(
                "{origin}, line {line}: {cause}. A study is TOML; `schnap init` writes an example"
            )
        })?;
        let fields = file.read_table(table.get_ref(), "", 0)?;
        Ok((file, fields))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    fn read_table(&mut self, table: &DeTable, path: &str, depth: usize) -> Result<Fields> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);

        let mut fields = Fields::new();
        for (key, value) in entries {
            let name = key.get_ref().trim().to_lowercase();
            let path = joined(path, &name);
            self.lines.insert(path.clone(), self.line_at(key.span().start));
            let value = self.read_value(value.get_ref(), &path, depth + 1)?;
            let is_new = fields.insert(name, value).is_none();
            require!(is_new, "{}: the key is given twice; keep one", self.place(&path));
        }
        Ok(fields)
    }

    fn read_value(&mut self, value: &DeValue, path: &str, depth: usize) -> Result<Value> {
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
            DeValue::Float(number) => match number.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() => Some(number.into()),
                _ => None,
            },
            DeValue::Datetime(_) => None,
            DeValue::Table(table) => Some(self.read_table(table, path, depth)?.into()),
            DeValue::Array(items) => {
                let mut values = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    let path = format!("{path}.{index}");
                    self.lines.insert(path.clone(), self.line_at(item.span().start));
                    values.push(self.read_value(item.get_ref(), &path, depth + 1)?);
                }
                Some(values.into())
            }
        };
        plain.ok_or_else(|| {
            bad_input!("{}: write a text or an ordinary number here", self.place(path))
        })
    }

    /// The line of a key, or of the nearest table around it.
    pub fn line(&self, path: &str) -> usize {
        // The file may spell `max_epochs` as `max-epochs`.
        let (outer, key) = path.rsplit_once('.').unwrap_or(("", path));
        let dashed = joined(outer, &key.replace('_', "-"));
        match self.lines.get(path).or(self.lines.get(&dashed)) {
            Some(&line) => line,
            None if outer.is_empty() => 1,
            None => self.line(outer),
        }
    }

    pub fn place(&self, path: &str) -> String {
        format!("{}, line {}", self.origin, self.line(path))
    }

    pub fn table(&self, value: Value, path: &str) -> Result<Fields> {
        match value {
            Value::Object(fields) => Ok(fields),
            _ => Err(bad_input!(
                "{}: `{}` must be a table, under a heading such as [model.NAME]",
                self.place(path),
                echo(path)
            )),
        }
    }

    /// Hands each field of the table at `path` to `set`, and gives any error that field's line.
    /// Only the `known` keys are allowed; an error about another suggests `others` too.
    pub fn set_each(
        &self,
        fields: &Fields,
        path: &str,
        known: &[String],
        others: &[&str],
        mut set: impl FnMut(&str, &Value) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::new();
        for (written, value) in fields {
            let key = written.replace('-', "_");
            let place = self.place(&joined(path, written));
            if !known.contains(&key) {
                let choices = known.iter().map(String::as_str).chain(others.iter().copied());
                return Err(unknown("key", &key, choices).at(place));
            }
            require!(!seen.contains(&key), "{place}: `{key}` is given twice; keep one");
            set(&key, value).map_err(|error| error.at(format_args!("{place}: `{key}`")))?;
            seen.push(key);
        }
        Ok(())
    }

    /// A plain struct, with the fields of the table at `path` laid over it.
    pub fn overlay<T: Serialize + DeserializeOwned>(
        &self,
        mut settings: T,
        fields: &Fields,
        path: &str,
        others: &[&str],
    ) -> Result<T> {
        self.set_each(fields, path, &field_names(&settings), others, |key, value| {
            settings = with_field(&settings, key, value)?;
            Ok(())
        })?;
        Ok(settings)
    }
}
