//! The worst games as data for `page.js`, which draws them and knows no rules.

use serde_json::{Value, json};

use super::sentences::{capitalised, mistake_name, move_name, phase_name};
use crate::analysis::{Explanation, Mistake, Phase, Valuation, WorstDecision, trick_of};
use crate::game::{Card, CardSet, Move, Rank, Seat, State};
use crate::views::transcript::outcome_sentence;

fn cards(set: CardSet) -> Vec<Card> {
    set.iter().collect()
}

/// The face-down cards of the stock, the next one first.
fn face_down(state: &State) -> Vec<Card> {
    let mut stock = state.stock;
    (1..state.board.stock_size).map(|_| stock.draw()).collect()
}

/// What lies on the table, with "own" meaning the explained bot in `seat`.
fn table(state: &State, seat: Seat) -> Value {
    let view = state.view(seat);
    let side = |seat: Seat| {
        json!({
            "hand": cards(state.hand(seat)),
            "points": view.points(seat),
            "pending": view.pending(seat),
            "won": cards(view.won(seat)),
        })
    };
    json!({
        "own": side(seat),
        "opponent": side(seat.other()),
        "known": cards(view.opponent_known()),
        "trump": view.trump(),
        "faceUp": view.face_up(),
        "stock": face_down(state),
        "isClosed": view.closed().is_some(),
        "led": view.led(),
    })
}

fn decision(Valuation { assessment, values }: &Valuation, seat: Seat) -> Value {
    let view = &assessment.view;
    let mut moves: Vec<Move> = view.legal_moves().iter().collect();
    moves.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    let jack = Card::new(Rank::Jack, view.trump());
    let valued = |action: Move| {
        json!({
            "name": move_name(action),
            "card": if action == Move::EXCHANGE { Some(jack) } else { action.card() },
            "value": values[action],
            "isPlayed": action == assessment.played,
            "isBetter": action == assessment.better,
        })
    };

    let basis = if view.is_stock_open() {
        "estimated"
    } else if view.stock_size() > 0 {
        "closed"
    } else {
        "exact"
    };
    json!({
        "isOwn": view.seat() == seat,
        "trick": trick_of(view),
        "basis": basis,
        "cost": assessment.cost,
        "moves": moves.into_iter().map(valued).collect::<Value>(),
    })
}

fn game(worst: &WorstDecision, is_match: bool) -> Value {
    let WorstDecision { deal, seat, assessment, valuations } = worst;
    let mut frames = Vec::new();
    // The trick that the last move finished.
    let mut finished = None;
    for (chosen, valuation) in deal.chosen_moves().iter().zip(valuations) {
        let table = table(&chosen.before, *seat);
        frames.push(
            json!({ "table": table, "finished": finished, "decision": decision(valuation, *seat) }),
        );
        let taker = chosen.before.after(chosen.action).board.leader;
        finished = chosen.before.board.led.map(
            |led| json!({ "cards": [Some(led), chosen.action.card()], "taker": deal.bots[taker] }),
        );
    }
    let outcome = deal.game.state.outcome().map(|outcome| outcome_sentence(outcome, &deal.bots));
    let table = table(&deal.game.state, *seat);
    frames.push(json!({ "table": table, "finished": finished, "outcome": outcome }));

    let mut place = format!("Game {}", deal.number);
    if is_match {
        place += &format!(", deal {}", deal.place_in_match + 1);
    }
    json!({
        "place": format!("{place}, trick {}", trick_of(&assessment.view)),
        "phase": capitalised(phase_name(Phase::of(&assessment.view))),
        "mistake": Mistake::of(assessment).map(mistake_name),
        "own": deal.bots[*seat],
        "opponent": deal.bots[seat.other()],
        "worstFrame": valuations.iter().position(|it| it.assessment.step == assessment.step),
        "frames": frames,
    })
}

/// JSON that can stand inside a `<script>` tag, whatever the bots are called.
pub fn data(explanation: &Explanation) -> String {
    let is_match = explanation.profile.deals > explanation.profile.games;
    let games: Value = explanation.worst.iter().map(|worst| game(worst, is_match)).collect();
    games.to_string().replace('<', "\\u003c")
}
