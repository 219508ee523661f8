//! Rounds that a project's own engine referees.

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

impl<'a> Tables<'a> {
    pub fn new(engine: &'a Engine, pairing: [usize; 2]) -> Self {
        let tables = [Table::new(engine, pairing), Table::new(engine, pairing)];
        Self { tables, clocks: Default::default() }
    }

    /// The engine shuffles its own deck, with a seed from the dealer.
    pub fn play(&mut self, dealer: &Dealer, number: u64) -> Result<Round> {
        let cards = dealer.spare_generator(number).next_u64();
        let dealt = dealer.deal(number);
        let mut printed = Vec::new();
        let mut faults = Vec::new();

        let mut game = |a_seat: Seat| -> Result<GameResult> {
            let seeds = dealt.generators(a_seat).map(|mut rng| rng.below(u32::MAX));
            let played = self.tables[a_seat as usize].play(cards, a_seat as usize, seeds)?;
            let result = result_of(&played, a_seat);
            for (side, one) in played.sides.into_iter().enumerate() {
                let spent = Duration::try_from_secs_f64(one.seconds).unwrap_or_default();
                self.clocks[side].add(Clock { moves: one.moves, spent });
                if !one.printed.is_empty() {
                    printed.push(Printed { a_seat, side, text: one.printed.into() });
                }
            }
            if let Err((side, forfeit)) = played.outcome {
                faults.push(Fault { a_seat, side, forfeit });
            }
            Ok(result)
        };
        let games = [game(Seat::P1)?, game(Seat::P2)?];
        Ok(Round { number, games, kept: Vec::new(), printed, faults })
    }
}
