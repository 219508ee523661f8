//! `schnap features`

use serde_json::json;

use super::output::Output;
use crate::error::Result;
use crate::features::expression::{FUNCTIONS, vocabulary::WORDS};
use crate::features::{Encoder, catalogue, sets};
use crate::report::sheet::{Cell, Sheet, row};

pub fn run(output: &Output) -> Result<()> {
    let (mut set_rows, mut set_values) = (Vec::new(), Vec::new());
    for set in sets::FIXED {
        let encoder = Encoder::of_list(set.name)?;
        set_rows.push(row![set.name, encoder.columns().len(), set.meaning]);
        set_values.push(json!({ "name": set.name, "meaning": set.meaning, "features": encoder.features(), "columns": encoder.columns().len() }));
    }
    for (name, meaning) in
        sets::RANKED.into_iter().chain([(sets::OWN, "the features in your --feature-file")])
    {
        set_rows.push(row![name, Cell::Empty, meaning]);
        set_values.push(json!({ "name": name, "meaning": meaning }));
    }
    let features = catalogue()
        .map(|feature| json!({ "name": feature.name, "meaning": feature.meaning, "columns": feature.columns() }));
    let words: Vec<_> =
        WORDS.iter().map(|word| json!({ "name": word.name, "meaning": word.about })).collect();
    output.result(&json!({ "words": words, "features": features.collect::<Vec<_>>(), "sets": set_values }), || {
        let rows = catalogue().map(|feature| row![feature.name, feature.columns().len(), feature.meaning]);
        format!(
            "{}\n\"The hand\" is the cards of the player to move, as far as the observer knows them.\n\n{}\n\
             --features takes sets and features, comma-separated: control,p1_near66\n\n\
             A --feature-file has lines such as `trump_aces = count(hand & trumps & aces)`, over cards (AH) and these words:\n\n{}\n\
             Functions: {}\n",
            Sheet::new(["feature", "columns", "meaning"], rows),
            Sheet::new(["set", "columns", "meaning"], set_rows),
            Sheet::new(["word", "meaning"], WORDS.iter().map(|word| row![word.name, word.about])),
            FUNCTIONS.map(|(_, usage)| usage).join(", "),
        )
    })
}
