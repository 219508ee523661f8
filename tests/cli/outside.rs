//! `exec:` bots, and each way in which they can fail.

use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Sandbox, eventually};

fn with_mock() -> Sandbox {
    Sandbox::new().with_mock()
}

/// Whether every process that the mock noted has ended, and so has let go of its lock.
pub fn all_are_gone(sandbox: &Sandbox) -> bool {
    sandbox.read("pids").lines().all(|pid| {
        let file = std::fs::File::open(sandbox.path(&format!("{pid}.alive"))).unwrap();
        file.try_lock().is_ok()
    })
}

#[test]
fn a_sound_bot_keeps_one_process_for_each_seat_and_works_everywhere() {
    let sandbox = with_mock();
    let bots = "--bots 'exec:python3 mock.py,exec:python3 mock.py'";
    let summary =
        sandbox.json(&format!("tournament {bots} --games 60 --threads 1 --rules standard"));
    let pairing = &summary["pairings"][0];
    assert!(pairing["wins"][0] == 30 && pairing["forfeits"][0] == 0);
    assert_eq!(sandbox.read("pids").lines().count(), 4);
    assert_eq!(sandbox.json("bots --check 'exec:python3 mock.py'")["repeats"], true);

    let dataset = "dataset --teacher 'exec:python3 mock.py' --games 10 --out t.csv";
    sandbox.ok(dataset);
    assert!(!sandbox.ok(dataset).stderr.contains("reused"));
    let before = sandbox.read_json("t.meta.json");
    sandbox.write("mock.py", sandbox.read("mock.py") + "# changed");
    sandbox.ok(dataset);
    assert_ne!(sandbox.read_json("t.meta.json")["inputs"], before["inputs"]);
}

#[test]
fn each_fault_forfeits_that_game_with_its_reason_and_the_bot_restarts() {
    for (fault, reason, move_time) in [
        ("crash", ": 3)", 30.0),
        ("illegal", "illegal move close", 30.0),
        ("garbage", "`thinking...`, which is not a JSON object", 30.0),
        ("endless", "without ending the line", 30.0),
        ("stall", "did not answer within", 2.0),
        ("flood", "did not answer within", 2.0),
    ] {
        let sandbox = with_mock();
        let run = sandbox.run(&format!(
            "tournament --bots 'exec:python3 mock.py {fault},rand' --games 8 --name t -q \
             --move-time {move_time}"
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
        assert_eq!(run.code, Some(i32::from(kept.len() > 4)));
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
    let run = with_mock().run("bots --check 'exec:python3 mock.py sulk'");
    assert!(run.code == Some(1) && run.stdout.contains("| last words"), "{}", run.stdout);
}

#[test]
fn a_bot_that_cannot_start_is_an_error_without_results() {
    let sandbox = with_mock();
    for (bot, expected) in [
        ("exec:./absent", "cannot run"),
        ("exec:python3 mock.py mute", "ended without an answer"),
        ("exec:python3 mock.py rude", "answer the greeting"),
    ] {
        sandbox.fails(2, &format!("tournament --bots '{bot},rand'"), expected);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn no_child_outlives_a_killed_runner() {
    let sandbox = with_mock();
    let mut runner = sandbox
        .command("tournament --bots 'exec:python3 mock.py stall,rand' --move-time 999 --threads 1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| sandbox.path("pids").exists() && sandbox.read("pids").lines().count() >= 3);
    runner.kill().unwrap();
    runner.wait().unwrap();
    eventually(|| all_are_gone(&sandbox));
}

#[test]
fn a_study_tells_of_forfeits_before_its_claims() {
    let sandbox = with_mock();
    sandbox.write(
        "s.toml",
        "[tournament.t]\nbots = \"exec:python3 mock.py illegal\"\nagainst = \"rand\"\ngames = 8",
    );
    let run = sandbox.run("run s.toml");
    assert!(run.stdout.contains("forfeited in the tournament `t`"), "{}", run.stdout);
    assert_eq!(run.code, Some(1));
}

/// Plays the first or the last legal move, as `pick.py` says. Calls `after_deal` when a deal ends.
fn with_picker() -> Sandbox {
    const BOT: &str = r#"import json, sys
import pick
for line in sys.stdin:
    message = json.loads(line)
    answer = {"protocol": 1}
    if message["type"] == "move":
        answer = {"move": message["legal"][pick.PLACE]}
    elif message["type"] == "end":
        pick.after_deal()
        answer = {}
    print(json.dumps(answer), flush=True)
"#;
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", BOT);
    sandbox
}

const FIRST: &str = "0";
const LAST: &str = "-1";
const PICKER: &str = "tournament --bots 'exec:python3 -B bot.py log.txt,rand' --name t --threads 1";

fn set_helper(sandbox: &Sandbox, place: &str, after_deal: &str) {
    let helper = format!("import os, time\nPLACE = {place}\ndef after_deal(): {after_deal}\n");
    sandbox.write("pick.py", helper);
}

/// Python that adds a line to a file.
fn append_to(file: &str) -> String {
    format!("open('{file}', 'a').write('#\\n')")
}

#[test]
fn edited_code_stops_a_run_at_the_next_start_and_is_no_forfeit() {
    let later_pairing = format!("{PICKER} --bots bully --games 4");
    let restart = format!("{PICKER} --games 8");
    for (command, file, then) in [
        (&later_pairing, "bot.py", "pass"),
        (&later_pairing, "pick.py", "pass"),
        (&restart, "pick.py", "os._exit(1)"),
    ] {
        let sandbox = with_picker();
        set_helper(&sandbox, FIRST, &format!("{}; {then}", append_to(file)));
        sandbox.fails(2, command, &format!("{file} changed during the run"));
        assert!(!sandbox.path("results/local/tournaments/t").exists());
    }
}

#[test]
fn neither_written_data_nor_an_edit_after_the_last_start_stops_a_run() {
    let sandbox = with_picker();
    sandbox.write("log.txt", "");
    set_helper(&sandbox, FIRST, &append_to("log.txt"));
    sandbox.ok(&format!("{PICKER} --bots bully --games 4"));
    set_helper(&sandbox, FIRST, &append_to("pick.py"));
    sandbox.ok(&format!("{PICKER} --games 4"));
}

#[test]
fn a_finished_run_of_an_outside_bot_is_played_again() {
    let sandbox = with_picker();
    for (shard, folder) in [("", "tournaments"), ("--shard 1/2", "shards")] {
        let games_with = |pick| {
            set_helper(&sandbox, pick, "pass");
            sandbox.ok(&format!("{PICKER} --games 20 --resume {shard}"));
            let mut files = sandbox.files(&format!("results/local/{folder}"));
            files.retain(|(name, _)| name.ends_with("games.csv"));
            files
        };
        assert_ne!(games_with(FIRST), games_with(LAST));
    }
}

#[test]
fn an_unfinished_run_goes_on_only_if_its_bot_is_unchanged() {
    for (file, text, expected) in [
        ("notes.txt", "", "resuming after"),
        ("tools/other.py", "", "other.py changed since it began"),
        ("choice.txt", LAST, "plays its finished games differently"),
    ] {
        let sandbox = with_picker();
        sandbox.write("choice.txt", FIRST);
        sandbox.write("slow", "");
        set_helper(
            &sandbox,
            "int(open('choice.txt').read())",
            "os.path.exists('slow') and time.sleep(0.1)",
        );
        let command = format!("{PICKER} --games 200");
        let mut runner = sandbox.command(&command).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| sandbox.path("results/local/tournaments/.t.partial/progress.json").exists());
        runner.kill().unwrap();
        runner.wait().unwrap();

        std::fs::remove_file(sandbox.path("slow")).unwrap();
        sandbox.write(file, text);
        let notes = sandbox.ok(&format!("{command} --resume")).stderr;
        assert!(notes.contains(expected), "{file}: {notes}");
        assert_eq!(sandbox.path("results/local/backups").exists(), file != "notes.txt");
        let resumed = sandbox.files("results/local/tournaments/t");
        sandbox.ok(&command);
        assert!(resumed == sandbox.files("results/local/tournaments/t"), "{file}");
    }
}
