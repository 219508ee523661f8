//! What a bot is handed when it must move.

use super::{Game, History, MoveSet, Seat, View};

/// One player's turn. It gives out that player's knowledge and nothing else.
///
/// ```
/// use schnap::game::{Deal, Rules, Seat, State, Turn};
///
/// let deal: Deal = "AH TH KC QC JD / AS TS KD QD JS / AC TC JC AD TD KH JH KS QS QH".parse()?;
/// let view = State::new(Rules::Vu2019, &deal).view(Seat::P1);
/// let turn = Turn::at(&view);
/// assert_eq!(turn.legal_moves().to_string(), "KC QC JD AH TH marry:KC marry:QC");
/// assert!(turn.history().is_none());
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    // Private even within the crate: this is the wall between the bots and the hidden cards.
    backing: Backing<'a>,
    seat: Seat,
    legal: MoveSet,
    /// Absent in a single deal.
    match_score: Option<[u8; 2]>,
}

/// What a turn takes the player's knowledge from.
#[derive(Clone, Copy)]
enum Backing<'a> {
    Game(&'a Game),
    Position(&'a View),
}

impl<'a> Turn<'a> {
    #[inline(always)]
    pub(crate) fn in_game(game: &'a Game, match_score: Option<[u8; 2]>) -> Self {
        Self {
            backing: Backing::Game(game),
            seat: game.state.to_move(),
            legal: game.state.legal_moves(),
            match_score,
        }
    }

    /// A turn in a position whose past is not known.
    pub fn at(view: &'a View) -> Self {
        Self {
            backing: Backing::Position(view),
            seat: view.seat(),
            legal: view.legal_moves(),
            match_score: None,
        }
    }

    /// What the player knows now.
    #[inline]
    pub fn view(&self) -> View {
        match self.backing {
            Backing::Game(game) => game.state.view(self.seat),
            Backing::Position(view) => *view,
        }
    }

    /// The moves to choose from.
    #[inline]
    pub fn legal_moves(&self) -> MoveSet {
        self.legal
    }

    /// The deal so far, if it is known.
    pub fn history(&self) -> Option<History<'a>> {
        match self.backing {
            Backing::Game(game) => Some(game.history(self.seat)),
            Backing::Position(_) => None,
        }
    }

    /// The game points in the match so far, the player's own first. Both are 0 in a single deal.
    pub fn match_score(&self) -> [u8; 2] {
        self.match_score.unwrap_or_default()
    }

    /// Whether the deal is part of a match.
    pub fn is_in_match(&self) -> bool {
        self.match_score.is_some()
    }
}
