//! A tournament's files. They grow in a hidden folder, which takes the tournament's name once it is complete.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::summary::Summary;
use crate::arena::round::{GameResult, Round};
use crate::error::Result;
use crate::experiment::context::Context;
use crate::game::BySeat;
use crate::game::record::{Occasion, Record};
use crate::learn::tables::csv_out;
use crate::store::digest;
use crate::store::document::{Document, meta_path};
use crate::store::staged::{Staged, unwritable, write_failed};

const GAMES: &str = "games.csv";
const RECORDS: &str = "records.jsonl";
pub const SUMMARY: &str = "summary.json";

const HEADER: &str = "a,b,deal,a_seat,a_leads,winner,a_game_points,b_game_points,a_points,b_points,a_marriages,\
                      b_marriages,a_exchanges,b_exchanges,a_closings,b_closings,a_forfeits,b_forfeits,ending\n";

pub struct Ledger {
    workshop: PathBuf,
    destination: PathBuf,
    games: File,
    records: Option<File>,
    text: Vec<u8>,
}

/// A name as a CSV cell, with the comma after it.
fn cell(name: &str) -> Vec<u8> {
    let mut text = csv_out::line([csv_out::inert(name).as_bytes()]);
    text.pop();
    text.push(b',');
    text
}

#[inline]
fn write_row(text: &mut Vec<u8>, names: &[Vec<u8>; 2], deal: &str, game: &GameResult) {
    text.extend_from_slice(&names[0]);
    text.extend_from_slice(&names[1]);
    text.extend_from_slice(deal.as_bytes());
    text.extend_from_slice(&[b',', b'0' + game.a_seat as u8, b',', b'0' + u8::from(game.a_leads), b',']);
    text.extend_from_slice(&names[game.winner()]);
    let [a, b] = game
        .sides
        .map(|side| [side.game_points, side.points, side.marriages, side.exchanges, side.closings, side.forfeits]);
    for number in a.into_iter().zip(b).flat_map(<[u8; 2]>::from) {
        if number >= 10 {
            text.extend_from_slice(itoa::Buffer::new().format(number / 10).as_bytes());
        }
        text.extend_from_slice(&[b'0' + number % 10, b',']);
    }
    text.extend_from_slice(game.ending.name().as_bytes());
    text.push(b'\n');
}

impl Ledger {
    pub fn create(context: &Context, plan: &Plan) -> Result<Self> {
        let workshop = context.folder.tournament(&format!(".{}.partial", plan.name));
        fs::remove_dir_all(&workshop).ok();
        let create = |name: &str| {
            let created = fs::create_dir_all(&workshop).and_then(|()| File::create(workshop.join(name)));
            created.map_err(|cause| unwritable(&workshop, &cause))
        };
        let (games, records) = (create(GAMES)?, plan.conditions.record.then(|| create(RECORDS)).transpose()?);
        let destination = context.folder.tournament(&plan.name);
        Ok(Self { workshop, destination, games, records, text: HEADER.into() })
    }

    pub fn append(&mut self, names: [&str; 2], rounds: &[Round]) -> Result<()> {
        let cells = names.map(cell);
        for round in rounds {
            let mut digits = itoa::Buffer::new();
            let deal = digits.format(round.number);
            round.games.iter().for_each(|game| write_row(&mut self.text, &cells, deal, game));
        }
        self.games.write_all(&self.text).map_err(|cause| write_failed(&self.workshop.join(GAMES), &cause))?;
        self.text.clear();

        let Some(records) = &mut self.records else { return Ok(()) };
        for kept in rounds.iter().flat_map(|round| &round.kept) {
            let bots = Some(BySeat::new(kept.a_seat, names[0].into(), names[1].into()));
            let record = Record::of(&kept.game, Occasion { bots, match_score: kept.match_score });
            let line = serde_json::to_string(&record).expect("records have text keys") + "\n";
            records.write_all(line.as_bytes()).map_err(|cause| write_failed(&self.workshop.join(RECORDS), &cause))?;
        }
        Ok(())
    }

    /// Adds the summary and gives the folder its name.
    pub fn finish(self, context: &Context, summary: &Document<Summary>) -> Result<PathBuf> {
        for file in [Some(self.games), self.records].into_iter().flatten() {
            file.sync_data().map_err(|cause| write_failed(&self.workshop, &cause))?;
        }
        let meta = Document { provenance: summary.provenance.clone(), body: () };
        Staged::holding(meta_path(&self.workshop.join(GAMES)), &meta.pretty())?.commit()?;
        Staged::holding(self.workshop.join(SUMMARY), &summary.pretty())?.commit()?;
        let is_redundant = holds_all_of(&self.workshop, &self.destination);
        context.tell_of_backup(context.folder.replace_folder(&self.workshop, &self.destination, is_redundant)?);
        Ok(self.destination)
    }
}

/// Whether every file of the old folder is in the new one, unchanged.
fn holds_all_of(new: &Path, old: &Path) -> bool {
    let is_kept = |entry: fs::DirEntry| {
        digest::of_file(&entry.path())
            .is_ok_and(|before| digest::of_file(&new.join(entry.file_name())).is_ok_and(|now| now == before))
    };
    fs::read_dir(old).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_kept)))
}
