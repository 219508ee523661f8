//! What a person types at the table.

use crate::game::{Card, Move, MoveSet};

#[derive(Debug, PartialEq)]
pub enum Entry {
    Move(Move),
    Hint,
    Tricks,
    Quit,
    /// What to tell the person, who then tries again.
    Retry(String),
}

pub const HELP: &str = "Type a card (KH, 10h, king of hearts) or a move's number; m KH to marry; x to exchange; close; hint; tricks; quit.";

/// Rank and suit in either order, as letters, symbols or words.
fn card(words: &[&str]) -> Option<Card> {
    let spelled = ["ace", "ten", "king", "queen", "jack", "club", "diamond", "heart", "spade"];
    let letters = |word: &&str| {
        if spelled.contains(&word.trim_end_matches('s')) {
            word[..1].to_owned()
        } else {
            (*word).to_owned()
        }
    };
    let text: String = words.iter().filter(|word| **word != "of").map(letters).collect();
    let text = [("10", "t"), ("♣", "c"), ("♦", "d"), ("♥", "h"), ("♠", "s")]
        .iter()
        .fold(text, |text, (from, to)| text.replace(from, to));
    text.parse().or_else(|_| text.chars().rev().collect::<String>().parse()).ok()
}

pub fn read(line: &str, legal: MoveSet) -> Entry {
    let line = line.to_lowercase().replace(':', " ");
    let words: Vec<&str> = line.split_whitespace().collect();
    let action = match words[..] {
        ["h" | "hint" | "?"] => return Entry::Hint,
        ["t" | "tricks"] => return Entry::Tricks,
        ["q" | "quit" | "exit"] => return Entry::Quit,
        ["x" | "e" | "exchange" | "swap"] => Some(Move::EXCHANGE),
        ["c" | "close"] => Some(Move::CLOSE),
        [] if legal.len() == 1 => legal.first(),
        ["m" | "marry" | "marriage", ref rest @ ..] => {
            let of_suit = card(&[&["k"], rest].concat()).and_then(Move::marry);
            card(rest)
                .and_then(Move::marry)
                .or(of_suit)
                .or(legal.iter().find(|action| rest.is_empty() && action.is_marriage()))
        }
        [word] if let Ok(number @ 1..) = word.parse::<usize>() => legal.iter().nth(number - 1),
        _ => card(&words).map(Move::play),
    };
    match action {
        Some(action) if legal.contains(action) => Entry::Move(action),
        Some(action) => {
            Entry::Retry(format!("{action} is not possible now. You can play: {legal}"))
        }
        None => Entry::Retry(format!(
            "That is not a move; the numbers go from 1 to {}.\n{HELP}",
            legal.len()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_can_be_typed_in_many_ways() {
        let [ten, marriage] = ["TH", "marry:KS"].map(|text| text.parse::<Move>().unwrap());
        let legal = MoveSet::from_iter([ten, marriage]);
        ["th", " 10H ", "h10", "10♥", "Ten of Hearts", "t h", "1"]
            .iter()
            .for_each(|text| assert_eq!(read(text, legal), Entry::Move(ten), "{text}"));
        ["m", "m ks", "marry:KS", "marry spades", "2"]
            .iter()
            .for_each(|text| assert_eq!(read(text, legal), Entry::Move(marriage), "{text}"));
        ["", "0", "3", "ah", "x", "é", "s"]
            .iter()
            .for_each(|text| assert!(matches!(read(text, legal), Entry::Retry(_)), "{text}"));
    }
}
