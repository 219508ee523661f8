//! A whole game that fits what one player has seen. The cards that they have not seen are made up.

use super::{Board, BySeat, Card, CardSet, Deal, Game, Move, MoveKind, Seat, View};
use crate::error::{Result, bad_input, require};

/// What the moves alone tell about the deal.
struct Sightings {
    /// Each player's cards from the deal and the stock, in the order in which they first showed.
    needed: BySeat<Vec<Card>>,
    /// Who drew each card of the stock.
    drawers: Vec<Seat>,
    board: Board,
}

/// Whether some hand without the `played` cards could make this move.
fn is_possible(board: &Board, action: Move, played: CardSet) -> bool {
    if board.outcome.is_some() {
        return false;
    }
    let left = CardSet::DECK - played;
    match (board.led, action.kind()) {
        (None, _) => board.leads(left).contains(action),
        // The duty to follow suit depends on the hand, so it is checked once the hands are known.
        (Some(_), MoveKind::Play(card)) => left.contains(card),
        (Some(_), _) => false,
    }
}

/// The cards that a player must hold to make this move.
fn shown_by(action: Move, board: &Board) -> CardSet {
    match action.kind() {
        MoveKind::Play(card) => CardSet::only(card),
        MoveKind::Marry(card) => CardSet::couple(card.suit()),
        MoveKind::Exchange => CardSet::only(board.trump_jack()),
        MoveKind::Close => CardSet::EMPTY,
    }
}

fn gather_evidence(mut board: Board, moves: &[Move]) -> Result<Sightings> {
    let mut needed = BySeat::<Vec<Card>>::default();
    let mut drawers = Vec::new();
    let mut placed = CardSet::only(board.trump_card);
    let mut played = CardSet::EMPTY;
    for &action in moves {
        require!(is_possible(&board, action, played), "{action} cannot be played at that point");
        let shown = shown_by(action, &board);
        needed[board.to_move()].extend((shown - placed).iter());
        placed |= shown;
        played |= CardSet::from_iter(action.card());

        if let Some(lead) = board.led
            && let Some(reply) = action.card()
        {
            let players_draw = board.follow(lead, reply);
            if players_draw {
                drawers.extend([board.leader, board.leader.other()]);
            }
        } else {
            let mut any_hand = CardSet::DECK;
            board.lead(action, &mut any_hand);
        }
    }
    Ok(Sightings { needed, drawers, board })
}

/// The game with these moves whose last position has the view's cards.
/// Each card is dealt no later than it is needed.
pub fn game(view: &View, first_face_up: Card, first_leader: Seat, moves: &[Move]) -> Result<Game> {
    let start = Board::new(view.rules(), first_face_up, first_leader);
    let Sightings { mut needed, drawers, board } = gather_evidence(start, moves)?;

    // Add the cards that each player still holds. The opponent's unknown ones are guessed.
    let mut free = CardSet::DECK - needed.0.concat().into_iter().chain([first_face_up]).collect();
    for seat in [view.seat(), view.seat().other()] {
        let face_down_draws = drawers.iter().take(9).filter(|&&drawer| drawer == seat).count();
        let received = 5 + face_down_draws;
        let known = view.known_hand(seat) & free;
        let guesses =
            if seat == view.seat() { CardSet::EMPTY } else { free - known - board.lacks[seat] };
        let missing = received.saturating_sub(needed[seat].len());
        for card in known.iter().chain(guesses.iter()).take(missing) {
            free -= CardSet::only(card);
            needed[seat].push(card);
        }
        require!(needed[seat].len() == received, "the moves and the hands do not add up to a deal");
    }

    // A player's first five cards are dealt, and the others lie where that player draws them.
    let hands = Seat::BOTH.map(|seat| std::array::from_fn(|nth| needed[seat][nth]));
    let mut drawn = BySeat(needed.0.map(|cards| cards.into_iter().skip(5)));
    let mut stock: Vec<Card> = drawers.iter().filter_map(|&seat| drawn[seat].next()).collect();
    stock.extend(free.iter());
    stock.push(first_face_up);
    let Ok(stock) = stock.try_into() else {
        return Err(bad_input!("the moves and the stock do not add up to a deal"));
    };

    let mut game = Game::new(view.rules(), Deal::new(hands, stock, first_leader)?);
    for &action in moves {
        game.play(action)?;
    }
    Ok(game)
}

#[cfg(feature = "python")]
impl Game {
    /// The same moves, with the cards that `seat` has not seen dealt so that they lead to `world`.
    pub(crate) fn leading_to(&self, world: &super::State, seat: Seat) -> Option<Self> {
        let unseen = world.view(seat).unseen();
        // Those in the other's hand, and then the face-down ones from the top.
        let in_order = |state: &super::State| {
            let mut stock = state.stock;
            let face_down = (1..state.board.stock_size).map(move |_| stock.draw());
            (state.hand(seat.other()) & unseen).iter().chain(face_down)
        };
        let mut instead = [None; 20];
        for (old, new) in in_order(&self.state).zip(in_order(world)) {
            instead[old.index()] = Some(new);
        }

        let mut game = Self::new(
            world.board.rules,
            self.deal.with_cards(|card| instead[card.index()].unwrap_or(card)),
        );
        game.starts_in_phase_two = self.starts_in_phase_two;
        self.moves().iter().try_for_each(|&action| game.play(action)).ok()?;
        (game.state.view(seat) == world.view(seat)).then_some(game)
    }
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
