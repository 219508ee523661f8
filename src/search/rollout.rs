//! Random play from a position. It never closes the stock.

use std::hint::select_unpredictable;

use crate::game::{BySeat, Card, CardSet, Move, MoveKind, State, WINNING_POINTS, replies};
use crate::random::GameRng;

/// Plays up to `moves` random moves.
#[inline(always)]
pub fn play_moves(state: &mut State, moves: u32, rng: &mut GameRng) {
    for _ in 0..moves {
        if state.outcome().is_some() {
            return;
        }
        state.play_unchecked(state.legal_moves().without_closing().choose(rng));
    }
}

/// Makes the move `first`, then plays at random until `tricks` tricks are complete, the present one counted.
/// An exchange counts as a trick, as it does in the course framework.
#[inline(always)]
pub fn play_tricks(state: &mut State, first: Move, tricks: u32, rng: &mut GameRng) {
    let completes_trick = state.board.led.is_some();
    state.play_unchecked(first);
    if !completes_trick {
        answer(state, rng);
    }
    for _ in 1..tricks {
        if state.outcome().is_some() {
            return;
        }
        state.lead(state.board.leads(state.hands[state.board.leader]).without_closing().choose(rng));
        answer(state, rng);
    }
}

/// One player in a register: the hand, then a byte each for the counted and the pending points.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    const POINTS: u32 = 32;
    const PENDING: u32 = 40;

    #[inline(always)]
    fn hand(self) -> CardSet {
        CardSet(self.0 as u32)
    }

    #[inline(always)]
    fn points(self) -> u8 {
        (self.0 >> Self::POINTS) as u8
    }

    #[inline(always)]
    fn toggle(&mut self, card: Card) {
        self.0 ^= 1 << card.index();
    }
}

/// The points after the very moves of [`play_tricks`]. Tracking nothing else, it runs almost without branches.
#[inline(always)]
pub fn points_after_tricks(mut state: State, first: Move, tricks: u32, rng: &mut GameRng) -> BySeat<u8> {
    if state.board.rules.allows_closing() {
        play_tricks(&mut state, first, tricks, rng);
        return state.points();
    }
    play_tricks(&mut state, first, 1, rng);
    let State { board, hands, mut stock } = state;
    let pack = |seat| {
        Packed(
            u64::from(hands[seat].0)
                | u64::from(board.points[seat]) << Packed::POINTS
                | u64::from(board.pending[seat]) << Packed::PENDING,
        )
    };
    let (mut leader, mut follower, mut seat) = (pack(board.leader), pack(board.leader.other()), board.leader);
    let (mut stock_size, mut face_up, trump) = (board.stock_size, board.trump_card, board.trump());
    for _ in 1..tricks {
        if leader.points() >= WINNING_POINTS || leader.hand().is_empty() {
            break;
        }
        let lead = match board.leads_while(stock_size > 0, leader.hand()).choose(rng).kind() {
            MoveKind::Play(card) => card,
            MoveKind::Marry(card) => {
                leader.0 += u64::from(board.marriage_points(card.suit())) << Packed::PENDING;
                card
            }
            MoveKind::Exchange | MoveKind::Close => {
                leader.toggle(face_up);
                face_up = board.trump_jack();
                leader.toggle(face_up);
                continue;
            }
        };
        let reply =
            select_unpredictable(stock_size > 0, follower.hand(), replies(follower.hand(), lead, trump)).choose(rng);
        leader.toggle(lead);
        follower.toggle(reply);
        let is_lost = CardSet::beating(lead, trump).contains(reply);
        (leader, follower, seat) = (
            select_unpredictable(is_lost, follower, leader),
            select_unpredictable(is_lost, leader, follower),
            seat.flipped_if(is_lost),
        );
        let gain = u64::from(lead.points() + reply.points()) + (leader.0 >> Packed::PENDING);
        leader.0 = (leader.0 & ((1 << Packed::PENDING) - 1)) + (gain << Packed::POINTS);
        let (top, next) = (stock.draw(), stock.draw());
        leader.0 |= u64::from(stock_size > 0) << top.index();
        follower.0 |= u64::from(stock_size > 0) << select_unpredictable(stock_size == 2, face_up, next).index();
        stock_size = stock_size.saturating_sub(2);
    }
    BySeat::new(seat, leader.points(), follower.points())
}

/// Replies to the card on the table, if one waits for a reply.
#[inline(always)]
fn answer(state: &mut State, rng: &mut GameRng) {
    if let (Some(lead), None) = (state.board.led, state.outcome()) {
        state.follow(lead, state.board.answers(state.hands[state.board.leader.other()], lead).choose(rng));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::random_states;

    #[test]
    fn the_fast_rollout_counts_the_points_of_the_plain_one() {
        for (seed, mut state) in (0..).zip(random_states(600)) {
            let (first, tricks) = (state.legal_moves().choose(&mut GameRng::new(seed)), 1 + seed as u32 % 12);
            let [mut fast, mut plain] = [(); 2].map(|()| GameRng::new(seed));
            let points = points_after_tricks(state, first, tricks, &mut fast);
            play_tricks(&mut state, first, tricks, &mut plain);
            assert_eq!((points, fast.fraction()), (state.points(), plain.fraction()));
        }
    }
}
