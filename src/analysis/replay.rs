//! Replays a record, checks every field that it states, and fills in the others.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::{Result, failed};
use crate::features::Encoder;
use crate::game::record::{Record, Step};
use crate::game::{Game, Move, MoveSet, State};
use crate::search::minimax::exact_move_value;
use crate::tables::sparse::dense;

const TOLERANCE: f64 = 1e-6;

pub struct Replayer {
    pub encoder: Option<Encoder>,
    /// Whether values are added where the record states none.
    pub values: bool,
}

fn differs(field: &str, stated: &impl Serialize, found: &impl Serialize) -> crate::error::Error {
    failed!(
        "`{field}` differs: the record has {}, the engine gives {}",
        serde_json::json!(stated),
        serde_json::json!(found)
    )
}

fn agree<T: PartialEq + Serialize>(field: &str, stated: Option<T>, found: Option<T>) -> Result<()> {
    if stated.is_none() || stated == found { Ok(()) } else { Err(differs(field, &stated, &found)) }
}

fn values_in(state: &State) -> Option<BTreeMap<Move, serde_json::Number>> {
    let values =
        state.legal_moves().iter().map(|action| (action, exact_move_value(state, action).into()));
    (state.board.stock_size == 0).then(|| values.collect())
}

impl Replayer {
    fn complete_step(&self, stated: &Step, step: &mut Step, before: &State) -> Result<()> {
        agree("seat", stated.seat, step.seat)?;
        let listed = stated
            .legal
            .as_ref()
            .map(|moves| moves.iter().copied().collect::<MoveSet>().sorted_as_text());
        agree("legal", listed.as_ref(), step.legal.as_ref())?;

        step.features.clone_from(&stated.features);
        if let Some(encoder) = &self.encoder {
            let mut row = Vec::new();
            encoder.encode(&before.view(before.to_move()), step.action, &mut row);
            let found = dense(&row, encoder.columns().len());
            agree(
                "the number of features",
                stated.features.as_ref().map(Vec::len),
                Some(found.len()),
            )?;
            for ((stated, found), name) in
                stated.features.iter().flatten().zip(&found).zip(encoder.columns())
            {
                if (stated - found).abs() > TOLERANCE {
                    return Err(differs(&format!("features: {name}"), stated, found));
                }
            }
            step.features = Some(found);
        }
        if self.values || stated.values.is_some() {
            step.values = values_in(before);
            let plain = |step: &Step| {
                Some(
                    step.values
                        .iter()
                        .flatten()
                        .map(|(action, value)| (*action, value.as_f64()))
                        .collect::<BTreeMap<_, _>>(),
                )
            };
            agree("values", stated.values.as_ref().and_then(|_| plain(stated)), plain(step))?;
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
