//! `schnap features`

use serde_json::{Value, json};

use super::output::Printer;
use crate::error::Result;
use crate::features::expression::{FUNCTIONS, vocabulary::WORDS};
use crate::features::{Encoder, catalogue, sets};
use crate::report::sheet::{Sheet, row};

/// A set of features, as it is listed.
struct ListedSet {
    name: &'static str,
    meaning: &'static str,
    /// Only a fixed set has one; the others depend on a ranking or a file.
    encoder: Option<Encoder>,
}

fn listed_sets() -> Result<Vec<ListedSet>> {
    let mut listed = Vec::new();
    for set in sets::FIXED {
        let encoder = Some(Encoder::of_list(set.name)?);
        listed.push(ListedSet { name: set.name, meaning: set.meaning, encoder });
    }
    for (name, meaning) in sets::RANKED {
        listed.push(ListedSet { name, meaning, encoder: None });
    }
    let meaning = "the features in your --feature-file";
    listed.push(ListedSet { name: sets::OWN, meaning, encoder: None });
    Ok(listed)
}

fn as_json(listed: &[ListedSet]) -> Value {
    let words: Vec<Value> =
        WORDS.iter().map(|word| json!({ "name": word.name, "meaning": word.about })).collect();

    let mut features = Vec::new();
    for feature in catalogue() {
        let columns = feature.columns();
        features
            .push(json!({ "name": feature.name, "meaning": feature.meaning, "columns": columns }));
    }

    let mut sets = Vec::new();
    for set in listed {
        let mut value = json!({ "name": set.name, "meaning": set.meaning });
        if let Some(encoder) = &set.encoder {
            value["features"] = json!(encoder.features());
            value["columns"] = json!(encoder.columns().len());
        }
        sets.push(value);
    }
    json!({ "words": words, "features": features, "sets": sets })
}

fn readable(listed: &[ListedSet]) -> String {
    let features =
        catalogue().map(|feature| row![feature.name, feature.columns().len(), feature.meaning]);
    let sets = listed.iter().map(|set| {
        let columns = set.encoder.as_ref().map(|encoder| encoder.columns().len());
        row![set.name, columns, set.meaning]
    });
    let words = WORDS.iter().map(|word| row![word.name, word.about]);

    format!(
        "{features}\n\
         \"The hand\" is the cards of the player to move, as far as the observer knows them.\n\n\
         {sets}\n\
         --features takes sets and features, comma-separated: control,p1_near66\n\n\
         A --feature-file has lines such as `trump_aces = count(hand & trumps & aces)`, \
         over cards (AH) and these words:\n\n\
         {words}\n\
         Functions: {functions}\n\n\
         With the Python package, it may be a .py file of functions that take (view) or \
         (view, move).\n",
        features = Sheet::new(["feature", "columns", "meaning"], features),
        sets = Sheet::new(["set", "columns", "meaning"], sets),
        words = Sheet::new(["word", "meaning"], words),
        functions = FUNCTIONS.map(|(_, usage)| usage).join(", "),
    )
}

pub fn run(output: &Printer) -> Result<()> {
    let listed = listed_sets()?;
    output.result(&as_json(&listed), || readable(&listed))
}
