//! The games of a stored tournament, move by move.
//!
//! They are read from `moves.txt` or `records.jsonl`, or else played again from the seed. Whichever
//! it is, each must fit its row in `games.csv`.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::rows::{a_seat_in, first_misfit};
use crate::analysis::decisions::deal::PlayedDeal;
use crate::analysis::records;
use crate::arena::round::Conditions;
use crate::arena::tournament::Hall;
use crate::error::{Error, Result, bad_input, require};
use crate::game::{BySeat, Game, Rules, Seat};
use crate::input::limits;
use crate::input::names::unknown;
use crate::input::text::Lines;
use crate::stages::context::Context;
use crate::stages::players;
use crate::stages::tournament::plan::Programme;
use crate::stages::tournament::summary::Pairing;
use crate::stages::tournament::{self, Played, moves};
use crate::store::folder::{Folder, check_name};
use crate::store::staged::parent_of;

const REMEDY: &str = "Play the tournament again; with --record its moves are kept";
/// No match takes more deals.
const LONGEST_MATCH: usize = 13;

pub struct Archive {
    /// The working folder that it is in, where the models of its bots are too.
    home: Folder,
    played: Played,
    programme: Programme,
    conditions: Conditions,
}

/// The first rounds of a pairing.
struct Stretch<'a> {
    place: usize,
    pairing: &'a Pairing,
    /// The games' rows in `games.csv`, counted from 1.
    numbers: Range<u64>,
    /// Whether each game is a whole match.
    matches: bool,
}

impl Stretch<'_> {
    fn round_of(&self, number: u64) -> u64 {
        (number - self.numbers.start) / 2
    }

    /// Appends the deals of one game: a single one, or those of a match.
    fn add(&self, deals: &mut Vec<PlayedDeal>, number: u64, games: impl Iterator<Item = Game>) {
        let bots = BySeat::new(a_seat_in(number), self.pairing.a.clone(), self.pairing.b.clone());
        let mut match_score = BySeat([0; 2]);
        for (place_in_match, game) in games.take(LONGEST_MATCH).enumerate() {
            deals.push(PlayedDeal {
                game,
                number,
                number_in_pairing: number - self.numbers.start + 1,
                place_in_match,
                round: self.round_of(number),
                bots: bots.clone(),
                match_score: self.matches.then_some(match_score),
            });
            if let Some(outcome) = game.state.outcome() {
                match_score[outcome.winner] += outcome.game_points;
            }
        }
    }
}

fn stretch_with<'a, 'b>(stretches: &'a [Stretch<'b>], number: u64) -> Option<&'a Stretch<'b>> {
    stretches.iter().find(|stretch| stretch.numbers.contains(&number))
}

/// The working folder and the name of the tournament that is meant by a name or by its folder.
fn locate(context: &Context, given: &str) -> Result<(Folder, String)> {
    let path = Path::new(given);
    if path.join("summary.json").is_file() && parent_of(path).ends_with("tournaments") {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Ok((Folder(parent_of(parent_of(path)).into()), name.into()));
    }

    let folder = &context.folder;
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

impl Archive {
    pub fn open(context: &Context, given: &str) -> Result<Self> {
        let (home, name) = locate(context, given)?;
        let played = tournament::read(&Context { folder: home.clone(), ..context.clone() }, &name)?;
        let provenance = &played.summary.provenance;
        let programme = Programme::stored(provenance)?;
        let conditions = programme.conditions(played.summary.body.rules, provenance.seed);
        Ok(Self { home, played, programme, conditions })
    }

    pub fn name(&self) -> &str {
        &self.played.summary.body.name
    }

    pub fn rules(&self) -> Rules {
        self.played.summary.body.rules
    }

    pub fn starts_in_phase_two(&self) -> bool {
        self.programme.phase_two
    }

    fn pairings(&self) -> &[Pairing] {
        &self.played.summary.body.pairings
    }

    pub fn first_bot(&self) -> String {
        self.pairings().first().map(|pairing| pairing.a.clone()).unwrap_or_default()
    }

    /// The tournament's own spelling of a bot's name.
    pub fn bot_named(&self, given: &str) -> Result<String> {
        let names = self.played.summary.body.bots.iter().map(|bot| &bot.name);
        let exact = names.clone().find(|name| *name == given);
        match exact.or(names.clone().find(|name| name.eq_ignore_ascii_case(given.trim()))) {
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

    pub fn games_in(&self, places: &[usize]) -> u64 {
        places.iter().map(|&place| self.pairings()[place].games).sum()
    }

    /// Tells of settings that change what the figures mean.
    pub fn note_caveats(&self, context: &Context) {
        if self.programme.deal.is_some() {
            context
                .console
                .note("all games had the same cards, so the figures hold only for those");
        }
        if self.programme.sprt.is_some() {
            context.console.note(
                "--sprt stopped these games when their result was clear, which tends to make that \
                 result look larger than it is",
            );
        }
    }

    fn stretches(&self, places: &[usize], most_rounds: u64) -> Vec<Stretch<'_>> {
        let mut stretches = Vec::new();
        let mut first = 1;
        for (place, pairing) in self.pairings().iter().enumerate() {
            if places.contains(&place) {
                let numbers = first..first + pairing.games.min(2 * most_rounds);
                stretches.push(Stretch {
                    place,
                    pairing,
                    numbers,
                    matches: self.programme.matches,
                });
            }
            first += pairing.games;
        }
        stretches
    }

    fn read_moves(&self, path: &Path, stretches: &[Stretch]) -> Result<Vec<PlayedDeal>> {
        let end = stretches.last().map_or(0, |stretch| stretch.numbers.end);
        let mut deals = Vec::new();
        for (number, line) in (1..end).zip(Lines::open(path, limits::STREAM_BYTES)?) {
            let line = line?;
            let Some(stretch) = stretch_with(stretches, number) else { continue };
            let games = moves::read(&line, &self.conditions, stretch.round_of(number))
                .map_err(|error| error.at(format_args!("{}, line {number}", path.display())))?;
            stretch.add(&mut deals, number, games.into_iter());
        }
        Ok(deals)
    }

    fn read_records(&self, path: &Path, stretches: &[Stretch]) -> Result<Vec<PlayedDeal>> {
        let mut number = 0;
        let mut numbered = Vec::new();
        records::for_each(path, |_, record| {
            // A new game starts wherever nobody has a game point yet.
            number += u64::from(record.occasion.match_score.unwrap_or_default() == BySeat([0; 2]));
            if stretch_with(stretches, number).is_some() {
                match record.legal_part()? {
                    (_, Some(illegal)) => return Err(illegal),
                    (game, None) => numbered.push((number, game)),
                }
            }
            Ok(())
        })?;

        let mut deals = Vec::new();
        for of_one_game in numbered.chunk_by(|(a, _), (b, _)| a == b) {
            let (number, _) = of_one_game[0];
            if let Some(stretch) = stretch_with(stretches, number) {
                stretch.add(&mut deals, number, of_one_game.iter().map(|&(_, game)| game));
            }
        }
        Ok(deals)
    }

    fn cannot_repeat(&self, reason: impl std::fmt::Display) -> Error {
        bad_input!(
            "the moves of `{}` were not kept, and its games cannot be played again as they were: \
             {reason}. {REMEDY}",
            self.name()
        )
    }

    /// Plays a stretch on the same seeds, if its bots' files are still the same.
    fn play_again(&self, context: &Context, stretch: &Stretch) -> Result<Vec<PlayedDeal>> {
        let entrants = self.programme.entrants(context)?;
        let Pairing { a, b, .. } = stretch.pairing;
        let bots = entrants.pairings.get(stretch.place).copied();
        let Some(bots) = bots.filter(|it| it.map(|bot| &entrants.names[bot]) == [a, b]) else {
            return Err(self.cannot_repeat("its settings do not fit its pairings"));
        };

        if entrants.runs_code(stretch.place) {
            return Err(self.cannot_repeat("that would run code that the tournament names"));
        }
        let specs = bots.map(|bot| entrants.specs[bot].clone());
        let lineup = players::lineup_for(context, &specs, self.programme.phase_two)
            .map_err(|error| self.cannot_repeat(error))?;
        for (input, digest) in &lineup.inputs {
            let stored = self.played.summary.provenance.inputs.get(input);
            if input != "move time" && stored != Some(digest) {
                return Err(self.cannot_repeat(format_args!("the {input} has changed")));
            }
        }

        let games = stretch.numbers.end - stretch.numbers.start;
        let bar = context.console.bar("playing again", games, "games");
        let conditions = Conditions { record: true, ..self.conditions };
        let mut deals = Vec::new();
        let hall = Hall::new(conditions, &lineup.players, context.threads);
        hall.play([0, 1], 0..games / 2, |rounds, _| {
            for round in rounds {
                for a_seat in Seat::BOTH {
                    let number = stretch.numbers.start + 2 * round.number + a_seat as u64;
                    let kept = round.kept.iter().filter(|kept| kept.a_seat == a_seat);
                    stretch.add(&mut deals, number, kept.map(|kept| kept.game));
                }
                bar.inc(2);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(deals)
    }

    /// The deals of the first rounds of some pairings, exactly as they were played.
    pub fn deals(
        &self,
        context: &Context,
        places: &[usize],
        most_rounds: u64,
    ) -> Result<Vec<PlayedDeal>> {
        let stretches = self.stretches(places, most_rounds);
        let rows = self.played.folder.join("games.csv");
        let moves = self.played.folder.join("moves.txt");
        let records = self.played.folder.join("records.jsonl");

        let (path, deals) = if moves.exists() {
            (&moves, self.read_moves(&moves, &stretches)?)
        } else if records.exists() {
            (&records, self.read_records(&records, &stretches)?)
        } else {
            let context = &Context { folder: self.home.clone(), ..context.clone() };
            let mut deals = Vec::new();
            for stretch in &stretches {
                deals.extend(self.play_again(context, stretch)?);
            }
            return match first_misfit(&rows, &deals)? {
                Some(number) => Err(self.cannot_repeat(format_args!(
                    "game {number} now goes differently from its row in games.csv"
                ))),
                None => Ok(deals),
            };
        };

        let last_wanted = stretches.last().map(|stretch| stretch.numbers.end - 1);
        require!(
            deals.last().map(|deal| deal.number) == last_wanted,
            "{} is cut short; play the tournament again",
            path.display()
        );
        if let Some(number) = first_misfit(&rows, &deals)? {
            return Err(bad_input!(
                "game {number} in {} does not fit its row in games.csv, so one of the files is \
                 damaged. Play the tournament again",
                path.display()
            ));
        }
        Ok(deals)
    }
}
