//! `moves.txt`: a line for each game, in the order of `games.csv`.
//!
//! A line has the moves of its deal, with ` / ` between the deals of a match. A forfeited deal ends
//! with `forfeit:` and the seat that gave it up. The cards follow from the tournament's seed.

use std::io::Write;

use crate::arena::{Conditions, Round};
use crate::error::{Result, require};
use crate::game::{Game, Move, Seat};

const BETWEEN_DEALS: &str = " / ";
const FORFEITS: [&str; 2] = ["forfeit:0", "forfeit:1"];

/// Appends the lines of rounds whose deals were all kept.
pub fn write(text: &mut Vec<u8>, rounds: &[Round]) {
    for round in rounds {
        for a_seat in Seat::BOTH {
            let mut separator = "";
            for kept in round.kept.iter().filter(|kept| kept.a_seat == a_seat) {
                text.extend_from_slice(separator.as_bytes());
                separator = BETWEEN_DEALS;
                for (index, action) in kept.game.moves().iter().enumerate() {
                    let space = if index == 0 { "" } else { " " };
                    write!(text, "{space}{action}").expect("memory takes any text");
                }
                if kept.forfeit.is_some()
                    && let Some(outcome) = kept.game.state.outcome()
                {
                    text.push(b' ');
                    text.extend_from_slice(FORFEITS[outcome.winner.other() as usize].as_bytes());
                }
            }
            text.push(b'\n');
        }
    }
}

/// The deals of one line.
pub fn read(line: &str, conditions: &Conditions, round: u64) -> Result<Vec<Game>> {
    let mut deals = Vec::new();
    for (number, moves) in (conditions.first_deal(round)..).zip(line.split(BETWEEN_DEALS)) {
        let mut game = conditions.dealer.deal(number).game;
        // With a start in phase two, the dealer has made the first moves already.
        for word in moves.split_whitespace().skip(game.moves().len()) {
            match FORFEITS.iter().position(|forfeit| *forfeit == word) {
                Some(seat) => game.forfeit(Seat::BOTH[seat]),
                None => game.play(word.parse::<Move>()?)?,
            }
        }
        require!(game.state.outcome().is_some(), "the moves end before the deal does");
        deals.push(game);
    }
    Ok(deals)
}
