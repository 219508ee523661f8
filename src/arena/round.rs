//! A round: one deal, or one match, played twice with the seats swapped.

use super::counters::Counts;
use super::dealer::{Dealer, Dealt};
use super::referee::{self, Clock, Seated};
use crate::bots::{Bot, Forfeit, Player};
use crate::error::Result;
use crate::game::{BySeat, Ending, Game, Seat};

/// The game points that win a match.
pub const MATCH_POINTS: u8 = 7;
/// Deal numbers kept for each match. A match has at most 13 deals, and an odd number makes the
/// first leader alternate from match to match.
const MATCH_STRIDE: u64 = 13;

/// What one player did in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideResult {
    pub game_points: u8,
    /// Counted points at the end of the last deal.
    pub points: u8,
    pub counts: Counts<u8>,
    pub forfeits: u8,
}

/// One game, a deal or a whole match, between the players `a` (side 0) and `b` (side 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub a_seat: Seat,
    pub a_leads: bool,
    pub sides: [SideResult; 2],
    /// How the last deal ended.
    pub ending: Ending,
}

impl GameResult {
    /// The side that won.
    #[inline]
    pub fn winner(&self) -> usize {
        usize::from(self.sides[1].game_points > self.sides[0].game_points)
    }
}

/// A deal that is kept move by move.
pub struct KeptDeal {
    pub game: Game,
    pub a_seat: Seat,
    pub match_score: Option<BySeat<u8>>,
    pub forfeit: Option<Forfeit>,
}

/// The two games of one deal, or the two matches on the same deals.
pub struct Round {
    pub number: u64,
    pub games: [GameResult; 2],
    /// Every deal when games are recorded, else those that were forfeited.
    pub kept: Vec<KeptDeal>,
}

/// How rounds are played.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub dealer: Dealer,
    pub matches: bool,
    pub record: bool,
}

/// The bots of a pairing on one thread.
///
/// Each player has a bot for each seat. If one bot played both games of a round, it could
/// remember its cards from the first, and so know its opponent's in the second.
pub struct Opponents {
    /// The bots of `a` and `b`, by the seat of `a`.
    bots: BySeat<[Box<dyn Bot>; 2]>,
    pub clocks: [Clock; 2],
}

impl Opponents {
    pub fn new(a: &Player, b: &Player) -> Result<Self> {
        let bots = BySeat([[a.bot()?, b.bot()?], [a.bot()?, b.bot()?]]);
        Ok(Self { bots, clocks: Default::default() })
    }
}

impl Conditions {
    /// Single deals that are not recorded.
    pub fn of_deals(dealer: Dealer) -> Self {
        Self { dealer, matches: false, record: false }
    }

    pub fn play(&self, number: u64, opponents: &mut Opponents) -> Round {
        let first_number = if self.matches { number * MATCH_STRIDE } else { number };
        let first = self.dealer.deal(first_number);
        // Reading the clock takes longer than a simple bot's move, so only some rounds are timed.
        let timed = number < 64 || number.is_multiple_of(256);

        let mut kept = Vec::new();
        let mut game = |a_seat| {
            let mut result = GameResult {
                a_seat,
                a_leads: first.game.state.to_move() == a_seat,
                sides: [SideResult::default(); 2],
                ending: Ending::LastTrick,
            };
            self.play_deal(&first, opponents, timed, &mut result, &mut kept);
            let mut next = first_number + 1;
            while self.matches && result.sides[result.winner()].game_points < MATCH_POINTS {
                self.play_deal(&self.dealer.deal(next), opponents, timed, &mut result, &mut kept);
                next += 1;
            }
            result
        };
        let games = [game(Seat::P1), game(Seat::P2)];
        Round { number, games, kept }
    }

    /// Plays a deal and adds it to the result.
    #[inline]
    fn play_deal(
        &self,
        dealt: &Dealt,
        opponents: &mut Opponents,
        timed: bool,
        result: &mut GameResult,
        kept: &mut Vec<KeptDeal>,
    ) {
        let a_seat = result.a_seat;
        let a_score = result.sides[0].game_points;
        let b_score = result.sides[1].game_points;
        let [a_bot, b_bot] = &mut opponents.bots[a_seat];
        let [a_clock, b_clock] = &mut opponents.clocks;
        let [a_rng, b_rng] = dealt.generators(a_seat);
        let a = Seated {
            bot: a_bot.as_mut(),
            rng: a_rng,
            match_score: [a_score, b_score],
            clock: timed.then_some(a_clock),
        };
        let b = Seated {
            bot: b_bot.as_mut(),
            rng: b_rng,
            match_score: [b_score, a_score],
            clock: timed.then_some(b_clock),
        };

        let mut game = dealt.game;
        let verdict = referee::play(&mut game, &mut BySeat::new(a_seat, a, b));

        result.ending = verdict.outcome.ending;
        for (index, side) in result.sides.iter_mut().enumerate() {
            let seat = a_seat.flipped_if(index == 1);
            let won = verdict.outcome.winner == seat;
            side.game_points += u8::from(won) * verdict.outcome.game_points;
            side.points = game.state.points()[seat];
            side.counts += verdict.counts[seat];
            side.forfeits += u8::from(!won && verdict.forfeit.is_some());
        }
        if self.record || verdict.forfeit.is_some() {
            let match_score = self.matches.then(|| BySeat::new(a_seat, a_score, b_score));
            kept.push(KeptDeal { game, a_seat, match_score, forfeit: verdict.forfeit });
        }
    }
}
