//! The header of an ARFF file, and what the values of each attribute mean.

use std::collections::HashMap;

use super::dates::{DatePattern, ISO_PATTERN};
use super::pieces::{self, Token};
use crate::error::{Result, bad_input, require};
use crate::input::{Lines, echo, limits, unknown, within};
use crate::tables::numbers::NumberReader;
use crate::tables::{Column, Remark};

pub enum AttributeType {
    Numeric,
    Date(DatePattern),
    /// Its values are listed in the header.
    Nominal,
    /// Weka's `string`: any value may occur, and becomes a level when it does.
    Text,
}

pub struct Attribute {
    pub column: Column,
    pub kind: AttributeType,
    level_numbers: HashMap<String, usize>,
}

impl Attribute {
    /// Reads what follows `@attribute`.
    fn parse(pieces: &[Token]) -> Result<Self> {
        let malformed = || {
            bad_input!(
                "write @attribute NAME and then numeric, string, date or {{a,b,c}}; \
                 other types, such as relational, cannot be learned from"
            )
        };
        let [Token::Text(name), kind, rest @ ..] = pieces else { return Err(malformed()) };

        let kind = match kind {
            Token::Open if rest.contains(&Token::Close) => AttributeType::Nominal,
            Token::Text(word) => match (word.to_lowercase().as_str(), rest) {
                ("numeric" | "real" | "integer", _) => AttributeType::Numeric,
                ("string", _) => AttributeType::Text,
                ("date", [Token::Text(java), ..]) => AttributeType::Date(DatePattern::new(java)?),
                ("date", _) => AttributeType::Date(DatePattern::new(ISO_PATTERN)?),
                _ => return Err(malformed()),
            },
            _ => return Err(malformed()),
        };

        let mut attribute =
            Self { column: Column::numeric(name), kind, level_numbers: HashMap::new() };
        if matches!(attribute.kind, AttributeType::Nominal) {
            attribute.declare_levels(rest)?;
        }
        Ok(attribute)
    }

    fn declare_levels(&mut self, pieces: &[Token]) -> Result<()> {
        for piece in pieces {
            let level = match piece {
                Token::Text(level) => level,
                Token::Missing => "?",
                Token::Close => break,
                Token::Open | Token::Nothing => continue,
            };
            require!(
                !self.level_numbers.contains_key(level),
                "the value `{}` is listed twice; keep one",
                echo(level)
            );
            self.add_level(level);
        }
        within("the number of values", self.column.levels.len(), 1, limits::COLUMNS)?;
        Ok(())
    }

    fn add_level(&mut self, level: &str) -> usize {
        let number = self.column.levels.len();
        self.level_numbers.insert(level.into(), number);
        self.column.levels.push(level.into());
        number
    }

    /// The number for a cell, or NaN if it is missing. `None` is a cell that a sparse row omits.
    pub fn value(&mut self, cell: Option<&Token>) -> Result<f64> {
        let value = match cell {
            Some(Token::Text(text)) => self.text_value(text),
            Some(Token::Missing) => Ok(f64::NAN),
            Some(Token::Nothing) => {
                Err(bad_input!("the value is empty; write ? for a missing one"))
            }
            Some(Token::Open | Token::Close) => Err(bad_input!("put a brace in quotes")),
            None if matches!(self.kind, AttributeType::Text) => self.text_value("0"),
            None => Ok(0.0),
        };
        value.map_err(|error| error.at(format!("attribute `{}`", echo(&self.column.name))))
    }

    fn text_value(&mut self, text: &str) -> Result<f64> {
        if let Some(&level) = self.level_numbers.get(text) {
            return Ok(level as f64);
        }
        // Some programs put every cell in quotes, even the mark of a missing one.
        if text == "?" {
            return Ok(f64::NAN);
        }
        match &self.kind {
            AttributeType::Numeric => {
                let number = NumberReader::default().parse(text, || "the value".into())?;
                number.ok_or_else(|| bad_input!("`{}` is not a number; correct it", echo(text)))
            }
            AttributeType::Date(pattern) => pattern.milliseconds(text),
            AttributeType::Text => Ok(self.add_level(text) as f64),
            AttributeType::Nominal => {
                let levels = &self.column.levels;
                match levels.iter().position(|level| level.eq_ignore_ascii_case(text)) {
                    Some(level) => Ok(level as f64),
                    None => Err(unknown("value", text, levels)),
                }
            }
        }
    }
}

/// Reads the lines up to and including `@data`.
pub fn read_header(lines: &mut Lines, tell: &dyn Fn(Remark)) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    while let Some(line) = lines.next() {
        let line = line?;
        let place = lines.place();
        let mut pieces = pieces::split(&line).map_err(|error| error.at(&place))?;
        pieces.retain(|piece| *piece != Token::Nothing);

        let keyword = match pieces.first() {
            Some(Token::Text(word)) => word.to_lowercase(),
            Some(_) => line,
            None => continue,
        };
        match keyword.as_str() {
            "@relation" => {}
            "@attribute" => {
                let attribute = Attribute::parse(&pieces[1..]).map_err(|error| error.at(&place))?;
                attributes.push(attribute);
                // A brace after the name and the type holds a weight.
                if pieces[3..].contains(&Token::Open) {
                    tell(Remark::Warning(format!("{place}: the attribute's weight is not used")));
                }
            }
            "@data" => {
                within("the number of attributes", attributes.len(), 2, limits::COLUMNS)
                    .map_err(|error| error.at(&place))?;
                return Ok(attributes);
            }
            other => {
                let known = ["@relation", "@attribute", "@data"];
                return Err(unknown("declaration", other, known).at(place));
            }
        }
    }
    Err(bad_input!("{}: the file ends before @data; add that line and the rows", lines.place()))
}
