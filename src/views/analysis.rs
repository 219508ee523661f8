//! The values of moves, in words and tables.

use crate::analysis::{Analysis, Review};
use crate::game::{BySeat, Move, Rules, Seat};
use crate::render::{Cell, Sheet, row};

fn listed(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// A table of a position's moves, and a sentence that names the best. It ends without a newline.
pub fn position_text(analysis: &Analysis, rules: Rules) -> String {
    let rows = analysis.moves.iter().map(|valued| {
        row![
            valued.action.to_string(),
            Cell::Number(valued.value, 2),
            Cell::Rate(valued.win_chance),
            Cell::Number(valued.loss, 2),
            if analysis.all_worlds { Cell::Empty } else { Cell::Number(valued.loss_margin, 2) },
        ]
    });
    let sheet = Sheet::new(["move", "game points", "wins", "loss", "±"], rows);

    let basis = match analysis.worlds {
        _ if analysis.exact => "with every card known".to_owned(),
        worlds if analysis.all_worlds => {
            format!("if all cards were open, over all {worlds} worlds")
        }
        worlds => format!("if all cards were open, over a sample of {worlds} worlds"),
    };
    format!(
        "{}\nBest under {rules} rules, {basis}: {}.",
        sheet.without_empty_columns(),
        listed(&analysis.best)
    )
}

/// A table of a game's moves, and what each player gave away.
pub fn game_text(review: &Review, names: &BySeat<String>) -> String {
    let rows = review.steps.iter().map(|step| {
        let played = &step.played;
        row![
            step.step,
            &names[step.seat],
            played.action.to_string(),
            Cell::Number(played.value, 2),
            Cell::Number(played.loss, 2),
            (played.loss_margin > 0.0).then_some(Cell::Number(played.loss_margin, 2)),
            (played.loss > 0.0).then(|| listed(&step.best)),
            step.blunder.then_some("blunder"),
        ]
    });
    let header = ["step", "player", "move", "game points", "loss", "±", "better", ""];

    let [first, second] =
        Seat::BOTH.map(|seat| format!("{} {:.2}", names[seat], review.loss(seat)));
    format!(
        "{}\nGame points given away: {first}, {second}. Blunders: {}.\n",
        Sheet::new(header, rows),
        review.blunders().len()
    )
}
