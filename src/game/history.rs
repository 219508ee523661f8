//! A deal with the moves made so far, and the part of that story that one player knows.

use super::{Card, Deal, Ending, Move, Outcome, Rules, Seat, State, View};
use crate::error::Result;

/// Twenty cards, one exchange and one closing.
const MOST_MOVES: usize = 22;

/// A deal with its moves so far. It holds the hidden cards, so bots get a [`History`] instead.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    pub deal: Deal,
    pub state: State,
    moves: [Move; MOST_MOVES],
    length: u8,
    /// Whether the points are levelled when the stock runs out, where the players take over.
    pub starts_in_phase_two: bool,
}

/// Makes a legal move. In a game that starts in phase two, the move that uses up the stock also
/// levels the points.
#[inline(always)]
fn advance(state: &mut State, action: Move, starts_in_phase_two: bool) {
    let had_stock = state.board.stock_size > 0;
    state.play_unchecked(action);
    if starts_in_phase_two && had_stock && state.board.stock_size == 0 {
        state.level_points();
    }
}

impl Game {
    #[inline]
    pub fn new(rules: Rules, deal: Deal) -> Self {
        let state = State::new(rules, &deal);
        Self {
            deal,
            state,
            moves: [Move::CLOSE; MOST_MOVES],
            length: 0,
            starts_in_phase_two: false,
        }
    }

    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves[..usize::from(self.length)]
    }

    /// Makes a move, or says why it is not legal.
    pub fn play(&mut self, action: Move) -> Result<()> {
        let mut trial = self.state;
        trial.play(action)?;
        self.play_unchecked(action);
        Ok(())
    }

    /// Makes a move that is known to be legal.
    #[inline(always)]
    pub fn play_unchecked(&mut self, action: Move) {
        self.moves[usize::from(self.length)] = action;
        self.length += 1;
        advance(&mut self.state, action, self.starts_in_phase_two);
    }

    /// Ends the deal with the highest loss for `seat`.
    pub fn forfeit(&mut self, seat: Seat) {
        self.state.board.outcome =
            Some(Outcome { winner: seat.other(), game_points: 3, ending: Ending::Forfeit });
    }

    /// Each move with the state before it.
    pub fn steps(&self) -> impl Iterator<Item = (State, Move)> + '_ {
        let mut state = State::new(self.state.board.rules, &self.deal);
        self.moves().iter().map(move |&action| {
            let before = state;
            advance(&mut state, action, self.starts_in_phase_two);
            (before, action)
        })
    }

    /// Each move with the states before and after it.
    pub fn transitions(&self) -> impl Iterator<Item = (State, Move, State)> + '_ {
        self.steps().map(|(before, action)| {
            let mut after = before;
            advance(&mut after, action, self.starts_in_phase_two);
            (before, action, after)
        })
    }

    /// The game as one player saw it.
    #[inline]
    pub fn history(&self, seat: Seat) -> History<'_> {
        History { game: self, seat }
    }
}

/// The deal so far as one player saw it.
///
/// ```
/// use schnap::game::{Move, Rules, Turn};
/// use schnap::{Bot, Forfeit, GameRng, Player, Tournament};
///
/// struct Rememberer;
///
/// impl Bot for Rememberer {
///     fn choose(&mut self, turn: &Turn, rng: &mut GameRng) -> Result<Move, Forfeit> {
///         let history = turn.history().expect("a tournament knows how the deal went");
///         // A card that waits for a reply was the last move.
///         if let Some(led) = turn.view().led() {
///             assert_eq!(history.moves().last().and_then(|last| last.card()), Some(led));
///         }
///         Ok(turn.legal_moves().choose(rng))
///     }
/// }
///
/// let player = Player::new("rememberer", || Rememberer);
/// Tournament::new(Rules::Vu2019).play(&player, &player, 2)?;
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct History<'a> {
    game: &'a Game,
    seat: Seat,
}

impl History<'_> {
    /// What the player knows after the last move.
    pub fn view(&self) -> View {
        self.game.state.view(self.seat)
    }

    /// Every move so far, of both players.
    pub fn moves(&self) -> &[Move] {
        self.game.moves()
    }

    /// Who led first, and the card that lay face up then.
    pub(crate) fn opening(&self) -> (Seat, Card) {
        (self.game.deal.leader, self.game.deal.stock[9])
    }

    pub(crate) fn starts_in_phase_two(&self) -> bool {
        self.game.starts_in_phase_two
    }

    /// The places in the stock that the player drew from, each with its card.
    fn draws(&self) -> impl Iterator<Item = (usize, Card)> + '_ {
        self.game.transitions().filter_map(|(before, _, after)| {
            if after.board.stock_size == before.board.stock_size {
                return None;
            }
            let card = (after.hand(self.seat) - before.hand(self.seat)).first()?;
            let drawn_before = usize::from(10 - before.board.stock_size);
            let draws_second = after.board.leader != self.seat;
            Some((drawn_before + usize::from(draws_second), card))
        })
    }

    /// The player's cards in the order of dealing and drawing.
    pub(crate) fn received(&self) -> impl Iterator<Item = Card> + '_ {
        self.game.deal.hands[self.seat].into_iter().chain(self.draws().map(|(_, card)| card))
    }

    /// A deal that this player cannot tell from the real one. Once the stock is used up, it is the
    /// real one.
    pub(crate) fn stand_in(&self) -> Option<Deal> {
        if self.game.state.board.stock_size == 0 {
            return Some(self.game.deal);
        }
        let (leader, face_up) = self.opening();
        let mut deal =
            super::stand_in::game(&self.view(), face_up, leader, self.moves()).ok()?.deal;
        deal.hands[self.seat] = self.game.deal.hands[self.seat];
        for (place, card) in self.draws() {
            deal.stock[place] = card;
        }
        Some(deal)
    }

    /// The same for the course frameworks, whose players still draw after the trick that ends a
    /// deal. This player then gets the card that really lay there.
    pub(crate) fn stand_in_with_last_draw(&self) -> Option<Deal> {
        let mut deal = self.stand_in()?;
        let board = &self.game.state.board;
        let has_ended_by_a_trick = board.outcome.is_some()
            && self.game.transitions().last().is_some_and(|(.., after)| after.outcome().is_some());
        if has_ended_by_a_trick && board.stock_size > 0 {
            let place = usize::from(10 - board.stock_size) + usize::from(board.leader != self.seat);
            let [real, made_up] = [self.game.deal.stock[place], deal.stock[place]];
            for card in deal.hands.0.as_flattened_mut().iter_mut().chain(&mut deal.stock) {
                if *card == real {
                    *card = made_up;
                }
            }
            deal.stock[place] = real;
        }
        Some(deal)
    }

    /// Every move so far, of both players, with this player's view before it.
    pub fn steps(&self) -> impl Iterator<Item = (View, Move)> + '_ {
        self.game.steps().map(|(state, action)| (state.view(self.seat), action))
    }
}
