//! Rounds as lines of a tournament's three files.

use serde_json::json;

use crate::arena::round::{GameResult, Round};
use crate::game::BySeat;
use crate::game::record::{Occasion, Record};
use crate::tables::csv_out;

pub const FILES: [&str; 3] = ["games.csv", "records.jsonl", "forfeits.jsonl"];

pub const HEADER: &str = "a,b,deal,a_seat,a_leads,winner,a_game_points,b_game_points,a_points,b_points,a_marriages,\
                          b_marriages,a_exchanges,b_exchanges,a_closings,b_closings,a_forfeits,b_forfeits,ending\n";

/// Each byte's digits and a comma, with their length.
static NUMBERS: [([u8; 4], u8); 256] = {
    let (mut numbers, mut number) = ([([0; 4], 0); 256], 0);
    while number < 256 {
        let (digits, skipped) = (
            [number / 100, number / 10 % 10, number % 10],
            (number < 100) as u8 + (number < 10) as u8,
        );
        let whole = u32::from_le_bytes([
            b'0' + digits[0] as u8,
            b'0' + digits[1] as u8,
            b'0' + digits[2] as u8,
            b',',
        ]);
        numbers[number] = ((whole >> (8 * skipped)).to_le_bytes(), 4 - skipped);
        number += 1;
    }
    numbers
};

/// A name as a CSV cell, with the comma after it.
fn cell(name: &str) -> Vec<u8> {
    let mut text = csv_out::line([csv_out::inert(name).as_bytes()]);
    text.pop();
    text.push(b',');
    text
}

#[inline]
fn write_row(text: &mut Vec<u8>, start: &[u8], winner: &[u8], game: &GameResult) {
    text.extend_from_slice(start);
    text.extend_from_slice(&[
        b',',
        b'0' + game.a_seat as u8,
        b',',
        b'0' + u8::from(game.a_leads),
        b',',
    ]);
    text.extend_from_slice(winner);
    let [a, b] = game.sides.map(|side| {
        [
            side.game_points,
            side.points,
            side.marriages,
            side.exchanges,
            side.closings,
            side.forfeits,
        ]
    });
    let (mut digits, mut length) = ([0; 64], 0);
    for side in 0..12 {
        let (spelled, used) = NUMBERS[usize::from([a, b][side % 2][side / 2])];
        digits[length..length + 4].copy_from_slice(&spelled);
        length += usize::from(used);
    }
    // A copy of fixed size needs no call; the surplus is cut off again.
    let end = text.len() + length;
    text.extend_from_slice(&digits);
    text.truncate(end);
    text.extend_from_slice(game.ending.name().as_bytes());
    text.push(b'\n');
}

/// Appends to the text of each of [`FILES`].
pub fn write(
    [games, records, forfeits]: &mut [Vec<u8>; 3],
    names: [&str; 2],
    rounds: &[Round],
    are_recorded: bool,
) {
    let cells = names.map(cell);
    let mut start = cells.concat();
    for round in rounds {
        start.truncate(cells[0].len() + cells[1].len());
        start.extend_from_slice(itoa::Buffer::new().format(round.number).as_bytes());
        round.games.iter().for_each(|game| write_row(games, &start, &cells[game.winner()], game));
        for kept in &round.kept {
            let bots = BySeat::new(kept.a_seat, names[0].to_owned(), names[1].to_owned());
            let mut record = Record::of(
                &kept.game,
                Occasion { bots: Some(bots.clone()), match_score: kept.match_score },
            );
            if let Some((forfeit, winner)) = kept.forfeit.as_ref().zip(record.winner) {
                let fault = json!({ "deal": round.number, "bot": bots[winner.other()], "reason": forfeit.reason, "stderr": forfeit.stderr });
                record.other.insert("forfeit".into(), fault);
            }
            let line = serde_json::to_string(&record).expect("records have text keys") + "\n";
            records.extend_from_slice(if are_recorded { line.as_bytes() } else { &[] });
            forfeits.extend_from_slice(if kept.forfeit.is_some() { line.as_bytes() } else { &[] });
        }
    }
}
