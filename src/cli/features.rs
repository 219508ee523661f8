//! `schnap features`

use serde_json::{Value, json};

use super::output::Printer;
use crate::error::Result;
use crate::features::expression::vocabulary;
use crate::features::{Encoder, FUNCTIONS, FeatureSide, catalogue, sets};
use crate::render::{Sheet, row};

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
    let words: Vec<Value> = vocabulary::words()
        .map(|word| json!({ "name": word.name, "meaning": word.about }))
        .collect();

    let mut features = Vec::new();
    for feature in catalogue() {
        features.push(json!({
            "name": feature.name,
            "meaning": feature.meaning,
            "columns": feature.columns(FeatureSide::Paper),
            "mover_columns": feature.columns(FeatureSide::Mover),
        }));
    }

    let mut functions = Vec::new();
    for function in FUNCTIONS {
        let usage = function.usage();
        functions.push(json!({ "name": function.name, "usage": usage, "meaning": function.about }));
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
    json!({ "words": words, "features": features, "sets": sets, "functions": functions })
}

fn readable(listed: &[ListedSet]) -> String {
    let features = catalogue().map(|feature| {
        row![feature.name, feature.columns(FeatureSide::Paper).len(), feature.meaning]
    });
    let sets = listed.iter().map(|set| {
        let columns = set.encoder.as_ref().map(|encoder| encoder.columns().len());
        row![set.name, columns, set.meaning]
    });
    let words = vocabulary::words().map(|word| row![word.name, word.about]);
    let functions = FUNCTIONS.iter().map(|function| row![function.usage(), function.about]);

    format!(
        "{features}\nThe first twenty are taken from one of two sides:\n  --side mover  The hand \
         and p1 are the player who has just moved, and suit 0 is trumps (the default).\n  --side \
         paper  The hand is that of the player to move, and p1 is seat 0.\n\n{sets}\n--features \
         takes sets and features, comma-separated: control,p1_near66\n\nA --feature-file has \
         lines such as `trump_aces = count(hand & trumps & aces)`, over cards (AH) and these \
         words:\n\n{words}\n{functions}\nA line whose name starts with _ is a helper for later \
         lines, and no column.\nWith the Python package, it may be a .py file of functions that \
         take (view) or (view, move).\n",
        features = Sheet::new(["feature", "columns", "meaning"], features),
        sets = Sheet::new(["set", "columns", "meaning"], sets),
        words = Sheet::new(["word", "meaning"], words),
        functions = Sheet::new(["function", "gives"], functions),
    )
}

pub fn run(output: &Printer) -> Result<()> {
    let listed = listed_sets()?;
    output.result(&as_json(&listed), || readable(&listed))
}
