//! Watches games and turns each move into a row of a table.

use std::ops::{ControlFlow, Range};

use super::{Dealer, Seated, referee};
use crate::bots::{Bot, Forfeit, Player};
use crate::error::{Result, failed};
use crate::features::Encoder;
use crate::game::{BySeat, Game, Seat};
use crate::parallel;
use crate::random::GameRng;
use crate::tables::Table;

const LARGEST_CHUNK: u64 = 64;

/// Plays games between two teachers, and makes a row of each move.
pub struct Tabulator<'a> {
    pub dealer: Dealer,
    pub teachers: [Player; 2],
    pub encoder: &'a Encoder,
}

/// One thread's bots for the two teachers. They are made for its first game.
#[derive(Default)]
struct Desk(Option<[Box<dyn Bot>; 2]>);

impl Desk {
    fn for_threads(threads: usize) -> Vec<Self> {
        std::iter::repeat_with(Self::default).take(threads).collect()
    }

    fn bots(&mut self, teachers: &[Player]) -> Result<&mut [Box<dyn Bot>; 2]> {
        match &mut self.0 {
            Some(bots) => Ok(bots),
            empty => Ok(empty.insert([teachers[0].bot()?, teachers[1].bot()?])),
        }
    }
}

struct Watched {
    game: Game,
    /// A generator that neither teacher has drawn from.
    spare: GameRng,
}

/// Plays one game between the teachers.
fn play(dealer: &Dealer, teachers: &[Player], desk: &mut Desk, number: u64) -> Result<Watched> {
    let mut tried = try_game(dealer, teachers, desk, number)?;
    if tried.as_ref().is_err_and(|(_, forfeit)| forfeit.was_starved) {
        // The machine may have stalled. New bots have not seen the cards.
        *desk = Desk::default();
        tried = try_game(dealer, teachers, desk, number)?;
    }
    tried.or_else(|(loser, forfeit)| {
        teachers[loser].require_sound()?;
        Err(failed!(
            "teacher `{}` forfeited game {number}, which would falsify its labels: {forfeit}",
            teachers[loser].name()
        ))
    })
}

/// The game, or the teacher that forfeited it.
fn try_game(
    dealer: &Dealer,
    teachers: &[Player],
    desk: &mut Desk,
    number: u64,
) -> Result<Result<Watched, (usize, Forfeit)>> {
    let [first, second] = desk.bots(teachers)?;
    let dealt = dealer.deal(number);
    // The leader changes with every game and the seats with every other game, so all four cases
    // are equally frequent.
    let seating = Seat::P1.flipped_if(number % 4 >= 2);
    let [first_rng, second_rng] = dealt.generators(seating);
    let [spare, _] = dealt.generators(seating.other());
    let first = Seated::for_a_deal(first.as_mut(), first_rng);
    let second = Seated::for_a_deal(second.as_mut(), second_rng);

    let mut game = dealt.game;
    let verdict = referee::play(&mut game, &mut BySeat::new(seating, first, second));
    Ok(match verdict.forfeit {
        Some(forfeit) => Err((usize::from(verdict.outcome.winner == seating), forfeit)),
        None => Ok(Watched { game, spare }),
    })
}

/// The teachers' first `games` games.
pub fn games(
    dealer: &Dealer,
    teachers: &[Player],
    games: u64,
    threads: usize,
) -> Result<Vec<Game>> {
    let mut desks = Desk::for_threads(threads);
    let mut played = Vec::new();
    let work = |desk: &mut Desk, numbers: Range<u64>| {
        numbers
            .map(|number| Ok(play(dealer, teachers, desk, number)?.game))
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
        let mut table = Table::default();
        let mut row = Vec::new();
        for number in games {
            let Watched { game, spare: mut guesses } =
                play(&self.dealer, &self.teachers, desk, number)?;
            for (state, action) in game.steps() {
                let view = self.encoder.outlook(&state.view(state.to_move()), &mut guesses);
                self.encoder.encode(&view, action, &mut row)?;
                let won = game.state.outcome().is_some_and(|outcome| {
                    outcome.winner == self.encoder.layout().labelled_seat(view.seat())
                });
                table.push(&row, won.into(), number as u32);
            }
        }
        Ok(table)
    }

    /// Passes the rows of the games to `consume` in order, in tables without names, each with its
    /// number of games.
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
