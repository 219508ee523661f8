//! A position before a lead, cut down to what decides its value, with the leader's figures first.

use crate::game::{CardSet, State, game_points_against};

#[derive(Clone, Copy)]
pub struct Node {
    pub hands: [CardSet; 2],
    pub points: [u8; 2],
    pub pending: [u8; 2],
    /// The cards left to draw; 0 once the stock is closed.
    pub stock: u8,
    pub has_exchanged: bool,
    /// What the leader gets if they or the follower reach 66, and if nobody does. Zeros unless the stock is closed.
    pub stakes: [i8; 3],
}

impl Node {
    /// A card on the table is not in it.
    pub fn of(state: &State) -> Self {
        let board = &state.board;
        let seats = [board.leader, board.leader.other()];
        let stakes = board.closed.map_or([0; 3], |closing| {
            let of_closer = Self::closer_stakes(closing.other_points);
            if closing.by == board.leader { of_closer } else { Self::turned(of_closer) }
        });
        Self {
            hands: seats.map(|seat| state.hands[seat]),
            points: seats.map(|seat| board.points[seat]),
            pending: seats.map(|seat| board.pending[seat]),
            stock: if board.is_open() { board.stock_size } else { 0 },
            has_exchanged: board.trump_card == board.trump_jack(),
            stakes,
        }
    }

    #[inline(always)]
    pub fn closer_stakes(other_points: u8) -> [i8; 3] {
        let closing = crate::game::Closing { by: crate::game::Seat::P1, other_points };
        [closing.reward() as i8, -(closing.penalty() as i8), -(closing.penalty() as i8)]
    }

    #[inline(always)]
    fn turned([own, other, nobody]: [i8; 3]) -> [i8; 3] {
        [-other, -own, -nobody]
    }

    /// The same with the follower as the leader.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let Self { hands: [a, b], points: [c, d], pending: [e, f], .. } = self;
        Self {
            hands: [b, a],
            points: [d, c],
            pending: [f, e],
            stakes: Self::turned(self.stakes),
            ..self
        }
    }

    /// The most that the leader can get, which is what reaching 66 now would give.
    #[inline(always)]
    pub fn best_case(&self) -> i8 {
        if self.stakes[0] != 0 { self.stakes[0] } else { game_points_against(self.points[1]) as i8 }
    }

    /// What the leader gets who has taken the last trick without reaching 66.
    #[inline(always)]
    pub fn for_last_trick(&self) -> i8 {
        if self.stakes[2] != 0 { self.stakes[2] } else { 1 }
    }

    /// The least that the leader must accept.
    #[inline(always)]
    pub fn worst_case(&self) -> i8 {
        if self.stakes[1] != 0 {
            self.stakes[1]
        } else {
            -(game_points_against(self.points[0]) as i8)
        }
    }
}
