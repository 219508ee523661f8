//! The training of the champion's networks: a batch of games, then a step for each network.

use std::ops::Range;
use std::sync::{Mutex, PoisonError, RwLock};

use rand::RngCore;

use super::lessons::{Lessons, Rehearsal, Slopes};
use super::networks::Networks;
use crate::error::Result;
use crate::game::{Deal, Rules, Seat, State};
use crate::learn::network::{Adam, Network};
use crate::parallel;
use crate::random::{GameRng, Purpose, stream};

/// A batch is cut into the same shares at any thread count, so that its sums are the same.
const SHARES: usize = 2;
const SHARE_GAMES: usize = 128;
const BATCH_GAMES: usize = SHARES * SHARE_GAMES;

/// The rule sets take turns in this order. Those of the course differ little.
const RULE_SETS: [Rules; 8] = [
    Rules::Vu2019,
    Rules::Standard,
    Rules::Vu2019,
    Rules::Standard,
    Rules::Vu2023,
    Rules::Standard,
    Rules::Vu2019,
    Rules::Vu2023Queen,
];

/// What decides the trained networks, beside the untrained ones.
pub struct Regimen {
    pub games: u64,
    /// Adam's first step size, which falls evenly to 0.
    pub learning_rate: f64,
    pub seed: u64,
}

/// What the threads share during a batch.
struct Batch<'a> {
    networks: &'a mut Networks,
    games: Range<u64>,
}

fn step(adam: &mut Adam, network: &mut Network, slopes: &mut Slopes, rate: f64) {
    let rows = std::mem::take(&mut slopes.rows);
    adam.step(network, &mut slopes.layers, rows, rate as f32, 0.0);
}

impl Regimen {
    fn rehearsal(&self, number: u64) -> Rehearsal {
        let mut source = stream(self.seed, Purpose::SelfPlay, number);
        let deal = Deal::shuffled(&mut source, Seat::P1);
        let rules = RULE_SETS[number as usize % RULE_SETS.len()];
        Rehearsal::new(State::new(rules, &deal), GameRng::new(source.next_u64()))
    }

    /// Trains the networks. After each batch, `watch` gets them with the games so far, and may stop
    /// the training with an error.
    pub fn train(
        &self,
        networks: &mut Networks,
        threads: usize,
        mut watch: impl FnMut(&Networks, u64) -> Result<()>,
    ) -> Result<()> {
        let shares: [_; SHARES] = std::array::from_fn(|_| Mutex::new(Lessons::new(networks)));
        let lock = |share: usize| shares[share].lock().unwrap_or_else(PoisonError::into_inner);
        let mut actor_adam = Adam::new(&networks.actor);
        let mut critic_adam = Adam::new(&networks.critic);

        let batch = RwLock::new(Batch { networks, games: 0..0 });
        let play_share = |share: usize| {
            let batch = batch.read().unwrap_or_else(PoisonError::into_inner);
            let numbers = batch.games.clone().skip(share * SHARE_GAMES).take(SHARE_GAMES);
            let mut games: Vec<_> = numbers.map(|number| self.rehearsal(number)).collect();
            lock(share).learn_from(batch.networks, &mut games);
        };
        parallel::with_crew(threads.min(SHARES), play_share, |crew| {
            for start in (0..self.games).step_by(BATCH_GAMES) {
                let end = self.games.min(start + BATCH_GAMES as u64);
                batch.write().unwrap_or_else(PoisonError::into_inner).games = start..end;
                crew.run_round(SHARES);

                let total = &mut *lock(0);
                for share in 1..SHARES {
                    let part = &mut *lock(share);
                    total.for_actor.absorb(&mut part.for_actor);
                    total.for_critic.absorb(&mut part.for_critic);
                }
                let networks = &mut *batch.write().unwrap_or_else(PoisonError::into_inner).networks;
                let rate = self.learning_rate * (1.0 - start as f64 / self.games as f64);
                step(&mut actor_adam, &mut networks.actor, &mut total.for_actor, rate);
                step(&mut critic_adam, &mut networks.critic, &mut total.for_critic, rate);
                watch(networks, end)?;
            }
            Ok(())
        })
    }
}
