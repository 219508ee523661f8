//! A file of `name = expression` lines.

use serde::{Deserialize, Serialize};
use std::ops::Range;

use super::parser::{NamedTerm, parse};
use super::tokens::SyntaxError;
use super::vocabulary::Uses;
use crate::error::{Error, Result, bad_input, require};
use crate::features::{Extras, Function, Term, is_python, sets};
use crate::game::Card;
use crate::input::{echo, limits, within};
use crate::tables::{GROUP, LABEL};

/// A definition as datasets and models store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub expression: String,
}

/// Checked definitions. Those of numbers are features. Those of card sets, and helpers, whose
/// names start with `_`, only serve later ones.
#[derive(Clone, Default)]
pub struct Definitions {
    sources: Vec<Definition>,
    terms: Vec<NamedTerm>,
    /// The features of a Python file, which have no term.
    functions: Vec<Function>,
}

/// The names that a user cannot define. Never add one: that would break the files that use it.
/// Every other built-in name gives way to a user's definition.
const RESERVED: [&str; 8] = [LABEL, GROUP, "index", "and", "or", "not", sets::OWN, sets::ALL];

/// What the name of a definition starts with if it is not to be a column.
const HELPER_MARK: char = '_';

/// The error with its line, and the place marked under it. A long line is cut to the part nearby.
pub(super) fn pointing(origin: &str, number: usize, line: &str, error: SyntaxError) -> Error {
    let column = line[..error.span.start].chars().count();
    let width = line[error.span].chars().count().clamp(1, 40);
    let skipped = column.saturating_sub(70);
    let nearby = line.trim_end().chars().skip(skipped).take(110);
    let shown: String = nearby.map(|c| if c.is_control() { ' ' } else { c }).collect();
    let marker = " ".repeat(column - skipped) + &"^".repeat(width);
    bad_input!(
        "{origin}, line {number}, column {}: {}\n    {shown}\n    {marker}",
        column + 1,
        error.message
    )
}

impl Definitions {
    /// Reads the text of a feature file. `origin` names the file in messages.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        Self::default().and(text, origin)
    }

    /// These and those of a further file, which may use them.
    pub fn and(self, text: &str, origin: &str) -> Result<Self> {
        require!(
            !is_python(origin.as_ref()),
            "{origin} is Python, and only a file of `name = expression` lines works here"
        );
        let mut definitions = self;
        for (index, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            if line.trim().is_empty() {
                continue;
            }
            let what = format!("{origin}: the number of definitions");
            within(&what, definitions.terms.len() + 1, 1, limits::RANKED_COLUMNS)?;
            definitions.add(line).map_err(|error| pointing(origin, index + 1, line, error))?;
        }
        Ok(definitions)
    }

    /// Reads one expression that has no name. `origin` names it in messages.
    pub fn expression(text: &str, origin: &str) -> Result<Term> {
        Self::default().term(text, 0..text.len()).map_err(|error| pointing(origin, 1, text, error))
    }

    /// Reads the definitions that a dataset or a model holds.
    pub fn of_stored(stored: &[Definition]) -> Result<Self> {
        let lines =
            stored.iter().map(|Definition { name, expression }| format!("{name} = {expression}\n"));
        Self::parse(&lines.collect::<String>(), "the stored definitions")
    }

    /// All of a user's features that a dataset or a model knows of.
    pub fn of_extras(extras: &Extras) -> Result<Self> {
        let mut definitions = Self::of_stored(&extras.definitions)?;
        if let Some(python) = &extras.python {
            definitions.functions.clone_from(&python.functions);
        }
        Ok(definitions)
    }

    /// Refuses a Python function whose name a definition could not have.
    pub fn check_functions(&self, functions: &[Function]) -> Result<()> {
        let mut earlier = self.clone();
        for function in functions {
            if let Some(objection) = earlier.objection_to(&function.name) {
                return Err(bad_input!("the function `{}`: {objection}", echo(&function.name)));
            }
            earlier.functions.push(function.clone());
        }
        Ok(())
    }

    /// Why a new definition cannot have this name, if it cannot.
    fn objection_to(&self, name: &str) -> Option<&'static str> {
        let stem = name.strip_prefix(HELPER_MARK).unwrap_or(name);
        let is_well_formed = stem.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_defined = self.terms.iter().any(|named| named.name == name)
            || self.functions.iter().any(|function| function.name == name);
        if !is_well_formed {
            Some(
                "a name starts with a letter (a helper's with _), and has only letters, digits \
                 and _",
            )
        } else if is_defined || RESERVED.contains(&name) || name.parse::<Card>().is_ok() {
            Some("this name is taken; choose another")
        } else {
            None
        }
    }

    /// Reads the expression in some bytes of a line. It may use the definitions so far.
    pub(super) fn term(&self, line: &str, place: Range<usize>) -> Result<Term, SyntaxError> {
        Ok(parse("", &line[..place.end], place.start, &self.terms)?.term)
    }

    pub(super) fn add(&mut self, line: &str) -> Result<(), SyntaxError> {
        let Some((left, right)) = line.split_once('=') else {
            let message = "write name = expression".into();
            return Err(SyntaxError { span: 0..line.len(), message });
        };
        let name = left.trim().to_lowercase();
        if let Some(objection) = self.objection_to(&name) {
            return Err(SyntaxError { span: 0..left.trim_end().len(), message: objection.into() });
        }

        // People who know TOML put the expression in quotes. Spaces in their place keep the
        // columns of error messages right.
        let is_quoted = right.trim().strip_prefix('"').is_some_and(|rest| rest.ends_with('"'));
        let line = if is_quoted { line.replace('"', " ") } else { line.into() };
        let start = left.len() + 1;
        self.terms.push(parse(&name, &line, start, &self.terms)?);

        let words: Vec<&str> = line[start..].split_whitespace().collect();
        self.sources.push(Definition { name, expression: words.join(" ").to_lowercase() });
        Ok(())
    }

    /// The features' names, in the order of the file.
    pub fn feature_names(&self) -> Vec<&str> {
        let functions = self.functions.iter().map(|function| function.name.as_str());
        self.features().map(|(name, _)| name).chain(functions).collect()
    }

    /// The Python functions, in the order of their file.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// What the definition of this name reads.
    pub fn uses(&self, name: &str) -> Uses {
        let named = self.terms.iter().find(|named| named.name == name);
        named.map(|named| named.uses).unwrap_or_default()
    }

    /// The definitions in the form that files hold.
    pub fn stored(&self) -> &[Definition] {
        &self.sources
    }

    /// Each feature's name and expression.
    pub fn features(&self) -> impl Iterator<Item = (&str, &Term)> + Clone {
        self.terms
            .iter()
            .filter(|named| matches!(named.term, Term::Number(_)))
            .filter(|named| !named.name.starts_with(HELPER_MARK))
            .map(|named| (named.name.as_str(), &named.term))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::Scene;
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
    fn history_and_chances_have_their_values_and_helpers_are_no_features() {
        let deal: Deal =
            "QD JS KD AC QS / TH TD JH JC KS / KC QH QC AS AH KH AD JD TS TC".parse().unwrap();
        let mut state = State::new(Rules::Standard, &deal);
        // Seat 0 takes a trick and closes. Seat 1 then has no trump to answer the king with.
        for action in ["AC", "JC", "close", "KC", "JH"] {
            state.play(action.parse().unwrap()).unwrap();
        }
        let view = state.view(Seat::P1);
        for (expression, expected) in [
            ("points(last_trick) + _ten", 16.0),
            ("count(last_lead & my_last_card & KC) + count(opponent_last_card & JH)", 2.0),
            ("my_tricks * _ten + opponent_tricks", 20.0),
            ("count(opponent_lacks) + count(opponent_lacks & clubs)", 10.0),
            ("count(opponent_may_hold)", 10.0),
            ("chance(trumps | hand)", 0.0),
            ("chance(AS)", 0.4),
            ("chance(AS | TS)", 1.0 - (6.0 * 5.0) / (10.0 * 9.0)),
            ("points(above(KD | JH))", 21.0 + 28.0),
            ("points(below(KD | QD | AH))", 5.0 + 19.0),
            ("count(suits(KD | QD | AH))", 10.0),
        ] {
            let text = format!("_ten = 10\nx = {expression}");
            let definitions = Definitions::parse(&text, "f").unwrap();
            let [("x", Term::Number(value))] = definitions.features().collect::<Vec<_>>()[..]
            else {
                panic!("one feature")
            };
            let found = value(Scene { view: &view, me: Seat::P1 });
            assert!((found - expected).abs() < 1e-12, "{expression} is {found}");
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
            ("x = count(last_trik)", "did you mean `last_trick`?"),
            ("x = chanse(aces)", "unknown function `chanse`; did you mean `chance`?"),
            ("x = 1 + hand", "\n    x = 1 + hand\n          ^"),
            ("x = min(1, 2", "column 13: expected `,` or `)`"),
            ("x = count(1)", "write count(cards)"),
            ("x = 1 < stock < 3", "do not chain"),
            ("won = 1", "name is taken"),
            ("ah = 1", "name is taken"),
            ("x = 1\nX = 2", "name is taken"),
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
        let sample = "a = hand & ~(trumps | AH) # why\n\
            b = if(not led and stock >= 2, min(1, -points(a) / 66.5), count(highest(a)))";
        fuzz(&[sample], |text| {
            let stored = Definitions::parse(text, "f")?.stored().to_vec();
            let read_back = Definitions::of_stored(&stored).expect("what is stored reads back");
            for (_, term) in read_back.features() {
                let Term::Number(value) = term else { panic!("a feature is a number") };
                assert!(value(Scene { view: &view, me: Seat::P1 }).is_finite());
            }
            Ok::<_, Error>(())
        });
    }
}
