//! Replays a record, checks every field that it states, and fills in the others.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::{Error, Result, failed};
use crate::features::Encoder;
use crate::game::record::{Record, Step};
use crate::game::{Game, Move, MoveSet, State};
use crate::search::exact_move_value;
use crate::tables::sparse::dense;

/// How far a stated feature may be from the computed one.
const TOLERANCE: f64 = 1e-6;

type MoveValues = BTreeMap<Move, serde_json::Number>;

pub struct Replayer {
    /// The features to add and to check, if any.
    pub encoder: Option<Encoder>,
    /// Whether values are added where the record states none.
    pub values: bool,
}

fn differs(field: &str, stated: &impl Serialize, found: &impl Serialize) -> Error {
    failed!(
        "`{field}` differs: the record has {}, the engine gives {}",
        serde_json::json!(stated),
        serde_json::json!(found)
    )
}

/// Fails if the record states a field, and the engine finds something else.
fn agree<T: PartialEq + Serialize>(field: &str, stated: Option<T>, found: Option<T>) -> Result<()> {
    if stated.is_none() || stated == found { Ok(()) } else { Err(differs(field, &stated, &found)) }
}

/// The exact value of each move, once the stock is used up.
fn values_in(state: &State) -> Option<MoveValues> {
    if state.board.stock_size > 0 {
        return None;
    }
    let moves = state.legal_moves().iter();
    Some(moves.map(|action| (action, exact_move_value(state, action).into())).collect())
}

/// Values in a form in which `2` and `2.0` are equal.
fn as_floats(values: Option<&MoveValues>) -> BTreeMap<Move, Option<f64>> {
    let Some(values) = values else { return BTreeMap::new() };
    values.iter().map(|(action, value)| (*action, value.as_f64())).collect()
}

/// The features before a step, checked against those that it states.
fn checked_features(encoder: &Encoder, stated: &Step, before: &State) -> Result<Vec<f64>> {
    let mut row = Vec::new();
    encoder.encode(&before.view(before.to_move()), stated.action, &mut row)?;
    let found = dense(&row, encoder.columns().len());

    if let Some(features) = &stated.features {
        agree("the number of features", Some(features.len()), Some(found.len()))?;
        for (column, name) in encoder.columns().iter().enumerate() {
            if (features[column] - found[column]).abs() > TOLERANCE {
                let error =
                    differs(&format!("features: {name}"), &features[column], &found[column]);
                if encoder.depends_on_side() {
                    let side = encoder.side().in_words();
                    return Err(failed!("{error} from {side}; --side chooses the other"));
                }
                return Err(error);
            }
        }
    }
    Ok(found)
}

impl Replayer {
    /// Checks a stated step against the engine's `step`, and adds features and values to that.
    fn complete_step(&self, stated: &Step, step: &mut Step, before: &State) -> Result<()> {
        agree("seat", stated.seat, step.seat)?;
        if let Some(legal) = &stated.legal {
            let sorted = legal.iter().copied().collect::<MoveSet>().sorted_as_text();
            agree("legal", Some(&sorted), step.legal.as_ref())?;
        }

        step.features = match &self.encoder {
            Some(encoder) => Some(checked_features(encoder, stated, before)?),
            None => stated.features.clone(),
        };
        if self.values || stated.values.is_some() {
            step.values = values_in(before);
        }
        if stated.values.is_some() {
            let found = as_floats(step.values.as_ref());
            agree("values", Some(as_floats(stated.values.as_ref())), Some(found))?;
        }

        agree("points", stated.points, step.points)?;
        agree("pending", stated.pending, step.pending)
    }

    /// The completed record and its game. Fails at the first stated field that differs.
    pub fn replay(&self, stated: Record) -> Result<(Record, Game)> {
        let (game, illegal) = stated.legal_part()?;
        let mut record = Record::of(&game, stated.occasion.clone());
        for (index, (before, _)) in game.steps().enumerate() {
            let completed =
                self.complete_step(&stated.steps[index], &mut record.steps[index], &before);
            completed.map_err(|error| error.at(format_args!("step {}", index + 1)))?;
        }
        if let Some(illegal) = illegal {
            return Err(failed!("{illegal}"));
        }

        agree("winner", stated.winner, record.winner)?;
        agree("game_points", stated.game_points, record.game_points)?;
        agree("ending", stated.ending, record.ending)?;
        record.other = stated.other;
        Ok((record, game))
    }
}
