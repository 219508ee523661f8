//! A file of advice: rules that overrule a bot, each a condition and a move.
//!
//! ```text
//! when not leading and led & (aces | tens): play lowest(beats_led & playable) else exchange
//! ```

use std::ops::Range;

use super::definitions::pointing;
use super::tokens::{SyntaxError, cut};
use super::{Definitions, Term};
use crate::error::Result;
use crate::features::Scene;
use crate::game::{CardSet, Move, MoveSet, View};
use crate::input::{limits, within};

const FORM: &str =
    "a move is `play CARDS`, `marry`, `exchange` or `close`, and `else` joins several";

#[derive(Clone)]
enum Deed {
    Play(Term),
    Marry,
    Exchange,
    Close,
}

/// Of these deeds, the first that is legal is done.
#[derive(Clone)]
pub struct Action(Vec<Deed>);

#[derive(Clone)]
pub struct Rule {
    pub condition: Term,
    pub action: Action,
}

#[derive(Clone, Default)]
pub struct Advice(pub Vec<Rule>);

fn scene(view: &View) -> Scene<'_> {
    Scene { view, me: view.seat() }
}

impl Deed {
    /// `own` is what the bot would play. It stays if it is one of several moves that fit.
    fn choice(&self, view: &View, own: Move) -> Option<Move> {
        let legal = view.legal_moves();
        let only = |action| legal.contains(action).then_some(action);
        match self {
            Self::Exchange => only(Move::EXCHANGE),
            Self::Close => only(Move::CLOSE),
            Self::Marry if own.is_marriage() => Some(own),
            Self::Marry => {
                let in_trumps =
                    |action: &Move| action.card().is_some_and(|card| card.suit() == view.trump());
                let marriages =
                    legal.with_one_lead_a_marriage().iter().filter(|action| action.is_marriage());
                marriages.clone().find(in_trumps).or(marriages.clone().next())
            }
            Self::Play(Term::Cards(cards)) => {
                let cards: CardSet = cards(scene(view)) & legal.plain_cards();
                let fits = own.card().is_some_and(|card| cards.contains(card));
                if fits { Some(own) } else { MoveSet::playing(cards).first() }
            }
            Self::Play(Term::Number(_)) => None,
        }
    }

    fn parse(
        definitions: &Definitions,
        line: &str,
        place: Range<usize>,
    ) -> Result<Self, SyntaxError> {
        let tokens = cut(&line[..place.end], place.start)?;
        let (verb, next) = (tokens[0], tokens[tokens.len().min(2) - 1]);
        let deed = match verb.text.to_lowercase().as_str() {
            "marry" => Self::Marry,
            "exchange" => Self::Exchange,
            "close" => Self::Close,
            "play" => {
                return match definitions.term(line, next.start..place.end)? {
                    Term::Number(_) => {
                        Err(next.fault("`play` needs cards, such as lowest(playable)"))
                    }
                    cards => Ok(Self::Play(cards)),
                };
            }
            _ => return Err(verb.fault(FORM)),
        };
        if next.text.is_empty() { Ok(deed) } else { Err(next.fault(FORM)) }
    }
}

impl Action {
    /// Absent if none of its deeds is legal.
    pub fn choice(&self, view: &View, own: Move) -> Option<Move> {
        self.0.iter().find_map(|deed| deed.choice(view, own))
    }
}

impl Rule {
    pub fn holds(&self, view: &View) -> bool {
        self.condition.holds(scene(view))
    }

    /// The line starts with `when`.
    fn parse(definitions: &Definitions, line: &str) -> Result<Self, SyntaxError> {
        let start = line.len() - line.trim_start().len() + "when".len();
        let Some(colon) = line.find(':') else {
            let message = "write when CONDITION: MOVE, with a colon".into();
            return Err(SyntaxError { span: 0..line.len(), message });
        };
        let condition = definitions.term(line, start..colon)?;

        let mut deeds = Vec::new();
        let mut start = colon + 1;
        for token in
            cut(line, start)?.iter().filter(|token| token.is("else") || token.text.is_empty())
        {
            // People put a comma before `else`.
            let end = start + line[start..token.start].trim_end().trim_end_matches(',').len();
            deeds.push(Deed::parse(definitions, line, start..end)?);
            start = token.start + token.text.len();
        }
        Ok(Self { condition, action: Action(deeds) })
    }
}

impl Advice {
    /// `origin` names the file in messages.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        let mut definitions = Definitions::default();
        let mut rules = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default();
            let first_word =
                line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
            let read = if line.trim().is_empty() {
                Ok(())
            } else if first_word.is_some_and(|word| word.eq_ignore_ascii_case("when")) {
                Rule::parse(&definitions, line).map(|rule| rules.push(rule))
            } else if line.contains('=') && !line.contains(':') {
                definitions.add(line)
            } else {
                let message = "write when CONDITION: MOVE, or name = expression".into();
                Err(SyntaxError { span: 0..line.len(), message })
            };
            read.map_err(|error| pointing(origin, number, line, error))?;
            let what = format!("{origin}: the number of rules and definitions");
            within(&what, rules.len() + definitions.stored().len(), 0, limits::RULES)?;
        }
        Ok(Self(rules))
    }

    /// The first rule that applies, counted from 0, and its move. `own` is what the bot would play.
    pub fn choice(&self, view: &View, own: Move) -> Option<(usize, Move)> {
        let mut holding = self.0.iter().enumerate().filter(|(_, rule)| rule.holds(view));
        holding.find_map(|(place, rule)| Some((place, rule.action.choice(view, own)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Rules, Seat, State};
    use crate::input::mutations::fuzz;

    #[test]
    fn the_first_rule_with_a_legal_move_decides() {
        let deal: Deal =
            "QD JS KD AC QS / TH TD QC AS KS / KC QH JH JC AH KH AD JD TS TC".parse().unwrap();
        let view = State::new(Rules::Vu2023, &deal).view(Seat::P1);
        for (text, own, expected) in [
            ("when leading: exchange, else marry", "AC", Some((0, "marry:KD"))),
            (
                "when not leading: marry\nWHEN 1: close\nwhen 1: play lowest(hand)",
                "AC",
                Some((2, "JS")),
            ),
            (
                "side = hand - trumps\nwhen (side): play side & queens # a comment",
                "AC",
                Some((0, "QD")),
            ),
            ("when 1: play queens", "QS", Some((0, "QS"))),
            ("when 1: play AH", "QS", None),
        ] {
            let choice = Advice::parse(text, "f").unwrap().choice(&view, own.parse().unwrap());
            assert_eq!(
                choice,
                expected.map(|(rule, action)| (rule, action.parse().unwrap())),
                "{text}"
            );
        }
    }

    #[test]
    fn a_fault_names_its_line_and_column() {
        for (line, expected) in [
            ("when leeding: marry", "column 6: unknown name"),
            ("when leading marry", "with a colon"),
            ("when leading: play count(hand)", "column 20: `play` needs cards"),
            ("when leading: lowest(hand)", "column 15: a move is"),
            ("when leading: marry else", "a move is"),
            ("if leading: marry", "write when"),
        ] {
            let error = Advice::parse(&format!("\n{line}"), "f").err().unwrap().to_string();
            assert!(error.starts_with("f, line 2") && error.contains(expected), "{error}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&["x = hand\nwhen led & x: play lowest(x), else marry else close"], |text| {
            Advice::parse(text, "f")
        });
    }
}
