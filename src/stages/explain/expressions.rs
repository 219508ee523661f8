//! The user's own numbers to split a win rate by.

use std::sync::atomic::Ordering;

use crate::analysis::{Appearance, Grouping};
use crate::error::{Result, bad_input};
use crate::features::{Definitions, Scene, Term};
use crate::game::View;
use crate::input::echo;
use crate::stages::Context;
use crate::stages::features::read_definitions;

/// The parser reads `name = expression`, so an expression without a name gets this one.
const UNNAMED: &str = "split";

/// A checked expression that gives a number.
pub struct NamedNumber {
    name: String,
    term: Term,
}

impl NamedNumber {
    fn value(&self, view: &View) -> f64 {
        match &self.term {
            Term::Number(compute) => compute(Scene { view, me: view.seat() }),
            Term::Cards(_) => unreachable!("a feature is a number"),
        }
    }
}

/// The definitions of `--feature-file`. A Python file only serves the models that play.
fn feature_file(context: &Context) -> Result<Definitions> {
    let definitions = read_definitions(context, &context.outside.feature_files)?;
    if !definitions.stored().is_empty() {
        context.outside.flags_used.feature_file.store(true, Ordering::Relaxed);
    }
    Ok(definitions)
}

/// The name in `name = expression`. The `=` of `==`, `<=` and the like starts none.
fn given_name(text: &str) -> Option<&str> {
    let (name, rest) = text.split_once('=')?;
    let is_word = name.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_word && !rest.starts_with('=')).then_some(name.trim())
}

/// One `--by`, which may use the names that the file defines.
fn parse_one(file: &Definitions, text: &str) -> Result<NamedNumber> {
    let text = text.trim().replace(char::is_control, " ");
    let mut source = String::new();
    for definition in file.stored() {
        source += &format!("{} = {}\n", definition.name, definition.expression);
    }
    if given_name(&text).is_none() {
        source += &format!("{UNNAMED} = ");
    }

    let definitions = Definitions::parse(&(source + &text), "--by")?;
    let Some((_, term)) = definitions.features().nth(file.features().count()) else {
        return Err(bad_input!(
            "--by needs a number, and `{0}` is a set of cards. Write count(…) or points(…) \
             around it",
            echo(&text)
        ));
    };
    Ok(NamedNumber { name: given_name(&text).unwrap_or(&text).into(), term: term.clone() })
}

/// The expressions of `--by`, or without any, all features of `--feature-file`.
pub fn parse(context: &Context, by: &[String]) -> Result<Vec<NamedNumber>> {
    let file = feature_file(context)?;
    if by.is_empty() {
        let named =
            |(name, term): (&str, &Term)| NamedNumber { name: name.into(), term: term.clone() };
        return Ok(file.features().map(named).collect());
    }
    by.iter().map(|text| parse_one(&file, text)).collect()
}

/// A grouping for each number, with a warning for those that split nothing.
pub fn groupings<'a>(
    context: &Context,
    numbers: &'a [NamedNumber],
    trick: Option<usize>,
    appearances: &[Appearance],
) -> Vec<Grouping<'a>> {
    let mut groupings = Vec::new();
    for number in numbers {
        let name = &number.name;
        let grouping = Grouping::by_number(name, trick, |view| number.value(view), appearances);
        match grouping.group_count() {
            0 => {
                context.console.warn("--by has no effect: the bots played that trick in no deal");
                continue;
            }
            1 => context.console.warn(format_args!(
                "`{}` puts all deals in one group; --trick N computes it at another trick",
                echo(name)
            )),
            _ => {}
        }
        groupings.push(grouping);
    }
    groupings
}
