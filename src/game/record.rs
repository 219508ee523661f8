//! Game records: one JSON object a game. `docs/formats.md` describes the fields.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BySeat, Card, Deal, Ending, Game, Move, Rules, Seat};
use crate::error::{Error, Result, require};
use crate::input::echo;

pub const VERSION: u32 = 1;

/// One move. Only `move` is needed on input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub seat: Option<Seat>,
    pub legal: Option<Vec<Move>>,
    #[serde(rename = "move")]
    pub action: Move,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub features: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<BTreeMap<Move, serde_json::Number>>,
    pub points: Option<BySeat<u8>>,
    pub pending: Option<BySeat<u8>>,
    /// What the bot says has chosen the move, such as a line of its code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// What a record says beyond the cards and moves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Occasion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<BySeat<String>>,
    /// The game points of each seat in the match before this deal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_score: Option<BySeat<u8>>,
}

/// A game as a file holds it. On input, the optional fields may be left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub version: Option<u32>,
    pub rules: Rules,
    pub hands: [[Card; 5]; 2],
    pub stock: [Card; 10],
    pub leader: Seat,
    pub steps: Vec<Step>,
    pub winner: Option<Seat>,
    pub game_points: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    /// The moves until the stock ran out were random, and the points were then levelled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub phase_two_start: bool,
    #[serde(flatten)]
    pub occasion: Occasion,
    /// Fields of other programs, kept as they are.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
}

impl Record {
    /// The complete record of a game, finished or not.
    pub fn of(game: &Game, occasion: Occasion) -> Self {
        let steps = game.transitions().map(|(before, action, after)| Step {
            seat: Some(before.to_move()),
            legal: Some(before.legal_moves().sorted_as_text()),
            action,
            features: None,
            values: None,
            points: Some(after.board.points),
            pending: Some(after.board.pending),
            why: None,
        });
        let outcome = game.state.outcome();
        Self {
            version: Some(VERSION),
            rules: game.state.board.rules,
            hands: game.deal.hands.0,
            stock: game.deal.stock,
            leader: game.deal.leader,
            steps: steps.collect(),
            winner: outcome.map(|outcome| outcome.winner),
            game_points: outcome.map(|outcome| outcome.game_points),
            ending: outcome.map(|outcome| outcome.ending),
            phase_two_start: game.starts_in_phase_two,
            occasion,
            other: serde_json::Map::new(),
        }
    }

    /// The players' names, or their seats.
    pub fn names(&self) -> BySeat<String> {
        let name = |seat: Seat| match &self.occasion.bots {
            Some(bots) => echo(&bots[seat]),
            None => format!("seat {}", seat as u8),
        };
        BySeat(Seat::BOTH.map(name))
    }

    /// Plays the record's moves up to the first illegal one, and says what is wrong with that.
    pub fn legal_part(&self) -> Result<(Game, Option<Error>)> {
        let version = self.version.unwrap_or(VERSION);
        require!(
            version <= VERSION,
            "the record has version {version}, newer than {VERSION}; upgrade schnap"
        );
        let mut game = Game::new(self.rules, Deal::new(self.hands, self.stock, self.leader)?);
        game.starts_in_phase_two = self.phase_two_start;
        for (index, step) in self.steps.iter().enumerate() {
            if let Err(error) = game.play(step.action) {
                return Ok((game, Some(error.at(format_args!("step {}", index + 1)))));
            }
        }
        if self.ending == Some(Ending::Forfeit) {
            // A bot can also break down on hearing of the end, when it is not its turn.
            game.forfeit(self.winner.map_or(game.state.to_move(), Seat::other));
        }
        Ok((game, None))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::testing::{any_game, random_games};
    use crate::input::for_all;
    use crate::input::mutations::fuzz;

    /// A record with only the fields that input needs.
    fn bare(game: Game) -> String {
        let steps: Vec<_> = game.moves().iter().map(|action| json!({ "move": action })).collect();
        let record = json!({
            "rules": game.state.board.rules,
            "hands": game.deal.hands,
            "stock": game.deal.stock,
            "leader": game.deal.leader,
            "steps": steps,
            "phase_two_start": false,
        });
        record.to_string()
    }

    #[test]
    fn a_record_replays_to_its_game() {
        for_all(200, any_game(), |game| {
            let text = json!(Record::of(&game, Occasion::default())).to_string();
            let (read, fault) =
                serde_json::from_str::<Record>(&text).unwrap().legal_part().unwrap();
            assert!(fault.is_none());
            assert_eq!(read.state, game.state);
        });
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let samples: Vec<String> = random_games(3).map(bare).collect();
        fuzz(&samples.iter().map(String::as_str).collect::<Vec<_>>(), |text| {
            let record: Record =
                serde_json::from_str(text).map_err(|error| Error::Input(error.to_string()))?;
            record.legal_part().map(|(game, _)| Record::of(&game, Occasion::default()))
        });
    }
}
