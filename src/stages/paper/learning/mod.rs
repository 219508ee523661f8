//! Rankings, generations and models as chapters of a paper.

mod learner;
mod models;
mod rankings;

use serde_json::Value;

pub use self::models::{NamedModel, about_models, generations, models};
pub use self::rankings::{ranking, read_ranking};
use super::words::{list, program, thousands};
use crate::store::document::Provenance;

/// More features than these are counted, not named.
const MOST_NAMED: usize = 12;

/// A stored setting as it reads in a sentence.
fn shown(setting: &Value) -> String {
    match setting {
        Value::String(text) => text.clone(),
        Value::Array(items) => list(items.iter().map(shown)),
        other => other.as_u64().map_or_else(|| other.to_string(), thousands),
    }
}

/// `2,000 games of rdeep against itself under the vu2019 rules`
fn games_of(dataset: &Value) -> String {
    let opponent = dataset["opponent"].as_str().unwrap_or("itself");
    let is_of_the_mover = dataset["extras"]["side"] == "mover";
    let side = if is_of_the_mover { ", as seen by the player who had just moved" } else { "" };
    format!(
        "{} games of {} against {opponent} under the {} rules{side}",
        shown(&dataset["games"]),
        shown(&dataset["teacher"]),
        shown(&dataset["rules"])
    )
}

fn origin(provenance: &Provenance) -> String {
    format!("({}, seed {})", program(&provenance.build), provenance.seed)
}
