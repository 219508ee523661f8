//! Plays one deal between two bots.

use std::time::{Duration, Instant};

use super::counters::Counts;
use crate::bots::{Bot, CpuUse, Forfeit};
use crate::game::{BySeat, Game, Move, Outcome, Seat, Turn};
use crate::random::GameRng;
use crate::simd::dispatched;

/// How long a player's timed moves took.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    pub moves: u64,
    pub spent: Duration,
    /// Known only for a bot in a process of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu: Option<CpuUse>,
}

impl Clock {
    pub fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.spent += other.spent;
        if let Some(cpu) = other.cpu {
            self.cpu.get_or_insert_default().add(cpu);
        }
    }

    /// The mean, or 0 if no move was timed.
    pub fn seconds_per_move(&self) -> f64 {
        self.spent.as_secs_f64() / self.moves.max(1) as f64
    }
}

/// One seat's player during a deal.
pub struct Seated<'a> {
    pub bot: &'a mut dyn Bot,
    pub rng: GameRng,
    /// The game points in the match, the player's own first. Absent in a single deal.
    pub match_score: Option<[u8; 2]>,
    /// Absent in deals that are not timed: reading the time costs more than a simple bot's move.
    pub clock: Option<&'a mut Clock>,
}

impl<'a> Seated<'a> {
    /// A player of one deal that is not timed.
    pub fn for_a_deal(bot: &'a mut dyn Bot, rng: GameRng) -> Self {
        Self { bot, rng, match_score: None, clock: None }
    }

    #[inline(always)]
    fn choose(&mut self, turn: &Turn) -> Result<Move, Forfeit> {
        let Some(clock) = &mut self.clock else { return self.bot.choose(turn, &mut self.rng) };
        let started = Instant::now();
        let choice = self.bot.choose(turn, &mut self.rng);
        clock.add(Clock { moves: 1, spent: started.elapsed(), cpu: None });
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
        while game.state.outcome().is_none() {
            let seat = game.state.to_move();
            let turn = Turn::in_game(game, players[seat].match_score);
            match players[seat].choose(&turn) {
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
