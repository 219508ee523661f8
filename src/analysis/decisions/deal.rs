//! A deal of a tournament, and one bot's part in it.

use crate::arena::referee::Whys;
use crate::game::record::{Occasion, Record};
use crate::game::{BySeat, Ending, Game, Move, Seat, State, View};

/// A finished deal, with its place in the tournament.
#[derive(Clone)]
pub struct PlayedDeal {
    pub game: Game,
    /// The game's row in `games.csv`, counted from 1. The deals of a match share one.
    pub number: u64,
    /// The same, counted from the first game of its pairing.
    pub number_in_pairing: u64,
    /// Counted from 0, and always 0 outside a match.
    pub place_in_match: usize,
    /// All games of one round have the same cards, whoever plays them.
    pub round: u64,
    pub bots: BySeat<String>,
    /// The game points in the match before this deal.
    pub match_score: Option<BySeat<u8>>,
    /// What chose each move, as far as that was recorded.
    pub whys: Whys,
}

/// A move that a bot chose.
#[derive(Clone, Copy)]
pub struct ChosenMove {
    /// How many moves the deal had before it.
    pub step: usize,
    pub before: State,
    pub action: Move,
}

impl ChosenMove {
    /// What the bot knew.
    pub fn view(&self) -> View {
        self.before.view(self.before.to_move())
    }
}

/// The trick that is being played, counted from 1.
pub fn trick_of(view: &View) -> usize {
    1 + (view.won(Seat::P1) | view.won(Seat::P2)).len() / 2
}

impl PlayedDeal {
    /// Both bots' moves. Those that lead up to a start in phase two were the dealer's.
    pub fn chosen_moves(&self) -> Vec<ChosenMove> {
        let mut moves = Vec::new();
        for (step, (before, action)) in self.game.steps().enumerate() {
            if !self.game.starts_in_phase_two || before.board.stock_size == 0 {
                moves.push(ChosenMove { step, before, action });
            }
        }
        moves
    }

    /// The game as it stood after so many moves.
    pub fn until(&self, step: usize) -> Game {
        let mut game = Game::new(self.game.state.board.rules, self.game.deal);
        game.starts_in_phase_two = self.game.starts_in_phase_two;
        for &action in &self.game.moves()[..step] {
            game.play_unchecked(action);
        }
        game
    }

    /// The state in which the bots took over.
    pub fn start(&self) -> State {
        match self.chosen_moves().first() {
            Some(first) => first.before,
            // The first bot to move forfeited.
            None => self.until(self.game.moves().len()).state,
        }
    }
}

/// One bot's part in a deal.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    pub deal: &'a PlayedDeal,
    pub seat: Seat,
}

impl<'a> Appearance<'a> {
    /// Every part that the bot of this name had in the deals.
    pub fn all_of(bot: &str, deals: &'a [PlayedDeal]) -> Vec<Self> {
        let mut appearances = Vec::new();
        for deal in deals {
            for seat in Seat::BOTH {
                if deal.bots[seat] == bot {
                    appearances.push(Self { deal, seat });
                }
            }
        }
        appearances
    }

    /// The other bot's part in the same deal.
    pub fn opposite(self) -> Self {
        Self { seat: self.seat.other(), ..self }
    }

    pub fn has_won(self) -> bool {
        self.deal.game.state.outcome().is_some_and(|outcome| outcome.winner == self.seat)
    }

    pub fn has_forfeited(self) -> bool {
        let outcome = self.deal.game.state.outcome();
        !self.has_won() && outcome.is_some_and(|outcome| outcome.ending == Ending::Forfeit)
    }

    /// The bot's moves where it had more than one to choose from.
    pub fn decisions(self) -> Vec<ChosenMove> {
        let mut moves = self.deal.chosen_moves();
        moves.retain(|it| it.before.to_move() == self.seat && it.before.legal_moves().len() > 1);
        moves
    }
}

impl From<&PlayedDeal> for Record {
    fn from(deal: &PlayedDeal) -> Self {
        Self::of(
            &deal.game,
            Occasion { bots: Some(deal.bots.clone()), match_score: deal.match_score },
        )
    }
}
