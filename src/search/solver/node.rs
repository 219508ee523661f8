//! A position before a lead, cut down to what decides its value.

use crate::game::{BySeat, CardSet, Closing, Seat, State, game_points_against};

/// One value for the leader of a trick and one for the follower.
#[derive(Clone, Copy)]
pub struct ByRole<T> {
    pub leader: T,
    pub follower: T,
}

impl<T: Copy> ByRole<T> {
    fn of(values: BySeat<T>, leader: Seat) -> Self {
        Self { leader: values[leader], follower: values[leader.other()] }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        Self { leader: self.follower, follower: self.leader }
    }
}

/// The leader's game points for each way in which a deal with a closed stock can end.
#[derive(Clone, Copy)]
pub struct Stakes {
    leader_reaches_66: i8,
    follower_reaches_66: i8,
    nobody_reaches_66: i8,
}

impl Stakes {
    /// Nobody has closed. No real stake is 0, and zeros are faster to turn than an `Option`.
    const NONE: Self = Self { leader_reaches_66: 0, follower_reaches_66: 0, nobody_reaches_66: 0 };

    /// The stakes of a leader who closed when the other player had these points.
    #[inline(always)]
    pub fn of_closer(other_points: u8) -> Self {
        let closing = Closing { by: Seat::P1, other_points };
        let loss = -(closing.penalty() as i8);
        Self {
            leader_reaches_66: closing.reward() as i8,
            follower_reaches_66: loss,
            nobody_reaches_66: loss,
        }
    }

    /// The same stakes for the other player.
    #[inline(always)]
    fn turned(self) -> Self {
        Self {
            leader_reaches_66: -self.follower_reaches_66,
            follower_reaches_66: -self.leader_reaches_66,
            nobody_reaches_66: -self.nobody_reaches_66,
        }
    }

    /// The stakes in nine bits, for a hash.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        (self.leader_reaches_66 as u64 & 7)
            | (self.follower_reaches_66 as u64 & 7) << 3
            | (self.nobody_reaches_66 as u64 & 7) << 6
    }
}

/// A position in the solver's search. Its value is the leader's game points.
#[derive(Clone, Copy)]
pub struct Node {
    pub hands: ByRole<CardSet>,
    pub points: ByRole<u8>,
    pub pending: ByRole<u8>,
    /// The cards left to draw; 0 once the stock is closed.
    pub stock: u8,
    /// Whether the face-up card is the trump jack.
    pub has_exchanged: bool,
    pub stakes: Stakes,
}

impl Node {
    /// The node of a state. A card on the table is left out.
    pub fn of(state: &State) -> Self {
        let board = &state.board;
        let stakes = match board.closed {
            None => Stakes::NONE,
            Some(closing) if closing.by == board.leader => Stakes::of_closer(closing.other_points),
            Some(closing) => Stakes::of_closer(closing.other_points).turned(),
        };
        Self {
            hands: ByRole::of(state.hands, board.leader),
            points: ByRole::of(board.points, board.leader),
            pending: ByRole::of(board.pending, board.leader),
            stock: if board.is_open() { board.stock_size } else { 0 },
            has_exchanged: board.trump_card == board.trump_jack(),
            stakes,
        }
    }

    /// The same with the follower as the leader.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self {
            hands: self.hands.swapped(),
            points: self.points.swapped(),
            pending: self.pending.swapped(),
            stakes: self.stakes.turned(),
            ..self
        }
    }

    /// The leader's points with the pending ones, which their next trick makes count.
    #[inline(always)]
    pub fn leader_total(&self) -> u8 {
        self.points.leader + self.pending.leader
    }

    /// The same for the follower.
    #[inline(always)]
    pub fn follower_total(&self) -> u8 {
        self.points.follower + self.pending.follower
    }

    /// The most that the leader can get, which is what reaching 66 now would give.
    #[inline(always)]
    pub fn best_case(&self) -> i8 {
        let stake = self.stakes.leader_reaches_66;
        if stake != 0 { stake } else { game_points_against(self.points.follower) as i8 }
    }

    /// What the leader gets for taking the last trick without reaching 66.
    #[inline(always)]
    pub fn for_last_trick(&self) -> i8 {
        let stake = self.stakes.nobody_reaches_66;
        if stake != 0 { stake } else { 1 }
    }

    /// The least that the leader can get, which is what the follower's reaching 66 now would give.
    #[inline(always)]
    pub fn worst_case(&self) -> i8 {
        let stake = self.stakes.follower_reaches_66;
        if stake != 0 { stake } else { -(game_points_against(self.points.leader) as i8) }
    }
}
