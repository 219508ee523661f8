//! `exec:` bots, and each way in which they can fail.

use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Sandbox, eventually};

fn with_mock() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", include_str!("../fixtures/bots/mock.sh"));
    sandbox
}

/// Whether every process that the mock noted has ended. One that nobody has collected yet counts as ended.
fn all_are_gone(sandbox: &Sandbox) -> bool {
    sandbox.read("pids").lines().all(|pid| {
        let state = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        state.is_empty() || state.contains(") Z ")
    })
}

#[test]
fn a_sound_bot_keeps_one_process_for_each_seat_and_works_everywhere() {
    let sandbox = with_mock();
    let pairing = &sandbox
        .json("tournament --bots 'exec:sh mock.sh,exec:sh mock.sh' --games 60 --threads 1 --rules standard")["pairings"]
        [0];
    assert!(
        pairing["wins"][0] == 30
            && pairing["forfeits"][0] == 0
            && sandbox.read("pids").lines().count() == 2
    );
    assert_eq!(sandbox.json("bots --check 'exec:sh mock.sh'")["repeats"], true);

    let dataset = "dataset --teacher 'exec:sh mock.sh' --games 10 --out t.csv";
    sandbox.ok(dataset);
    assert!(!sandbox.ok(dataset).stderr.contains("reused"));
    let before = sandbox.read_json("t.meta.json");
    sandbox.write("mock.sh", sandbox.read("mock.sh") + "# changed");
    sandbox.ok(dataset);
    assert_ne!(sandbox.read_json("t.meta.json")["inputs"], before["inputs"]);
}

#[test]
fn each_fault_forfeits_that_game_with_its_reason_and_the_bot_restarts() {
    for (fault, reason, move_time) in [
        ("crash", "exit status: 3", 30.0),
        ("illegal", "illegal move close", 30.0),
        ("garbage", "`thinking...`, which is not a JSON object", 30.0),
        ("endless", "without ending the line", 30.0),
        ("stall", "did not answer within", 0.3),
        ("flood", "did not answer within", 0.3),
    ] {
        let sandbox = with_mock();
        let run = sandbox.ok(&format!(
            "tournament --bots 'exec:sh mock.sh {fault},rand' --games 8 --name t --move-time {move_time}"
        ));
        let pairing = &sandbox.read_json("results/local/tournaments/t/summary.json")["pairings"][0];
        let kept: Vec<Value> = sandbox
            .read("results/local/tournaments/t/forfeits.jsonl")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert!(
            run.stdout.contains("WARNING")
                && run.stderr.contains(reason)
                && (1..8).contains(&kept.len())
                && pairing["forfeits"][0] == kept.len(),
            "{fault}: {pairing}"
        );
        for record in kept {
            let says =
                |field: &str, text: &str| record["forfeit"][field].as_str().unwrap().contains(text);
            assert!(
                record["game_points"] == 3
                    && says("reason", reason)
                    && says("stderr", "last words"),
                "{fault}: {}",
                record["forfeit"]
            );
        }
        sandbox.ok("replay results/local/tournaments/t/forfeits.jsonl");
        eventually(|| all_are_gone(&sandbox));
    }
}

#[test]
fn a_crash_after_the_last_trick_is_found_too() {
    let run = with_mock().run("bots --check 'exec:sh mock.sh sulk'");
    assert!(run.code == Some(1) && run.stdout.contains("| last words"), "{}", run.stdout);
}

#[test]
fn a_bot_that_cannot_start_is_an_error_without_results() {
    let sandbox = with_mock();
    for (bot, expected) in [
        ("exec:./absent", "cannot run"),
        ("exec:sh mock.sh mute", "ended without an answer"),
        ("exec:echo {}", "answer the greeting"),
    ] {
        sandbox.fails(2, &format!("tournament --bots '{bot},rand'"), expected);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn no_child_outlives_a_killed_runner() {
    let sandbox = with_mock();
    let mut runner = sandbox
        .command("tournament --bots 'exec:sh mock.sh stall,rand' --move-time 999 --threads 1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| sandbox.path("pids").exists() && sandbox.read("pids").lines().count() == 2);
    runner.kill().unwrap();
    runner.wait().unwrap();
    eventually(|| all_are_gone(&sandbox));
}

#[test]
fn a_study_tells_of_forfeits_before_its_claims() {
    let sandbox = with_mock();
    sandbox.write(
        "s.toml",
        "[tournament.t]\nbots = \"exec:sh mock.sh illegal\"\nagainst = \"rand\"\ngames = 8",
    );
    assert!(sandbox.ok("run s.toml").stdout.contains("forfeited in the tournament `t`"));
}
