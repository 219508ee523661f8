//! Watches games and turns each move into a row of a table.

use std::ops::{ControlFlow, Range};

use super::dealer::Dealer;
use super::referee::{self, Seated};
use super::tournament::Desk;
use crate::bots::Player;
use crate::error::{Result, failed};
use crate::features::Encoder;
use crate::game::{BySeat, Game, Seat};
use crate::parallel;
use crate::random::GameRng;
use crate::tables::table::Table;

const LARGEST_CHUNK: u64 = 64;

pub struct Tabulator<'a> {
    pub dealer: Dealer,
    pub teachers: [Player; 2],
    pub encoder: &'a Encoder,
}

/// One game between the teachers, and a generator that neither has drawn from.
pub fn play(
    dealer: &Dealer,
    teachers: &[Player],
    desk: &mut Desk,
    number: u64,
) -> Result<(Game, GameRng)> {
    let ([first, second], dealt) = (desk.seat(teachers, [0, 1])?, dealer.deal(number));
    // The leader changes with every game and the seats with every other, so all four cases are as frequent.
    let seating = Seat::P1.flipped_if(number % 4 >= 2);
    let ([first_rng, second_rng], [spare, _]) =
        (dealt.generators(seating), dealt.generators(seating.other()));
    let seated = |bot, rng| Seated { bot, rng, match_score: [0; 2], clock: None };
    let mut game = dealt.game;
    let verdict = referee::play(
        &mut game,
        &mut BySeat::new(seating, seated(first, first_rng), seated(second, second_rng)),
    );
    let name = teachers[usize::from(verdict.outcome.winner == seating)].name();
    verdict.forfeit.map_or(Ok((game, spare)), |forfeit| {
        Err(failed!(
            "teacher `{name}` forfeited game {number}, which would falsify its labels: {forfeit}"
        ))
    })
}

/// The teachers' first `games` games.
pub fn games(
    dealer: &Dealer,
    teachers: &[Player],
    games: u64,
    threads: usize,
) -> Result<Vec<Game>> {
    let (mut desks, mut played) = (Desk::for_threads(threads), Vec::new());
    let work = |desk: &mut Desk, numbers: Range<u64>| {
        numbers
            .map(|number| Ok(play(dealer, teachers, desk, number)?.0))
            .collect::<Result<Vec<_>>>()
    };
    parallel::in_order(&mut desks, 0..games, LARGEST_CHUNK, work, |chunk| {
        played.extend(chunk);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(played)
}

impl Tabulator<'_> {
    fn watch(&self, desk: &mut Desk, games: Range<u64>) -> Result<Table> {
        let (mut table, mut row) = (Table::default(), Vec::new());
        for number in games {
            let (game, mut guesses) = play(&self.dealer, &self.teachers, desk, number)?;
            for (state, action) in game.steps() {
                let view = self.encoder.outlook(&state.view(state.to_move()), &mut guesses);
                self.encoder.encode(&view, action, &mut row);
                let won = game.state.outcome().is_some_and(|outcome| {
                    outcome.winner == self.encoder.layout().labelled_seat(view.seat())
                });
                table.push(&row, won.into(), number as u32);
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
        let mut desks = Desk::for_threads(threads);
        let work = |desk: &mut Desk, games: Range<u64>| {
            Ok((games.end - games.start, self.watch(desk, games)?))
        };
        parallel::in_order(&mut desks, games, LARGEST_CHUNK, work, |(games, rows)| {
            consume(&rows, games).map(ControlFlow::Continue)
        })
    }
}
