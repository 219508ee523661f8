//! One batch of games, played in shares on several threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use super::lock;
use super::rival::Rival;
use crate::arena::dealer::Dealer;
use crate::arena::episodes::BatchShare;
use crate::learn::network::{Layer, Network};

/// A batch is cut into the same shares at any thread count, so that its sums are the same.
pub const SHARES: usize = 8;
const SHARE_GAMES: u64 = 16;
pub const BATCH_GAMES: u64 = SHARES as u64 * SHARE_GAMES;

/// The shares that have been added up so far.
pub struct Total {
    pub gradient: Vec<Layer>,
    pub rows: usize,
    shares: usize,
}

pub struct SharedBatch<'a> {
    dealer: Dealer,
    /// Absent if the network plays itself.
    pub rival: Option<Rival<'a>>,
    shares: [Mutex<BatchShare>; SHARES],
    /// Which shares wait to be added to the total.
    is_played: [AtomicBool; SHARES],
    total: Mutex<Total>,
}

impl<'a> SharedBatch<'a> {
    pub fn new(
        network: &Network,
        dealer: Dealer,
        exploration: f64,
        rival: Option<Rival<'a>>,
    ) -> Self {
        Self {
            dealer,
            rival,
            shares: std::array::from_fn(|_| Mutex::new(BatchShare::new(network, exploration))),
            is_played: Default::default(),
            total: Mutex::new(Total { gradient: network.zeros(), rows: 0, shares: 0 }),
        }
    }

    /// Plays one share of the batch at the start of the games that are left.
    pub fn play(&self, share: usize, network: &Network, games_left: Range<u64>) {
        let first_game =
            |share: usize| (games_left.start + share as u64 * SHARE_GAMES).min(games_left.end);
        let numbers = first_game(share)..first_game(share + 1);
        self.learn_from(&mut lock(&self.shares[share]), network, numbers);
        self.is_played[share].store(true, Ordering::Release);

        // Adding up now, while other threads still play, leaves little to do between two batches.
        if let Ok(mut total) = self.total.try_lock() {
            self.add_played_shares(&mut total);
        }
    }

    fn learn_from(&self, share: &mut BatchShare, network: &Network, games: Range<u64>) {
        share.forget_games();
        if let Some(rival) = &self.rival {
            rival.play(share, network, &self.dealer, games);
        } else {
            for number in games {
                share.play_itself(network, &self.dealer.deal(number));
            }
        }
        share.learn(network);
    }

    /// Adds shares to the total in their order, up to the first that is not yet played.
    fn add_played_shares(&self, total: &mut Total) {
        while total.shares < SHARES && self.is_played[total.shares].swap(false, Ordering::Acquire) {
            let mut share = lock(&self.shares[total.shares]);
            if total.shares == 0 {
                std::mem::swap(&mut total.gradient, &mut share.gradient);
                total.rows = share.rows();
            } else {
                Layer::absorb_each(&mut total.gradient, &mut share.gradient);
                total.rows += share.rows();
            }
            total.shares += 1;
        }
    }

    /// The total of a batch whose shares are all played. Clear its gradient before the next batch.
    pub fn finish(&self) -> MutexGuard<'_, Total> {
        let mut total = lock(&self.total);
        self.add_played_shares(&mut total);
        total.shares = 0;
        total
    }
}
