//! The games of a stored tournament, move by move. A game's number is its row in `games.csv`.
//!
//! They are read from `moves.txt` or `records.jsonl`, and each must fit its row. The games of
//! built-in bots are usually not kept: `stages::tournament::again` plays those again.

use super::consistency::has_option;
use crate::results::{DEALS_FILE, SavedDeals};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::moves;
use super::row_checks::{self, a_seat_in};
use crate::analysis::{PlayedDeal, records};
use crate::arena::Conditions;
use crate::error::{Result, bad_input, require};
use crate::game::record::Record;
use crate::game::{BySeat, Game, Rules};
use crate::input::{Lines, limits, unknown};
use crate::results::{GameFile, Pairing, Played};
use crate::store::{Folder, check_name, parent_of};

/// No match takes more deals.
const LONGEST_MATCH: usize = 13;

pub struct Archive {
    /// The working folder that it is in, where the models of its bots are too.
    pub home: Folder,
    pub played: Played,
    pub conditions: Conditions,
}

/// Some games of one pairing.
pub struct Stretch<'a> {
    pub place: usize,
    pub pairing: &'a Pairing,
    /// The number of the pairing's first game.
    first: u64,
    pub numbers: Range<u64>,
}

impl Stretch<'_> {
    pub fn round_of(&self, number: u64) -> u64 {
        (number - self.first) / 2
    }

    pub fn names(&self) -> [&str; 2] {
        [&self.pairing.a, &self.pairing.b]
    }
}

/// The working folder and the name of the tournament that is meant by a name or by its folder.
fn locate(folder: &Folder, given: &str) -> Result<(Folder, String)> {
    let path = Path::new(given);
    if path.join("summary.json").is_file() && parent_of(path).ends_with("tournaments") {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok((Folder(parent_of(parent_of(path)).into()), name.into()));
    }

    if check_name(given).is_ok() {
        if folder.tournament(given).is_dir() {
            return Ok((folder.clone(), given.into()));
        }
        require!(
            !folder.shards(given).is_dir(),
            "`{given}` is still in shards; join them first with `schnap merge {given}`"
        );
        require!(
            !folder.tournament(&format!(".{given}.partial")).is_dir(),
            "`{given}` is not finished; go on with its command and --resume"
        );
    }
    Err(unknown("tournament", given, folder.names("tournaments", "")))
}

fn stretch_with<'a, 'b>(stretches: &'a [Stretch<'b>], number: u64) -> Option<&'a Stretch<'b>> {
    stretches.iter().find(|stretch| stretch.numbers.contains(&number))
}

impl Archive {
    pub fn open(folder: &Folder, given: &str) -> Result<Self> {
        let (home, name) = locate(folder, given)?;
        let played = Played::read(&home, &name)?;
        let Some(rules) = played.summary.body.rules else {
            return Err(bad_input!(
                "`{name}` was played {}, and schnap can follow only the moves of its own engine. \
                 Its results are in games.csv; for this, play it again with --rules",
                played.summary.body.refereed()
            ));
        };
        let saved = played
            .setup
            .dealing
            .deals
            .as_ref()
            .map(|_| SavedDeals::read(&played.folder.join(DEALS_FILE)));
        let conditions =
            played.setup.conditions(rules, played.summary.provenance.seed, saved.transpose()?)?;
        Ok(Self { home, played, conditions })
    }

    pub fn name(&self) -> &str {
        &self.played.summary.body.name
    }

    pub fn rules(&self) -> Rules {
        self.conditions.dealer.rules
    }

    pub fn pairings(&self) -> &[Pairing] {
        &self.played.summary.body.pairings
    }

    /// The tournament's own spelling of a bot's name.
    pub fn bot_named(&self, given: &str) -> Result<String> {
        let names = self.played.summary.body.bots.iter().map(|bot| &bot.name);
        let exact = names.clone().find(|name| *name == given);
        // The tables of a sweep name a variant by its settings alone.
        let has_settings = |name: &&String| {
            given.split(',').all(|one| one.contains('=') && has_option(name, one.trim()))
        };
        let variant = Some(Vec::from_iter(names.clone().filter(has_settings)))
            .filter(|all| all.len() == 1)
            .map(|all| all[0]);
        match exact
            .or(names.clone().find(|name| name.eq_ignore_ascii_case(given.trim())))
            .or(variant)
        {
            Some(name) => Ok(name.clone()),
            None => Err(unknown("bot", given, names).at(format_args!("`{}`", self.name()))),
        }
    }

    /// The places of a bot's pairings, with anyone or with one opponent.
    pub fn pairings_of(&self, bot: &str, opponent: Option<&str>) -> Vec<usize> {
        let mut places = Vec::new();
        for (place, Pairing { a, b, .. }) in self.pairings().iter().enumerate() {
            let other = if a == bot { b } else { a };
            if (a == bot || b == bot) && opponent.is_none_or(|name| name == other) {
                places.push(place);
            }
        }
        places
    }

    pub fn path(&self, file: GameFile) -> PathBuf {
        self.played.folder.join(file.name())
    }

    /// All games of each pairing.
    pub fn stretches(&self) -> Vec<Stretch<'_>> {
        let mut stretches = Vec::new();
        let mut first = 1;
        for (place, pairing) in self.pairings().iter().enumerate() {
            stretches.push(Stretch {
                place,
                pairing,
                first,
                numbers: first..first + pairing.games,
            });
            first += pairing.games;
        }
        stretches
    }

    pub fn games(&self) -> u64 {
        self.pairings().iter().map(|pairing| pairing.games).sum()
    }

    /// The stretch of just one game.
    pub fn game(&self, number: u64) -> Result<Stretch<'_>> {
        match self.stretches().into_iter().find(|stretch| stretch.numbers.contains(&number)) {
            Some(stretch) => Ok(Stretch { numbers: number..number + 1, ..stretch }),
            None => Err(bad_input!(
                "there is no game {number}; `{}` has games 1 to {}",
                self.name(),
                self.games()
            )),
        }
    }

    /// The numbers of the first few games that each pairing's first bot lost.
    pub fn first_losses(&self, most: usize) -> Result<Vec<Vec<u64>>> {
        let path = self.path(GameFile::Games);
        let damaged = |cause| bad_input!("cannot read {}: {cause}", path.display());
        let mut rows = csv::Reader::from_path(&path).map_err(damaged)?.into_records();
        let mut losses = Vec::new();
        for stretch in self.stretches() {
            let mut lost = Vec::new();
            for (number, row) in stretch.numbers.zip(&mut rows) {
                // The first column is `a`, and the sixth `winner`.
                let row = row.map_err(damaged)?;
                if row.get(0) != row.get(5) && lost.len() < most {
                    lost.push(number);
                }
            }
            losses.push(lost);
        }
        Ok(losses)
    }

    fn read_moves(&self, path: &Path, stretches: &[Stretch]) -> Result<Vec<PlayedDeal>> {
        let end = stretches.last().map_or(0, |stretch| stretch.numbers.end);
        let mut deals = Vec::new();
        for (number, line) in (1..end).zip(Lines::open(path, limits::STREAM_BYTES)?) {
            let line = line?;
            let Some(stretch) = stretch_with(stretches, number) else { continue };
            let games = moves::read(&line, &self.conditions, stretch.round_of(number))
                .map_err(|error| error.at(format_args!("{}, line {number}", path.display())))?;
            deals.extend(self.placed(stretch, number, games));
        }
        Ok(deals)
    }

    /// Calls `visit` with each deal in `records.jsonl`, and with the number of its game.
    pub fn each_record(&self, mut visit: impl FnMut(u64, Record) -> Result<()>) -> Result<()> {
        let mut number = 0;
        records::for_each(&self.path(GameFile::Records), |_, record| {
            // A new game starts wherever nobody has a game point yet.
            number += u64::from(record.occasion.match_score.unwrap_or_default() == BySeat([0; 2]));
            visit(number, record)
        })?;
        Ok(())
    }

    fn read_records(&self, stretches: &[Stretch]) -> Result<Vec<PlayedDeal>> {
        let mut games = BTreeMap::<u64, Vec<Game>>::new();
        self.each_record(|number, record| {
            if stretch_with(stretches, number).is_some() {
                match record.legal_part()? {
                    (_, Some(illegal)) => return Err(illegal),
                    (game, None) => games.entry(number).or_default().push(game),
                }
            }
            Ok(())
        })?;
        let mut deals = Vec::new();
        for (number, games) in games {
            if let Some(stretch) = stretch_with(stretches, number) {
                deals.extend(self.placed(stretch, number, games));
            }
        }
        Ok(deals)
    }

    /// Gives some deals the `why` of each step, if the tournament was recorded.
    pub fn add_whys(&self, deals: &mut [PlayedDeal]) -> Result<()> {
        // Only an outside bot tells them, and its moves are always kept.
        if !self.path(GameFile::Records).exists() || !self.path(GameFile::Moves).exists() {
            return Ok(());
        }
        let mut place = (0, 0);
        self.each_record(|number, record| {
            place = if number == place.0 { (number, place.1 + 1) } else { (number, 0) };
            if let Ok(found) =
                deals.binary_search_by_key(&place, |deal| (deal.number, deal.place_in_match))
            {
                let steps = record.steps.into_iter().enumerate();
                deals[found].whys = steps.filter_map(|(step, it)| Some((step, it.why?))).collect();
            }
            Ok(())
        })
    }

    /// The number of the first of these games that does not fit its row.
    pub fn first_misfit(&self, deals: &[PlayedDeal]) -> Result<Option<u64>> {
        row_checks::first_misfit(&self.path(GameFile::Games), deals)
    }

    /// The deals of some stretches as they were played, if the tournament kept them.
    pub fn kept(&self, stretches: &[Stretch]) -> Result<Option<Vec<PlayedDeal>>> {
        let [moves, records] = [GameFile::Moves, GameFile::Records].map(|file| self.path(file));
        let (path, deals) = if moves.exists() {
            (&moves, self.read_moves(&moves, stretches)?)
        } else if records.exists() {
            (&records, self.read_records(stretches)?)
        } else {
            return Ok(None);
        };
        let last_wanted = stretches.last().map(|stretch| stretch.numbers.end - 1);
        require!(
            deals.last().map(|deal| deal.number) == last_wanted,
            "{} is cut short; play the tournament again",
            path.display()
        );
        match self.first_misfit(&deals)? {
            None => Ok(Some(deals)),
            Some(number) => Err(bad_input!(
                "game {number} in {} does not fit its row in games.csv, so one of the files is \
                 damaged. Play the tournament again",
                path.display()
            )),
        }
    }

    /// The deals of a game, with their places in the tournament.
    pub fn placed(&self, stretch: &Stretch, number: u64, games: Vec<Game>) -> Vec<PlayedDeal> {
        let bots =
            BySeat::new(a_seat_in(number), stretch.pairing.a.clone(), stretch.pairing.b.clone());
        let mut match_score = BySeat([0; 2]);
        let mut deals = Vec::new();
        for (place_in_match, game) in games.into_iter().take(LONGEST_MATCH).enumerate() {
            deals.push(PlayedDeal {
                game,
                number,
                number_in_pairing: number - stretch.first + 1,
                place_in_match,
                round: stretch.round_of(number),
                bots: bots.clone(),
                match_score: self.played.setup.matches.then_some(match_score),
                whys: Vec::new(),
            });
            if let Some(outcome) = game.state.outcome() {
                match_score[outcome.winner] += outcome.game_points;
            }
        }
        deals
    }
}
