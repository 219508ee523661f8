//! A checked expression, and the operators and functions that build one.

use std::sync::Arc;

use super::deduction;
use crate::features::{Meaning, Scene};
use crate::game::{CardSet, Rank};

type Compute<T> = Arc<dyn Fn(Scene) -> T + Send + Sync>;

/// An expression, ready to be computed for a player's view.
#[derive(Clone)]
pub enum Term {
    Number(Compute<f64>),
    Cards(Compute<CardSet>),
}

/// A function of the expressions.
pub struct BuiltInFunction {
    pub name: &'static str,
    /// What goes between its brackets.
    pub arguments: &'static str,
    pub about: &'static str,
}

impl BuiltInFunction {
    const fn new(name: &'static str, arguments: &'static str, about: &'static str) -> Self {
        Self { name, arguments, about }
    }

    /// How it is called.
    pub fn usage(&self) -> String {
        format!("{}({})", self.name, self.arguments)
    }
}

pub const FUNCTIONS: &[BuiltInFunction] = &[
    BuiltInFunction::new("count", "cards", "how many they are"),
    BuiltInFunction::new("points", "cards", "what they are worth together"),
    BuiltInFunction::new("marriages", "cards", "how many marriages they hold"),
    BuiltInFunction::new("chance", "cards", "the chance that the opponent holds any of them"),
    BuiltInFunction::new("highest", "cards", "those of them with the highest rank"),
    BuiltInFunction::new("lowest", "cards", "those of them with the lowest rank"),
    BuiltInFunction::new("above", "cards", "the cards that beat one of them in its own suit"),
    BuiltInFunction::new("below", "cards", "the cards that lose to one of them in its own suit"),
    BuiltInFunction::new("suits", "cards", "the whole suit of each of them"),
    BuiltInFunction::new("min", "number, number, …", "the smallest"),
    BuiltInFunction::new("max", "number, number, …", "the largest"),
    BuiltInFunction::new("abs", "number", "the number without its minus sign"),
    BuiltInFunction::new("if", "condition, then, otherwise", "one of two numbers or sets"),
];

/// Keeps every value one that a table and a network can hold.
const LARGEST: f64 = 1e15;

impl Term {
    pub fn number(compute: impl Fn(Scene) -> f64 + Send + Sync + 'static) -> Self {
        Self::Number(Arc::new(move |at| compute(at).clamp(-LARGEST, LARGEST)))
    }

    pub fn cards(compute: impl Fn(Scene) -> CardSet + Send + Sync + 'static) -> Self {
        Self::Cards(Arc::new(compute))
    }

    pub fn of(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Cards(value) => Self::cards(value),
            Meaning::Number(value) => Self::number(value),
            Meaning::Fact(holds) => Self::number(move |at| holds(at).into()),
        }
    }

    /// A set of cards counts as true unless it is empty.
    pub fn holds(&self, at: Scene) -> bool {
        match self {
            Self::Number(value) => value(at) != 0.0,
            Self::Cards(cards) => !cards(at).is_empty(),
        }
    }

    /// `None` if the operator does not take this kind of value.
    pub fn prefixed(self, operator: &str) -> Option<Self> {
        Some(match (operator, self) {
            ("-", Self::Number(value)) => Self::number(move |at| -value(at)),
            ("~", Self::Cards(cards)) => Self::cards(move |at| CardSet::DECK - cards(at)),
            ("not" | "!", term) => Self::number(move |at| (!term.holds(at)).into()),
            _ => return None,
        })
    }

    /// `None` if the operator does not take these kinds of value.
    pub fn joined(self, operator: &str, other: Self) -> Option<Self> {
        Some(match (operator, self, other) {
            ("and" | "&&", a, b) => Self::number(move |at| (a.holds(at) && b.holds(at)).into()),
            ("or" | "||", a, b) => Self::number(move |at| (a.holds(at) || b.holds(at)).into()),
            ("&", Self::Cards(a), Self::Cards(b)) => Self::cards(move |at| a(at) & b(at)),
            ("|", Self::Cards(a), Self::Cards(b)) => Self::cards(move |at| a(at) | b(at)),
            ("-", Self::Cards(a), Self::Cards(b)) => Self::cards(move |at| a(at) - b(at)),
            (_, Self::Number(a), Self::Number(b)) => {
                let combine: fn(f64, f64) -> f64 = match operator {
                    "+" => |a, b| a + b,
                    "-" => |a, b| a - b,
                    "*" => |a, b| a * b,
                    "/" => |a, b| if b == 0.0 { 0.0 } else { a / b },
                    "<" => |a, b| (a < b).into(),
                    "<=" => |a, b| (a <= b).into(),
                    ">" => |a, b| (a > b).into(),
                    ">=" => |a, b| (a >= b).into(),
                    "==" => |a, b| (a == b).into(),
                    "!=" => |a, b| (a != b).into(),
                    "min" => f64::min,
                    "max" => f64::max,
                    _ => return None,
                };
                Self::number(move |at| combine(a(at), b(at)))
            }
            _ => return None,
        })
    }

    /// `None` if the function does not take these arguments.
    pub fn call(function: &str, arguments: Vec<Self>) -> Option<Self> {
        if matches!(function, "min" | "max") {
            let mut arguments = arguments.into_iter();
            let pair = arguments.next()?.joined(function, arguments.next()?)?;
            return arguments.try_fold(pair, |so_far, next| so_far.joined(function, next));
        }

        Some(match (function, arguments.as_slice()) {
            ("if", [test, then, otherwise]) => {
                Self::either(test.clone(), then.clone(), otherwise.clone())?
            }
            (_, [only]) => only.clone().passed_to(function)?,
            _ => return None,
        })
    }

    /// A function of one argument, applied to this term.
    fn passed_to(self, function: &str) -> Option<Self> {
        Some(match (function, self) {
            ("count", Self::Cards(cards)) => Self::number(move |at| cards(at).len() as f64),
            ("points", Self::Cards(cards)) => Self::number(move |at| cards(at).points().into()),
            ("marriages", Self::Cards(cards)) => {
                Self::number(move |at| cards(at).married_kings().len() as f64)
            }
            ("highest", Self::Cards(cards)) => {
                Self::cards(move |at| of_first_rank(cards(at), Rank::ALL.iter()))
            }
            ("lowest", Self::Cards(cards)) => {
                Self::cards(move |at| of_first_rank(cards(at), Rank::ALL.iter().rev()))
            }
            ("above", Self::Cards(cards)) => Self::cards(move |at| deduction::above(cards(at))),
            ("below", Self::Cards(cards)) => Self::cards(move |at| deduction::below(cards(at))),
            ("suits", Self::Cards(cards)) => Self::cards(move |at| deduction::suits_of(cards(at))),
            ("chance", Self::Cards(cards)) => {
                Self::number(move |at| deduction::chance_of_any(at.view, at.me.other(), cards(at)))
            }
            ("abs", Self::Number(value)) => Self::number(move |at| value(at).abs()),
            _ => return None,
        })
    }

    /// `if(test, then, otherwise)`. Both branches must be of one kind.
    fn either(test: Self, then: Self, otherwise: Self) -> Option<Self> {
        Some(match (then, otherwise) {
            (Self::Number(a), Self::Number(b)) => {
                Self::number(move |at| if test.holds(at) { a(at) } else { b(at) })
            }
            (Self::Cards(a), Self::Cards(b)) => {
                Self::cards(move |at| if test.holds(at) { a(at) } else { b(at) })
            }
            _ => return None,
        })
    }
}

/// The cards of the first of the `ranks` that the set has.
fn of_first_rank<'a>(cards: CardSet, ranks: impl Iterator<Item = &'a Rank>) -> CardSet {
    let mut found = CardSet::EMPTY;
    for &rank in ranks {
        found = found.or(cards & CardSet::of_rank(rank));
    }
    found
}
