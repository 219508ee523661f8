//! What happens when the user says nothing.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A header, and a line from `row` for each number below `rows`.
fn table(header: &str, rows: usize, row: impl Fn(usize, &mut ChaCha8Rng) -> String) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let lines: Vec<String> = (0..rows).map(|number| row(number, &mut rng)).collect();
    format!("{header}\n{}\n", lines.join("\n"))
}

fn names(features: &Value) -> Vec<&str> {
    features.as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

#[test]
fn a_command_and_a_study_learn_from_the_movers_side_under_todays_rules() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --games 10 --name m");
    let model = sandbox.read_json("results/local/models/m.json");
    assert_eq!(model["model"]["side"], "mover");
    assert_eq!(model["model"]["rules"], "vu2023");

    sandbox.write("s.toml", "version = 1\n[model.m]\ngames = 10\n");
    assert!(sandbox.json("run s.toml")["figures"]["m/m/win_rate"].is_object());
    assert_eq!(sandbox.read_json("results/local/studies/s/models/m.json"), model);
}

#[test]
fn a_ranked_set_comes_from_the_ranking_that_rank_shows() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json("train --features top11 --games 10 --test-games 0");
    let stored = sandbox.files("results/local/rankings");
    let ranking = sandbox.json("rank --rfe");
    assert_eq!(sandbox.files("results/local/rankings"), stored);
    assert_eq!(ranking["method"], "grouped");

    let mut best = names(&ranking["features"])[..11].to_vec();
    let mut used: Vec<String> = serde_json::from_value(trained["features"].clone()).unwrap();
    best.sort_unstable();
    used.sort_unstable();
    assert_eq!(used, best);
}

#[test]
fn the_default_tournament_has_the_models_of_other_rules_too() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features control --games 5 --rules vu2019 --name old --test-games 0");
    assert!(names(&sandbox.json("tournament --games 2")["bots"]).contains(&"ml:old"));
}

#[test]
fn a_small_table_is_ranked_to_the_end_and_only_one_hot_columns_are_merged() {
    let sandbox = Sandbox::new();
    let header = "hand.colour,hand.trumps,suit.red,suit.black,won";
    sandbox.write(
        "t.csv",
        table(header, 300, |_, rng| {
            let [colour, trumps]: [f64; 2] = rng.random();
            let red = rng.random_range(0..2);
            format!("{colour},{trumps},{red},{},{}", 1 - red, u8::from(trumps > 0.5))
        }),
    );
    let features = &sandbox.json("rank --data t.csv")["features"];
    assert_eq!(features[0]["name"], "hand.trumps");
    assert!(features[1]["rank"].as_f64() > features[0]["rank"].as_f64());
    assert_eq!(names(features).len(), 3);
    assert!(names(features).contains(&"suit"));
}

#[test]
fn the_default_network_fits_a_small_table() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        table("length,width,kind", 150, |number, rng| {
            let [length, width]: [f64; 2] = rng.random();
            format!("{},{width},{}", length + (number / 50) as f64, number / 50)
        }),
    );
    let accuracy = sandbox.json("train --data t.csv --cv 5")["cv"]["accuracy"].as_f64().unwrap();
    assert!(accuracy > 0.9, "{accuracy}");
}

#[test]
fn the_rows_of_a_game_stay_together_whatever_the_table_calls_it() {
    let sandbox = Sandbox::new();
    for (header, has_game) in [("game_id,x,won", true), ("Episode,x,won", true), ("x,won", false)] {
        sandbox.write(
            "t.csv",
            table(header, 1000, |game, rng| {
                let start = if has_game { format!("{game},") } else { String::new() };
                let row = format!("{start}{:.4},{}", rng.random::<f64>(), rng.random_range(0..2));
                vec![row; 10].join("\n")
            }),
        );
        let result = sandbox.json("train --data t.csv --learner id3");
        assert_eq!(result["features"], json!(["x"]), "{header}");
        assert!(result["validation_accuracy"].as_f64().unwrap() < 0.65, "{header}: {result}");
    }
}

#[test]
fn a_column_that_may_only_name_games_is_refused_until_the_user_decides() {
    let sandbox = Sandbox::new();
    let row = |number, rng: &mut ChaCha8Rng| {
        format!("{},{},{}", number / 5, rng.random::<f64>(), number / 5 % 2)
    };
    sandbox.write("t.csv", table("batch,x,won", 200, row));
    let train = "train --data t.csv --learner c45";
    sandbox.fails(2, train, "--group batch");
    assert_eq!(sandbox.json(&format!("{train} --group batch"))["features"], json!(["x"]));
    assert_eq!(
        sandbox.json(&format!("{train} --include batch"))["features"],
        json!(["batch", "x"])
    );
}

#[test]
fn a_model_does_not_play_on_columns_that_only_bear_our_names() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.features", "p1_points = points(hand)\n");
    sandbox.ok("dataset --features own --feature-file mine.features --games 20 --out t.csv");
    sandbox.write("copy.csv", sandbox.read("t.csv"));
    assert_eq!(sandbox.json("train --data copy.csv --epochs 1")["strength"], json!([]));
    sandbox.fails(2, "tournament --bots ml:copy,rand --games 2", ".meta.json");

    sandbox.ok("dataset --features turn --games 20 --out t.csv");
    sandbox.write("lost.csv", sandbox.read("t.csv").replace("won", "lost"));
    assert_eq!(sandbox.json("train --data lost.csv --epochs 1")["strength"], json!([]));
}

#[test]
fn clean_leaves_the_users_backups_and_what_cannot_be_made_again() {
    let sandbox = Sandbox::new();
    sandbox.write("backups/2024/thesis.tex", "mine");
    let train = "train --features control --learner c45 --name m --test-games 0 --dir .";
    sandbox.ok(&format!("{train} --games 10"));
    let only_copy = sandbox.json("dataset --teacher ml:m --games 4 --dir .")["path"].clone();
    sandbox.ok(&format!("{train} --games 12"));
    sandbox.write("backups/2026/notes.txt", "mine too");
    sandbox.ok("tournament --bots rand,bully --games 2 --name t --dir .");
    sandbox.write("tournaments/t/games.csv", "my notes on the games");
    sandbox.ok("tournament --bots rand,bully --games 4 --name t --dir .");

    sandbox.ok("clean --dir . --backups --yes");
    let left: Vec<String> = sandbox.files("backups").into_iter().map(|(name, _)| name).collect();
    assert_eq!(left, ["1/tournaments/t/games.csv", "2024/thesis.tex", "2026/notes.txt"]);
    assert!(sandbox.path(only_copy.as_str().unwrap()).exists());
}

#[test]
fn reading_a_stored_tournament_starts_no_program() {
    let sandbox = Sandbox::with_python().with_mock();
    sandbox.ok("tournament --bots 'exec:python3 mock.py:name=mine,rand' --games 4 --name t");
    std::fs::remove_file(sandbox.path("results/local/tournaments/t/moves.txt")).unwrap();
    sandbox.write("mock.py", "open('ran', 'w')");
    sandbox.fails(2, "explain t", "would run code");
    sandbox.fails(2, "replay t --game 1", "--live");
    assert!(!sandbox.path("ran").exists());
}

#[cfg(unix)]
#[test]
fn finding_bots_does_not_start_the_python_that_came_with_a_project() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write(".venv/bin/python", "#!/bin/sh\ntouch ran\n");
    std::fs::set_permissions(sandbox.path(".venv/bin/python"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let mut find = sandbox.command("bots --find");
    assert!(
        find.env_remove("VIRTUAL_ENV")
            .env_remove("CONDA_PREFIX")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(!sandbox.path("ran").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_beyond_the_memory_that_slurm_gave_is_refused() {
    let output = Sandbox::new().command("train").env("SLURM_MEM_PER_NODE", "100").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("memory"));
}

#[test]
fn the_first_lead_at_the_table_is_drawn_by_lot() {
    let sandbox = Sandbox::new();
    let bot_leads = |flags: &str| {
        let shown = sandbox.ok(&format!("play --bot rand:name=robot {flags}"));
        (shown.stdout + &shown.stderr).contains("robot led")
    };
    let led = (0..40).filter(|seed| bot_leads(&format!("--seed {seed}"))).count();
    assert!((10..=30).contains(&led), "{led}");
    assert!((0..5).all(|seed| !bot_leads(&format!("--seed {seed} --leader me"))));
}

#[test]
fn a_column_that_gives_the_labels_away_is_refused_under_any_name() {
    let sandbox = Sandbox::new();
    let winner = |game: usize| ChaCha8Rng::seed_from_u64(game as u64).random_range(0..2);
    let row = |number, rng: &mut ChaCha8Rng| {
        format!("{},{},{}", number % 100, rng.random::<f64>(), winner(number % 100))
    };
    sandbox.write("t.csv", table("Spiel,x,won", 500, row));
    sandbox.fails(2, "train --data t.csv --learner id3", "--group Spiel");
}

#[test]
fn the_games_of_one_deal_are_held_out_together() {
    let sandbox = Sandbox::new();
    let both_games = |deal: usize, rng: &mut ChaCha8Rng| {
        let rest = format!("{deal},{:.4},{}", rng.random::<f64>(), rng.random_range(0..2));
        [0, 0, 1, 1].map(|seat| format!("{},{rest}", 2 * deal + seat)).join("\n")
    };
    sandbox.write("t.csv", table("game,deal,x,won", 1000, both_games));
    let result = sandbox.json("train --data t.csv --learner id3");
    assert!(result["validation_accuracy"].as_f64().unwrap() < 0.65, "{result}");
}
