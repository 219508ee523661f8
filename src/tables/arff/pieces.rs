//! Splits a line of ARFF into words and braces.

use std::iter::Peekable;
use std::str::Chars;

use crate::error::{Result, bad_input};

#[derive(Debug, PartialEq)]
pub enum Token {
    /// A name or a value, without its quotes.
    Text(String),
    /// A `?` that is not in quotes.
    Missing,
    /// What lies between two commas in a row.
    Nothing,
    Open,
    Close,
}

/// The pieces of a line, up to a `%` comment.
pub fn split(line: &str) -> Result<Vec<Token>> {
    let mut pieces = Vec::new();
    let mut characters = line.chars().peekable();
    let mut awaits_value = true;

    while let Some(first) = characters.next() {
        match first {
            '%' => break,
            _ if first.is_whitespace() => continue,
            ',' if awaits_value => pieces.push(Token::Nothing),
            ',' => {}
            '{' => pieces.push(Token::Open),
            '}' => pieces.push(Token::Close),
            '\'' | '"' => pieces.push(Token::Text(quoted(first, &mut characters)?)),
            _ => pieces.push(unquoted(first, &mut characters)),
        }
        awaits_value = first == ',';
    }
    Ok(pieces)
}

fn quoted(quote: char, characters: &mut Peekable<Chars>) -> Result<String> {
    let mut text = String::new();
    while let Some(character) = characters.next() {
        if character == quote {
            return Ok(text);
        }
        if character == '\\' {
            text.extend(characters.next());
        } else {
            text.push(character);
        }
    }
    Err(bad_input!("a quote is not closed; close it"))
}

fn unquoted(first: char, characters: &mut Peekable<Chars>) -> Token {
    let mut text = String::from(first);
    while let Some(next) = characters.next_if(|&c| !c.is_whitespace() && !",{}%".contains(c)) {
        text.push(next);
    }
    if text == "?" { Token::Missing } else { Token::Text(text) }
}
