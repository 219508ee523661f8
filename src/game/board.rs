//! What both players know, and the rules that change it.
//!
//! The state and the views each hold a board, so the rules are written only once.

use super::{BySeat, Card, CardSet, Move, MoveKind, MoveSet, Rank, Rules, Seat, Suit};
use crate::input::names::named;

/// The counted points that win a deal.
pub const WINNING_POINTS: u8 = 66;
/// A loser with fewer points than this gives away an extra game point.
const HALF_WAY: u8 = 33;

/// Who closed the stock, and what the other player had counted by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Closing {
    /// The player who closed.
    pub by: Seat,
    /// The other player's counted points at that moment.
    pub other_points: u8,
}

/// Why a deal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The winner counted 66 points.
    Reached66,
    /// Nobody counted 66, and the winner took the last trick.
    LastTrick,
    /// The loser closed the stock and did not count 66 first.
    CloserFailed,
    /// The loser's bot failed to make a legal move.
    Forfeit,
}

named!(Ending, "ending", {
    Reached66 => "reached_66",
    LastTrick => "last_trick",
    CloserFailed => "closer_failed",
    Forfeit => "forfeit",
});

/// The result of a deal.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State};
///
/// let deal: Deal = "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH".parse()?;
/// let mut state = State::new(Rules::Standard, &deal);
/// for action in ["AH", "JC", "TH", "QC", "marry:KH"] {
///     state.play(action.parse()?)?;
/// }
/// let outcome = state.outcome().expect("26 points and the marriage in trumps make 66");
/// assert_eq!(outcome.winner, Seat::P1);
/// assert_eq!(outcome.value_for(Seat::P2), -3);
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Outcome {
    /// Who won.
    pub winner: Seat,
    /// What the winner gets: 1, 2 or 3.
    pub game_points: u8,
    /// Why the deal ended.
    pub ending: Ending,
}

impl Outcome {
    /// The game points that a seat won, or minus those that it lost.
    #[inline]
    pub fn value_for(self, seat: Seat) -> i8 {
        if seat == self.winner { self.game_points as i8 } else { -(self.game_points as i8) }
    }
}

/// The game points for reaching 66 against a player with these points.
#[inline]
pub const fn game_points_against(loser_points: u8) -> u8 {
    1 + (loser_points < HALF_WAY) as u8 + (loser_points == 0) as u8
}

/// The cards that may answer a lead in phase two: beat in suit, else follow suit, else trump, else
/// anything.
#[inline]
pub fn replies(hand: CardSet, lead: Card, trump: Suit) -> CardSet {
    (hand & CardSet::above(lead))
        .or(hand & CardSet::of_suit(lead.suit()))
        .or(hand & CardSet::of_suit(trump))
        .or(hand)
}

impl Closing {
    /// The game points that the closer wins by reaching 66.
    #[inline]
    pub(crate) const fn reward(self) -> u8 {
        game_points_against(self.other_points)
    }

    /// The game points that the closer loses otherwise.
    #[inline]
    pub(crate) const fn penalty(self) -> u8 {
        2 + (self.other_points == 0) as u8
    }
}

/// A finished trick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Trick {
    pub leader: Seat,
    pub lead: Card,
    pub reply: Card,
}

impl Trick {
    /// The card that a player put into it.
    pub fn card_of(self, seat: Seat) -> Card {
        if seat == self.leader { self.lead } else { self.reply }
    }
}

/// Everything about a deal that lies open to both players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Board {
    pub rules: Rules,
    /// The face-up card. Once it is drawn it still names trumps.
    pub trump_card: Card,
    /// The face-up card counts too.
    pub stock_size: u8,
    /// Tricks not yet complete, if the deal is played out.
    pub tricks_left: u8,
    pub leader: Seat,
    pub led: Option<Card>,
    /// Whether the card on the table came with a marriage.
    pub led_marriage: bool,
    pub points: BySeat<u8>,
    /// Marriage points that count once their owner takes a trick.
    pub pending: BySeat<u8>,
    /// The cards of each player's tricks.
    pub won: BySeat<CardSet>,
    /// Cards seen in a hand before this trick's lead. They stay in the set after they are played.
    pub shown: BySeat<CardSet>,
    /// Cards that a player's replies after closing rule out.
    pub lacks: BySeat<CardSet>,
    /// Absent before the first trick, and in a position that was written down without its history.
    pub last_trick: Option<Trick>,
    pub closed: Option<Closing>,
    pub outcome: Option<Outcome>,
}

impl Board {
    #[inline]
    pub fn new(rules: Rules, trump_card: Card, leader: Seat) -> Self {
        Self {
            rules,
            trump_card,
            stock_size: 10,
            tricks_left: 10,
            leader,
            led: None,
            led_marriage: false,
            points: BySeat::default(),
            pending: BySeat::default(),
            won: BySeat::default(),
            shown: BySeat::default(),
            lacks: BySeat::default(),
            last_trick: None,
            closed: None,
            outcome: None,
        }
    }

    #[inline]
    pub fn trump(&self) -> Suit {
        self.trump_card.suit()
    }

    #[inline]
    pub fn trump_jack(&self) -> Card {
        Card::new(Rank::Jack, self.trump())
    }

    /// Whether the stock is neither used up nor closed.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.stock_size > 0 && self.closed.is_none()
    }

    #[inline]
    #[allow(clippy::wrong_self_convention, reason = "a term of the game, not a conversion")]
    pub fn to_move(&self) -> Seat {
        self.leader.flipped_if(self.led.is_some())
    }

    #[inline]
    pub fn marriage_points(&self, suit: Suit) -> u8 {
        if suit == self.trump() { 40 } else { 20 }
    }

    /// The move that put the led card on the table.
    pub fn lead_move(&self) -> Option<Move> {
        let card = self.led?;
        if self.led_marriage { Move::marry(card) } else { Some(Move::play(card)) }
    }

    /// The cards that a player has shown and still holds.
    #[inline]
    pub fn known_hand(&self, seat: Seat) -> CardSet {
        let held = self.shown[seat] - self.won[Seat::P1] - self.won[Seat::P2];
        match self.led {
            Some(card) if seat == self.leader && self.led_marriage => {
                (held | CardSet::couple(card.suit())) - CardSet::only(card)
            }
            Some(card) => held - CardSet::only(card),
            None => held,
        }
    }

    /// The moves of the player to move, who holds `hand`, in a deal that is not over.
    #[inline(always)]
    pub fn legal_moves(&self, hand: CardSet) -> MoveSet {
        match self.led {
            None => self.leads(hand),
            Some(lead) => MoveSet::playing(self.answers(hand, lead)),
        }
    }

    /// The moves of a leader who holds `hand`.
    #[inline(always)]
    pub fn leads(&self, hand: CardSet) -> MoveSet {
        let marriages = self.rules.marriage_leads(MoveSet::king_marriages(hand).0);
        let exchange =
            u32::from(self.is_open() & hand.contains(self.trump_jack())) << Move::EXCHANGE.index();
        let close = u32::from(self.is_open() & self.rules.allows_closing()) << Move::CLOSE.index();
        MoveSet(hand.0 | marriages | exchange | close)
    }

    /// The cards of `hand` that may answer the lead.
    #[inline(always)]
    pub fn answers(&self, hand: CardSet, lead: Card) -> CardSet {
        if self.is_open() { hand } else { replies(hand, lead, self.trump()) }
    }

    /// Makes a legal move of the leader, who holds `hand`.
    #[inline(always)]
    pub fn lead(&mut self, action: Move, hand: &mut CardSet) {
        let leader = self.leader;
        match action.kind() {
            MoveKind::Play(card) => {
                *hand -= CardSet::only(card);
                self.led = Some(card);
            }
            MoveKind::Marry(card) => {
                *hand -= CardSet::only(card);
                self.led = Some(card);
                self.declare_marriage(card.suit());
            }
            MoveKind::Exchange => {
                let taken = CardSet::only(self.trump_card);
                self.trump_card = self.trump_jack();
                *hand = (*hand - CardSet::only(self.trump_card)) | taken;
                self.shown[leader] |= taken;
            }
            MoveKind::Close => {
                self.closed =
                    Some(Closing { by: leader, other_points: self.points[leader.other()] });
                self.tricks_left = 5;
            }
        }
    }

    #[inline]
    fn declare_marriage(&mut self, suit: Suit) {
        let leader = self.leader;
        self.led_marriage = true;
        if self.rules.counts_marriage_at_once() && self.points[leader] > 0 {
            self.points[leader] += self.marriage_points(suit);
            if self.points[leader] >= WINNING_POINTS {
                self.finish(leader);
            }
        } else {
            self.pending[leader] += self.marriage_points(suit);
        }
    }

    /// Completes the trick with a legal reply. True if the players now draw.
    #[inline(always)]
    pub fn follow(&mut self, lead: Card, reply: Card) -> bool {
        if self.closed.is_some() {
            self.note_lacking(lead, reply);
        }
        if self.led_marriage {
            self.shown[self.leader] |= CardSet::couple(lead.suit());
        }

        let winner = self.leader.flipped_if(CardSet::beating(lead, self.trump()).contains(reply));
        self.won[winner] |= CardSet::only(lead) | CardSet::only(reply);
        let points = self.points[winner]
            + lead.points()
            + reply.points()
            + std::mem::take(&mut self.pending[winner]);
        self.points[winner] = points;
        self.last_trick = Some(Trick { leader: self.leader, lead, reply });
        self.leader = winner;
        self.led = None;
        self.led_marriage = false;
        self.tricks_left -= 1;
        if points >= WINNING_POINTS || self.tricks_left == 0 {
            self.finish(winner);
            return false;
        }

        let draws = self.is_open();
        if draws {
            self.stock_size -= 2;
            if self.stock_size == 0 {
                // The loser of the trick draws the face-up card.
                self.shown[winner.other()] |= CardSet::only(self.trump_card);
            }
        }
        draws
    }

    /// A reply shows that the follower holds no card that the rules would have forced instead.
    fn note_lacking(&mut self, lead: Card, reply: Card) {
        let duties =
            [CardSet::above(lead), CardSet::of_suit(lead.suit()), CardSet::of_suit(self.trump())];
        for duty in duties.into_iter().take_while(|duty| !duty.contains(reply)) {
            self.lacks[self.leader.other()] |= duty;
        }
    }

    /// Scores the deal after `scorer` has counted 66 or taken the last trick.
    #[inline]
    fn finish(&mut self, scorer: Seat) {
        let reached = self.points[scorer] >= WINNING_POINTS;
        let (winner, game_points, ending) = match self.closed {
            Some(closing) if reached && closing.by == scorer => {
                (scorer, closing.reward(), Ending::Reached66)
            }
            Some(closing) => (closing.by.other(), closing.penalty(), Ending::CloserFailed),
            None if reached => {
                (scorer, game_points_against(self.points[scorer.other()]), Ending::Reached66)
            }
            None => (scorer, 1, Ending::LastTrick),
        };
        self.outcome = Some(Outcome { winner, game_points, ending });
    }
}
