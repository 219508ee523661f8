//! Each deal's result, read back from a tournament's files.
//!
//! Totals cannot tell in which deals two bots differed. The files can, and they are the same after
//! a whole run, a resumed one and a merge.

use super::totals::Totals;
use crate::arena::GameScore;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::consistency::damaged;
use crate::error::{Error, Result, bad_input};
use crate::results::{GameFile, Pairing};
use crate::stats::{LuckAmounts, Scores};

/// The columns of `luck.csv` that hold luck: that of the cards, and of each bot's dice.
pub const LUCK_COLUMNS: [&str; 3] = ["cards", "a_dice", "b_dice"];

/// Reads the numbers in some columns of a file, row by row.
struct NumberReader<const COLUMNS: usize> {
    path: PathBuf,
    reader: csv::Reader<File>,
    places: [usize; COLUMNS],
    row: csv::StringRecord,
}

fn unreadable(path: &Path, cause: csv::Error) -> Error {
    bad_input!("cannot read {}: {cause}; play the tournament again", path.display())
}

impl<const COLUMNS: usize> NumberReader<COLUMNS> {
    fn open(path: PathBuf, columns: [&str; COLUMNS]) -> Result<Self> {
        let mut reader = csv::Reader::from_path(&path).map_err(|cause| unreadable(&path, cause))?;
        let header = reader.headers().map_err(|cause| unreadable(&path, cause))?;
        let mut places = [0; COLUMNS];
        for (place, column) in places.iter_mut().zip(columns) {
            let found = header.iter().position(|name| name == column);
            *place = found.ok_or_else(|| damaged(&path, "a column is missing"))?;
        }
        Ok(Self { path, reader, places, row: csv::StringRecord::new() })
    }

    fn next_row<T: FromStr + Copy + Default>(&mut self) -> Result<[T; COLUMNS]> {
        match self.reader.read_record(&mut self.row) {
            Ok(true) => {}
            Ok(false) => return Err(damaged(&self.path, "it is cut short")),
            Err(cause) => return Err(unreadable(&self.path, cause)),
        }
        let mut numbers = [T::default(); COLUMNS];
        for (number, &place) in numbers.iter_mut().zip(&self.places) {
            let parsed = self.row[place].parse();
            *number = parsed.map_err(|_| damaged(&self.path, "a cell holds no number"))?;
        }
        Ok(numbers)
    }
}

fn read_game(games: &mut NumberReader<4>) -> Result<GameScore> {
    let [own, other, own_cards, other_cards]: [i32; 4] = games.next_row()?;
    Ok(GameScore {
        // A changed engine may give no game points. The first column is `a`, and the sixth `winner`.
        has_a_won: own > other || own == other && games.row.get(0) == games.row.get(5),
        game_points: [own, other],
        card_points: [own_cards, other_cards],
    })
}

fn read_results(games: &mut NumberReader<4>, pairing: &Pairing) -> Result<(Scores, Totals)> {
    let mut scores = Scores::default();
    let mut totals = Totals::default();
    for _ in 0..pairing.deals_by_wins.deals() {
        let both = [read_game(games)?, read_game(games)?];
        GameScore::add_deal(both, &mut scores);
        totals.add(both);
    }
    if scores.pairs() != pairing.deals_by_wins {
        return Err(damaged(&games.path, "its games do not fit the tournament's totals"));
    }
    Ok((scores, totals))
}

/// The scores of each pairing of the tournament in a folder.
pub fn read(folder: &Path, pairings: &[Pairing], with_luck: bool) -> Result<Vec<Scores>> {
    Ok(read_with_totals(folder, pairings, with_luck)?.0)
}

pub fn read_with_totals(
    folder: &Path,
    pairings: &[Pairing],
    with_luck: bool,
) -> Result<(Vec<Scores>, Vec<Totals>)> {
    let path = folder.join(GameFile::Games.name());
    let mut games =
        NumberReader::open(path, ["a_game_points", "b_game_points", "a_points", "b_points"])?;
    let results = pairings.iter().map(|pairing| read_results(&mut games, pairing));
    let (mut all, totals): (Vec<Scores>, Vec<Totals>) = results.collect::<Result<_>>()?;

    if with_luck {
        let mut luck = NumberReader::open(folder.join(GameFile::Luck.name()), LUCK_COLUMNS)?;
        for scores in &mut all {
            for _ in 0..scores.wins.len() {
                let first: LuckAmounts = luck.next_row()?;
                let second: LuckAmounts = luck.next_row()?;
                scores.luck.push(std::array::from_fn(|kind| (first[kind] + second[kind]) / 2.0));
            }
        }
    }
    Ok((all, totals))
}

/// For each pairing and deal, what `a` and `b` had in both games of a column such as `marriages`.
pub fn read_sums(folder: &Path, pairings: &[Pairing], column: &str) -> Result<Vec<Vec<[f64; 2]>>> {
    let path = folder.join(GameFile::Games.name());
    let mut games = NumberReader::open(path, [&format!("a_{column}"), &format!("b_{column}")])?;
    let mut all = Vec::new();
    for pairing in pairings {
        let mut sums = Vec::new();
        for _ in 0..pairing.deals_by_wins.deals() {
            let first: [f64; 2] = games.next_row()?;
            let second: [f64; 2] = games.next_row()?;
            sums.push([first[0] + second[0], first[1] + second[1]]);
        }
        all.push(sums);
    }
    Ok(all)
}
