//! Holds deals against the rows of `games.csv`, so that no other games are shown than those.

use std::collections::BTreeMap;
use std::path::Path;

use crate::analysis::PlayedDeal;
use crate::arena::Counts;
use crate::error::{Result, bad_input};
use crate::game::Seat;

/// What `games.csv` should say of the game that has these deals, by column.
fn expected_row(deals: &[PlayedDeal], a_seat: Seat) -> BTreeMap<String, String> {
    let mut row = BTreeMap::from([("a_seat".into(), u8::from(a_seat).to_string())]);
    for (side, seat) in [("a", a_seat), ("b", a_seat.other())] {
        let mut game_points = 0;
        let mut counts = Counts::<u8>::default();
        for deal in deals {
            let Some(outcome) = deal.game.state.outcome() else { return BTreeMap::new() };
            game_points += i64::from(outcome.value_for(seat).max(0));
            for chosen in deal.chosen_moves().iter().filter(|it| it.before.to_move() == seat) {
                counts.observe(&chosen.before, chosen.action);
            }

            // These columns tell of the last deal of a match.
            row.insert(format!("{side}_points"), deal.game.state.points()[seat].to_string());
            row.insert("ending".into(), outcome.ending.to_string());
            row.insert("deal".into(), deal.round.to_string());
        }

        row.insert(format!("{side}_game_points"), game_points.to_string());
        for (counter, count) in counts.by_name() {
            row.insert(format!("{side}_{counter}"), count.to_string());
        }
    }
    row
}

/// The first game is played with `a` in the first seat, and then they take turns.
pub fn a_seat_in(number: u64) -> Seat {
    Seat::P1.flipped_if(number.is_multiple_of(2))
}

/// The number of the first game that does not fit its row. The deals are in the order of the file.
pub fn first_misfit(path: &Path, deals: &[PlayedDeal]) -> Result<Option<u64>> {
    let unreadable =
        |cause| bad_input!("cannot read {}: {cause}. Play the tournament again", path.display());
    let mut reader = csv::Reader::from_path(path).map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?.clone();
    let mut rows = (1..).zip(reader.records());

    for game in deals.chunk_by(|a, b| a.number == b.number) {
        let number = game[0].number;
        let Some((_, row)) = rows.find(|(place, _)| *place == number) else {
            return Err(bad_input!("{} is cut short; play the tournament again", path.display()));
        };
        let row = row.map_err(unreadable)?;

        // An older file may lack a counter, but none lacks the result.
        let expected = expected_row(game, a_seat_in(number));
        let mut has_result = false;
        for (column, stored) in header.iter().zip(&row) {
            let Some(value) = expected.get(column) else { continue };
            if value != stored {
                return Ok(Some(number));
            }
            has_result |= column == "a_game_points";
        }
        if !has_result {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
