//! All decisions of a bot as a CSV table.

use super::jury::JudgedDeal;
use crate::analysis::{Mistake, Phase, trick_of};
use crate::tables::csv_out;

const HEADER: &str = "game,deal,opponent,step,trick,phase,role,trump,hand,led,points,opponent_points,move,better,kind,cost,won,why\n";

pub fn csv(deals: &[JudgedDeal]) -> Vec<u8> {
    let mut text = Vec::from(HEADER);
    for judged in deals {
        let (deal, seat) = (judged.appearance.deal, judged.appearance.seat);
        for one in &judged.assessments {
            let view = &one.view;
            let kind = serde_json::json!(Mistake::of(one));
            text.extend(csv_out::line([
                deal.number.to_string(),
                (deal.place_in_match + 1).to_string(),
                csv_out::inert(&deal.bots[seat.other()]).into(),
                (one.step + 1).to_string(),
                trick_of(view).to_string(),
                if Phase::of(view) == Phase::One { "one" } else { "two" }.into(),
                if view.led().is_none() { "leading" } else { "following" }.into(),
                view.trump().to_string(),
                view.hand().to_string(),
                view.led().map(|card| card.to_string()).unwrap_or_default(),
                view.points(seat).to_string(),
                view.points(seat.other()).to_string(),
                one.played.to_string(),
                one.better.to_string(),
                kind.as_str().unwrap_or_default().into(),
                one.cost.to_string(),
                u8::from(judged.appearance.has_won()).to_string(),
                csv_out::inert(judged.why(one.step).unwrap_or_default()).into(),
            ]));
        }
    }
    text
}
