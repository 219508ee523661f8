//! A game as it is sent to another process: its deal and its moves.

use serde::{Deserialize, Serialize};

use super::{Card, Deal, Ending, Game, History, Move, Rules, Seat};

#[derive(Serialize, Deserialize)]
pub struct Story {
    rules: Rules,
    hands: [[Card; 5]; 2],
    stock: [Card; 10],
    leader: Seat,
    starts_in_phase_two: bool,
    moves: Vec<Move>,
    forfeited_by: Option<Seat>,
}

impl Story {
    fn with_deal(history: &History, deal: Deal) -> Self {
        let view = history.view();
        let forfeit = view.outcome().filter(|outcome| outcome.ending == Ending::Forfeit);
        Self {
            rules: view.rules(),
            hands: deal.hands.0,
            stock: deal.stock,
            leader: deal.leader,
            starts_in_phase_two: history.starts_in_phase_two(),
            moves: history.moves().to_vec(),
            forfeited_by: forfeit.map(|outcome| outcome.winner.other()),
        }
    }

    /// The cards that the player has not seen are made up.
    pub fn as_seen(history: &History) -> Option<Self> {
        Some(Self::with_deal(history, history.stand_in()?))
    }

    #[cfg(feature = "python")]
    pub fn whole(game: &Game) -> Self {
        Self::with_deal(&game.history(Seat::P1), game.deal)
    }

    #[cfg_attr(not(any(test, feature = "python")), expect(dead_code))]
    pub fn game(&self) -> crate::error::Result<Game> {
        let mut game = Game::new(self.rules, Deal::new(self.hands, self.stock, self.leader)?);
        game.starts_in_phase_two = self.starts_in_phase_two;
        for &action in &self.moves {
            game.play(action)?;
        }
        if let Some(seat) = self.forfeited_by {
            game.forfeit(seat);
        }
        Ok(game)
    }
}
