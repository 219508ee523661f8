//! Games and feature rows from other engines.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, reference};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_game(file: &str) -> Value {
    lines(&std::fs::read_to_string(reference(file)).unwrap()).remove(0)
}

#[test]
fn bare_moves_are_completed_to_what_the_other_engines_recorded() {
    let sandbox = Sandbox::new();
    for (file, flags) in
        [("vu2019.jsonl", "--values"), ("vu2023.jsonl", ""), ("standard.jsonl", "")]
    {
        let games = lines(&std::fs::read_to_string(reference(file)).unwrap());
        let bare = games.iter().map(|game| {
            let steps: Value = game["steps"]
                .as_array()
                .unwrap()
                .iter()
                .map(|step| json!({ "move": step["move"] }))
                .collect();
            let fields = ["rules", "hands", "stock", "leader"]
                .into_iter()
                .map(|field| (field, game[field].clone()));
            format!("{}\n", fields.chain([("steps", steps)]).collect::<Value>())
        });
        sandbox.write("bare.jsonl", bare.collect::<String>());
        let completed = lines(&sandbox.ok(&format!("replay bare.jsonl --json {flags}")).stdout);
        assert_eq!(completed.len(), games.len());
        for (ours, theirs) in completed.iter().zip(&games) {
            for (field, value) in theirs.as_object().unwrap() {
                assert_eq!(&ours[field], value, "{file}: {field}");
            }
        }
    }
}

#[test]
fn feature_rows_match() {
    for (file, set) in [("vu2019-features.jsonl", "all"), ("vu2023-features.jsonl", "state-action")]
    {
        Sandbox::new().ok(&format!("replay '{}' --features {set} --side paper", reference(file)));
    }
}

#[test]
fn a_changed_field_fails_the_replay_and_is_named() {
    let sandbox = Sandbox::new();
    let last = first_game("vu2019.jsonl")["steps"].as_array().unwrap().len() - 1;
    for (file, pointer, value, expected) in [
        ("vu2019.jsonl", "/steps/1/points/0".into(), json!(99), "line 1: step 2: `points` differs"),
        ("vu2019.jsonl", "/steps/0/legal".into(), json!(["close"]), "step 1: `legal` differs"),
        ("vu2019.jsonl", "/steps/0/move".into(), json!("close"), "step 1: close is not legal"),
        ("vu2019.jsonl", format!("/steps/{last}/values"), json!({ "AC": 7 }), "`values` differs"),
        ("vu2019.jsonl", "/game_points".into(), json!(7), "`game_points` differs"),
        (
            "vu2019-features.jsonl",
            "/steps/2/features/1".into(),
            json!(0.123),
            "step 3: `features: cheap_cards` differs",
        ),
    ] {
        let mut game = first_game(file);
        *game.pointer_mut(&pointer).unwrap() = value;
        sandbox.write("changed.jsonl", game.to_string());
        sandbox.fails(1, "replay changed.jsonl --features all --side paper", expected);
    }
}

#[test]
fn an_indented_record_is_shown_trick_by_trick() {
    let sandbox = Sandbox::new();
    sandbox
        .write("game.json", serde_json::to_string_pretty(&first_game("standard.jsonl")).unwrap());
    let shown = sandbox.ok("replay game.json --game 1").stdout;
    assert!(
        shown.contains("exchange, QS")
            && shown.contains("seat 0 wins 3 game points by reaching 66."),
        "{shown}"
    );
}

#[test]
fn records_read_alike_as_a_list_in_utf16_and_with_whole_numbers_as_floats() {
    let sandbox = Sandbox::new();
    let game = first_game("vu2023.jsonl");
    sandbox.write("plain.jsonl", game.to_string());
    let saved = serde_json::to_string_pretty(&[&game])
        .unwrap()
        .replace("\"seat\": 0", "\"Seat\": 0.0")
        .replace('\n', "\r\n");
    sandbox.write(
        "saved.json",
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(sandbox.json("replay saved.json"), sandbox.json("replay plain.jsonl"));
}
