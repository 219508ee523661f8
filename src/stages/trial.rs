//! Test games that find what is wrong with a bot before a real run does.

use crate::outside::python::engine::EngineRecord;
use std::ops::{ControlFlow, Range};

use serde::Serialize;

use super::Context;
use super::players::{self, Lineup};
use crate::arena::{Arena, Clock, Conditions, Dealer, GameResult, rounds_for};
use crate::bots::Spec;
use crate::error::Result;
use crate::game::{Move, Rules};
use crate::random::Purpose;

/// After so many forfeits the point is made.
const ENOUGH_FAULTS: usize = 3;

/// A forfeit in a test game.
#[derive(Serialize)]
pub struct Fault {
    pub deal: u64,
    /// The moves before it.
    pub moves: Vec<Move>,
    pub reason: String,
    pub stderr: String,
}

/// What the test games showed.
#[derive(Default, Serialize)]
pub struct Trial {
    /// Absent if a project's own engine refereed.
    pub rules: Option<Rules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<EngineRecord>,
    pub games: usize,
    pub wins: usize,
    /// CPU time.
    pub seconds_per_move: f64,
    /// Whether a new process plays the later deals alike without having played the earlier ones.
    pub repeats: bool,
    pub forfeits: Vec<Fault>,
}

/// The faults and the times of all test games so far.
#[derive(Default)]
struct Notes {
    faults: Vec<Fault>,
    clock: Clock,
}

/// Plays rounds with new bots, until they are done or there are enough faults.
fn play(arena: &Arena, rounds: Range<u64>, notes: &mut Notes) -> Result<Vec<GameResult>> {
    let mut results = Vec::new();
    arena.play([0, 1], rounds, |rounds, [own_clock, _]| {
        notes.clock.add(own_clock);
        for round in rounds {
            results.extend(round.games);
            for (_, forfeit, moves) in round.forfeits() {
                notes.faults.push(Fault {
                    deal: round.number,
                    moves: moves.to_vec(),
                    reason: forfeit.reason.clone(),
                    stderr: forfeit.stderr.clone(),
                });
            }
        }
        let is_enough = notes.faults.len() >= ENOUGH_FAULTS;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(results)
}

/// Plays a bot against rand, and then the second half of those games again.
pub fn trial(context: &Context, spec: Spec, games: u64, engine: Option<&str>) -> Result<Trial> {
    let rounds = rounds_for(games)?;
    let specs = [spec, Spec::parse("rand")?];
    let Lineup { players, rules, engine, .. } =
        match players::on_own_engine(context, &specs, engine)? {
            Some(lineup) => lineup,
            None => players::lineup(context, &specs)?,
        };
    let dealer = Dealer::new(rules, context.seed(), Purpose::Tuning);
    let arena = Arena::new(Conditions::of_deals(dealer), &players, 1).refereed_by(engine.as_ref());

    let mut notes = Notes::default();
    let results = play(&arena, 0..rounds, &mut notes)?;
    let repeats = notes.faults.is_empty()
        && results.ends_with(&play(&arena, rounds / 2..rounds, &mut notes)?);
    notes.clock.add_processes_of(&players[0]);
    Ok(Trial {
        rules: engine.is_none().then_some(rules),
        engine: engine.as_ref().map(|engine| engine.record.clone()),
        games: results.len(),
        wins: results.iter().filter(|game| game.winner() == 0).count(),
        seconds_per_move: notes.clock.seconds_per_move(),
        repeats,
        forfeits: notes.faults,
    })
}
