//! A whole game that fits what one player has seen. The cards that they have not seen lie in arbitrary places.

use super::{Board, BySeat, Card, CardSet, Deal, Game, Move, Seat, View};
use crate::error::{Result, bad_input, require};

/// What the moves alone tell.
struct Told {
    /// Each player's cards from the deal and the stock, in the order in which they were first needed.
    needed: BySeat<Vec<Card>>,
    /// Who drew each card of the stock.
    drawers: Vec<Seat>,
    board: Board,
}

fn tell(mut board: Board, moves: &[Move]) -> Result<Told> {
    let (mut needed, mut drawers, mut placed) =
        (BySeat::<Vec<Card>>::default(), Vec::new(), CardSet::only(board.trump_card));
    let mut played = CardSet::EMPTY;
    for &action in moves {
        let card: CardSet = action.card().into_iter().collect();
        let is_possible =
            board.outcome.is_none() && board.legal_moves(CardSet::DECK - played).contains(action);
        let is_free_reply = board.led.is_some()
            && board.outcome.is_none()
            && !action.is_marriage()
            && !(card - played).is_empty();
        require!(is_possible || is_free_reply, "{action} cannot be played at that point");
        let shown = match action.card() {
            Some(card) if action.is_marriage() => CardSet::couple(card.suit()),
            None if action == Move::EXCHANGE => CardSet::only(board.trump_jack()),
            _ => card,
        };
        needed[board.to_move()].extend((shown - placed).iter());
        (placed, played) = (placed | shown, played | card);
        match board.led.zip(action.card()) {
            Some((lead, reply)) if board.follow(lead, reply) => {
                drawers.extend([board.leader, board.leader.other()])
            }
            Some(_) => {}
            None => board.lead(action, &mut CardSet::DECK.clone()),
        }
    }
    Ok(Told { needed, drawers, board })
}

/// The game with these moves whose last position has the view's cards. Each card is dealt no later than it is needed.
pub fn game(view: &View, first_face_up: Card, first_leader: Seat, moves: &[Move]) -> Result<Game> {
    let Told { mut needed, drawers, board } =
        tell(Board::new(view.rules(), first_face_up, first_leader), moves)?;
    let mut free = CardSet::DECK - needed.0.concat().into_iter().chain([first_face_up]).collect();
    for seat in [view.seat(), view.seat().other()] {
        let count = 5 + drawers.iter().take(9).filter(|&&drawer| drawer == seat).count();
        let known = view.known_hand(seat) & free;
        let guesses = (free - known - board.lacks[seat]).iter().filter(|_| seat != view.seat());
        let added: Vec<Card> =
            known.iter().chain(guesses).take(count.saturating_sub(needed[seat].len())).collect();
        free -= added.iter().copied().collect();
        needed[seat].extend(added);
        require!(needed[seat].len() == count, "the moves and the hands do not add up to a deal");
    }
    let mut cards = BySeat(needed.0.map(Vec::into_iter));
    let hands =
        Seat::BOTH.map(|seat| [(); 5].map(|()| cards[seat].next().unwrap_or(first_face_up)));
    let stock: Vec<Card> = drawers
        .iter()
        .filter_map(|&seat| cards[seat].next())
        .chain(free.iter())
        .chain([first_face_up])
        .collect();
    let stock = stock
        .try_into()
        .map_err(|_| bad_input!("the moves and the stock do not add up to a deal"))?;
    let mut game = Game::new(view.rules(), Deal::new(hands, stock, first_leader)?);
    moves.iter().try_for_each(|&action| game.play(action)).map(|()| game)
}

#[cfg(test)]
mod tests {
    use crate::game::testing::random_games;

    #[test]
    fn the_stand_in_gives_the_same_view() {
        for whole in random_games(300) {
            for (length, (state, _)) in whole.steps().enumerate() {
                let view = state.view(state.to_move());
                let stand_in = super::game(
                    &view,
                    whole.deal.stock[9],
                    whole.deal.leader,
                    &whole.moves()[..length],
                )
                .unwrap();
                assert_eq!(stand_in.state.view(view.seat()), view);
            }
        }
    }
}
