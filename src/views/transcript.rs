//! A game told trick by trick.

use crate::game::{BySeat, Ending, Game, Outcome, Seat};
use crate::render::{Cell, Sheet, row};

/// Who won how much, and how.
pub fn outcome_sentence(outcome: Outcome, names: &BySeat<String>) -> String {
    let how = match outcome.ending {
        Ending::Reached66 => "by reaching 66",
        Ending::LastTrick => "with the last trick",
        Ending::CloserFailed => "because the closer did not reach 66 first",
        Ending::Forfeit => "by forfeit",
    };
    let plural = if outcome.game_points == 1 { "" } else { "s" };
    format!("{} wins {} game point{plural} {how}.", names[outcome.winner], outcome.game_points)
}

/// A row for each trick, with the hands as they were before it.
fn tricks(game: &Game, names: &BySeat<String>, marked: Option<usize>) -> Sheet {
    let mut rows = Vec::new();
    let mut trick_start = None;
    // A leader may exchange or close before playing a card.
    let mut leader_moves = Vec::new();
    for (index, (before, action, after)) in game.transitions().enumerate() {
        let start = *trick_start.get_or_insert(before);
        let is_reply = before.board.led.is_some();
        if !is_reply {
            leader_moves.push(action.to_string());
        }

        let is_last = index + 1 == game.moves().len();
        if is_reply || is_last {
            rows.push(row![
                rows.len() + 1,
                start.hand(Seat::P1).to_string(),
                start.hand(Seat::P2).to_string(),
                &names[start.board.leader],
                leader_moves.join(", "),
                is_reply.then(|| action.to_string()),
                is_reply.then_some(&names[after.board.leader]),
                Cell::Score(after.points().0.map(u64::from)),
                (marked == Some(rows.len() + 1)).then_some("<- differs"),
            ]);
            trick_start = None;
            leader_moves.clear();
        }
    }

    let BySeat([first, second]) = names;
    let mut header = vec!["trick", first, second, "leader", "lead", "reply", "taken by", "points"];
    if marked.is_some() {
        header.push("");
    }
    for row in &mut rows {
        row.truncate(header.len());
    }
    Sheet::new(header, rows)
}

/// The whole game, for a terminal.
pub fn tell(game: &Game, names: &BySeat<String>) -> String {
    tell_marking(game, names, None)
}

/// The same with a mark at the trick, counted from 1, that differs from an earlier play.
pub fn tell_marking(game: &Game, names: &BySeat<String>, trick: Option<usize>) -> String {
    let rules = game.state.board.rules;
    let [.., face_up] = game.deal.stock;
    let end = match game.state.outcome() {
        Some(outcome) => outcome_sentence(outcome, names),
        None => "The deal is not finished.".into(),
    };
    format!(
        "Rules {rules}; the face-up card is {face_up}.\n\n{}\n{end}\n",
        tricks(game, names, trick)
    )
}
