//! A file of `name = expression` lines.

use serde::{Deserialize, Serialize};

use super::parser::{Named, parse};
use super::term::Term;
use super::tokens::Fault;
use super::vocabulary::WORDS;
use crate::error::{Error, Result, bad_input};
use crate::features::{catalogue, sets};
use crate::game::Card;
use crate::input::limits::{self, within};
use crate::tables::table::{GROUP, LABEL};

/// A definition as datasets and models store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub expression: String,
}

/// Checked definitions. Those of numbers are features; those of card sets only serve later ones.
#[derive(Clone, Default)]
pub struct Definitions {
    sources: Vec<Definition>,
    terms: Vec<Named>,
}

/// The fault's line, with the place marked under it.
fn pointing(
    origin: &str,
    number: usize,
    line: &str,
    Fault { span: (start, end), message }: Fault,
) -> Error {
    let column = line[..start].chars().count();
    let skipped = column.saturating_sub(70);
    let shown: String = line
        .trim_end()
        .chars()
        .skip(skipped)
        .take(110)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let marker =
        " ".repeat(column - skipped) + &"^".repeat(line[start..end].chars().count().clamp(1, 40));
    bad_input!(
        "{origin}, line {number}, column {}: {message}\n    {shown}\n    {marker}",
        column + 1
    )
}

impl Definitions {
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        let mut definitions = Self::default();
        for (index, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            if !line.trim().is_empty() {
                within(
                    &format!("{origin}: the number of definitions"),
                    definitions.terms.len() + 1,
                    1,
                    limits::RANKED_COLUMNS,
                )?;
                definitions.add(line).map_err(|fault| pointing(origin, index + 1, line, fault))?;
            }
        }
        Ok(definitions)
    }

    pub fn of_stored(stored: &[Definition]) -> Result<Self> {
        let lines =
            stored.iter().map(|Definition { name, expression }| format!("{name} = {expression}\n"));
        Self::parse(&lines.collect::<String>(), "the stored definitions")
    }

    fn add(&mut self, line: &str) -> Result<(), Fault> {
        let equals = line
            .find('=')
            .ok_or(Fault { span: (0, line.len()), message: "write name = expression".into() })?;
        let name = line[..equals].trim().to_lowercase();
        let refuse = |message: &str| {
            Err(Fault { span: (0, line[..equals].trim_end().len()), message: message.into() })
        };
        if !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        {
            return refuse("a name starts with a letter, and has only letters, digits and _");
        }
        let reserved = [LABEL, GROUP, "index", "and", "or", "not"];
        let mut taken = WORDS
            .iter()
            .map(|word| word.name)
            .chain(catalogue().map(|feature| feature.name))
            .chain(reserved);
        let is_defined = self.terms.iter().any(|named| named.name == name);
        if is_defined
            || taken.any(|other| other == name)
            || sets::is_set(&name)
            || name.parse::<Card>().is_ok()
        {
            return refuse("this name is taken; choose another");
        }
        // TOML habits die hard: an expression may stand in quotes.
        let is_quoted =
            line[equals + 1..].trim().strip_prefix('"').is_some_and(|rest| rest.ends_with('"'));
        let line = if is_quoted { line.replace('"', " ") } else { line.into() };
        let (term, size) = parse(&line, equals + 1, &self.terms)?;
        let expression =
            line[equals + 1..].to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        self.sources.push(Definition { name: name.clone(), expression });
        self.terms.push(Named { name, term, size });
        Ok(())
    }

    pub fn stored(&self) -> &[Definition] {
        &self.sources
    }

    /// Each feature's name and expression.
    pub fn features(&self) -> impl Iterator<Item = (&str, &Term)> + Clone {
        self.terms
            .iter()
            .filter(|named| matches!(named.term, Term::Number(_)))
            .map(|named| (named.name.as_str(), &named.term))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::expression::vocabulary::Scene;
    use crate::game::{Deal, Rules, Seat, State};
    use crate::input::mutations::fuzz;

    #[test]
    fn expressions_have_their_values() {
        let deal: Deal =
            "QD JS KD AC QS / TH TD QC AS KS / KC QH JH JC AH KH AD JD TS TC".parse().unwrap();
        let view = State::new(Rules::Vu2019, &deal).view(Seat::P1);
        for (expression, expected) in [
            ("count(hand & trumps & aces)", 1.0),
            ("min(1, my_points / 66) + max(1, 2, -3) * 2", 4.0),
            ("points(hand - mine) / 4", 2.75),
            ("COUNT(~hand & (10h | QD | face_up))", 2.0),
            ("not 1 > 2 and hand & spades or 0", 1.0),
            ("if(led, 5, marriages(hand) - 3 - 1)", -3.0),
            ("points(lowest(hand)) + points(highest(mine)) + 1 / 0", 6.0),
            ("\"count(unseen) - stock * sign\"", 4.0),
        ] {
            let definitions = Definitions::parse(
                &format!("mine = hand - trumps # a set\n\nx = {expression}"),
                "f",
            )
            .unwrap();
            let [(_, Term::Number(value))] = definitions.features().collect::<Vec<_>>()[..] else {
                panic!("one feature")
            };
            assert_eq!(value(Scene { view: &view, me: Seat::P1 }), expected, "{expression}");
        }
    }

    #[test]
    fn errors_point_at_their_place() {
        let doubling: String =
            (1..20).map(|nth| format!("x{nth} = x{0} + x{0}\n", nth - 1)).collect();
        for (text, expected) in [
            (
                "x = count(hand & trmps)",
                "line 1, column 18: unknown name `trmps`; did you mean `trumps`?",
            ),
            ("\nx = count(opponent_hand)", "line 2, column 11: unknown name"),
            ("x = 1 + hand", "\n    x = 1 + hand\n          ^"),
            ("x = min(1, 2", "column 13: expected `,` or `)`"),
            ("x = count(1)", "write count(cards)"),
            ("x = 1 < stock < 3", "do not chain"),
            ("phase = 1", "name is taken"),
            ("x = é", "column 5"),
            (&format!("x = {}1", "(".repeat(999)), "past the limits"),
            (&format!("x0 = 1\n{doubling}"), "past the limits"),
        ] {
            let message = Definitions::parse(text, "f").err().unwrap().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let view = State::new(
            Rules::Vu2019,
            &Deal::shuffled(&mut crate::random::GameRng::new(1), Seat::P1),
        )
        .view(Seat::P1);
        let sample = "a = hand & ~(trumps | AH) # why\nb = if(not led and stock >= 2, min(1, -points(a) / 66.5), count(highest(a)))";
        fuzz(&[sample], |text| {
            let stored = Definitions::parse(text, "f")?.stored().to_vec();
            for (_, term) in
                Definitions::of_stored(&stored).expect("what is stored reads back").features()
            {
                assert!(
                    matches!(term, Term::Number(value) if value(Scene { view: &view, me: Seat::P1 }).is_finite())
                );
            }
            Ok::<_, Error>(())
        });
    }
}
