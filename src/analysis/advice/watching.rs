//! Watches a bot with advice, and notes what it would have played without.

use std::ops::{ControlFlow, Range};

use crate::analysis::PlayedDeal;
use crate::arena::{Clock, Dealer, Seated, referee};
use crate::bots::{Bot, Forfeit, Player};
use crate::error::Result;
use crate::features::expression::advice::Advice;
use crate::game::{BySeat, History, Move, Seat, Turn, View};
use crate::parallel;
use crate::random::GameRng;

/// What the watched bot is called in its deals.
pub const WATCHED: &str = "watched";
const LARGEST_CHUNK: u64 = 64;

/// A turn in which the bot had more than one move.
#[derive(Clone, Copy)]
pub struct Decision {
    pub view: View,
    /// The bot's own choice.
    pub own: Move,
}

#[derive(Default)]
pub struct Watched {
    pub deals: Vec<PlayedDeal>,
    pub decisions: Vec<Decision>,
}

struct Noting<'a> {
    bot: Box<dyn Bot>,
    advice: &'a Advice,
    decisions: Vec<Decision>,
}

impl Bot for Noting<'_> {
    fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
        let (view, own) = (turn.view(), self.bot.choose(turn, rng)?);
        if !turn.legal_moves().contains(own) || turn.legal_moves().len() == 1 {
            return Ok(own);
        }
        self.decisions.push(Decision { view, own });
        Ok(self.advice.choice(&view, own).map_or(own, |(_, action)| action))
    }

    fn finish(&mut self, history: &History) -> Result<(), Forfeit> {
        self.bot.finish(history)
    }

    fn take_why(&mut self) -> Option<String> {
        self.bot.take_why()
    }
}

/// One thread's bots.
struct Desk<'a> {
    watched: Noting<'a>,
    opponents: Vec<Box<dyn Bot>>,
}

impl Desk<'_> {
    fn play(&mut self, dealer: &Dealer, number: u64) -> PlayedDeal {
        let dealt = dealer.deal(number);
        // The leader changes with every deal, the seat with every second, and the opponent with every fourth.
        let seat = Seat::P1.flipped_if(number % 4 >= 2);
        let opponent = (number / 4) as usize % self.opponents.len();
        let [own_rng, other_rng] = dealt.generators(seat);
        let mut clock = Clock::default();
        let watched =
            Seated { clock: Some(&mut clock), ..Seated::for_a_deal(&mut self.watched, own_rng) };
        let other = Seated::for_a_deal(self.opponents[opponent].as_mut(), other_rng);

        let mut game = dealt.game;
        let mut players = BySeat::new(seat, watched, other);
        referee::play(&mut game, &mut players);
        PlayedDeal {
            game,
            number: number + 1,
            number_in_pairing: number + 1,
            place_in_match: 0,
            round: number,
            bots: BySeat::new(seat, WATCHED.into(), String::new()),
            match_score: None,
            whys: std::mem::take(&mut players[seat].whys),
        }
    }
}

pub struct Watch<'a> {
    pub dealer: Dealer,
    pub bot: &'a Player,
    pub opponents: &'a [Player],
    pub threads: usize,
}

impl Watch<'_> {
    /// Plays each of some deals once. `on_games` hears of the games as they are done.
    pub fn run(
        &self,
        advice: &Advice,
        deals: Range<u64>,
        mut on_games: impl FnMut(u64) + Send,
    ) -> Result<Watched> {
        let new_desk = || -> Result<Desk> {
            let watched = Noting { bot: self.bot.bot()?, advice, decisions: Vec::new() };
            Ok(Desk {
                watched,
                opponents: self.opponents.iter().map(Player::bot).collect::<Result<_>>()?,
            })
        };
        let work = |place: &mut Option<_>, numbers: Range<u64>| {
            let desk: &mut Desk = match place {
                Some(desk) => desk,
                None => place.insert(new_desk()?),
            };
            let deals = numbers.map(|number| desk.play(&self.dealer, number)).collect();
            self.opponents.iter().chain([self.bot]).try_for_each(Player::require_sound)?;
            Ok(Watched { deals, decisions: std::mem::take(&mut desk.watched.decisions) })
        };

        let mut all = Watched::default();
        let mut desks: Vec<_> = (0..self.threads).map(|_| None).collect();
        parallel::in_order(&mut desks, deals, LARGEST_CHUNK, work, |chunk| {
            on_games(chunk.deals.len() as u64);
            all.deals.extend(chunk.deals);
            all.decisions.extend(chunk.decisions);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }
}
