//! Tournaments and their files.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn two_copies_of_a_deterministic_bot_score_exactly_half() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features control --games 30 --epochs 1");
    for bots in [
        "bully,bully",
        "ml:control,ml:control",
        "alphabeta,alphabeta --phase-two",
        "bully,bully --matches",
    ] {
        let pairing = &sandbox
            .json(&format!("tournament --games 300 --rules vu2019 --bots {bots}"))["pairings"][0];
        assert_eq!(
            (&pairing["wins"], &pairing["p_value"], &pairing["verdict"]),
            (&json!([150, 150]), &json!(1.0), &json!("no clear difference"))
        );
    }
}

#[test]
fn the_rows_add_up_to_the_summary_and_names_stay_text() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(
        r#"tournament --bots 'rand:name="=1+1, or so",bully' --against rdeep --games 60 --name t"#,
    );
    assert_eq!(summary, sandbox.read_json("results/local/tournaments/t/summary.json"));
    let mut reader =
        csv::Reader::from_path(sandbox.path("results/local/tournaments/t/games.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    assert_eq!((rows.len(), rows[0]["a"].as_str()), (120, "'=1+1, or so"));
    for (rows, pairing) in rows.chunks(60).zip(summary["pairings"].as_array().unwrap()) {
        assert_eq!(pairing["wins"][1], rows.iter().filter(|row| row["winner"] == "rdeep").count());
        assert_eq!(
            pairing["game_points"][0],
            rows.iter().map(|row| row["a_game_points"].parse::<u64>().unwrap()).sum::<u64>()
        );
    }
}

#[test]
fn recorded_matches_replay_and_end_at_seven_with_the_lead_alternating() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,rdeep --games 6 --matches --phase-two --record --name t");
    let replayed = sandbox.ok("replay results/local/tournaments/t/records.jsonl --json").stdout;
    assert_eq!(replayed, sandbox.read("results/local/tournaments/t/records.jsonl"));
    let deals: Vec<Value> =
        replayed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let matches: Vec<&[Value]> =
        deals.chunk_by(|_, next| next["match_score"] != json!([0, 0])).collect();
    assert_eq!(matches.len(), 6);
    for deals in matches {
        assert!(deals.windows(2).all(|pair| pair[0]["leader"] != pair[1]["leader"]));
        let last = deals.last().unwrap();
        let before =
            last["match_score"][last["winner"].as_u64().unwrap() as usize].as_u64().unwrap();
        assert!(before < 7 && before + last["game_points"].as_u64().unwrap() >= 7);
    }
}

#[test]
fn a_replaced_tournament_is_kept_unless_it_is_the_same() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rand,bully --games 10 --name t";
    sandbox.ok(command);
    let first = sandbox.files("results/local/tournaments/t");
    assert_eq!(sandbox.ok(command).stderr, "");
    assert!(sandbox.ok(&format!("{command} --seed 2")).stderr.contains("backup"));
    assert!(sandbox.files("results/local/backups/1/tournaments/t") == first);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("tournament --games 2")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_sequential_test_accepts_rejects_or_runs_out_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rdeep,rand,bully --against bully --games 60 --sprt 0.5,0.7";
    let summary = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(summary, sandbox.json(&format!("{command} --threads 3")));
    assert!(
        summary["pairings"][0]["sprt"]["decision"] == "accepted"
            && summary["pairings"][0]["games"].as_u64() < Some(60)
    );
    assert_eq!(summary["pairings"][2]["sprt"]["decision"], "rejected");
    let short = sandbox.json("tournament --bots rand,rand --games 10 --sprt");
    assert_eq!(short["pairings"][0]["sprt"]["decision"], "inconclusive");
}

#[test]
fn a_sweep_plays_its_grid_and_a_gate_sets_the_exit_code() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(
        "tournament --bots rdeep --against rand --sweep samples=1,2 --sweep depth=1..3 --games 10",
    );
    assert_eq!(
        (summary["pairings"].as_array().unwrap().len(), &summary["pairings"][5]["a"]),
        (6, &json!("rdeep:samples=2:depth=3"))
    );
    sandbox.fails(
        2,
        "tournament --bots rdeep --against rand --sweep sample=1,2",
        "did you mean `samples`?",
    );
    sandbox.ok("tournament --bots rdeep,rand --games 200 --min-win-rate 0.7");
    sandbox.fails(
        1,
        "tournament --bots rand,rdeep --games 200 --min-win-rate 0.7",
        "below the --min-win-rate",
    );
}

#[test]
fn an_option_without_effect_is_named_once_and_a_default_never() {
    let sandbox = Sandbox::new();
    for (arguments, key) in [
        ("rand:close=yes,rand:close=no", "close"),
        ("rand,rand+net:close=no --rules standard", "close"),
        ("rand,alphabeta:heuristic=hand", "heuristic"),
        ("rand,alphabeta:depth=10:heuristic=hand", "heuristic"),
        ("rand,minimax:2+rand", "depth"),
        ("rand,rand+expert:infer=no", "infer"),
        ("rand,rand+pimc:worlds=2", "worlds"),
    ] {
        let notes = sandbox.ok(&format!("tournament --games 2 -q --bots {arguments}")).stderr;
        assert_eq!(notes.matches(&format!("`{key}` has no effect")).count(), 1, "{arguments}");
    }
    let bots = "rand:close=yes,net,alphabeta:depth=9:heuristic=hand,rand+pimc:worlds=2";
    let run = sandbox.ok(&format!("tournament --games 2 -q --rules standard --bots {bots}"));
    assert_eq!(run.stderr, "");
}

#[test]
fn an_edited_summary_or_shard_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rdeep:name=r --against rdeep --sweep samples=1,2 \
                   --sweep against.depth=1,2 --games 8 --name s";
    sandbox.ok(command);
    sandbox.ok("report s");
    let path = "results/local/tournaments/s/summary.json";
    let mut summary = sandbox.read_json(path);
    summary["sweep"][1]["values"] = json!([]);
    sandbox.write(path, summary.to_string());
    sandbox.fails(2, "report s", "summary.json is damaged");

    sandbox.ok(&format!("{command} --shard 1/1"));
    let path = "results/local/shards/s/1-of-1/progress.json";
    let mut progress = sandbox.read_json(path);
    progress["parts"][0]["tally"]["pairs"] = json!([9, 0, 0]);
    sandbox.write(path, progress.to_string());
    sandbox.fails(2, "merge results/local/shards/s/1-of-1", "progress.json is damaged");
}
