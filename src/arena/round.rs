//! A round: one deal, or one match, played twice with the seats swapped.

use super::dealer::{Dealer, Dealt};
use super::referee::{self, Clock, Seated};
use crate::bots::{Bot, Forfeit};
use crate::game::{BySeat, Ending, Game, Seat};

pub const MATCH_POINTS: u8 = 7;
/// Deal numbers kept for each match. One has at most 13 deals; an odd stride makes the first leader alternate.
const MATCH_STRIDE: u64 = 13;

/// What one player did in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Side {
    pub game_points: u8,
    /// Counted points at the end of the last deal.
    pub points: u8,
    pub marriages: u8,
    pub exchanges: u8,
    pub closings: u8,
    pub forfeits: u8,
}

/// One game, a deal or a whole match, between the players `a` (side 0) and `b` (side 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub a_seat: Seat,
    pub a_leads: bool,
    pub sides: [Side; 2],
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
pub struct Kept {
    pub game: Game,
    pub a_seat: Seat,
    pub match_score: Option<BySeat<u8>>,
    pub forfeit: Option<Forfeit>,
}

pub struct Round {
    pub number: u64,
    pub games: [GameResult; 2],
    /// Every deal when games are recorded, else those that were forfeited.
    pub kept: Vec<Kept>,
}

/// How rounds are played.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub dealer: Dealer,
    pub matches: bool,
    pub record: bool,
}

/// The two bots of a pairing on one thread.
pub struct Opponents<'a> {
    pub bots: [&'a mut dyn Bot; 2],
    pub clocks: &'a mut [Clock; 2],
}

impl Conditions {
    /// Single deals that are not recorded.
    pub fn of_deals(dealer: Dealer) -> Self {
        Self { dealer, matches: false, record: false }
    }
    pub fn play(&self, number: u64, opponents: &mut Opponents) -> Round {
        let first_number = if self.matches { number * MATCH_STRIDE } else { number };
        let first = self.dealer.deal(first_number);
        let timed = number < 64 || number.is_multiple_of(256);
        let mut kept = Vec::new();
        let games = Seat::BOTH.map(|a_seat| {
            let a_leads = first.game.state.to_move() == a_seat;
            let mut result = GameResult {
                a_seat,
                a_leads,
                sides: [Side::default(); 2],
                ending: Ending::LastTrick,
            };
            self.play_deal(&first, opponents, timed, &mut result, &mut kept);
            let mut next = first_number + 1;
            while self.matches && result.sides[result.winner()].game_points < MATCH_POINTS {
                self.play_deal(&self.dealer.deal(next), opponents, timed, &mut result, &mut kept);
                next += 1;
            }
            result
        });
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
        kept: &mut Vec<Kept>,
    ) {
        let (a_seat, [a_score, b_score]) =
            (result.a_seat, result.sides.map(|side| side.game_points));
        let ([a, b], [a_clock, b_clock]) = (&mut opponents.bots, &mut *opponents.clocks);
        let [a_rng, b_rng] = dealt.generators(a_seat);
        let mut players = BySeat::new(
            a_seat,
            Seated {
                bot: *a,
                rng: a_rng,
                match_score: [a_score, b_score],
                clock: timed.then_some(a_clock),
            },
            Seated {
                bot: *b,
                rng: b_rng,
                match_score: [b_score, a_score],
                clock: timed.then_some(b_clock),
            },
        );
        let mut game = dealt.game;
        let verdict = referee::play(&mut game, &mut players);

        result.ending = verdict.outcome.ending;
        for (side, seat) in result.sides.iter_mut().zip([a_seat, a_seat.other()]) {
            let (won, [marriages, exchanges, closings]) =
                (verdict.outcome.winner == seat, verdict.declared[seat]);
            side.game_points += u8::from(won) * verdict.outcome.game_points;
            side.points = game.state.points()[seat];
            side.marriages += marriages;
            side.exchanges += exchanges;
            side.closings += closings;
            side.forfeits += u8::from(!won && verdict.forfeit.is_some());
        }
        if self.record || verdict.forfeit.is_some() {
            let match_score = self.matches.then(|| BySeat::new(a_seat, a_score, b_score));
            kept.push(Kept { game, a_seat, match_score, forfeit: verdict.forfeit });
        }
    }
}
