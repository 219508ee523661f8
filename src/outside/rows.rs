//! Feature rows for a bot in another process: what it may ask for, and what it gets with a turn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::Host;
use crate::error::{Result, require};
use crate::features::{Definitions, Encoder, Extras, FeatureSide, PythonFile, is_python, sets};
use crate::game::position::Side;
use crate::game::{Move, Turn};
use crate::input::echo;
use crate::random::GameRng;
use crate::tables::Column;
use crate::tables::sparse::dense;

/// The `feature_rows` of a bot's answer to the greeting.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RowRequest {
    /// Sets and features, as `--features` takes them.
    pub features: Option<String>,
    /// Instead, the names of the columns in their order.
    pub columns: Option<Vec<String>>,
    pub feature_file: Option<String>,
    pub sampled_world: bool,
    pub side: Option<FeatureSide>,
}

impl RowRequest {
    pub fn encoder(&self, resources: &dyn Host) -> Result<Encoder> {
        let extras =
            extras(self.feature_file.as_deref(), self.sampled_world, self.side, resources)?;
        require!(
            self.features.is_some() != self.columns.is_some(),
            "give either `features` or `columns`"
        );
        match &self.columns {
            Some(columns) => encoder_of_columns(columns, &extras, self.side),
            None => {
                encoder_of_list(self.features.as_deref().unwrap_or_default(), &extras, self.side)
            }
        }
    }
}

/// The user's own features, and how all features are taken.
pub fn extras(
    feature_file: Option<&str>,
    sampled_world: bool,
    side: Option<FeatureSide>,
    resources: &dyn Host,
) -> Result<Extras> {
    let mut extras = Extras { sampled_world, side: side.unwrap_or_default(), ..Extras::default() };
    let Some(file) = feature_file else { return Ok(extras) };
    let path = resources.locate(file);
    if is_python(&path) {
        // No model of ours stores these functions, so their fingerprint is compared with none.
        let digest_of = |bytes: &[u8]| xxh3_64(bytes).to_string();
        extras.python = Some(PythonFile::load(&path, digest_of, |text| resources.warn(text))?);
        resources.depends_on(&path);
    } else {
        extras.definitions = Definitions::parse(&resources.text(file)?, file)?.stored().to_vec();
    }
    Ok(extras)
}

/// A list does not tell the side, so that must be stated wherever it matters.
pub fn encoder_of_list(
    list: &str,
    extras: &Extras,
    stated: Option<FeatureSide>,
) -> Result<Encoder> {
    require!(
        !sets::is_ranked(list, extras),
        "`{}` depends on a ranking, which may have changed; list its features instead",
        echo(list)
    );
    let encoder = sets::encoder(list, extras, &|| Ok(Vec::new()))?;
    require!(
        stated.is_some() || !encoder.depends_on_side(),
        "`{}` does not tell from whose side its columns are taken. Give the table's --side as \
         `side`: mover, which is the default of `schnap dataset`, or paper",
        echo(list)
    );
    Ok(encoder)
}

/// The names tell the side. If the user has stated one, it must be that.
pub fn encoder_of_columns(
    names: &[String],
    extras: &Extras,
    stated: Option<FeatureSide>,
) -> Result<Encoder> {
    for name in names {
        require!(
            !["game", "won"].contains(&name.as_str()),
            "the column `{name}` is no feature, and is unknown during a game; train on the table \
             without `game` and `won`"
        );
    }
    let columns: Vec<Column> = names.iter().map(Column::numeric).collect();
    let encoder = Encoder::of_columns(&columns, extras).or_else(|error| {
        // The names of the mover's side have an ending, so those without one are the paper's.
        let on_paper = Extras { side: FeatureSide::Paper, ..extras.clone() };
        Encoder::of_columns(&columns, &on_paper).map_err(|_| error)
    })?;
    require!(
        stated.is_none_or(|side| side == encoder.side()),
        "the columns are those of {}; leave `side` out",
        encoder.side().in_words()
    );
    require!(
        stated.is_some() || encoder.has_two_sides() || !encoder.depends_on_side(),
        "a feature uses `sign`, and the columns do not tell their side. Give the table's --side as \
         `side`"
    );
    Ok(encoder)
}

/// A cell. A whole number is written without a point, as in a table.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i32;
        if f64::from(whole) == self.0 {
            serializer.serialize_i32(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// The fields that join a `move` message.
#[derive(Serialize)]
pub struct MoveRows<'a> {
    columns: &'a [String],
    /// One for each legal move.
    rows: Vec<Vec<Number>>,
    /// The player who has won if such a row is labelled 1.
    won_by: Side,
    /// The legal moves that these columns can tell apart. Of equal ones, `ml:` plays the first.
    expressible: Vec<Move>,
    /// The winner after each move whose row shows a finished deal, which no table does.
    decided: BTreeMap<String, Side>,
}

impl<'a> MoveRows<'a> {
    /// The rows that `ml:` would rate in this turn.
    pub fn of(turn: &Turn, encoder: &'a Encoder, rng: &mut GameRng) -> Result<Self> {
        encoder.require_history(&turn.view())?;
        let view = encoder.outlook(&turn.view(), rng);
        let side = |seat| if seat == view.seat() { Side::Me } else { Side::Opponent };

        let mut rows = Vec::new();
        let mut decided = BTreeMap::new();
        let mut cells = Vec::new();
        for action in turn.legal_moves().iter() {
            if encoder.is_positional() {
                let after = view.after(action);
                encoder.encode_position(&after, &mut cells)?;
                if let Some(outcome) = after.outcome() {
                    decided.insert(action.to_string(), side(outcome.winner));
                }
            } else {
                encoder.encode(&view, action, &mut cells)?;
            }
            rows.push(dense(&cells, encoder.columns().len()).into_iter().map(Number).collect());
        }

        Ok(Self {
            columns: encoder.columns(),
            rows,
            won_by: side(encoder.layout().labelled_seat(view.seat())),
            expressible: encoder.candidates(turn.legal_moves()).collect(),
            decided,
        })
    }
}
