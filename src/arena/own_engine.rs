//! Rounds that a project's own engine referees.

use crate::outside::python::engine::Seeds;
use std::ops::Range;
use std::time::Duration;

use rand::RngCore;

use super::round::{Fault, Printed, SideResult};
use super::{Clock, Counts, Dealer, GameResult, Round};
use crate::error::Result;
use crate::game::{Ending, Seat};
use crate::outside::python::engine::{Engine, PlayedGame, Table};

/// What a forfeit costs, as on our engine.
const FORFEITED_POINTS: u32 = 3;

/// The tables of a pairing on one thread. There is one for each seat of `a`, so that no bot meets
/// a deal twice.
pub struct Tables<'a> {
    tables: [Table<'a>; 2],
    pub clocks: [Clock; 2],
}

fn result_of(played: &PlayedGame, a_seat: Seat) -> GameResult {
    let mut sides = played.sides.each_ref().map(|side| SideResult {
        points: side.points,
        counts: Counts(side.counts),
        ..SideResult::default()
    });
    let (winner, a_leads, ending) = match &played.outcome {
        Ok(outcome) => {
            sides[outcome.winner].game_points = outcome.game_points;
            (outcome.winner, outcome.leader == 0, None)
        }
        Err((loser, _)) => {
            sides[*loser].forfeits = 1;
            sides[1 - loser].game_points = FORFEITED_POINTS;
            (1 - loser, a_seat == Seat::P1, Some(Ending::Forfeit))
        }
    };
    GameResult { a_seat, a_leads, sides, has_b_won: winner == 1, ending }
}

/// The engine shuffles its own deck, with a seed from the dealer.
fn seeds_of(dealer: &Dealer, number: u64, a_seat: Seat) -> Seeds {
    Seeds {
        cards: dealer.spare_generator(number).next_u64(),
        bots: dealer.deal(number).generators(a_seat).map(|mut rng| rng.below(u32::MAX)),
    }
}

impl<'a> Tables<'a> {
    pub fn new(engine: &'a Engine, pairing: [usize; 2]) -> Self {
        let tables = [0, 1].map(|first| Table::new(engine, pairing, first));
        Self { tables, clocks: Default::default() }
    }

    /// `games` are by the seat of `a`.
    fn round_of(&mut self, number: u64, games: [PlayedGame; 2]) -> Round {
        let results = Seat::BOTH.map(|a_seat| result_of(&games[a_seat as usize], a_seat));
        let mut printed = Vec::new();
        let mut faults = Vec::new();
        for (a_seat, played) in Seat::BOTH.into_iter().zip(games) {
            for (side, one) in played.sides.into_iter().enumerate() {
                let spent = Duration::try_from_secs_f64(one.seconds).unwrap_or_default();
                self.clocks[side].add(Clock { moves: one.timed_moves, spent });
                if !one.printed.is_empty() {
                    printed.push(Printed { a_seat, side, text: one.printed.into() });
                }
            }
            if let Err((side, forfeit)) = played.outcome {
                faults.push(Fault { a_seat, side, forfeit });
            }
        }
        Round { number, games: results, kept: Vec::new(), printed, faults }
    }

    pub fn play(&mut self, dealer: &Dealer, numbers: Range<u64>) -> Result<Vec<Round>> {
        let mut play_from = |a_seat: Seat| {
            let seeds =
                Vec::from_iter(numbers.clone().map(|number| seeds_of(dealer, number, a_seat)));
            self.tables[a_seat as usize].play(&seeds)
        };
        let games = play_from(Seat::P1)?.into_iter().zip(play_from(Seat::P2)?);
        Ok(numbers.zip(games).map(|(number, games)| self.round_of(number, games.into())).collect())
    }
}
