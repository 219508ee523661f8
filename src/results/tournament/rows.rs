//! Rounds as lines of a tournament's files.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arena::round::Fault;
use crate::arena::{COUNTERS, GameResult, KeptDeal, Round};
use crate::bots::Forfeit;
use crate::game::record::{Occasion, Record};
use crate::game::{BySeat, Ending};
use crate::tables::csv_out;

/// One of the files that grow while a tournament is played.
#[derive(Clone, Copy, PartialEq)]
pub enum GameFile {
    Games,
    Records,
    Forfeits,
    /// The moves of each game with an outside bot, which could not be found again otherwise.
    Moves,
    /// What outside bots printed.
    Output,
    /// The luck of each game, if it is measured.
    Luck,
}

impl GameFile {
    pub const ALL: [Self; 6] =
        [Self::Games, Self::Records, Self::Forfeits, Self::Moves, Self::Output, Self::Luck];

    pub fn name(self) -> &'static str {
        match self {
            Self::Games => "games.csv",
            Self::Records => "records.jsonl",
            Self::Forfeits => "forfeits.jsonl",
            Self::Moves => "moves.txt",
            Self::Output => "output.txt",
            Self::Luck => "luck.csv",
        }
    }

    /// What the file holds before any game.
    pub fn header(self) -> &'static str {
        if self == Self::Games { &HEADER } else { "" }
    }
}

/// A value for each [`GameFile`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ByFile<T>(pub [T; GameFile::ALL.len()]);

impl<T> Index<GameFile> for ByFile<T> {
    type Output = T;

    fn index(&self, file: GameFile) -> &T {
        &self.0[file as usize]
    }
}

impl<T> IndexMut<GameFile> for ByFile<T> {
    fn index_mut(&mut self, file: GameFile) -> &mut T {
        &mut self.0[file as usize]
    }
}

static HEADER: LazyLock<String> = LazyLock::new(|| {
    let mut header = "a,b,deal,a_seat,a_leads,winner,".to_owned();
    let counters = COUNTERS.iter().map(|counter| counter.name);
    for name in ["game_points", "points"].into_iter().chain(counters).chain(["forfeits"]) {
        header += &format!("a_{name},b_{name},");
    }
    header + "ending\n"
});

/// A number below 256 in decimal, with a comma after it.
#[derive(Clone, Copy)]
struct Spelling {
    bytes: [u8; 4],
    length: u8,
}

/// Simple bots play a game faster than the usual formatting writes its row, so we look numbers up.
static SPELLINGS: [Spelling; 256] = {
    let mut spellings = [Spelling { bytes: [0; 4], length: 0 }; 256];
    let mut number = 0;
    while number < 256 {
        let hundreds = b'0' + (number / 100) as u8;
        let tens = b'0' + (number / 10 % 10) as u8;
        let ones = b'0' + (number % 10) as u8;
        spellings[number] = match number {
            0..10 => Spelling { bytes: [ones, b',', 0, 0], length: 2 },
            10..100 => Spelling { bytes: [tens, ones, b',', 0], length: 3 },
            _ => Spelling { bytes: [hundreds, tens, ones, b','], length: 4 },
        };
        number += 1;
    }
    spellings
};

/// Room for both sides' game points, points, counters and forfeits.
const NUMBER_BYTES: usize = 2 * 4 * (COUNTERS.len() + 3);

/// A name as a CSV cell, with the comma after it.
pub fn cell(name: &str) -> Vec<u8> {
    let mut text = csv_out::line([csv_out::inert(name).as_bytes()]);
    text.pop();
    text.push(b',');
    text
}

/// `start` holds the two names and the deal's number.
#[inline]
fn write_row(text: &mut Vec<u8>, start: &[u8], winner: &[u8], game: &GameResult) {
    let a_seat = b'0' + game.a_seat as u8;
    let a_leads = b'0' + u8::from(game.a_leads);
    text.extend_from_slice(start);
    text.extend_from_slice(&[b',', a_seat, b',', a_leads, b',']);
    text.extend_from_slice(winner);

    let [a, b] = &game.sides;
    if a.game_points | b.game_points | (a.points | b.points).cast_unsigned() > 255 {
        write_long_numbers(text, game);
    } else {
        write_short_numbers(text, game);
    }
    text.extend_from_slice(game.ending.map_or("", Ending::name).as_bytes());
    text.push(b'\n');
}

/// Only a changed engine counts below 0 or above 255.
#[cold]
fn write_long_numbers(text: &mut Vec<u8>, GameResult { sides: [a, b], .. }: &GameResult) {
    let mut cells = format!("{},{},{},{},", a.game_points, b.game_points, a.points, b.points);
    for (own, other) in a.counts.0.into_iter().zip(b.counts.0).chain([(a.forfeits, b.forfeits)]) {
        cells += &format!("{own},{other},");
    }
    text.extend_from_slice(cells.as_bytes());
}

#[inline]
fn write_short_numbers(text: &mut Vec<u8>, GameResult { sides: [a, b], .. }: &GameResult) {
    let mut numbers = [0; NUMBER_BYTES];
    let mut length = 0;
    let mut spell = |number: u8| {
        let spelling = SPELLINGS[usize::from(number)];
        *numbers[length..].first_chunk_mut().expect("there is room for each") = spelling.bytes;
        length += usize::from(spelling.length);
    };
    spell(a.game_points as u8);
    spell(b.game_points as u8);
    spell(a.points as u8);
    spell(b.points as u8);
    for counter in 0..a.counts.0.len() {
        spell(a.counts.0[counter]);
        spell(b.counts.0[counter]);
    }
    spell(a.forfeits);
    spell(b.forfeits);

    // Copying the whole buffer and cutting off the rest is faster than copying a varying length.
    let end = text.len() + length;
    text.extend_from_slice(&numbers);
    text.truncate(end);
}

fn about_forfeit(forfeit: &Forfeit, bot: &str, deal: u64) -> Value {
    json!({ "deal": deal, "bot": bot, "reason": forfeit.reason, "stderr": forfeit.stderr })
}

/// `deal` is the number of the round.
pub fn record_of(kept: &KeptDeal, [a, b]: [&str; 2], deal: u64) -> Record {
    let bots = BySeat::new(kept.a_seat, a.to_owned(), b.to_owned());
    let occasion = Occasion { bots: Some(bots.clone()), match_score: kept.match_score };
    let mut record = Record::of(&kept.game, occasion);
    for (step, why) in &kept.whys {
        if let Some(step) = record.steps.get_mut(*step) {
            step.why = Some(why.clone());
        }
    }
    if let Some(forfeit) = &kept.forfeit
        && let Some(winner) = record.winner
    {
        record.other.insert("forfeit".into(), about_forfeit(forfeit, &bots[winner.other()], deal));
    }
    record
}

/// Appends the rounds to the text of each file.
pub fn write(texts: &mut ByFile<Vec<u8>>, names: [&str; 2], rounds: &[Round], are_recorded: bool) {
    let cells = names.map(cell);
    let mut start = cells.concat();
    let names_length = start.len();
    for round in rounds {
        start.truncate(names_length);
        start.extend_from_slice(itoa::Buffer::new().format(round.number).as_bytes());
        for game in &round.games {
            write_row(&mut texts[GameFile::Games], &start, &cells[game.winner()], game);
        }

        for Fault { a_seat, side, forfeit } in &round.faults {
            let line = json!({
                "bots": BySeat::new(*a_seat, names[0], names[1]),
                "forfeit": about_forfeit(forfeit, names[*side], round.number),
            });
            texts[GameFile::Forfeits].extend_from_slice(format!("{line}\n").as_bytes());
        }
        for kept in &round.kept {
            if !are_recorded && kept.forfeit.is_none() {
                continue;
            }
            let record = record_of(kept, names, round.number);
            let line = serde_json::to_string(&record).expect("records have text keys") + "\n";
            if are_recorded {
                texts[GameFile::Records].extend_from_slice(line.as_bytes());
            }
            if kept.forfeit.is_some() {
                texts[GameFile::Forfeits].extend_from_slice(line.as_bytes());
            }
        }
    }
}
