//! Dataset, ranking and training, and how each finds the other's files.

use crate::sandbox::Sandbox;

#[test]
fn the_main_job_runs_in_an_empty_folder() {
    let sandbox = Sandbox::new();
    let trained = sandbox.ok("train --features top11");
    assert!(
        trained.stderr.contains("making the default ranking")
            && trained.stdout.contains("ml:top11")
    );

    let ranking = sandbox.json("rank --rfe");
    let names = |list: &serde_json::Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|item| item["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!((names(&ranking["features"]).len(), names(&ranking["columns"]).len()), (20, 167));
    let model = sandbox.read_json("results/local/models/top11.json");
    let best = &names(&ranking["features"])[..11];
    assert!(
        names(&model["model"]["columns"])
            .iter()
            .all(|column| best.iter().any(|feature| column.split('.').next() == Some(feature)))
    );

    let summary = sandbox.json("tournament --games 1000");
    let pairings = summary["pairings"].as_array().unwrap();
    let against_rand = pairings
        .iter()
        .find(|pairing| pairing["a"] == "rand" && pairing["b"] == "ml:top11")
        .unwrap();
    assert_eq!(
        (pairings.len(), against_rand["verdict"].as_str()),
        (6, Some("ml:top11 is stronger"))
    );
}

#[test]
fn one_thread_and_three_write_identical_files() {
    let sandbox = Sandbox::new();
    for threads in [1, 3] {
        for command in [
            "rank --rfe --repeats 3 --games 100 --features paper-mixed",
            "train --features state-action --games 150 --epochs 2",
            "train --features control --games 150 --learner logistic --side paper",
            "tournament --games 200 --record",
            "tournament --games 20 --matches --phase-two --bots rdeep,alphabeta --rules standard",
        ] {
            sandbox.ok(&format!("{command} --threads {threads} --dir on{threads}"));
        }
    }
    assert!(sandbox.files("on1").len() > 14);
    assert!(sandbox.files("on1") == sandbox.files("on3"));
}

#[test]
fn a_dataset_is_a_plain_table_that_loads_without_its_meta_file() {
    let sandbox = Sandbox::new();
    let made = sandbox.json("dataset --features p1_near66,turn --games 40 --out t.csv");
    let table = sandbox.read("t.csv");
    assert_eq!(table.lines().next(), Some("game,p1_near66.mover,turn.p1.mover,turn.p2.mover,won"));
    assert_eq!(
        (made["rows"].as_u64(), made["columns"].as_u64()),
        (Some(table.lines().count() as u64 - 1), Some(3))
    );
    std::fs::remove_file(sandbox.path("t.meta.json")).unwrap();
    assert_eq!(sandbox.json("train --data t.csv --epochs 3")["epochs"], 3);
    assert_eq!(sandbox.read("results/local/curves/t.csv").lines().count(), 4);
    sandbox.ok("tournament --bots ml:t,rand --games 2");
}

#[test]
fn artifacts_are_reused_only_while_everything_matches_and_are_backed_up_when_replaced() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --games 30 --out t.csv");
    let train = "train --data t.csv --epochs 1 --name m";
    sandbox.ok(train);
    let first = sandbox.read("results/local/models/m.json");
    assert!(sandbox.ok(train).stderr.contains("reused"));
    let fresh = sandbox.ok(&format!("{train} --fresh")).stderr;
    assert!(!fresh.contains("reused") && !fresh.contains("backup"), "{fresh}");

    let table = sandbox.read("t.csv");
    sandbox.write("t.csv", &table[..table.trim_end().rfind('\n').unwrap()]);
    assert!(sandbox.ok(train).stderr.contains("kept as a backup"));
    assert_eq!(sandbox.read("results/local/backups/1/models/m.json"), first);
    assert!(!sandbox.ok("dataset --games 30 --out t.csv").stderr.contains("reused"));
    assert_eq!(sandbox.read("t.csv"), table);
}

#[test]
fn a_model_plays_under_other_rules_with_a_note_unless_it_is_not_of_the_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features state-action --games 30 --epochs 1 --rules vu2023");
    let run = sandbox.ok("tournament --bots ml:state-action,rand --games 50 --rules standard");
    assert!(run.stderr.contains("trained under vu2023"));
    sandbox.write("own.csv", "height,kind\n1,a\n2,b\n3,a\n4,b\n");
    sandbox.ok("train --data own.csv --epochs 1");
    sandbox.fails(2, "tournament --bots ml:own,rand", "not game features");
    assert_eq!(sandbox.json("tournament --games 2")["bots"].as_array().unwrap().len(), 4);
}

#[test]
fn own_features_are_ranked_and_travel_inside_the_model() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.features",
        "ahead = my_points - opponent_points\n\
         strength = points(hand) + 10 * count(hand & trumps)\n\
         noise = count(hand & clubs)",
    );
    let ranking = sandbox
        .json("rank --grouped --features own --feature-file mine.features --games 300 --repeats 2");
    assert_eq!(ranking["features"][2]["name"], "noise");
    assert_eq!(
        sandbox.json("dataset --features turn --feature-file mine.features --games 20 --out t.csv")
            ["columns"],
        5
    );
    sandbox.ok(
        "train --features ahead,strength --feature-file mine.features --learner logistic --name m",
    );
    std::fs::remove_file(sandbox.path("mine.features")).unwrap();
    sandbox.ok("train --data t.csv --epochs 1");
    assert_eq!(
        sandbox.json("tournament --bots ml:m,ml:t --against rand")["pairings"][0]["verdict"],
        "ml:m is stronger"
    );
}

#[test]
fn outputs_never_destroy_a_file_and_tables_of_one_stem_keep_their_own_rules() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --features turn --games 20 --rules standard --out t.csv");
    sandbox.ok("dataset --features turn --games 20 --rules vu2023 --out t.arff");
    let notes = sandbox.ok("train --data t.csv --learner c45 --epochs 3 --rules vu2019").stderr;
    assert!(
        notes.contains("--epochs has no effect") && notes.contains("the table has standard rules"),
        "{notes}"
    );
    for (command, file) in [("report", "mine.html"), ("inspect t", "mine.svg")] {
        sandbox.write(file, "by hand");
        assert!(sandbox.ok(&format!("{command} --out {file}")).stderr.contains("backup"));
        assert_eq!(sandbox.read(&format!("results/local/backups/1/elsewhere/{file}")), "by hand");
    }
}
