//! What a bot is handed when it must move.

use super::{Game, History, MoveSet, Seat, View};

/// One player's turn. It gives out that player's knowledge and nothing else.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    // Private even within the crate: this is the wall between the bots and the hidden cards.
    source: Source<'a>,
    seat: Seat,
    legal: MoveSet,
    match_score: [u8; 2],
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Game(&'a Game),
    Position(&'a View),
}

impl<'a> Turn<'a> {
    #[inline(always)]
    pub(crate) fn in_game(game: &'a Game, match_score: [u8; 2]) -> Self {
        Self {
            source: Source::Game(game),
            seat: game.state.to_move(),
            legal: game.state.legal_moves(),
            match_score,
        }
    }

    /// A turn in a position whose past is not known.
    pub fn at(view: &'a View) -> Self {
        Self {
            source: Source::Position(view),
            seat: view.seat(),
            legal: view.legal_moves(),
            match_score: [0; 2],
        }
    }

    /// What the player knows now.
    #[inline]
    pub fn view(&self) -> View {
        match self.source {
            Source::Game(game) => game.state.view(self.seat),
            Source::Position(view) => *view,
        }
    }

    /// The moves to choose from.
    #[inline]
    pub fn legal_moves(&self) -> MoveSet {
        self.legal
    }

    /// The deal so far, if it is known.
    pub fn history(&self) -> Option<History<'a>> {
        match self.source {
            Source::Game(game) => Some(game.history(self.seat)),
            Source::Position(_) => None,
        }
    }

    /// The game points in the match so far, the player's own first. Both are 0 in a single deal.
    pub fn match_score(&self) -> [u8; 2] {
        self.match_score
    }
}
