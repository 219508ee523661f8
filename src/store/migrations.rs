//! Turns the files of versions 1 and 2 into what today's records read. Nothing is guessed: what a
//! file did not record stays absent.
//!
//! A damaged file passes through unchanged, and is then refused by its record.

use serde_json::{Map, Value, json};

use super::{DocumentKind, MODEL, PROGRESS, RANKING, STUDY, TIMING, TOURNAMENT};

type Fields = Map<String, Value>;

pub fn bring_up_to_date(kind: DocumentKind, file: &mut Fields) {
    match kind {
        MODEL => model(file),
        PROGRESS => progress(file),
        RANKING => ranking(file),
        STUDY | TIMING => study(file),
        TOURNAMENT => tournament(file),
        _ => {}
    }
}

/// The objects in a field that is a list of them, or is one itself.
fn each<'a>(fields: &'a mut Fields, key: &str) -> Vec<&'a mut Fields> {
    match fields.get_mut(key) {
        Some(Value::Array(items)) => items.iter_mut().filter_map(Value::as_object_mut).collect(),
        other => other.and_then(Value::as_object_mut).into_iter().collect(),
    }
}

/// `training` had the fields of every kind side by side, with zeros for a fit that did not happen.
fn model(file: &mut Fields) {
    let settings = file.get("settings").cloned().unwrap_or_default();
    let Some(Value::Object(mut flat)) = file.remove("training") else { return };
    let kinds = [
        ("strength", "self_play"),
        ("agreement", "imitated"),
        ("fitness", "evolved"),
        ("exploitation", "response"),
    ];
    for (field, kind) in kinds {
        if let Some(found) = flat.remove(field).filter(|found| !found.is_null()) {
            file.insert("training".into(), json!({ kind: found }));
            return;
        }
    }

    // Whether a user's table had groups was not recorded.
    if settings["learner"]["split"] == "row" {
        flat.insert("split".into(), json!({ "unit": "rows" }));
    } else if settings.get("dataset").or(settings.get("datasets")).is_some() {
        flat.insert("split".into(), json!({ "unit": "games" }));
    }
    file.insert("training".into(), json!({ "fitted": flat }));
}

/// There was one method and one side at first.
fn ranking(file: &mut Fields) {
    file.entry("method").or_insert(json!("rfe"));
    file.entry("side").or_insert(json!("paper"));
}

/// A model was known only by its digest.
fn models(file: &Fields) -> Value {
    let inputs = file.get("inputs").and_then(Value::as_object).into_iter().flatten();
    inputs
        .filter_map(|(input, digest)| {
            Some(json!({ "name": input.strip_prefix("model ")?, "digest": digest }))
        })
        .collect()
}

/// The `p_value` of a difference was the corrected one.
fn difference(gap: &mut Fields) {
    if let Some(plain) = gap.remove("p_uncorrected")
        && let Some(corrected) = gap.insert("p_value".into(), plain)
    {
        gap.insert("p_holm".into(), corrected);
    }
    for key in ["adjusted", "by_opponent"] {
        each(gap, key).into_iter().for_each(difference);
    }
}

/// Effects were not corrected. Reading the tournament judges it anew, which fills these in.
fn effect(tests: &mut Fields) {
    tests.insert("p_holm".into(), json!(1));
    for key in ["adjusted", "trend"] {
        each(tests, key).into_iter().for_each(effect);
    }
}

fn tournament(file: &mut Fields) {
    file.insert("models".into(), models(file));
    each(file, "differences").into_iter().for_each(difference);
    each(file, "effects").into_iter().for_each(effect);
}

/// A shard had only the first three or five of today's six files.
fn progress(file: &mut Fields) {
    let pad = |list: Option<&mut Value>, blank: Value| {
        if let Some(Value::Array(list)) = list
            && (3..6).contains(&list.len())
        {
            list.resize(6, blank);
        }
    };
    pad(file.get_mut("digests"), Value::Null);
    for part in each(file, "parts") {
        pad(part.get_mut("bytes"), json!(0));
    }
    let models = models(file);
    for list in each(file, "draw") {
        list.insert("models".into(), models.clone());
    }
}

/// A study had only its figures, which are named `step/measure` or `step/item/measure`.
fn study(file: &mut Fields) {
    let figures = file.get("figures").cloned().unwrap_or_default();
    let mut steps = Vec::new();
    for (name, figure) in each(file, "figures").into_iter().flatten() {
        let Some((figure, (step, rest))) = figure.as_object_mut().zip(name.split_once('/')) else {
            continue;
        };
        let forfeits = figures[format!("{step}/forfeits")]["value"].as_f64().unwrap_or_default();
        let step = json!({ "name": step, "made": "figures", "forfeits": forfeits as u64 });
        if !steps.contains(&step) {
            steps.push(step);
        }
        let measure = rest.rsplit('/').next().unwrap_or_default().trim_start_matches("adjusted_");
        if matches!(measure, "difference" | "trend" | "gain" | "loss") {
            figure.insert("is_difference".into(), json!(true));
        }
    }
    file.insert("steps".into(), steps.into());
}
