//! One process with the engine and two bots, which plays a deal for each line.

use std::io::{Read, Seek, Write};
use std::time::Duration;

use serde::Deserialize;
use tempfile::NamedTempFile;

use super::{Engine, seating};
use crate::bots::{Forfeit, OutsideCode};
use crate::error::{Error, Result, bad_input, failed};
use crate::interrupt;
use crate::outside::launch::{Running, cannot_start};
use crate::outside::process::Silence;
use crate::outside::protocol;
use crate::outside::python::pool::Need;

/// What one bot did in a deal.
#[derive(Default, Deserialize)]
pub struct PlayedSide {
    pub points: i32,
    /// Its marriages, exchanges and closings.
    pub counts: [u8; 3],
    pub timed_moves: u64,
    /// The CPU time of those.
    pub seconds: f64,
    pub printed: String,
}

/// Who won a deal that was played to its end. A side is 0 for the first bot of the pairing.
#[derive(Clone, Copy, Deserialize)]
pub struct Outcome {
    pub winner: usize,
    pub game_points: u32,
    pub leader: usize,
}

pub struct PlayedGame {
    /// Or the side that forfeited, and why.
    pub outcome: Result<Outcome, (usize, Forfeit)>,
    pub sides: [PlayedSide; 2],
}

#[derive(Deserialize)]
struct Answer {
    outcome: Option<Outcome>,
    /// The side, the reason unless it was late, and whether it hardly got to compute.
    forfeit: Option<(usize, Option<String>, bool)>,
    sides: [PlayedSide; 2],
}

/// Who is computing. The process keeps this in a file that it has mapped into its memory, which
/// costs a move far less than telling us, and is still there after a crash.
#[derive(Clone, Copy, PartialEq)]
struct Mark(u32);

impl Mark {
    fn read(file: &mut NamedTempFile) -> Self {
        let mut bytes = [0; 4];
        file.rewind().and_then(|()| file.read_exact(&mut bytes)).ok();
        Self(u32::from_ne_bytes(bytes))
    }

    /// Absent while the engine is.
    fn side(self) -> Option<usize> {
        (self.0 as usize & 3).checked_sub(1).filter(|&side| side < 2)
    }

    fn is_first_move(self) -> bool {
        self.0 & 4 != 0
    }
}

/// What decides one game.
pub struct Seeds {
    pub cards: u64,
    /// Those of the two sides.
    pub bots: [u32; 2],
}

struct Sitting {
    running: Running,
    marks: NamedTempFile,
    /// The games that it has been asked for, and has yet to answer.
    owed: usize,
}

pub struct Table<'a> {
    engine: &'a Engine,
    pairing: [usize; 2],
    /// The side that has the first seat.
    first: usize,
    /// Absent before the first deal, and after a fault.
    sitting: Option<Sitting>,
}

/// Why a try at a deal gave no result.
enum Breakdown {
    Bot(usize, Forfeit),
    /// The process ended or stalled while no bot was computing.
    Engine(Forfeit),
}

impl<'a> Table<'a> {
    /// `pairing` has the places of two of the engine's bots.
    pub fn new(engine: &'a Engine, pairing: [usize; 2], first: usize) -> Self {
        Self { engine, pairing, first, sitting: None }
    }

    fn sit_down(&self) -> Result<Sitting> {
        let unwritable = |cause| failed!("cannot write a temporary file: {cause}. Check TMPDIR");
        let mut marks = NamedTempFile::new().map_err(unwritable)?;
        marks.write_all(&[0; 4]).map_err(unwritable)?;
        let bots = self.pairing.map(|bot| &self.engine.entrants[bot].settings);
        let started = seating(&self.engine.launch, &bots, Some(marks.path())).start(Need::Games);
        self.engine.outside.files.compare()?;
        let (mut running, _) = started.map_err(|forfeit| cannot_start(forfeit).at("a pairing"))?;
        running.process().take_output();
        // Both processes have it open now, so even a kill leaves nothing behind. Windows refuses.
        std::fs::remove_file(marks.path()).ok();
        Ok(Sitting { running, marks, owed: 0 })
    }

    fn limit_of(&self, mark: Mark) -> Duration {
        let launch = &self.engine.launch;
        let Some(side) = mark.side() else { return launch.start_time() };
        let first_moves = &self.engine.entrants[self.pairing[side]].first_moves;
        let gets_more = mark.is_first_move() && first_moves.get_more_time();
        if gets_more { launch.start_time() } else { launch.move_time }
    }

    fn engines_fault(&self, fault: Forfeit) -> Error {
        bad_input!(
            "{} failed, so no further game is counted. That is no fault of a bot; mend the \
             engine: {fault}",
            self.engine.record
        )
    }

    fn read(&self, sitting: &mut Sitting) -> Result<PlayedGame> {
        let process = sitting.running.process();
        let Ok(Answer { outcome, forfeit, sides }) = serde_json::from_slice(process.answer())
        else {
            let fields = protocol::read_reply(process.answer()).unwrap_or_default();
            let reason = fields.get("fault").and_then(|fault| fault.as_str());
            let fault = Forfeit::new(reason.unwrap_or("its answer could not be read"));
            return Err(self.engines_fault(fault.with_output(&process.take_output())));
        };
        let Some((side, reason, was_starved)) = forfeit else {
            let outcome = outcome.ok_or_else(|| failed!("the engine gave no result"))?;
            return Ok(PlayedGame { outcome: Ok(outcome), sides });
        };
        let launch = &self.engine.launch;
        let late = Silence::Late { limit: launch.move_time, was_starved };
        let forfeit = launch.forfeit_for(reason.map_or(late, Silence::Broken));
        let output = [sides[side].printed.as_bytes(), &process.take_output()].concat();
        Ok(PlayedGame { outcome: Err((side, forfeit.with_output(&output))), sides })
    }

    /// Plays the first of some games. It asks for all at once, so that the process need not wait between them.
    fn try_first(&mut self, games: &[Seeds]) -> Result<Result<PlayedGame, Breakdown>> {
        let mut sitting = match self.sitting.take() {
            Some(sitting) => sitting,
            None => self.sit_down()?,
        };
        let Sitting { running, marks, owed } = &mut sitting;
        let mut line = String::new();
        for Seeds { cards, bots: [a, b] } in &games[*owed..] {
            line += &format!("{cards} {} {a} {b}\n", self.first);
        }
        *owed = games.len() - 1;

        let mut latest = Mark(0);
        let limit = self.limit_of(latest);
        let next_step = || {
            let before = std::mem::replace(&mut latest, Mark::read(marks));
            (latest != before).then(|| self.limit_of(latest))
        };
        let Err(silence) = running.process().exchange_at_length(line.as_bytes(), limit, next_step)
        else {
            let played = self.read(&mut sitting)?;
            self.sitting = Some(sitting);
            return Ok(Ok(played));
        };

        let is_late = matches!(silence, Silence::Late { .. });
        let mark = Mark::read(marks);
        let forfeit = self.engine.launch.forfeit_for(silence).with_output(&sitting.running.kill());
        let Some(side) = mark.side() else { return Ok(Err(Breakdown::Engine(forfeit))) };
        if is_late && mark.is_first_move() {
            self.engine.entrants[self.pairing[side]].first_moves.note_late(&forfeit);
        }
        Ok(Err(Breakdown::Bot(side, forfeit)))
    }

    pub fn play(&mut self, games: &[Seeds]) -> Result<Vec<PlayedGame>> {
        (0..games.len()).map(|done| self.play_first(&games[done..])).collect()
    }

    fn play_first(&mut self, games: &[Seeds]) -> Result<PlayedGame> {
        let mut tried = self.try_first(games)?;
        let deserves_another = match &tried {
            Ok(played) => played.outcome.as_ref().is_err_and(|(_, forfeit)| forfeit.was_starved),
            Err(Breakdown::Bot(_, forfeit)) => forfeit.was_starved,
            Err(Breakdown::Engine(_)) => true,
        };
        if deserves_another {
            interrupt::check()?;
            // New bots, since these have seen some of the cards.
            if let Some(sitting) = self.sitting.take() {
                sitting.running.kill();
            }
            tried = self.try_first(games)?;
        }
        self.engine.outside.require_sound()?;
        match tried {
            Ok(played) => Ok(played),
            Err(Breakdown::Bot(side, forfeit)) => {
                Ok(PlayedGame { outcome: Err((side, forfeit)), sides: Default::default() })
            }
            Err(Breakdown::Engine(fault)) => Err(self.engines_fault(fault)),
        }
    }
}
