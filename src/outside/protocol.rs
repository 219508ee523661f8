//! The lines that a bot is sent, and the reading of its answers. The lines are made from
//! that player's knowledge alone.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::rows::{MoveRows, RowRequest};
use crate::game::position::{Position, Side};
use crate::game::{Card, CardSet, History, Move, MoveKind, MoveSet, Rules, Seat, Suit, Turn};
use crate::input::echo;

const VERSION: u64 = 1;
/// In characters.
const LONGEST_REASON: usize = 2000;

/// A finished trick.
#[derive(Serialize)]
struct Trick {
    leader: Side,
    lead: Card,
    reply: Card,
    winner: Side,
}

#[derive(Serialize)]
struct Marriage {
    by: Side,
    suit: Suit,
    points: u8,
}

fn side(seat: Seat, own_seat: Seat) -> Side {
    if seat == own_seat { Side::Me } else { Side::Opponent }
}

fn tricks_and_marriages(history: &History) -> (Vec<Trick>, Vec<Marriage>) {
    let mut tricks = Vec::new();
    let mut marriages = Vec::new();
    for (view, action) in history.steps() {
        let leader = side(view.leader(), view.seat());
        match (action.kind(), view.led()) {
            (MoveKind::Marry(card), _) => {
                let suit = card.suit();
                let points = view.board.marriage_points(suit);
                marriages.push(Marriage { by: leader, suit, points });
            }
            (MoveKind::Play(reply), Some(lead)) => {
                let is_beaten = CardSet::beating(lead, view.trump()).contains(reply);
                let winner = side(view.leader().flipped_if(is_beaten), view.seat());
                tricks.push(Trick { leader, lead, reply, winner });
            }
            _ => {}
        }
    }
    (tricks, marriages)
}

/// The `history` of a message.
#[derive(Serialize)]
struct Story<'a> {
    leader: Side,
    trump_card: Card,
    /// The player's first five cards, then each one drawn.
    received: Vec<Card>,
    moves: &'a [Move],
    phase_two_start: bool,
    tricks: Vec<Trick>,
    marriages: Vec<Marriage>,
    /// The unseen cards that the opponent would have had to play since the stock was closed.
    opponent_lacks: Vec<Card>,
}

fn story<'a>(history: &'a History) -> Story<'a> {
    let view = history.view();
    let seat = view.seat();
    let (tricks, marriages) = tricks_and_marriages(history);
    let (leader, trump_card) = history.opening();
    Story {
        leader: side(leader, seat),
        trump_card,
        received: history.received().collect(),
        moves: history.moves(),
        phase_two_start: history.starts_in_phase_two(),
        tricks,
        marriages,
        opponent_lacks: (view.board.lacks[seat.other()] & view.unseen()).iter().collect(),
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message<'a> {
    Move {
        seed: u32,
        legal: Vec<Move>,
        position: Position,
        history: Option<Story<'a>>,
        match_score: [u8; 2],
        #[serde(flatten)]
        rows: Option<MoveRows<'a>>,
    },
    End {
        seed: u32,
        won: bool,
        game_points: u8,
        position: Position,
        history: Story<'a>,
    },
}

pub fn line(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages have text keys") + "\n"
}

pub fn hello(rules: Rules) -> String {
    line(&json!({ "type": "hello", "protocol": VERSION, "rules": rules }))
}

pub fn turn(turn: &Turn, seed: u32, rows: Option<MoveRows>) -> String {
    let past = turn.history();
    let history = past.as_ref().map(story);
    line(&Message::Move {
        seed,
        legal: turn.legal_moves().iter().collect(),
        position: Position::of(&turn.view()),
        history,
        match_score: turn.match_score(),
        rows,
    })
}

pub fn end(history: &History, seed: u32) -> String {
    let view = history.view();
    let value = view.outcome().map_or(0, |outcome| outcome.value_for(view.seat()));
    line(&Message::End {
        seed,
        won: value > 0,
        game_points: value.unsigned_abs(),
        position: Position::of(&view),
        history: story(history),
    })
}

/// The fields of an answer, or the reason why it forfeits the deal.
pub fn read_reply(line: &[u8]) -> Result<Map<String, Value>, String> {
    let shown = || echo(String::from_utf8_lossy(line).trim());
    let reply: Map<String, Value> = serde_json::from_slice(line).map_err(|_| {
        format!("it wrote `{}`, which is not a JSON object. Print anything else to stderr", shown())
    })?;
    match reply.get("error") {
        None | Some(Value::Null) => Ok(reply),
        Some(Value::String(error)) => Err(error.chars().take(LONGEST_REASON).collect()),
        Some(error) => Err(error.to_string().chars().take(LONGEST_REASON).collect()),
    }
}

/// Whether a bot in `replay --live` wants a line from the keyboard before it answers.
pub fn asks_for_a_line(line: &[u8]) -> bool {
    serde_json::from_slice::<Value>(line).is_ok_and(|reply| reply["read_line"] == true)
}

pub fn typed_line(text: &str) -> String {
    line(&text)
}

/// A bot's answer to the greeting.
pub struct Welcome {
    pub fields: Map<String, Value>,
}

impl Welcome {
    /// Those that the bot names as its inputs.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let files = self.fields.get("files").and_then(Value::as_array);
        files.into_iter().flatten().filter_map(Value::as_str)
    }

    /// The feature rows that it asks for, if any.
    pub fn row_request(&self) -> Result<Option<RowRequest>, String> {
        let request = match self.fields.get("feature_rows") {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(list)) => json!({ "features": list }),
            Some(Value::Array(names)) => json!({ "columns": names }),
            Some(other) => other.clone(),
        };
        serde_json::from_value(request).map_err(|cause| {
            format!("{cause}. Give a set such as \"state-action\", or a list of column names")
        })
    }
}

pub fn read_welcome(line: &[u8]) -> Result<Welcome, String> {
    let reply = read_reply(line)?;
    if reply.get("protocol").and_then(Value::as_u64) != Some(VERSION) {
        return Err(format!(
            "it must answer the greeting with {{\"protocol\": {VERSION}}}, but wrote `{}`",
            echo(&json!(reply).to_string())
        ));
    }
    Ok(Welcome { fields: reply })
}

pub fn read_move(line: &[u8], legal: MoveSet) -> Result<Move, String> {
    let reply = read_reply(line)?;
    let text = reply.get("move").and_then(Value::as_str);
    let text = text.ok_or_else(|| {
        format!(
            "its answer `{}` names no move, as {{\"move\": \"KH\"}} does",
            echo(&json!(reply).to_string())
        )
    })?;
    text.parse()
        .ok()
        .filter(|&action| legal.contains(action))
        .ok_or_else(|| format!("illegal move {}; legal were {legal}", echo(text)))
}

/// What the bot says has chosen the move in its answer.
pub fn read_why(line: &[u8]) -> Option<String> {
    Some(short_why(read_reply(line).ok()?.get("why")?.as_str()?))
}

pub fn short_why(why: &str) -> String {
    const LONGEST: usize = 100;
    why.chars().filter(|c| !c.is_control()).take(LONGEST).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{rearranged, unfinished_games};
    use crate::input::mutations::fuzz;
    use crate::random::GameRng;

    #[test]
    fn no_byte_of_a_message_depends_on_a_hidden_card() {
        let mut rng = GameRng::new(1);
        for game in unfinished_games(150) {
            let [real, twin] = [game, rearranged(&game, &mut rng)]
                .map(|game| turn(&Turn::in_game(&game, None), 1, None));
            assert!(real == twin && real.contains("opponent_lacks"), "{real}{twin}");
        }
    }

    #[test]
    fn the_tricks_add_up_and_the_opponent_holds_nothing_that_it_is_said_to_lack() {
        let mut lacking = 0;
        for game in unfinished_games(600) {
            let seat = game.state.to_move();
            let history = game.history(seat);
            let story = story(&history);

            let mut won = CardSet::EMPTY;
            for trick in story.tricks.iter().filter(|trick| trick.winner == Side::Me) {
                won |= CardSet::from_iter([trick.lead, trick.reply]);
            }
            assert_eq!(won, history.view().won(seat));

            let own = story.marriages.iter().filter(|marriage| marriage.by == Side::Me);
            let declared: u8 = own.map(|marriage| marriage.points).sum();
            let view = history.view();
            if !game.starts_in_phase_two {
                assert_eq!(won.points() + declared, view.points(seat) + view.pending(seat));
            }

            let held = game.state.hand(seat.other());
            assert!(story.opponent_lacks.iter().all(|&card| !held.contains(card)));
            lacking += story.opponent_lacks.len();
        }
        assert!(lacking > 0);
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        fuzz(&[r#"{"move": "marry:KH", "error": null}"#], |text| {
            read_move(text.as_bytes(), MoveSet(!0 >> 2))
        });
        fuzz(&[r#"{"protocol": 1, "files": ["a", "b"], "feature_rows": ["turn"]}"#], |text| {
            read_welcome(text.as_bytes())?.row_request()
        });
    }
}
