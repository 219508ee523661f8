//! Finds a game of a stored tournament again, by its number: its row in `games.csv`.
//!
//! A game with an outside bot is read from `moves.txt`, and a recorded one from `records.jsonl`.
//! Any other is played again from the seed, and must then give the same row.

use std::path::PathBuf;

use serde::Deserialize;

use super::plan::Programme;
use super::rows::{self, GameFile};
use super::{Played, moves};
use crate::analysis::records;
use crate::arena::round::Conditions;
use crate::error::{Result, bad_input, require};
use crate::game::record::{Occasion, Record};
use crate::game::{BySeat, Seat};
use crate::input::limits;
use crate::input::text::Lines;
use crate::stages::context::Context;
use crate::stages::players;

pub struct StoredTournament {
    played: Played,
    programme: Programme,
    conditions: Conditions,
}

/// Where a game is in its tournament.
#[derive(Clone, Copy)]
pub struct GamePlace {
    /// Counted from 1.
    pub number: u64,
    pub pairing: usize,
    pub round: u64,
    pub a_seat: Seat,
}

/// A game that has just been played again.
pub struct PlayedAgain {
    pub deals: Vec<Record>,
    /// Whether it gave the row that is stored.
    pub has_same_row: bool,
    /// Whether the bots' files are those that the tournament was played with.
    pub has_same_files: bool,
}

impl StoredTournament {
    pub fn open(context: &Context, name: &str) -> Result<Self> {
        let played = super::read(context, name)?;
        let provenance = &played.summary.provenance;
        let programme = Programme::deserialize(&provenance.settings).map_err(|cause| {
            bad_input!("the settings of `{name}` are damaged: {cause}. Play the tournament again")
        })?;
        let conditions = programme.conditions(played.summary.body.rules, provenance.seed);
        Ok(Self { played, programme, conditions })
    }

    pub fn games(&self) -> u64 {
        self.played.summary.body.pairings.iter().map(|pairing| pairing.games).sum()
    }

    fn path(&self, file: GameFile) -> PathBuf {
        self.played.folder.join(file.name())
    }

    /// Its `records.jsonl`, if it was played with `--record`.
    pub fn records(&self) -> Option<PathBuf> {
        Some(self.path(GameFile::Records)).filter(|path| path.exists())
    }

    pub fn place(&self, number: u64) -> Result<GamePlace> {
        let mut before = 0;
        for (pairing, played) in self.played.summary.body.pairings.iter().enumerate() {
            if before < number && number <= before + played.games {
                let index = number - before - 1;
                let a_seat = Seat::P1.flipped_if(index % 2 == 1);
                return Ok(GamePlace { number, pairing, round: index / 2, a_seat });
            }
            before += played.games;
        }
        let name = &self.played.summary.body.name;
        Err(bad_input!("there is no game {number}; `{name}` has games 1 to {before}"))
    }

    pub fn names(&self, place: GamePlace) -> [&str; 2] {
        let pairing = &self.played.summary.body.pairings[place.pairing];
        [&pairing.a, &pairing.b]
    }

    fn lines(&self, file: GameFile) -> Result<impl Iterator<Item = Result<String>>> {
        let lines = Lines::open(&self.path(file), limits::STREAM_BYTES)?;
        Ok(lines.skip(file.header().lines().count()))
    }

    fn line(&self, file: GameFile, place: GamePlace) -> Result<String> {
        self.lines(file)?.nth(place.number as usize - 1).unwrap_or_else(|| {
            Err(bad_input!("{} is cut short; play the tournament again", self.path(file).display()))
        })
    }

    /// The numbers of the first few games that each pairing's first bot lost.
    pub fn first_losses(&self, most: usize) -> Result<Vec<Vec<u64>>> {
        let pairings = &self.played.summary.body.pairings;
        let path = self.path(GameFile::Games);
        let damaged = |cause| bad_input!("cannot read {}: {cause}", path.display());
        let mut rows = csv::Reader::from_path(&path).map_err(damaged)?;
        let mut losses = vec![Vec::new(); pairings.len()];
        for (number, row) in (1..=self.games()).zip(rows.records()) {
            // The first column is `a`, and the sixth `winner`.
            let row = row.map_err(damaged)?;
            let lost = &mut losses[self.place(number)?.pairing];
            if row.get(0) != row.get(5) && lost.len() < most {
                lost.push(number);
            }
        }
        Ok(losses)
    }

    fn kept_moves(&self, place: GamePlace) -> Result<Vec<Record>> {
        let line = self.line(GameFile::Moves, place)?;
        let games = moves::read(&line, &self.conditions, place.round).map_err(|error| {
            error.at(format_args!(
                "{}, line {}",
                self.path(GameFile::Moves).display(),
                place.number
            ))
        })?;

        let [a, b] = self.names(place).map(String::from);
        let bots = BySeat::new(place.a_seat, a, b);
        let mut score = BySeat([0; 2]);
        let mut deals = Vec::new();
        for game in games {
            let match_score = self.programme.matches.then_some(score);
            deals.push(Record::of(&game, Occasion { bots: Some(bots.clone()), match_score }));
            if let Some(outcome) = game.state.outcome() {
                score[outcome.winner] = score[outcome.winner].saturating_add(outcome.game_points);
            }
        }
        Ok(deals)
    }

    fn recorded(&self, place: GamePlace) -> Result<Vec<Record>> {
        let path = self.path(GameFile::Records);
        let mut game = 0;
        let mut deals = Vec::new();
        records::for_each(&path, |_, record| {
            // Only the first deal of a match is played at 0:0.
            if record.occasion.match_score.is_none_or(|score| score.0 == [0, 0]) {
                game += 1;
            }
            if game == place.number {
                deals.push(record);
            }
            Ok(())
        })?;
        require!(!deals.is_empty(), "{} is cut short; play the tournament again", path.display());
        Ok(deals)
    }

    /// The game's deals as they were played, if the tournament kept them.
    pub fn kept(&self, place: GamePlace) -> Result<Option<Vec<Record>>> {
        if self.records().is_some() {
            Ok(Some(self.recorded(place)?))
        } else if self.path(GameFile::Moves).exists() {
            Ok(Some(self.kept_moves(place)?))
        } else {
            Ok(None)
        }
    }

    /// Plays the game again on the same seeds, with its two bots as they are now.
    pub fn play_again(&self, context: &Context, place: GamePlace) -> Result<PlayedAgain> {
        let summary = &self.played.summary;
        let context = &Context { chosen_rules: Some(summary.body.rules), ..context.clone() };
        let entrants = self.programme.entrants(context)?;
        let names = self.names(place);
        let pairing = entrants.pairings.get(place.pairing).copied();
        let Some(pairing) = pairing.filter(|it| it.map(|bot| &entrants.names[bot]) == names) else {
            return Err(bad_input!(
                "the settings of `{}` do not fit its pairings; play the tournament again",
                summary.body.name
            ));
        };

        let specs = pairing.map(|bot| entrants.specs[bot].clone());
        let lineup = players::lineup_for(context, &specs, self.programme.phase_two)?;
        let players = [&lineup.players[0], &lineup.players[1]];
        let (result, kept) = self.conditions.play_again(place.round, place.a_seat, players)?;

        let row = rows::row_of(names, place.round, &result);
        let stored_inputs = &summary.provenance.inputs;
        let mut files = lineup.inputs.iter().filter(|(input, _)| *input != "move time");
        Ok(PlayedAgain {
            deals: kept.iter().map(|deal| rows::record_of(deal, names, place.round)).collect(),
            has_same_row: row == self.line(GameFile::Games, place)?,
            has_same_files: files.all(|(input, digest)| stored_inputs.get(input) == Some(digest)),
        })
    }

    /// The game's deals as they were played, or an error if they cannot be known any more.
    pub fn original(&self, context: &Context, place: GamePlace) -> Result<Vec<Record>> {
        if let Some(deals) = self.kept(place)? {
            return Ok(deals);
        }
        require!(
            !self.programme.entrants(context)?.runs_code(place.pairing),
            "the moves of game {} were not kept, and playing it again would run code that the \
             tournament names. If you trust its bots, add --live",
            place.number
        );
        let again = self.play_again(context, place)?;
        require!(
            again.has_same_row && again.has_same_files,
            "game {} was not recorded, and a bot or its files have changed since, so it cannot be \
             shown as it was. --live plays it with the bots as they are now",
            place.number
        );
        Ok(again.deals)
    }
}
