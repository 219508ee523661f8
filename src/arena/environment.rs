//! Many deals side by side for a learner that moves in all of them at once.

use serde::{Deserialize, Serialize};

use super::Dealer;
use crate::bots::{Bot, Player};
use crate::error::{Result, failed};
use crate::game::story::Story;
use crate::game::{Game, Move, Seat, Turn};
use crate::interrupt;
use crate::random::GameRng;

/// `None` stands for a function that moves in many deals at once. Its deals wait for it.
pub type Opponent = Option<Player>;

/// One of the deals. When it ends, the next takes its place.
pub struct Slot {
    pub game: Game,
    /// The dealer's number for this deal.
    number: u64,
    /// The seat that the reward is for. Without opponents, that of whoever moved last.
    learner: Seat,
    /// A place among the opponents.
    opponent: usize,
    opponent_rng: GameRng,
    /// The learner's game points, or minus the other's, if its last move led to the end of a deal.
    pub reward: Option<i8>,
}

/// What a pickle holds of a slot.
#[derive(Serialize, Deserialize)]
pub struct SavedSlot {
    story: Story,
    number: u64,
    opponent_rng: GameRng,
}

/// The slots that one thread plays.
pub struct Slots {
    pub slots: Vec<Slot>,
    dealer: Dealer,
    /// The slots of all threads. Each slot's next deal is that many numbers on, so the deals do
    /// not depend on the threads.
    all_slots: u64,
    /// One is drawn for each deal. Without any, the learner plays both sides.
    opponents: Vec<Opponent>,
    /// For each opponent, the bots that have been needed. An outside bot follows one deal at a time,
    /// so it has one for each slot.
    bots: Vec<Vec<Option<Box<dyn Bot>>>>,
}

impl Slots {
    /// The slots with these numbers. Nobody has moved in them.
    pub fn new(dealer: Dealer, numbers: std::ops::Range<u64>, all_slots: u64) -> Self {
        let mut made =
            Self { slots: Vec::new(), dealer, all_slots, opponents: Vec::new(), bots: Vec::new() };
        made.slots = numbers.map(|number| made.slot(number)).collect();
        made
    }

    pub fn saved(&self) -> impl Iterator<Item = SavedSlot> {
        self.slots.iter().map(|slot| SavedSlot {
            story: Story::whole(&slot.game),
            number: slot.number,
            opponent_rng: slot.opponent_rng.clone(),
        })
    }

    pub fn restore(&mut self, index: usize, saved: &SavedSlot) -> Result<()> {
        let (game, opponent_rng) = (saved.story.game()?, saved.opponent_rng.clone());
        self.slots[index] = Slot { game, opponent_rng, ..self.slot(saved.number) };
        Ok(())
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

    fn opponent_of(&self, number: u64) -> usize {
        match self.opponents.len() {
            0 | 1 => 0,
            several => self.dealer.spare_generator(number).below(several as u32) as usize,
        }
    }

    fn slot(&self, number: u64) -> Slot {
        let dealt = self.dealer.deal(number);
        let [opponent_rng, _] = dealt.generators(Seat::P1);
        let (learner, opponent) = (self.learner_seat(number), self.opponent_of(number));
        Slot { game: dealt.game, number, learner, opponent, opponent_rng, reward: None }
    }

    /// They also take over the deals under way.
    pub fn set_opponents(&mut self, opponents: &[Opponent]) {
        self.opponents = opponents.into();
        let unmade = |_| self.slots.iter().map(|_| None).collect();
        self.bots = opponents.iter().map(unmade).collect();
        for index in 0..self.slots.len() {
            self.slots[index].opponent = self.opponent_of(self.slots[index].number);
        }
    }

    /// The opponent that must move in a slot, unless the learner must.
    pub fn waits_for(&self, index: usize) -> Option<usize> {
        let slot = &self.slots[index];
        (!self.opponents.is_empty() && slot.game.state.to_move() != slot.learner)
            .then_some(slot.opponent)
    }

    /// Lets a slot's opponent move, if it is a bot, and tells it when the deal is over.
    fn let_bot_move(&mut self, index: usize) -> Result<()> {
        let Slot { game, learner, opponent, opponent_rng, .. } = &mut self.slots[index];
        let Some(Some(player)) = self.opponents.get(*opponent) else { return Ok(()) };
        let bot = match &mut self.bots[*opponent][if player.is_outside() { index } else { 0 }] {
            Some(bot) => bot,
            unmade => unmade.insert(player.bot()?),
        };
        // A forfeit would be a reward that the learner did not earn.
        let broke_down = |reason: String| match player.require_sound() {
            Ok(()) => failed!("the opponent `{}` forfeited: {reason}", player.name()),
            Err(error) => error,
        };
        while game.state.outcome().is_none() && game.state.to_move() != *learner {
            let choice = bot.choose(&Turn::in_game(game, None), opponent_rng);
            interrupt::check()?;
            let action = choice.map_err(|forfeit| broke_down(forfeit.to_string()))?;
            game.play(action).map_err(|error| broke_down(error.to_string()))?;
        }
        if game.state.outcome().is_some() {
            bot.finish(&game.history(learner.other()))
                .map_err(|forfeit| broke_down(forfeit.to_string()))?;
        }
        Ok(())
    }

    /// Goes on until the learner or a function must move. A deal that ends is replaced.
    pub fn go_on(&mut self, index: usize) -> Result<()> {
        self.let_bot_move(index)?;
        let Slot { game, number, learner, .. } = &self.slots[index];
        let Some(outcome) = game.state.outcome() else { return Ok(()) };
        let reward = Some(outcome.value_for(*learner));
        self.slots[index] = Slot { reward, ..self.slot(number + self.all_slots) };
        self.let_bot_move(index)
    }

    /// Plays a legal move of the learner's or of a function's. `None` gives the deal up.
    pub fn play(&mut self, index: usize, action: Option<Move>) -> Result<()> {
        let slot = &mut self.slots[index];
        let mover = slot.game.state.to_move();
        if self.opponents.is_empty() {
            slot.learner = mover;
        }
        match action {
            Some(action) => slot.game.play_unchecked(action),
            None => slot.game.forfeit(mover),
        }
        self.go_on(index)
    }

    /// Drops the deals under way, and deals each slot's next.
    pub fn deal_anew(&mut self) {
        // An outside bot is in the middle of a deal that will never end.
        self.bots.iter_mut().flatten().for_each(|bot| *bot = None);
        self.slots =
            self.slots.iter().map(|slot| self.slot(slot.number + self.all_slots)).collect();
    }
}
