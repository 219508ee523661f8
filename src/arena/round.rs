//! A round: one deal, or one match, played twice with the seats swapped.

use super::referee::Whys;
use super::{Clock, Counts, Dealer, Dealt, Seated, referee};
use crate::bots::{Bot, Forfeit, Player};
use crate::error::Result;
use crate::game::Move;
use crate::game::match_chances::MATCH_POINTS;
use crate::game::{BySeat, Ending, Game, Seat};
use crate::stats::Scores;

/// Deal numbers kept for each match. A match has at most 13 deals, and an odd number makes the
/// first leader alternate from match to match.
const MATCH_STRIDE: u64 = 13;

/// What one player did in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideResult {
    pub game_points: u32,
    /// Counted points at the end of the last deal. A changed engine may count below 0.
    pub points: i32,
    pub counts: Counts<u8>,
    pub forfeits: u8,
}

/// One game, a deal or a whole match, between the players `a` (side 0) and `b` (side 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub a_seat: Seat,
    pub a_leads: bool,
    pub sides: [SideResult; 2],
    /// A changed engine may give the winner no game points.
    pub has_b_won: bool,
    /// How the last deal ended. A project's own engine does not tell.
    pub ending: Option<Ending>,
}

impl GameResult {
    /// The side that won.
    #[inline]
    pub fn winner(&self) -> usize {
        usize::from(self.has_b_won)
    }

    #[inline]
    pub fn score(&self) -> GameScore {
        GameScore {
            has_a_won: !self.has_b_won,
            game_points: self.sides.map(|side| side.game_points as i32),
            card_points: self.sides.map(|side| side.points),
        }
    }
}

/// What every measure takes from a game, with the figures of `a` first.
#[derive(Clone, Copy)]
pub struct GameScore {
    pub has_a_won: bool,
    pub game_points: [i32; 2],
    pub card_points: [i32; 2],
}

impl GameScore {
    /// The lead of `a` in game points and in card points. The limit is for a damaged file.
    #[inline]
    pub fn margins(self) -> [i32; 2] {
        [self.game_points, self.card_points]
            .map(|[a, b]| a.saturating_sub(b).clamp(-1 << 29, 1 << 29))
    }

    /// Adds the two games of a deal to the scores of `a`.
    pub fn add_deal(games: [Self; 2], scores: &mut Scores) {
        let [first, second] = games.map(Self::margins);
        let wins = u8::from(games[0].has_a_won) + u8::from(games[1].has_a_won);
        scores.add(wins, [first[0] + second[0], first[1] + second[1]]);
    }
}

/// A deal that is kept move by move.
#[derive(Clone)]
pub struct KeptDeal {
    pub game: Game,
    pub a_seat: Seat,
    pub match_score: Option<BySeat<u8>>,
    pub forfeit: Option<Forfeit>,
    pub whys: Whys,
}

/// What an outside bot printed during one game.
#[derive(Clone)]
pub struct Printed {
    pub a_seat: Seat,
    /// 0 for `a`, 1 for `b`.
    pub side: usize,
    pub text: Vec<u8>,
}

/// A forfeit in a game that a project's own engine refereed, of which we have no moves.
#[derive(Clone)]
pub struct Fault {
    pub a_seat: Seat,
    pub side: usize,
    pub forfeit: Forfeit,
}

/// The two games of one deal, or the two matches on the same deals.
#[derive(Clone)]
pub struct Round {
    pub number: u64,
    pub games: [GameResult; 2],
    /// Every deal when games are recorded, else those that were forfeited.
    pub kept: Vec<KeptDeal>,
    pub printed: Vec<Printed>,
    pub faults: Vec<Fault>,
}

impl Round {
    /// The games that `a` won.
    #[inline]
    pub fn wins(&self) -> u8 {
        u8::from(!self.games[0].has_b_won) + u8::from(!self.games[1].has_b_won)
    }

    #[inline]
    pub fn scores(&self) -> [GameScore; 2] {
        self.games.each_ref().map(GameResult::score)
    }

    /// Adds it to the scores of `a`.
    pub fn add_to(&self, scores: &mut Scores) {
        GameScore::add_deal(self.scores(), scores);
    }

    /// Each forfeit, with the side that made it and the moves before it as far as we know them.
    pub fn forfeits(&self) -> impl Iterator<Item = (usize, &Forfeit, &[Move])> {
        let on_our_engine = self.kept.iter().filter_map(|kept| {
            let side = usize::from(kept.game.state.outcome()?.winner == kept.a_seat);
            Some((side, kept.forfeit.as_ref()?, kept.game.moves()))
        });
        on_our_engine.chain(self.faults.iter().map(|one| (one.side, &one.forfeit, &[][..])))
    }
}

/// How rounds are played.
#[derive(Clone)]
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
    players: [Player; 2],
    /// The bots of `a` and `b`, by the seat of `a`.
    bots: BySeat<[Box<dyn Bot>; 2]>,
    can_print: bool,
    pub clocks: [Clock; 2],
}

impl Opponents {
    pub fn new(a: &Player, b: &Player) -> Result<Self> {
        let bots = BySeat([[a.bot()?, b.bot()?], [a.bot()?, b.bot()?]]);
        Ok(Self {
            players: [a.clone(), b.clone()],
            bots,
            can_print: a.is_outside() || b.is_outside(),
            clocks: Default::default(),
        })
    }

    #[cold]
    fn take_output(&mut self) -> Vec<Printed> {
        let mut printed = Vec::new();
        for a_seat in Seat::BOTH {
            for (side, bot) in self.bots[a_seat].iter_mut().enumerate() {
                let text = bot.take_output();
                if !text.is_empty() {
                    printed.push(Printed { a_seat, side, text });
                }
            }
        }
        printed
    }
}

/// One game that is about to be played.
struct Sitting<'a> {
    a_seat: Seat,
    /// Those of `a` and `b`, as are the clocks.
    bots: &'a mut [Box<dyn Bot>; 2],
    clocks: &'a mut [Clock; 2],
    timed: bool,
}

impl Conditions {
    /// Single deals that are not recorded.
    pub fn of_deals(dealer: Dealer) -> Self {
        Self { dealer, matches: false, record: false }
    }

    /// The dealer's number for a round's first deal. A match goes on with the next numbers.
    #[inline]
    pub fn first_deal(&self, round: u64) -> u64 {
        if self.matches { round * MATCH_STRIDE } else { round }
    }

    pub fn play(&self, number: u64, opponents: &mut Opponents) -> Round {
        let first = self.dealer.deal(self.first_deal(number));
        // Reading the clock takes longer than a simple bot's move, so only some rounds are timed.
        let timed = number < 64 || number.is_multiple_of(256) || opponents.can_print;
        let mut kept = Vec::new();

        let mut game = |a_seat| {
            let bots = &mut opponents.bots[a_seat];
            let sitting = Sitting { a_seat, bots, clocks: &mut opponents.clocks, timed };
            self.play_game(number, &first, sitting, &mut kept)
        };
        let games = [game(Seat::P1), game(Seat::P2)];
        let mut round = Round { number, games, kept, printed: Vec::new(), faults: Vec::new() };
        if opponents.can_print {
            self.play_starved_games_again(&mut round, &first, opponents);
            round.printed = opponents.take_output();
        }
        round
    }

    /// A time-out in which the bot hardly got to compute may be the machine's fault, so its game
    /// gets one more try. That takes new bots, since these have seen some of the cards.
    #[cold]
    fn play_starved_games_again(
        &self,
        round: &mut Round,
        first: &Dealt,
        opponents: &mut Opponents,
    ) {
        for a_seat in Seat::BOTH {
            let deals = round.kept.iter().filter(|kept| kept.a_seat == a_seat);
            if !deals.flat_map(|kept| &kept.forfeit).any(|forfeit| forfeit.was_starved) {
                continue;
            }
            let [Ok(a), Ok(b)] = opponents.players.each_ref().map(Player::bot) else { continue };
            opponents.bots[a_seat] = [a, b];
            round.kept.retain(|kept| kept.a_seat != a_seat);

            let bots = &mut opponents.bots[a_seat];
            let sitting = Sitting { a_seat, bots, clocks: &mut opponents.clocks, timed: true };
            round.games[a_seat as usize] =
                self.play_game(round.number, first, sitting, &mut round.kept);
            round.kept.sort_by_key(|kept| kept.a_seat as usize);
        }
    }

    /// Plays just one of a round's two games, with new bots, and keeps its deals.
    pub fn play_again(
        &self,
        round: u64,
        a_seat: Seat,
        [a, b]: [&Player; 2],
    ) -> Result<(GameResult, Vec<KeptDeal>)> {
        let bots = &mut [a.bot()?, b.bot()?];
        let sitting = Sitting { a_seat, bots, clocks: &mut Default::default(), timed: false };
        let first = self.dealer.deal(self.first_deal(round));
        let mut kept = Vec::new();
        let result =
            Self { record: true, ..self.clone() }.play_game(round, &first, sitting, &mut kept);
        a.require_sound()?;
        b.require_sound()?;
        Ok((result, kept))
    }

    #[inline]
    fn play_game(
        &self,
        round: u64,
        first: &Dealt,
        mut sitting: Sitting,
        kept: &mut Vec<KeptDeal>,
    ) -> GameResult {
        let mut result = GameResult {
            a_seat: sitting.a_seat,
            a_leads: first.game.state.to_move() == sitting.a_seat,
            sides: [SideResult::default(); 2],
            has_b_won: false,
            ending: None,
        };
        self.play_deal(first, &mut sitting, &mut result, kept);
        let mut next = self.first_deal(round) + 1;
        while self.matches && result.sides[result.winner()].game_points < MATCH_POINTS.into() {
            self.play_deal(&self.dealer.deal(next), &mut sitting, &mut result, kept);
            next += 1;
        }
        result
    }

    /// Plays a deal and adds it to the result.
    #[inline]
    fn play_deal(
        &self,
        dealt: &Dealt,
        sitting: &mut Sitting,
        result: &mut GameResult,
        kept: &mut Vec<KeptDeal>,
    ) {
        let a_seat = result.a_seat;
        let a_score = result.sides[0].game_points as u8;
        let b_score = result.sides[1].game_points as u8;
        let [a_bot, b_bot] = sitting.bots;
        let [a_clock, b_clock] = sitting.clocks;
        let [a_rng, b_rng] = dealt.generators(a_seat);
        let a = Seated {
            bot: a_bot.as_mut(),
            rng: a_rng,
            match_score: self.matches.then_some([a_score, b_score]),
            clock: sitting.timed.then_some(a_clock),
            whys: Whys::new(),
        };
        let b = Seated {
            bot: b_bot.as_mut(),
            rng: b_rng,
            match_score: self.matches.then_some([b_score, a_score]),
            clock: sitting.timed.then_some(b_clock),
            whys: Whys::new(),
        };

        let mut game = dealt.game;
        let mut players = BySeat::new(a_seat, a, b);
        let verdict = referee::play(&mut game, &mut players);

        result.ending = Some(verdict.outcome.ending);
        for (index, side) in result.sides.iter_mut().enumerate() {
            let seat = a_seat.flipped_if(index == 1);
            let won = verdict.outcome.winner == seat;
            side.game_points += u32::from(won) * u32::from(verdict.outcome.game_points);
            side.points = game.state.points()[seat].into();
            side.counts += verdict.counts[seat];
            side.forfeits += u8::from(!won && verdict.forfeit.is_some());
        }
        result.has_b_won = result.sides[1].game_points > result.sides[0].game_points;
        if self.record || verdict.forfeit.is_some() {
            let match_score = self.matches.then(|| BySeat::new(a_seat, a_score, b_score));
            let whys = players.0.into_iter().flat_map(|player| player.whys).collect();
            kept.push(KeptDeal { game, a_seat, match_score, forfeit: verdict.forfeit, whys });
        }
    }
}

/// What changes the meaning of a tournament's figures.
#[derive(Clone, serde::Serialize)]
pub struct SpecialConditions {
    pub is_one_deal: bool,
    pub starts_in_phase_two: bool,
    /// Whether a sequential test or a race chose when to stop.
    pub is_sequential: bool,
    #[serde(skip)]
    pub is_race: bool,
    /// The deals in words, if the user chose them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deals: Option<String>,
}
