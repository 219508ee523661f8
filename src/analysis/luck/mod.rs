//! How lucky a player was in a game (the methods MIVAT and AIVAT).
//!
//! The luck of a chance event is the chance to win after it, less the mean of that chance over all
//! that could have happened. Its true mean is 0 whatever the bots do, and however bad the critic is
//! that guesses the chances. A good critic only makes the luck explain more of the result.
//!
//! The events are the dealing, each draw, and each move of a bot that can be asked again.

pub mod critic;

use std::sync::Arc;

use rand::RngCore;

use self::critic::Appraiser;
use crate::arena::{Conditions, KeptDeal, Round};
use crate::bots::{Bot, Player};
use crate::error::Result;
use crate::game::{BySeat, Game, Move, Seat, State, Turn, match_chances};
use crate::learn::Network;
use crate::random::GameRng;
use crate::search::{after_move, awaits_draw, possible_draws};

/// A bot is not asked again where its moves' chances to win differ by less than this.
const LEAST_STAKE: f64 = 0.02;

/// How much chance raised the first bot's chance to win one game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Luck {
    pub cards: f64,
    /// From the dice of the first bot, and from those of the second.
    pub dice: [f64; 2],
}

/// Whether the cards come by chance while the bots play.
pub fn cards_are_random(conditions: &Conditions) -> bool {
    conditions.dealer.chosen.is_none() && !conditions.dealer.starts_in_phase_two
}

/// Measures the luck in the games of one pairing, after they were played. It has bots and random
/// numbers of its own, so it changes no game.
pub struct LuckMeter {
    critic: Arc<Network>,
    appraiser: Appraiser,
    conditions: Conditions,
    /// A copy of each side's bot, if that is asked again.
    copies: [Option<Box<dyn Bot>>; 2],
    rolls: u32,
}

impl LuckMeter {
    /// Each of the `asked` players is asked `rolls` times more for a move. Its moves must follow
    /// from its turn and its random numbers alone.
    pub fn new(
        critic: Arc<Network>,
        conditions: Conditions,
        asked: [Option<&Player>; 2],
        rolls: u32,
    ) -> Result<Self> {
        let mut copies = [None, None];
        for (copy, player) in copies.iter_mut().zip(asked) {
            if let Some(player) = player {
                *copy = Some(player.bot()?);
            }
        }
        Ok(Self { critic, appraiser: Appraiser::default(), conditions, copies, rolls })
    }

    /// The luck in both games of a round whose deals were all kept.
    pub fn measure(&mut self, round: &Round) -> [Luck; 2] {
        let mut rng = self.conditions.dealer.spare_generator(round.number);
        let mut games = [Luck::default(); 2];
        for kept in &round.kept {
            let luck = self.of_deal(kept, &mut GameRng::new(rng.next_u64()));
            let stake = kept.match_score.map_or(1.0, |score| match_chances::stake_of_deal(score.0));
            let sum = &mut games[kept.a_seat as usize];
            sum.cards += stake * luck.cards;
            for (sum, dice) in sum.dice.iter_mut().zip(luck.dice) {
                *sum += stake * dice;
            }
        }
        games
    }

    fn of_deal(&mut self, kept: &KeptDeal, rng: &mut GameRng) -> Luck {
        let counts_cards = cards_are_random(&self.conditions);
        let mut game = Game::new(kept.game.state.board.rules, kept.game.deal);
        game.starts_in_phase_two = kept.game.starts_in_phase_two;
        let mut luck = Luck::default();
        if counts_cards {
            luck.cards = self.of_dealing(&game.state, kept.a_seat);
        }

        let mut moves = kept.game.moves().iter().copied();
        while game.state.outcome().is_none() {
            // If the moves end before the deal does, the player to move has forfeited.
            let action = moves.next();
            let is_dealers_move = game.starts_in_phase_two && game.state.board.stock_size > 0;
            if !is_dealers_move {
                let side = usize::from(game.state.to_move() != kept.a_seat);
                let own = self.of_move(&game, kept.match_score, side, action, rng);
                luck.dice[side] += if side == 0 { own } else { -own };
            }

            let Some(action) = action else { break };
            let waiting = after_move(&game.state, action);
            game.play_unchecked(action);
            if counts_cards && waiting.outcome().is_none() && awaits_draw(&waiting) {
                luck.cards += self.of_draw(&waiting, &game.state, kept.a_seat);
            }
        }
        luck
    }

    /// The hands could as well have been dealt the other way round.
    fn of_dealing(&mut self, dealt: &State, seat: Seat) -> f64 {
        let mut swapped = *dealt;
        swapped.hands.0.reverse();
        let chances = self.appraiser.chances(&self.critic, &[*dealt, swapped], seat);
        (chances[0] - chances[1]) / 2.0
    }

    fn of_draw(&mut self, waiting: &State, drawn: &State, seat: Seat) -> f64 {
        let draws = possible_draws(waiting);
        let chances = self.appraiser.chances(&self.critic, &draws, seat);
        let real = draws.iter().position(|draw| draw.hands == drawn.hands);
        let real = real.expect("the real draw is a possible one");
        chances[real] - chances.iter().sum::<f64>() / chances.len() as f64
    }

    /// The mover's own luck in choosing this move. `None` stands for a forfeit.
    ///
    /// Whether and how often the bot is asked must not depend on its real move, or the mean of the
    /// luck would not be 0.
    fn of_move(
        &mut self,
        game: &Game,
        match_score: Option<BySeat<u8>>,
        side: usize,
        action: Option<Move>,
        rng: &mut GameRng,
    ) -> f64 {
        let legal = game.state.legal_moves();
        let Some(bot) = self.copies[side].as_mut().filter(|_| legal.len() > 1) else { return 0.0 };
        let mover = game.state.to_move();
        let afters: Vec<State> = legal.iter().map(|one| after_move(&game.state, one)).collect();
        let chances = self.appraiser.chances(&self.critic, &afters, mover);
        let best = chances.iter().copied().fold(0.0, f64::max);
        if chances.iter().all(|chance| best - chance < LEAST_STAKE) {
            return 0.0;
        }
        let chance_after = |choice: Option<Move>| {
            legal.iter().position(|one| Some(one) == choice).map_or(0.0, |index| chances[index])
        };

        let turn = Turn::in_game(game, match_score.map(|score| score.seen_by(mover)));
        let mut sum = chance_after(action);
        for _ in 0..self.rolls {
            let unused = GameRng::new(rng.next_u64());
            let mut dice = unused.clone();
            sum += chance_after(bot.choose(&turn, &mut dice).ok());
            if dice.next_u64() == unused.clone().next_u64() {
                // It rolled no dice, so it always makes this move here.
                return 0.0;
            }
        }
        chance_after(action) - sum / f64::from(self.rolls + 1)
    }
}
