//! Plays the rounds of a pairing on all threads, and hands them on in order.

use super::own_engine::Tables;
use crate::outside::python::engine::Engine;
use crate::platform::child;
use std::ops::{ControlFlow, Range};

use super::{Clock, Conditions, Dealer, Opponents, Round, Tally};
use crate::bots::Player;
use crate::error::{Result, require};
use crate::game::Rules;
use crate::input::{limits, within};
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

/// The players of a tournament, and how they play.
pub struct Arena<'a> {
    conditions: Conditions,
    players: &'a [Player],
    threads: usize,
    engine: Option<&'a Engine>,
}

/// What one thread plays a pairing with.
enum Desk<'a> {
    OurEngine(Box<Opponents>),
    OwnEngine(Box<Tables<'a>>),
}

impl<'a> Arena<'a> {
    pub fn new(conditions: Conditions, players: &'a [Player], threads: usize) -> Self {
        Self { conditions, players, threads, engine: None }
    }

    /// The same with a project's own engine as the referee, if there is one. The players must be its bots.
    pub fn refereed_by(self, engine: Option<&'a Engine>) -> Self {
        Self { engine, ..self }
    }

    fn new_desk(&self, pairing: [usize; 2]) -> Result<Desk<'a>> {
        let [a, b] = pairing.map(|player| &self.players[player]);
        Ok(match self.engine {
            Some(engine) => Desk::OwnEngine(Box::new(Tables::new(engine, pairing))),
            None => Desk::OurEngine(Box::new(Opponents::new(a, b)?)),
        })
    }

    /// Some rounds, and the time that each player took for them.
    fn play_at(&self, desk: &mut Desk, numbers: Range<u64>) -> Result<(Vec<Round>, [Clock; 2])> {
        Ok(match desk {
            Desk::OurEngine(opponents) => {
                let rounds =
                    numbers.map(|number| self.conditions.play(number, opponents)).collect();
                (rounds, std::mem::take(&mut opponents.clocks))
            }
            Desk::OwnEngine(tables) => {
                let rounds = tables.play(&self.conditions.dealer, numbers)?;
                (rounds, std::mem::take(&mut tables.clocks))
            }
        })
    }

    /// Fewer than were asked for if the system lets us have too few processes.
    fn threads_for(&self, players: [&Player; 2]) -> usize {
        // Each outside bot has one for each seat, and some more are started when a game is tried again.
        let processes: usize = players.iter().map(|player| 3 * player.outside_code().len()).sum();
        match processes {
            0 => self.threads,
            _ => (child::most_at_once() / processes).clamp(1, self.threads),
        }
    }

    /// Plays rounds until `consume` breaks. It also gets the time that each player took for them.
    ///
    /// Every pairing plays the same deals, so every call makes new bots that have seen none.
    pub fn play(
        &self,
        pairing: [usize; 2],
        rounds: Range<u64>,
        mut consume: impl FnMut(&[Round], [Clock; 2]) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let no_observer = || Ok(|_: &Round| ());
        self.play_observed(pairing, rounds, no_observer, |rounds, _, clocks| {
            consume(rounds, clocks)
        })
    }

    /// The same, but each thread also shows its rounds to an observer of its own. `consume` gets
    /// what that made of each.
    pub fn play_observed<Observer: FnMut(&Round) -> Note + Send, Note: Send>(
        &self,
        pairing: [usize; 2],
        rounds: Range<u64>,
        new_observer: impl Fn() -> Result<Observer> + Sync,
        mut consume: impl FnMut(&[Round], &[Note], [Clock; 2]) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let [a, b] = pairing.map(|player| &self.players[player]);
        let work = |place: &mut Option<(Desk<'a>, Observer)>, numbers: Range<u64>| {
            let (desk, observer) = match place {
                Some(place) => place,
                None => place.insert((self.new_desk(pairing)?, new_observer()?)),
            };
            let (rounds, clocks) = self.play_at(desk, numbers)?;
            // A search may have been cut short.
            crate::interrupt::check()?;
            a.require_sound()?;
            b.require_sound()?;
            let notes: Vec<Note> = rounds.iter().map(observer).collect();
            Ok((rounds, notes, clocks))
        };

        // A thread makes its bots when it gets its first rounds.
        let mut desks: Vec<_> = (0..self.threads_for([a, b])).map(|_| None).collect();
        parallel::in_order(&mut desks, rounds, LARGEST_CHUNK, work, |(rounds, notes, clocks)| {
            consume(&rounds, &notes, clocks)
        })
    }

    /// Shows each of some rounds to `visit`, in their order.
    pub fn for_each(
        &self,
        pairing: [usize; 2],
        rounds: Range<u64>,
        mut visit: impl FnMut(&Round) + Send,
    ) -> Result<()> {
        self.play(pairing, rounds, |rounds, _| {
            rounds.iter().for_each(&mut visit);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The totals of a pairing's first `rounds` rounds.
    pub fn tally(&self, pairing: [usize; 2], rounds: u64) -> Result<Tally> {
        let mut tally = Tally::default();
        self.for_each(pairing, 0..rounds, |round| tally.add(round))?;
        Ok(tally)
    }
}

/// Plays two players against each other, on the same deals as `schnap tournament`.
///
/// ```
/// use schnap::game::Rules;
/// use schnap::{Player, Tournament};
///
/// let bully = Player::from_spec("bully", Rules::Vu2023)?;
/// let rand = Player::from_spec("rand", Rules::Vu2023)?;
/// let tournament = Tournament::new(Rules::Vu2023).seed(7);
///
/// let tally = tournament.play(&bully, &rand, 100)?;
/// assert_eq!(tally.games(), 100);
/// assert_eq!(tally, tournament.threads(1).play(&bully, &rand, 100)?);
/// # Ok::<(), schnap::Error>(())
/// ```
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
        let rounds = rounds_for(games)?;
        let dealer = Dealer::new(self.rules, self.seed, Purpose::Tournament);
        let players = [a.clone(), b.clone()];
        Arena::new(Conditions::of_deals(dealer), &players, self.threads).tally([0, 1], rounds)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::bots::{Bot, Forfeit};
    use crate::game::{CardSet, History, Move, Turn};
    use crate::random::GameRng;

    /// Notes each hand that it is dealt, in a list that all its copies share.
    struct Diarist {
        number: usize,
        hands: Arc<Mutex<Vec<Vec<CardSet>>>>,
    }

    impl Bot for Diarist {
        fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
            Ok(turn.legal_moves().choose(rng))
        }

        fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
            self.hands.lock().unwrap()[self.number].push(history.received().take(5).collect());
            Ok(())
        }
    }

    #[test]
    fn no_bot_meets_a_deal_twice_in_another_seat_pairing_or_match() {
        let dealer = Dealer::new(Rules::Vu2019, 1, Purpose::Tournament);
        for matches in [false, true] {
            let hands = Arc::new(Mutex::new(Vec::new()));
            let shared = hands.clone();
            let diarist = Player::new("diarist", move || {
                let mut lists = shared.lock().unwrap();
                lists.push(Vec::new());
                Diarist { number: lists.len() - 1, hands: shared.clone() }
            });
            let players = vec![diarist; 3];
            let arena = Arena::new(
                Conditions { dealer: dealer.clone(), matches, record: false },
                &players,
                1,
            );
            for pairing in [[0, 1], [0, 2], [1, 2]] {
                arena.tally(pairing, 2).unwrap();
            }

            let deal_with = |hand: &CardSet| {
                (0..26).find(|&number| dealer.deal(number).game.state.hands.0.contains(hand))
            };
            for seen in hands.lock().unwrap().iter() {
                let deals: BTreeSet<u64> = seen.iter().filter_map(deal_with).collect();
                assert!(seen.len() >= 2 && deals.len() == seen.len());
            }
        }
    }
}
