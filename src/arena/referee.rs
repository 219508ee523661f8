//! Plays one deal between two bots.

use std::time::{Duration, Instant};

use crate::bots::{Bot, Forfeit};
use crate::game::{BySeat, Game, Move, MoveKind, Outcome, Seat, Turn};
use crate::random::GameRng;
use crate::simd::dispatched;

/// How long a player's timed moves took.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    pub moves: u64,
    pub spent: Duration,
}

impl Clock {
    pub fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.spent += other.spent;
    }
}

/// One seat's player during a deal.
pub struct Seated<'a> {
    pub bot: &'a mut dyn Bot,
    pub rng: GameRng,
    /// The game points in the match, the player's own first.
    pub match_score: [u8; 2],
    /// Absent in deals that are not timed: reading the time costs more than a simple bot's move.
    pub clock: Option<&'a mut Clock>,
}

impl Seated<'_> {
    #[inline(always)]
    fn choose(&mut self, turn: &Turn) -> Result<Move, Forfeit> {
        let Some(clock) = &mut self.clock else { return self.bot.choose(turn, &mut self.rng) };
        let started = Instant::now();
        let choice = self.bot.choose(turn, &mut self.rng);
        clock.add(Clock { moves: 1, spent: started.elapsed() });
        choice
    }
}

/// What the referee noted of a finished deal.
pub struct Verdict {
    pub outcome: Outcome,
    /// Marriages, exchanges and closings.
    pub declared: BySeat<[u8; 3]>,
    /// Why the loser forfeited, if they did.
    pub forfeit: Option<Forfeit>,
}

dispatched! {
    pub fn play(game: &mut Game, players: &mut BySeat<Seated>) -> Verdict {
        let (mut declared, mut forfeit) = (BySeat([[0; 3]; 2]), None);
        while game.state.outcome().is_none() {
            let seat = game.state.to_move();
            let turn = Turn::in_game(game, players[seat].match_score);
            match players[seat].choose(&turn) {
                Ok(action) if turn.legal_moves().contains(action) => {
                    match action.kind() {
                        MoveKind::Play(_) => {}
                        MoveKind::Marry(_) => declared[seat][0] += 1,
                        MoveKind::Exchange => declared[seat][1] += 1,
                        MoveKind::Close => declared[seat][2] += 1,
                    }
                    game.play_unchecked(action);
                }
                choice => {
                    let illegal = |action| Forfeit::new(format!("illegal move {action}; legal were {}", turn.legal_moves()));
                    forfeit = Some(choice.map_or_else(|forfeit| forfeit, illegal));
                    game.forfeit(seat);
                }
            }
        }
        for seat in Seat::BOTH {
            if let (Err(fault), None) = (players[seat].bot.finish(&game.history(seat)), &forfeit) {
                forfeit = Some(fault);
                game.forfeit(seat);
            }
        }
        Verdict { outcome: game.state.outcome().expect("the deal is over"), declared, forfeit }
    }
}
