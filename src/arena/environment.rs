//! Many deals side by side for a learner that moves in all of them at once.

use super::Dealer;
use crate::bots::{Bot, Player};
use crate::error::{Result, bad_input, failed};
use crate::game::{Game, Move, Seat, Turn};
use crate::interrupt;
use crate::random::GameRng;

/// One of the deals. When it ends, the next takes its place.
pub struct Slot {
    pub game: Game,
    /// The dealer's number for this deal.
    number: u64,
    opponent_rng: GameRng,
    /// An outside bot follows one deal at a time, so each slot needs its own.
    own_opponent: Option<Box<dyn Bot>>,
}

/// The slots that one thread plays.
pub struct Slots {
    pub slots: Vec<Slot>,
    dealer: Dealer,
    /// The slots of all threads. Each slot's next deal is that many numbers on, so the deals do
    /// not depend on the threads.
    all_slots: u64,
    /// Absent in self-play.
    opponent: Option<Player>,
    shared_opponent: Option<Box<dyn Bot>>,
}

/// What a move led to.
#[derive(Clone, Copy, Default)]
pub struct Consequence {
    /// Those of the player who moved, or minus the other's. 0 while the deal goes on.
    pub game_points: i8,
    pub has_ended: bool,
}

impl Slots {
    /// Makes the slots with these numbers, and plays until the learner must move in each.
    pub fn new(
        dealer: Dealer,
        numbers: std::ops::Range<u64>,
        all_slots: u64,
        opponent: Option<Player>,
    ) -> Result<Self> {
        let mut made =
            Self { slots: Vec::new(), dealer, all_slots, opponent, shared_opponent: None };
        for number in numbers {
            let mut own_opponent = None;
            match &made.opponent {
                Some(player) if player.is_outside() => own_opponent = Some(player.bot()?),
                Some(player) if made.slots.is_empty() => made.shared_opponent = Some(player.bot()?),
                _ => {}
            }
            let game = made.dealer.deal(number).game;
            made.slots.push(Slot { game, number, opponent_rng: GameRng::new(0), own_opponent });
            made.deal(made.slots.len() - 1, number)?;
        }
        Ok(made)
    }

    /// The dealer changes the first leader with each number, and this changes the seat with every
    /// second one. A slot's numbers may all be alike in both, so its round counts too.
    fn learner_seat(&self, number: u64) -> Seat {
        let round = number / self.all_slots;
        let slot = number % self.all_slots;
        let leads = (round + slot).is_multiple_of(2);
        let first_leader = Seat::P1.flipped_if(number % 2 == 1);
        first_leader.flipped_if(!leads)
    }

    fn deal(&mut self, index: usize, number: u64) -> Result<()> {
        let dealt = self.dealer.deal(number);
        let slot = &mut self.slots[index];
        let [opponent_rng, _] = dealt.generators(Seat::P1);
        slot.game = dealt.game;
        slot.number = number;
        slot.opponent_rng = opponent_rng;
        self.let_opponent_move(index)
    }

    fn let_opponent_move(&mut self, index: usize) -> Result<()> {
        let Some(player) = &self.opponent else { return Ok(()) };
        let seat = self.learner_seat(self.slots[index].number).other();
        let Slot { game, opponent_rng, own_opponent, .. } = &mut self.slots[index];
        let Some(bot) = own_opponent.as_mut().or(self.shared_opponent.as_mut()) else {
            return Ok(());
        };
        // A forfeit would be a reward that the learner did not earn.
        let broke_down = |reason: String| match player.require_sound() {
            Ok(()) => failed!("the opponent `{}` forfeited: {reason}", player.name()),
            Err(error) => error,
        };

        while game.state.outcome().is_none() && game.state.to_move() == seat {
            let choice = bot.choose(&Turn::in_game(game, None), opponent_rng);
            interrupt::check()?;
            let action = choice.map_err(|forfeit| broke_down(forfeit.to_string()))?;
            game.play(action).map_err(|error| broke_down(error.to_string()))?;
        }
        if game.state.outcome().is_some() {
            bot.finish(&game.history(seat)).map_err(|forfeit| broke_down(forfeit.to_string()))?;
        }
        Ok(())
    }

    /// Plays the learner's move and the opponent's answers. If that ends the deal, it deals anew.
    pub fn step(&mut self, index: usize, action: Move) -> Result<Consequence> {
        let game = &mut self.slots[index].game;
        let mover = game.state.to_move();
        game.play(action).map_err(|error| bad_input!("{error}"))?;
        self.let_opponent_move(index)?;

        let slot = &self.slots[index];
        let Some(outcome) = slot.game.state.outcome() else { return Ok(Consequence::default()) };
        self.deal(index, slot.number + self.all_slots)?;
        Ok(Consequence { game_points: outcome.value_for(mover), has_ended: true })
    }

    /// Drops the deals under way, and starts each slot's next.
    pub fn deal_anew(&mut self) -> Result<()> {
        for index in 0..self.slots.len() {
            if let (Some(player), Some(bot)) = (&self.opponent, &mut self.slots[index].own_opponent)
            {
                // It is in the middle of a deal that will never end.
                *bot = player.bot()?;
            }
            self.deal(index, self.slots[index].number + self.all_slots)?;
        }
        Ok(())
    }
}
