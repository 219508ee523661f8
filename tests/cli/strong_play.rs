//! Self-play, the search bots, analysis and playing by hand.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, reference};

#[test]
fn self_play_learns_and_gives_the_same_model_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let [one, three] = [1, 3].map(|threads| {
        sandbox.json(&format!(
            "selfplay --games 15000 --test-games 200 --threads {threads} --dir on{threads}"
        ))
    });
    assert!(one["curve"] == three["curve"] && sandbox.files("on1") == sandbox.files("on3"));
    let pairings = &sandbox
        .json("tournament --bots ml:selfplay,net:model=selfplay --against rand --dir on1")["pairings"];
    assert!(pairings[0]["ci95"][0].as_f64() > Some(0.75));
    assert_eq!(pairings[0]["wins"], pairings[1]["wins"]);
}

#[test]
fn search_bots_repeat_at_any_thread_count_and_close_the_stock() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots pimc:worlds=4,ismcts:iterations=60,net,expert:worlds=8 --against rand --rules standard --games 60";
    let summary = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(summary, sandbox.json(&format!("{command} --threads 3")));
    for bot in 0..4 {
        assert!(
            summary["pairings"][bot]["ci95"][0].as_f64() > Some(0.5)
                && summary["bots"][bot]["closings"].as_u64() > Some(0),
            "{bot}"
        );
    }
}

#[test]
fn the_built_in_network_beats_rdeep_under_every_rule_set() {
    for rules in ["vu2019", "vu2023", "standard"] {
        let pairing = &Sandbox::new()
            .json(&format!("tournament --bots net,rdeep --games 4000 --rules {rules}"))["pairings"]
            [0];
        assert!(pairing["ci95"][0].as_f64() > Some(0.68), "{rules}: {pairing}");
    }
}

#[test]
fn reference_endgames_have_their_values_and_the_expert_solves_them() {
    let Ok(problems) = std::fs::read_to_string(reference("endgames.jsonl")) else {
        return crate::sandbox::skipped("published endgames: no such file in SCHNAP_REFERENCE");
    };
    let sandbox = Sandbox::new();
    for problem in problems.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        sandbox.write("p.json", problem["position"].to_string());
        let found = sandbox.json("analyze p.json --bot expert");
        assert!(
            found["exact"] == true
                && found["best"] == problem["best"]
                && problem["best"].as_array().unwrap().contains(&found["choice"])
        );
        for valued in found["moves"].as_array().unwrap() {
            assert!(
                (valued["value"].as_f64().unwrap()
                    - problem["values"][valued["move"].as_str().unwrap()].as_f64().unwrap())
                .abs()
                    < 1e-5
            );
        }
    }
}

#[test]
fn a_recorded_game_loses_what_its_exact_values_say() {
    let sandbox = Sandbox::new();
    let games: Vec<Value> = std::fs::read_to_string(reference("vu2019.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let loss = |step: &Value| {
        Some(
            step["values"].as_object()?.values().filter_map(Value::as_i64).max()?
                - step["values"][step["move"].as_str()?].as_i64()?,
        )
    };
    let game = games
        .iter()
        .find(|game| game["steps"].as_array().unwrap().iter().any(|step| loss(step) > Some(0)))
        .unwrap();
    sandbox.write("g.jsonl", game.to_string());
    let review = sandbox.json("analyze g.jsonl --worlds 4");
    for (step, reviewed) in
        game["steps"].as_array().unwrap().iter().zip(review["steps"].as_array().unwrap())
    {
        assert!(loss(step).is_none_or(
            |loss| reviewed["loss"] == loss as f64 && reviewed["blunder"] == (loss > 0)
        ));
    }
}

#[test]
fn a_position_that_cannot_arise_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    let start = "analyze --worlds 2 --hand 'AH TH KC QC JD'";
    assert_eq!(sandbox.json(&format!("{start} --trump-card QH"))["exact"], false);
    for (flags, expected) in [
        ("--trump-card AH", "AH is in two places"),
        ("--trump-card QH --trump S", "must be of suit S"),
        ("--trump-card QH --stock-size 7", "holds 0, 2, 4"),
        ("--trump-card QH --stock-size 8", "14 cards are unseen"),
        ("--trump-card QH --points 13,0", "the tricks hold 0"),
        ("--trump-card QH --won 'AS JS/' --points 11,2", "no tricks of the cards played"),
        ("--trump-card QH --points 66,0", "the deal is over"),
        ("--trump-card QH --closed me", "cannot be closed under vu2019"),
    ] {
        sandbox.fails(2, &format!("{start} {flags}"), expected);
    }
    let mut position = json!({ "hand": ["AH", "TH", "KC", "QC", "JD"], "trump_card": "QH", "points": [13, 0],
        "unseen": ["AC", "TC", "JC", "AD", "TD", "KD", "QD", "KH", "JH", "TS", "KS", "QS"] });
    sandbox.write("p.json", position.to_string());
    sandbox.ok("train --features control --games 20 --epochs 1");
    sandbox.fails(2, "analyze p.json --bot ml:control", "needs to know who won which cards");
    position["history"] = json!({ "leader": "me", "trump_card": "QH", "moves": ["AS", "JS"] });
    sandbox.write("p.json", position.to_string());
    assert!(sandbox.json("analyze p.json --bot ml:control --worlds 2")["choice"].is_string());
}

#[test]
fn a_person_plays_a_match_that_is_saved_for_replay() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("play --bot bully --hints net --match --seed 3")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(format!("what?\nhint\ntricks\n{}", "1\n".repeat(200)).as_bytes())
        .unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        ["Hint: ", "You won none", "took the trick", "The match stands at", "schnap analyze"]
            .iter()
            .all(|text| shown.contains(text)),
        "{shown}"
    );
    assert!(sandbox.ok("replay results/local/games/1.jsonl --json").stdout.lines().count() >= 3);
    assert!(sandbox.json("play")["record"].as_str().unwrap().ends_with("2.jsonl"));
}
