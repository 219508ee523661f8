//! Watches games and turns each move into a row of a table.

use std::ops::{ControlFlow, Range};

use super::dealer::Dealer;
use super::referee::{self, Seated};
use super::tournament::Desk;
use crate::bots::Player;
use crate::error::{Result, failed};
use crate::features::Encoder;
use crate::game::{BySeat, Seat};
use crate::learn::table::Table;
use crate::parallel;

const LARGEST_CHUNK: u64 = 64;

pub struct Observer<'a> {
    pub dealer: Dealer,
    pub teachers: [Player; 2],
    pub encoder: &'a Encoder,
}

impl Observer<'_> {
    fn watch(&self, desk: &mut Desk, games: Range<u64>) -> Result<Table> {
        let [first, second] = desk.seat(&self.teachers, [0, 1])?;
        let (mut table, mut row) = (Table::default(), Vec::new());
        for number in games {
            let dealt = self.dealer.deal(number);
            // The leader changes with every game and the seats with every other, so all four cases are as frequent.
            let seating = Seat::P1.flipped_if(number % 4 >= 2);
            let [first_rng, second_rng] = dealt.generators(seating);
            let mut players = BySeat::new(
                seating,
                Seated { bot: first, rng: first_rng, match_score: [0; 2], clock: None },
                Seated { bot: second, rng: second_rng, match_score: [0; 2], clock: None },
            );
            let mut game = dealt.game;
            let verdict = referee::play(&mut game, &mut players);
            let winner = verdict.outcome.winner;
            if let Some(forfeit) = verdict.forfeit {
                let name = self.teachers[usize::from(winner == seating)].name();
                return Err(failed!(
                    "teacher `{name}` forfeited game {number}, which would falsify its labels: {}",
                    forfeit.reason
                ));
            }
            let [mut guesses, _] = dealt.generators(seating.other());
            for (state, action) in game.steps() {
                let view = self.encoder.outlook(&state.view(state.to_move()), &mut guesses);
                self.encoder.encode(&view, action, &mut row);
                table.push(&row, f64::from(winner == self.encoder.layout().labelled_seat(view.seat())), number as u32);
            }
        }
        Ok(table)
    }

    /// Passes the rows of the games to `consume` in order, in tables without names, each with its number of games.
    pub fn run(
        &self,
        games: Range<u64>,
        threads: usize,
        mut consume: impl FnMut(&Table, u64) -> Result<()> + Send,
    ) -> Result<()> {
        let mut desks: Vec<Desk> = std::iter::repeat_with(Desk::default).take(threads).collect();
        let work = |desk: &mut Desk, games: Range<u64>| Ok((games.end - games.start, self.watch(desk, games)?));
        parallel::in_order(&mut desks, games, LARGEST_CHUNK, work, |(games, rows)| {
            consume(&rows, games).map(ControlFlow::Continue)
        })
    }
}
