//! The bot that a network practises against, with one copy for each thread at work.

use std::ops::Range;
use std::sync::Mutex;

use super::lock;
use crate::arena::dealer::Dealer;
use crate::arena::episodes::BatchShare;
use crate::bots::{Bot, Forfeit, Player};
use crate::error::{Error, Result, failed};
use crate::game::Seat;
use crate::interrupt;
use crate::learn::network::Network;

/// What went wrong in a batch.
#[derive(Default)]
struct Trouble {
    /// Each with its game's number.
    forfeits: Vec<(u64, Forfeit)>,
    error: Option<Error>,
}

pub struct Rival<'a> {
    player: &'a Player,
    /// The copies that no thread is using. An outside bot's copy is a whole process.
    idle: Mutex<Vec<Box<dyn Bot>>>,
    trouble: Mutex<Trouble>,
}

impl<'a> Rival<'a> {
    pub fn new(player: &'a Player) -> Self {
        Self { player, idle: Mutex::default(), trouble: Mutex::default() }
    }

    /// Plays the games into a share. [`Self::finish_batch`] tells if that failed.
    pub fn play(
        &self,
        share: &mut BatchShare,
        network: &Network,
        dealer: &Dealer,
        games: Range<u64>,
    ) {
        if let Err(error) = self.try_to_play(share, network, dealer, games) {
            lock(&self.trouble).error.get_or_insert(error);
        }
    }

    fn try_to_play(
        &self,
        share: &mut BatchShare,
        network: &Network,
        dealer: &Dealer,
        games: Range<u64>,
    ) -> Result<()> {
        let idle = lock(&self.idle).pop();
        let mut bot = match idle {
            Some(bot) => bot,
            None => self.player.bot()?,
        };
        for number in games {
            interrupt::check()?;
            // The first leader changes with each number, so the seat changes with every second.
            let seat = Seat::P1.flipped_if(number % 4 >= 2);
            let verdict = share.play_against(bot.as_mut(), network, &dealer.deal(number), seat);
            if let Some(forfeit) = verdict.forfeit {
                lock(&self.trouble).forfeits.push((number, forfeit));
            }
        }
        // What it printed would otherwise pile up.
        bot.take_output();
        lock(&self.idle).push(bot);
        Ok(())
    }

    /// Adds a batch's forfeits to the count over all `games` so far. It fails if the games must
    /// not count.
    pub fn finish_batch(&self, games: u64, count: &mut u64) -> Result<()> {
        // An interruption may have cut a move short.
        interrupt::check()?;
        let Trouble { forfeits, error } = std::mem::take(&mut *lock(&self.trouble));
        if let Some(error) = error {
            return Err(error);
        }
        self.player.require_sound()?;

        *count += forfeits.len() as u64;
        if let Some((_, first)) = forfeits.iter().min_by_key(|(number, _)| number)
            && 2 * *count > games
        {
            return Err(failed!(
                "`{}` forfeited {count} of {games} games, so there is no play to learn \
                 from. Mend it first; `schnap bots --check` helps. The first fault: {first}",
                self.player.name()
            ));
        }
        Ok(())
    }
}
