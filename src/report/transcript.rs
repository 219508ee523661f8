//! A game told trick by trick.

use super::sheet::{Cell, Sheet, row};
use crate::game::{BySeat, Ending, Game, Outcome, Seat};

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

pub fn tell(game: &Game, names: &BySeat<String>) -> String {
    let mut rows = Vec::new();
    let (mut opening, mut lead) = (None, Vec::new());
    for (index, (before, action, after)) in game.transitions().enumerate() {
        let start = *opening.get_or_insert(before);
        let is_reply = before.board.led.is_some();
        if !is_reply {
            lead.push(action.to_string());
        }
        if is_reply || index + 1 == game.moves().len() {
            rows.push(row![
                rows.len() + 1,
                start.hand(Seat::P1).to_string(),
                start.hand(Seat::P2).to_string(),
                &names[start.board.leader],
                std::mem::take(&mut lead).join(", "),
                is_reply.then(|| action.to_string()),
                is_reply.then_some(&names[after.board.leader]),
                Cell::Score(after.points().0.map(u64::from)),
            ]);
            opening = None;
        }
    }
    let sheet = Sheet::new(
        [
            "trick",
            &names[Seat::P1],
            &names[Seat::P2],
            "leader",
            "lead",
            "reply",
            "taken by",
            "points",
        ],
        rows,
    );
    let end = game
        .state
        .outcome()
        .map_or("The deal is not finished.".into(), |outcome| outcome_sentence(outcome, names));
    format!(
        "Rules {}; the face-up card is {}.\n\n{sheet}\n{end}\n",
        game.state.board.rules, game.deal.stock[9]
    )
}
