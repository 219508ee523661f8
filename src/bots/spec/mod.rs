//! The syntax of bots: `name[:value][:key=value…]`, joined by `+` into one bot and by `,` into
//! a list.

mod meaning;

use crate::error::{Result, require};
use crate::input::{echo, limits};

/// One bot, or one side of `A+B`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecPart {
    /// The name that the registry knows the bot by.
    pub kind: String,
    /// The bare value, as in `ml:top11`.
    pub value: Option<String>,
    pub options: Vec<(String, String)>,
}

/// A bot as the user wrote it down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The spec as it was typed.
    pub text: String,
    pub name: Option<String>,
    /// The file whose rules overrule it.
    pub advice: Option<String>,
    /// Whether that is written on the first bot of `A+B`, and so ends with phase one.
    pub advises_first_part: bool,
    pub parts: Vec<SpecPart>,
}

/// Whether the colon between these texts is that of a Windows drive, as in `py:C:\bots\a.py`.
fn is_drive_colon(before: &str, after: &str) -> bool {
    let Some(earlier) = before.strip_suffix(|c: char| c.is_ascii_alphabetic()) else {
        return false;
    };
    earlier.ends_with([':', '=', ' ', '\'', '\\']) && after.starts_with(['\\', '/'])
}

/// Splits at each separator outside double quotes. The colon of a drive is no separator.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (place, character) in text.char_indices() {
        is_quoted ^= character == '"';
        let next = place + character.len_utf8();
        let is_drive = character == ':' && is_drive_colon(&text[..place], &text[next..]);
        if character == separator && !is_quoted && !is_drive {
            pieces.push(text[start..place].trim());
            start = next;
        }
    }
    pieces.push(text[start..].trim());
    pieces.into_iter()
}

fn unquoted(text: &str) -> String {
    text.trim().replace('"', "")
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn parse_part(text: &str) -> Result<SpecPart> {
    let mut pieces = split(text, ':');
    let kind = pieces.next().unwrap_or_default().to_lowercase();
    require!(!kind.is_empty(), "a bot's name is missing; `schnap bots` lists them");

    let mut part = SpecPart { kind, value: None, options: Vec::new() };
    for (index, piece) in pieces.enumerate() {
        if let Some((key, value)) = piece.split_once('=')
            && is_key(key.trim())
        {
            let key = key.trim().to_owned();
            let bare = value
                .trim()
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'))
                .unwrap_or(value);
            require!(
                !key.eq_ignore_ascii_case("name") || !bare.contains('"'),
                "a name cannot hold a double quote; use single ones, or leave them out"
            );
            let is_new = part.options.iter().all(|(other, _)| *other != key);
            require!(is_new, "`{key}` is given twice; keep one");
            part.options.push((key, unquoted(value)));
        } else {
            require!(
                index == 0 && !piece.is_empty(),
                "`{}` is not an option. Write key=value, such as depth=4 or class=MyBot, and put \
                 a value that holds , : or + in double quotes",
                echo(piece)
            );
            part.value = Some(unquoted(piece));
        }
    }
    Ok(part)
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self> {
        let mut specs = Self::parse_list(text)?;
        require!(
            specs.len() == 1,
            "`{}` names {} bots, but one is needed here",
            echo(text),
            specs.len()
        );
        Ok(specs.remove(0))
    }

    /// The texts between the commas of a list.
    pub fn items_of(text: &str) -> Result<impl Iterator<Item = &str>> {
        require!(
            text.matches('"').count().is_multiple_of(2),
            "`{}` has an unclosed double quote; close it",
            echo(text)
        );
        limits::within("the number of bots", split(text, ',').count(), 1, limits::BOTS)?;
        Ok(split(text, ','))
    }

    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        Self::items_of(text)?
            .map(|one| {
                Self::parse_one(one).map_err(|error| error.at(format_args!("bot `{}`", echo(one))))
            })
            .collect()
    }

    fn parse_one(text: &str) -> Result<Self> {
        require!(!text.contains(char::is_control), "it holds a control character; remove that");
        let mut parts = split(text, '+').map(parse_part).collect::<Result<Vec<_>>>()?;
        require!(
            parts.len() <= 2,
            "`+` joins two bots, one for each phase; this has {}",
            parts.len()
        );

        let has_advice = |part: &SpecPart| {
            part.options.iter().any(|(key, _)| key.eq_ignore_ascii_case("advice"))
        };
        let advises_first_part = parts.len() == 2 && has_advice(&parts[0]);
        let mut for_whole_bot = |wanted: &str| {
            let mut values = Vec::new();
            for part in &mut parts {
                let given =
                    part.options.extract_if(.., |(key, _)| key.eq_ignore_ascii_case(wanted));
                values.extend(given.map(|(_, value)| value));
            }
            require!(values.len() <= 1, "`{wanted}` is given twice; keep one");
            Ok(values.pop())
        };
        let (name, advice) = (for_whole_bot("name")?, for_whole_bot("advice")?);
        if let Some(name) = &name {
            limits::within("the length of its name", name.len(), 1, limits::NAME_BYTES)?;
        }
        Ok(Self { text: text.into(), name, advice, advises_first_part, parts })
    }

    /// What results call it.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.text)
    }
}

/// A value as it must be written in a spec.
pub fn quoted(value: &str) -> String {
    if value.contains([',', ':', '+', '=', ' ']) { format!("\"{value}\"") } else { value.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    #[test]
    fn quotes_protect_separators_and_a_name_covers_both_phases() {
        let specs =
            Spec::parse_list(r#"rand, ml:"a,b:c+d=e":name="my bot" + AlphaBeta:depth=3"#).unwrap();
        assert_eq!(specs.iter().map(Spec::label).collect::<Vec<_>>(), ["rand", "my bot"]);
        assert_eq!(
            specs[1].parts[0],
            SpecPart { kind: "ml".into(), value: Some("a,b:c+d=e".into()), options: vec![] }
        );
        assert_eq!(specs[1].parts[1].options, [("depth".into(), "3".into())]);
    }

    #[test]
    fn a_windows_path_needs_no_quotes() {
        for (text, values) in [
            (r"py:C:\bots\a.py:class=X", &[r"C:\bots\a.py", "X"][..]),
            (r"py:c:/a.py:workdir=D:\:class=X", &["c:/a.py", r"D:\", "X"]),
            (r"ml:D:\m.json+ml:\\?\E:\n.json", &[r"D:\m.json", r"\\?\E:\n.json"]),
            (r"exec:python C:\a\b.py 'D:\c d':name=x", &[r"python C:\a\b.py 'D:\c d'"]),
            ("py:/a.py:class=X:n=1", &["/a.py", "X", "1"]),
        ] {
            let options = Spec::parse(text).unwrap().options();
            assert_eq!(options.iter().map(|(_, value)| value).collect::<Vec<_>>(), values);
        }
    }

    #[test]
    fn malformed_specs_are_refused() {
        for text in [
            "",
            "rand,",
            "a+b+c",
            "a:\"b",
            "a:b:c",
            "a:x=1:x=2",
            "a:name=",
            "a:name=x+b:name=y",
            "a:",
            "a:name=\x1b",
        ] {
            assert!(Spec::parse_list(text).is_err(), "{text}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(
            &[r#"rand,ml:"a,b":name=x+alphabeta:depth=3,rdeep:8:depth=4:style=2019"#],
            Spec::parse_list,
        );
    }
}
