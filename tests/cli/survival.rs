//! Runs that are cut off, run side by side, or spread over machines.

use std::process::{Child, Stdio};

use crate::sandbox::{Sandbox, eventually};

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_tournament_resumes_to_the_files_of_an_unbroken_one() {
    let sandbox = Sandbox::new().with_mock();
    sandbox.write("slow", "0.02");
    // Each forfeit starts Python again, so the bot forfeits seldom.
    let command = "tournament --bots 'rdeep,exec:python3 mock.py illegal AH AS AD,bully' \
                   --against rand --games 300 --record --name t";
    let runner = sandbox.command(command).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| sandbox.path("results/local/tournaments/.t.partial/progress.json").exists());
    sandbox.fails(1, command, "another run is writing");
    kill(runner);

    std::fs::remove_file(sandbox.path("slow")).unwrap();
    sandbox.fails(2, &format!("{command} --resume --seed 1"), "differs in the seed");
    assert!(sandbox.ok(&format!("{command} --resume")).stderr.contains("resuming after"));
    sandbox.ok(&format!("{command} --dir unbroken"));
    assert!(sandbox.files("results/local") == sandbox.files("unbroken"));
    // The games, their provenance, summary, records, forfeits and moves, and the output of the bot.
    assert_eq!(sandbox.files("unbroken").len(), 8);
}

/// Only Unix can limit the size of a file.
#[cfg(unix)]
#[test]
fn a_tournament_that_runs_out_of_space_can_be_resumed() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rand,bully --games 20000 --name t";
    let limited =
        format!("trap '' XFSZ; ulimit -f 200; exec '{}' {command}", env!("CARGO_BIN_EXE_schnap"));
    let output = sandbox.program("sh").args(["-c", &limited]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));

    sandbox.ok(&format!("{command} --resume"));
    sandbox.ok(&format!("{command} --dir unbroken"));
    assert!(sandbox.files("results/local") == sandbox.files("unbroken"));
}

fn has_checkpoint(sandbox: &Sandbox) -> bool {
    let entries = sandbox.path("results/local/checkpoints").read_dir().into_iter().flatten();
    entries.flatten().any(|entry| entry.path().extension().is_some())
}

#[test]
fn killed_self_play_resumes_to_the_same_model() {
    let sandbox = Sandbox::new().with_mock();
    sandbox.write("slow", "0.05");
    let command = "selfplay --games 3000 --hidden 16 \
                   --against 'exec:python3 mock.py' --test-games 2";
    let runner = sandbox.command(command).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| has_checkpoint(&sandbox));
    kill(runner);
    std::fs::remove_file(sandbox.path("slow")).unwrap();
    assert!(sandbox.ok(command).stderr.contains("resuming from the checkpoint"));
    sandbox.ok(&format!("{command} --dir unbroken"));
    assert!(sandbox.files("results/local/models") == sandbox.files("unbroken/models"));
}

#[test]
fn a_killed_critic_or_champion_goes_on_from_its_checkpoint() {
    for command in ["critic --hidden 2 --teachers rdeep", "champion --actor 2 --critic 2"] {
        let sandbox = Sandbox::new();
        let start = || {
            let log = std::fs::File::create(sandbox.path("log")).unwrap();
            let command = format!("{command} --games 3000000 --threads 1");
            sandbox.command(&command).stderr(log).spawn().unwrap()
        };
        let runner = start();
        eventually(|| has_checkpoint(&sandbox));
        kill(runner);
        let runner = start();
        eventually(|| sandbox.read("log").contains("resuming from the checkpoint"));
        kill(runner);
    }
}

#[test]
fn merged_shards_are_the_unsharded_result() {
    let sandbox = Sandbox::new();
    for command in [
        "tournament --bots rand,bully,rdeep --games 100 --record",
        "dataset --games 2",
        "dataset --games 9 --format arff",
    ] {
        sandbox.ok(&format!("{command} --dir whole"));
        let shard = |flags: &str| {
            sandbox.json(&format!("{command} {flags}"))["path"].as_str().unwrap().to_owned()
        };
        let shards = [3, 1, 2].map(|number| shard(&format!("--shard {number}/3 --dir on{number}")));
        let foreign = shard("--shard 2/3 --seed 1 --dir other");

        let [third, first, second] = &shards;
        sandbox.fails(2, &format!("merge {first} {third} --dir merged"), "missing shards: 2/3");
        sandbox.fails(
            2,
            &format!("merge {first} {second} {third} {first} --dir merged"),
            "doubled",
        );
        sandbox.fails(2, &format!("merge {first} {foreign} {third} --dir merged"), "foreign");
        sandbox.ok(&format!("merge {} --dir merged", shards.join(" ")));
        assert!(sandbox.files("merged") == sandbox.files("whole"), "{command}");

        let games =
            if sandbox.path(third).is_dir() { format!("{third}/games.csv") } else { third.clone() };
        sandbox.write(&games, &sandbox.read(&games)[1..]);
        sandbox.fails(
            2,
            &format!("merge {} --dir merged", shards.join(" ")),
            "changed or cut short",
        );
    }
}

#[test]
fn a_replay_memory_trains_the_same_model_as_its_table() {
    let sandbox = Sandbox::new();
    for file in ["a.csv", "b.txt", "c.arff"] {
        sandbox.ok(&format!("dataset --features state-action --games 40 --out {file}"));
        sandbox.ok(&format!("train --data {file} --epochs 2"));
    }
    assert!(
        sandbox.read("b.txt").starts_with("0, 0, 0, 0, ")
            && sandbox.read("b.txt").lines().all(|line| line.contains(" || "))
    );
    let [a, b, c] = ["a", "b", "c"].map(|name| {
        sandbox.read_json(&format!("results/local/models/{name}.json"))["model"].take()
    });
    assert!(a == b && a == c);
    assert_eq!(
        sandbox.json("rank --rfe --data b.txt --keep 170")["columns"].as_array().unwrap().len(),
        173
    );
}
