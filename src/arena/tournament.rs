//! Plays the rounds of a pairing on all threads, and hands them on in order.

use std::ops::{ControlFlow, Range};

use super::dealer::Dealer;
use super::referee::Clock;
use super::round::{Conditions, Opponents, Round};
use super::tally::Tally;
use crate::bots::{Bot, Player};
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::limits::{self, within};
use crate::parallel;
use crate::random::Purpose;

const LARGEST_CHUNK: u64 = 1024;

/// The rounds that a number of games takes.
pub fn rounds_for(games: u64) -> Result<u64> {
    within("the number of games", games, 2, limits::GAMES)?;
    require!(
        games.is_multiple_of(2),
        "the number of games must be even, because each deal is played from both seats; use {}",
        games + 1
    );
    Ok(games / 2)
}

/// One thread's bots, each with the number of its player. They outlast a pairing, since some are slow to start.
#[derive(Default)]
pub struct Desk([Option<(usize, Box<dyn Bot>)>; 2]);

impl Desk {
    pub fn for_threads(threads: usize) -> Vec<Self> {
        std::iter::repeat_with(Self::default).take(threads).collect()
    }
    pub fn seat(&mut self, players: &[Player], pairing: [usize; 2]) -> Result<[&mut dyn Bot; 2]> {
        fn fill<'a>(
            slot: &'a mut Option<(usize, Box<dyn Bot>)>,
            players: &[Player],
            wanted: usize,
        ) -> Result<&'a mut dyn Bot> {
            let bot = match slot.take().filter(|(seated, _)| *seated == wanted) {
                Some((_, bot)) => bot,
                None => players[wanted].bot()?,
            };
            Ok(slot.insert((wanted, bot)).1.as_mut())
        }
        let [a, b] = &mut self.0;
        Ok([fill(a, players, pairing[0])?, fill(b, players, pairing[1])?])
    }
}

/// The players of a tournament and a desk for each thread.
pub struct Hall<'a> {
    conditions: Conditions,
    players: &'a [Player],
    desks: Vec<Desk>,
}

impl<'a> Hall<'a> {
    pub fn new(conditions: Conditions, players: &'a [Player], threads: usize) -> Self {
        Self { conditions, players, desks: Desk::for_threads(threads) }
    }

    /// Plays rounds until `consume` breaks. It also gets the time that each player took for them.
    pub fn play(
        &mut self,
        pairing: [usize; 2],
        rounds: Range<u64>,
        mut consume: impl FnMut(&[Round], [Clock; 2]) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let work = |desk: &mut Desk, numbers: Range<u64>| {
            let mut clocks = [Clock::default(); 2];
            let mut opponents =
                Opponents { bots: desk.seat(self.players, pairing)?, clocks: &mut clocks };
            let rounds: Vec<Round> =
                numbers.map(|number| self.conditions.play(number, &mut opponents)).collect();
            Ok((rounds, clocks))
        };
        parallel::in_order(&mut self.desks, rounds, LARGEST_CHUNK, work, |(rounds, clocks)| {
            consume(&rounds, clocks)
        })
    }

    /// The totals of a pairing's first `rounds` rounds.
    pub fn tally(&mut self, pairing: [usize; 2], rounds: u64) -> Result<Tally> {
        let mut tally = Tally::default();
        self.play(pairing, 0..rounds, |rounds, _| {
            rounds.iter().for_each(|round| tally.add(round));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(tally)
    }
}

/// Settings for playing two players against each other, on the same deals as `schnap tournament`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tournament {
    rules: Rules,
    seed: u64,
    threads: usize,
}

impl Tournament {
    /// A tournament with the command line's default seed, on all cores.
    pub fn new(rules: Rules) -> Self {
        Self { rules, seed: crate::random::DEFAULT_SEED, threads: parallel::cores() }
    }

    /// Sets the seed of the deals and the bots.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of threads, which changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, limits::THREADS), ..self }
    }

    /// Plays `games` games: half as many deals, each from both seats.
    ///
    /// # Errors
    /// If `games` is odd or 0, or a bot cannot start.
    pub fn play(&self, a: &Player, b: &Player, games: u64) -> Result<Tally> {
        let conditions =
            Conditions::of_deals(Dealer::new(self.rules, self.seed, Purpose::Tournament));
        Hall::new(conditions, &[a.clone(), b.clone()], self.threads)
            .tally([0, 1], rounds_for(games)?)
    }
}
