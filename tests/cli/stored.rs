//! What earlier releases stored still opens. Add samples for a new version; never change the
//! old ones.

use crate::docs::{files_in, root};
use crate::sandbox::Sandbox;

fn with_version_1() -> Sandbox {
    with_samples("v1")
}

fn with_samples(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let samples = root().join("tests/fixtures/stored").join(version);
    for file in files_in(&samples) {
        let name = file.strip_prefix(&samples).unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(&file).unwrap());
    }
    sandbox
}

#[test]
fn stored_models_play_the_games_that_were_recorded_with_them() {
    let sandbox = with_version_1();
    let stored = sandbox.read_json("store/tournaments/models/summary.json");
    let bots: Vec<&str> = stored["settings"]["bots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|bot| bot.as_str().unwrap())
        .collect();
    let again = sandbox.json(&format!(
        "tournament --bots {} --against rule --games 20 --name again --dir store --rules vu2019",
        bots.join(",")
    ));
    assert!(bots.len() >= 8);
    // Version 1 stored an approximate p-value where there is now an exact one.
    for field in ["a", "b", "wins", "game_points", "deals_by_wins", "win_rate"] {
        for index in 0..bots.len() {
            assert_eq!(again["pairings"][index][field], stored["pairings"][index][field]);
        }
    }
}

#[test]
fn every_other_stored_format_opens() {
    let sandbox = with_version_1();
    assert_eq!(sandbox.json("report --dir store")["sections"].as_array().unwrap().len(), 8);
    assert!(sandbox.read("store/tables/models-bots.csv").contains("µs a move"));
    assert_eq!(
        sandbox.json("train --data table.csv --epochs 1")["rows"],
        sandbox.read_json("table.meta.json")["rows"]
    );
    sandbox.ok("tournament --bots ml:table,rand --games 2");
    assert_eq!(
        sandbox.json("dataset --features top1 --ranking ranking.json --games 1 --side paper")["columns"],
        1
    );
    assert_eq!(sandbox.json("merge halves --dir store")["pairings"][0]["games"], 4);
    assert_eq!(sandbox.ok("replay records.jsonl --json").stdout, sandbox.read("records.jsonl"));
    assert_eq!(sandbox.json("analyze position.json")["exact"], true);
    sandbox.ok("imitate --theory mine.rules --games 5");
    let check = "check study.toml --results accepted";
    sandbox.fails(1, check, "CHANGELOG.md");
    assert_eq!(sandbox.json(&format!("{check} --rules vu2019"))["moved"], serde_json::json!([]));
}

#[test]
fn what_was_stored_from_the_movers_side_keeps_its_meaning() {
    let sandbox = with_samples("v2");
    let played = sandbox.json("tournament --bots ml:model.json,rule --games 200 --rules vu2019");
    assert_eq!(played["pairings"][0]["game_points"], serde_json::json!([120, 200]));

    let recipe =
        "--side mover --feature-file mine.features --teacher rand --games 2 --rules vu2019";
    sandbox.ok(&format!("dataset --features top4 --ranking ranking.json {recipe} --out again.csv"));
    assert_eq!(sandbox.read("again.csv"), sandbox.read("table.csv"));
    assert_eq!(sandbox.json("train --data table.csv --epochs 1 --test-games 2")["side"], "mover");
}

#[test]
fn what_version_3_stored_opens() {
    let sandbox = with_samples("v3");
    let stored = sandbox.read_json("store/tournaments/models/summary.json");
    let bots = "ml:mlp,ml:selfplay,ml:gen-1,ml:copy,ml:sampled";
    let again = sandbox.json(&format!(
        "tournament --bots {bots} --against rule --games 20 --name again --dir store"
    ));
    assert_eq!(again["pairings"], stored["pairings"]);

    sandbox.ok("report --dir store");
    sandbox.ok("report --dir store --paper lncs");
    assert_eq!(sandbox.json("train --data table.csv --epochs 1 --test-games 2")["side"], "mover");
    assert_eq!(
        sandbox.json("dataset --features top1 --ranking ranking.json --games 1")["columns"],
        1
    );
    assert_eq!(sandbox.json("merge halves --dir store")["pairings"][0]["games"], 4);
    assert_eq!(sandbox.json("check study.toml --results accepted")["moved"], serde_json::json!([]));
}
