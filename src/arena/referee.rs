//! Plays one deal between two bots.

use std::time::Instant;

use super::{Clock, Counts, Stopwatch};
use crate::bots::{Bot, Forfeit};
use crate::game::{BySeat, Game, Move, Outcome, Seat, Turn};
use crate::random::GameRng;
use crate::simd::dispatched;

pub type Whys = Vec<(usize, String)>;

/// One seat's player during a deal.
pub struct Seated<'a> {
    pub bot: &'a mut dyn Bot,
    pub rng: GameRng,
    /// The game points in the match, the player's own first. Absent in a single deal.
    pub match_score: Option<[u8; 2]>,
    /// Absent in deals that are not timed: reading the time costs more than a simple bot's move.
    pub clock: Option<&'a mut Clock>,
    /// What chose each of its moves, by the number of moves before it. Only timed deals have these.
    pub whys: Whys,
}

impl<'a> Seated<'a> {
    /// A player of one deal that is not timed.
    pub fn for_a_deal(bot: &'a mut dyn Bot, rng: GameRng) -> Self {
        Self { bot, rng, match_score: None, clock: None, whys: Whys::new() }
    }

    #[inline(always)]
    fn choose(&mut self, turn: &Turn, stopwatch: &mut Option<Stopwatch>) -> Result<Move, Forfeit> {
        let Some(clock) = &mut self.clock else { return self.bot.choose(turn, &mut self.rng) };
        let stopwatch = stopwatch.get_or_insert_with(Stopwatch::start);
        let started = Instant::now();
        let choice = self.bot.choose(turn, &mut self.rng);
        clock.add(Clock { moves: 1, spent: stopwatch.since(started) });
        if let Some(why) = self.bot.take_why() {
            self.whys.push((turn.history().map_or(0, |history| history.moves().len()), why));
        }
        choice
    }
}

/// What the referee noted of a finished deal.
pub struct Refereed {
    pub outcome: Outcome,
    pub counts: BySeat<Counts<u8>>,
    /// Why the loser forfeited, if they did.
    pub forfeit: Option<Forfeit>,
}

/// Why a choice that is not a legal move forfeits the deal.
#[cold]
fn fault(choice: Result<Move, Forfeit>, turn: &Turn) -> Forfeit {
    match choice {
        Ok(action) => {
            Forfeit::new(format!("illegal move {action}; legal were {}", turn.legal_moves()))
        }
        Err(forfeit) => forfeit,
    }
}

dispatched! {
    pub fn play(game: &mut Game, players: &mut BySeat<Seated>) -> Refereed {
        let mut counts = BySeat([Counts::default(); 2]);
        let mut forfeit = None;
        let mut stopwatch = None;
        while game.state.outcome().is_none() {
            let seat = game.state.to_move();
            let turn = Turn::in_game(game, players[seat].match_score);
            match players[seat].choose(&turn, &mut stopwatch) {
                Ok(action) if turn.legal_moves().contains(action) => {
                    counts[seat].observe(&game.state, action);
                    game.play_unchecked(action);
                }
                choice => {
                    forfeit = Some(fault(choice, &turn));
                    game.forfeit(seat);
                }
            }
        }

        // Both bots hear of the end, but only the first fault of a deal counts.
        for seat in Seat::BOTH {
            if let Err(fault) = players[seat].bot.finish(&game.history(seat))
                && forfeit.is_none()
            {
                forfeit = Some(fault);
                game.forfeit(seat);
            }
        }
        Refereed { outcome: game.state.outcome().expect("the deal is over"), counts, forfeit }
    }
}
