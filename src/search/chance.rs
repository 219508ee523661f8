//! The draws from the stock as chance events: the position before one, and all that it could bring.

use crate::game::{BySeat, Card, CardSet, Move, Seat, State, Stock};
use crate::random::GameRng;

/// The face-down cards of the stock, without their order.
pub fn face_down(state: &State) -> CardSet {
    let board = &state.board;
    if board.stock_size == 0 {
        return CardSet::EMPTY;
    }
    let mut cards = CardSet::DECK - CardSet::only(board.trump_card);
    for seat in Seat::BOTH {
        cards -= state.hands[seat] | board.won[seat];
    }
    board.led.map_or(cards, |led| cards - CardSet::only(led))
}

/// Whether a trick is over and both players are about to draw.
pub fn awaits_draw(state: &State) -> bool {
    let board = &state.board;
    board.is_open() && board.led.is_none() && state.hands[board.leader].len() < 5
}

/// The position after a legal move, but before any draw that chance decides. The last draw is
/// made, since only one face-down card is left for it.
pub fn after_move(state: &State, action: Move) -> State {
    let mut after = state.after(action);
    if 0 < after.board.stock_size && after.board.stock_size < state.board.stock_size {
        for seat in Seat::BOTH {
            after.hands[seat] = after.hands[seat] & state.hands[seat];
        }
    }
    after
}

/// The position after the leader has drawn `first` and the other player `second`.
fn after_draw(waiting: &State, first: Card, second: Card) -> State {
    let leader = waiting.board.leader;
    let mut drawn = *waiting;
    drawn.hands[leader] |= CardSet::only(first);
    drawn.hands[leader.other()] |= CardSet::only(second);
    drawn.stock = Stock::top_first(&face_down(&drawn).iter().collect::<Vec<Card>>());
    drawn
}

/// Every position that the draw can lead to. They are all equally likely.
pub fn possible_draws(waiting: &State) -> Vec<State> {
    let cards = face_down(waiting);
    let mut draws = Vec::new();
    for first in cards.iter() {
        for second in (cards - CardSet::only(first)).iter() {
            draws.push(after_draw(waiting, first, second));
        }
    }
    draws
}

/// A random one of the [`possible_draws`].
pub fn random_draw(waiting: &State, rng: &mut GameRng) -> State {
    let cards = face_down(waiting);
    let first = cards.choose(rng);
    after_draw(waiting, first, (cards - CardSet::only(first)).choose(rng))
}

/// The same, but with the same random numbers each seat gets the same card, whoever leads.
pub fn random_draw_by_seat(waiting: &State, rng: &mut GameRng) -> State {
    let cards = face_down(waiting);
    let first = cards.choose(rng);
    let drawn = BySeat([first, (cards - CardSet::only(first)).choose(rng)]);
    after_draw(waiting, drawn[waiting.board.leader], drawn[waiting.board.leader.other()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::any_game;
    use crate::input::for_all;

    #[test]
    fn the_real_draw_is_exactly_one_of_the_possible_ones() {
        for_all(100, any_game(), |game| {
            for (before, action, after) in game.transitions() {
                let waiting = after_move(&before, action);
                if waiting.outcome().is_some() || !awaits_draw(&waiting) {
                    assert_eq!(waiting.hands, after.hands);
                    continue;
                }
                let draws = possible_draws(&waiting);
                let hidden = usize::from(before.board.stock_size) - 1;
                assert_eq!(draws.len(), hidden * (hidden - 1));
                assert_eq!(draws.iter().filter(|draw| draw.hands == after.hands).count(), 1);
            }
        });
    }
}
