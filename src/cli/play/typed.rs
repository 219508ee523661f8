//! What a person types at the table.

use crate::game::{Card, Move, MoveSet};

/// What a typed line asks for.
#[derive(Debug, PartialEq)]
pub enum Typed {
    Move(Move),
    Help,
    Hint,
    Tricks,
    Quit,
    /// What to tell the person, who then tries again.
    Retry(String),
}

pub const PROMPT: &str =
    "Type a move's number or a card, such as KH. Type help for the rules and all else.";

pub const HELP: &str = "\
What you can type:
  2                    the move with that number
  KH, 10h, ace of ♠    play that card
  marry KH, m          declare a marriage and lead that card
  exchange, x          swap your trump jack for the face-up card
  close, c             close the stock, under --rules standard
  hint, h              ask a strong bot for its move
  tricks, t            show the cards that each side has won
  quit, q              leave; the moves so far are saved

The rules in short:
  The first to 66 points wins. An ace is worth 11, a ten (T) 10, a king 4, a queen 3, a jack 2.
  The higher card of the suit led takes the trick, unless the other card is a trump.
  While you can draw from the stock, you may answer with any card.
  After that you must follow suit, higher if you can, or else play a trump.
  A marriage is the king and queen of one suit: 20 points, or 40 in trumps.
  Its points are pending until they count, at the latest with your next trick.";

/// Words for which the first letter stands.
const SPELLED: [&str; 9] =
    ["ace", "ten", "king", "queen", "jack", "club", "diamond", "heart", "spade"];

/// Rank and suit in either order, as letters, symbols or words.
fn card(words: &[&str]) -> Option<Card> {
    let mut text = String::new();
    for &word in words {
        if SPELLED.contains(&word.trim_end_matches('s')) {
            text += &word[..1];
        } else if word != "of" {
            text += word;
        }
    }
    for (symbol, letter) in [("10", "t"), ("♣", "c"), ("♦", "d"), ("♥", "h"), ("♠", "s")] {
        text = text.replace(symbol, letter);
    }

    let reversed: String = text.chars().rev().collect();
    text.parse().or_else(|_| reversed.parse()).ok()
}

/// The marriage that the words after `marry` name: a card, a suit, or nothing for the first one.
fn marriage(words: &[&str], legal: MoveSet) -> Option<Move> {
    if words.is_empty() {
        return legal.iter().find(|action| action.is_marriage());
    }
    let named = card(words).or_else(|| card(&[&["k"], words].concat()))?;
    Move::marry(named)
}

/// Understands a line, given the moves that are possible.
pub fn read(line: &str, legal: MoveSet) -> Typed {
    let line = line.to_lowercase().replace(':', " ");
    let words: Vec<&str> = line.split_whitespace().collect();
    let action = match words[..] {
        ["help" | "rules"] => return Typed::Help,
        ["h" | "hint" | "?"] => return Typed::Hint,
        ["t" | "tricks"] => return Typed::Tricks,
        ["q" | "quit" | "exit"] => return Typed::Quit,
        ["x" | "e" | "exchange" | "swap"] => Some(Move::EXCHANGE),
        ["c" | "close"] => Some(Move::CLOSE),
        [] if legal.len() == 1 => legal.first(),
        ["m" | "marry" | "marriage", ref rest @ ..] => marriage(rest, legal),
        [word] if let Ok(number @ 1..) = word.parse::<usize>() => legal.iter().nth(number - 1),
        _ => card(&words).map(Move::play),
    };

    match action {
        Some(action) if legal.contains(action) => Typed::Move(action),
        Some(action) => {
            Typed::Retry(format!("{action} is not possible now. You can play: {legal}"))
        }
        None => Typed::Retry(format!(
            "That is not a move; the numbers go from 1 to {}.\n{PROMPT}",
            legal.len()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_is_answered_and_its_examples_are_understood() {
        let ace = "AS".parse::<Move>().unwrap();
        let legal = MoveSet::from_iter([ace]);
        assert_eq!(read("Help", legal), Typed::Help);
        assert_eq!(read("ace of ♠", legal), Typed::Move(ace));
    }

    #[test]
    fn a_move_can_be_typed_in_many_ways() {
        let [ten, marriage] = ["TH", "marry:KS"].map(|text| text.parse::<Move>().unwrap());
        let legal = MoveSet::from_iter([ten, marriage]);
        for text in ["th", " 10H ", "h10", "10♥", "Ten of Hearts", "t h", "1"] {
            assert_eq!(read(text, legal), Typed::Move(ten), "{text}");
        }
        for text in ["m", "m ks", "marry:KS", "marry spades", "2"] {
            assert_eq!(read(text, legal), Typed::Move(marriage), "{text}");
        }
        for text in ["", "0", "3", "ah", "x", "é", "s"] {
            assert!(matches!(read(text, legal), Typed::Retry(_)), "{text}");
        }
    }
}
