//! Watches games and turns each move into a row of a table.

use crate::features::Target;
use crate::input::names::named;
use std::collections::btree_map::{BTreeMap, Entry};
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

/// Whose moves become rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Watch {
    #[default]
    Both,
    Teacher,
}

named!(Watch, "choice of whom to watch", { Both => "both", Teacher => "teacher" });

impl Watch {
    pub fn is_usual(&self) -> bool {
        *self == Self::Both
    }
}

/// Plays games, and makes a row of each move.
pub struct Tabulator<'a> {
    pub dealer: Dealer,
    /// A teacher, its opponent, the next teacher, and so on. The pairs share the games evenly.
    pub teachers: &'a [Player],
    pub encoder: &'a Encoder,
    pub watch: Watch,
    pub target: Target,
}

/// One thread's bots for each pair of teachers. They are made for the pair's first game.
#[derive(Default)]
struct Desk(BTreeMap<usize, [Box<dyn Bot>; 2]>);

impl Desk {
    fn for_threads(threads: usize) -> Vec<Self> {
        std::iter::repeat_with(Self::default).take(threads).collect()
    }

    fn bots(&mut self, teachers: &[Player], first: usize) -> Result<&mut [Box<dyn Bot>; 2]> {
        Ok(match self.0.entry(first) {
            Entry::Occupied(bots) => bots.into_mut(),
            Entry::Vacant(place) => {
                place.insert([teachers[first].bot()?, teachers[first + 1].bot()?])
            }
        })
    }
}

/// The pair that plays the game with this number, and the seat of its teacher.
///
/// The leader changes with every game. Each pair plays once in every turn of `pairs` games, and
/// within four turns it meets all four cases of seat and lead.
fn pair_and_seat(number: u64, pairs: u64) -> (usize, Seat) {
    let turn = number / pairs;
    let shift = if pairs.is_multiple_of(2) { turn } else { 0 };
    (((number + shift) % pairs) as usize, Seat::P1.flipped_if(turn % 4 >= 2))
}

struct Watched {
    game: Game,
    teacher_seat: Seat,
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
    let (pair, seating) = pair_and_seat(number, teachers.len() as u64 / 2);
    let [first, second] = desk.bots(teachers, 2 * pair)?;
    let dealt = dealer.deal(number);
    let [first_rng, second_rng] = dealt.generators(seating);
    let [spare, _] = dealt.generators(seating.other());
    let first = Seated::for_a_deal(first.as_mut(), first_rng);
    let second = Seated::for_a_deal(second.as_mut(), second_rng);

    let mut game = dealt.game;
    let verdict = referee::play(&mut game, &mut BySeat::new(seating, first, second));
    Ok(match verdict.forfeit {
        Some(forfeit) => Err((2 * pair + usize::from(verdict.outcome.winner == seating), forfeit)),
        None => Ok(Watched { game, teacher_seat: seating, spare }),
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
    /// A table with its columns and its label, but no rows.
    pub fn empty_table(&self) -> Table {
        Table { label: self.target.column(), ..Table::of_games(self.encoder.columns()) }
    }

    fn watch(&self, desk: &mut Desk, games: Range<u64>) -> Result<Table> {
        let mut table = Table { label: self.target.column(), ..Table::default() };
        let mut row = Vec::new();
        for number in games {
            let Watched { game, teacher_seat, spare: mut guesses } =
                play(&self.dealer, self.teachers, desk, number)?;
            let Some(outcome) = game.state.outcome() else { continue };
            for (state, action) in game.steps() {
                if self.watch == Watch::Teacher && state.to_move() != teacher_seat {
                    continue;
                }
                let view = self.encoder.outlook(&state.view(state.to_move()), &mut guesses);
                self.encoder.encode(&view, action, &mut row)?;
                let seat = self.encoder.layout().labelled_seat(view.seat());
                table.push(&row, self.target.class(outcome, seat), number as u32);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_gets_each_case_of_seat_and_lead_equally_often() {
        for pairs in 1..=6 {
            let cases = (0..4 * pairs).map(|number| {
                let (pair, seat) = pair_and_seat(number, pairs);
                (pair, seat as usize, number % 2)
            });
            assert_eq!(cases.collect::<std::collections::BTreeSet<_>>().len() as u64, 4 * pairs);
        }
    }
}
