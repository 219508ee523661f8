//! Random play from a position. It never closes the stock.

use crate::game::{Move, State};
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

/// Makes the move `first`, then plays at random until `tricks` tricks are complete, the present one
/// counted.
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
        let leads = state.board.leads(state.hands[state.board.leader]);
        state.lead(leads.without_closing().choose(rng));
        answer(state, rng);
    }
}

/// Replies to the card on the table, if one waits for a reply.
#[inline(always)]
fn answer(state: &mut State, rng: &mut GameRng) {
    if let Some(lead) = state.board.led
        && state.outcome().is_none()
    {
        let replies = state.board.answers(state.hands[state.board.leader.other()], lead);
        state.follow(lead, replies.choose(rng));
    }
}
