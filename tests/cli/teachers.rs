//! Whose games a model learns from, what it learns of them, and sweeps over that.

use serde_json::json;

use crate::sandbox::Sandbox;

/// The rows of a table of numbers.
fn rows(sandbox: &Sandbox, flags: &str) -> Vec<Vec<f64>> {
    sandbox.ok(&format!("dataset --features leader,p1_points --out t.csv {flags}"));
    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    sandbox.read("t.csv").lines().skip(1).map(numbers).collect()
}

fn label(row: &[f64]) -> f64 {
    row[row.len() - 1]
}

#[test]
fn only_the_teachers_decisions_are_kept_and_pairs_take_turns() {
    let sandbox = Sandbox::new();
    let both = rows(&sandbox, "--teacher net --opponent rand --games 200");
    let own = rows(&sandbox, "--teacher net --opponent rand --games 200 --watch teacher");
    assert!(own.iter().all(|row| both.contains(row)) && own.len() < both.len() * 6 / 10);
    let games: Vec<f64> = own.chunk_by(|a, b| a[0] == b[0]).map(|game| label(&game[0])).collect();
    assert!(games.len() == 200 && games.iter().sum::<f64>() > 170.0);

    let mixed =
        rows(&sandbox, "--teacher net,rand --opponent rand,net --games 400 --watch teacher");
    let mut wins = [0.0; 4];
    for (number, game) in mixed.chunk_by(|a, b| a[0] == b[0]).enumerate() {
        wins[(number + number / 4) % 4] += label(&game[0]);
    }
    assert!(
        wins[0] > 85.0
            && wins[3] < 15.0
            && wins[1..3].iter().all(|even| (35.0..65.0).contains(even)),
        "{wins:?}"
    );
}

#[test]
fn game_points_have_the_sign_of_the_win_and_a_model_plays_for_them() {
    let sandbox = Sandbox::new();
    for side in ["mover", "paper"] {
        let won = rows(&sandbox, &format!("--games 100 --side {side}"));
        let points = rows(&sandbox, &format!("--games 100 --side {side} --target game_points"));
        assert!(
            won.iter()
                .zip(&points)
                .all(|(won, points)| (label(won) == 1.0) == (label(points) > 0.0))
        );
        assert!([-3.0, 2.0].iter().all(|&some| points.iter().any(|row| label(row) == some)));
    }
    assert!(sandbox.read("t.csv").lines().next().unwrap().ends_with(",game_points"));

    sandbox.ok("dataset --features control --games 500 --target game_points --out t.tsv");
    for how in [
        "--features control --games 500 --target game_points",
        "--data t.tsv",
        "--data t.tsv --regression",
    ] {
        let trained = sandbox.json(&format!("train {how} --against rand --test-games 400"));
        assert!(trained["strength"][0]["win_rate"].as_f64() > Some(0.65), "{how}");
    }
    sandbox.fails(
        2,
        "dataset --features state-action --target game_points --out t.txt",
        "only wins",
    );
}

#[test]
fn tables_are_joined_if_their_columns_mean_the_same() {
    let sandbox = Sandbox::new();
    let made = |flags: &str| {
        sandbox.json(&format!("dataset --games 40 {flags}"))["rows"].as_u64().unwrap()
    };
    let rows = made("--features control --out a.csv")
        + made("--features control --teacher rand --out b.tsv");
    for data in ["a.csv b.tsv", "a.csv,b.tsv", "a.csv --data b.tsv"] {
        assert_eq!(sandbox.json(&format!("train --data {data} --test-games 2"))["rows"], rows);
    }
    sandbox.ok("rank --data a.csv b.tsv");
    made("--features all --out all.csv");
    made("--features control --rules standard --out standard.csv");
    sandbox.fails(2, "train --data a.csv all.csv", "only one has the column");
    sandbox.fails(2, "train --data a.csv standard.csv", "their rules");
    sandbox.fails(2, "train --data a.csv a.csv", "given twice");
}

#[test]
fn a_sweep_tells_whether_a_feature_from_two_files_helps() {
    let sandbox = Sandbox::new();
    sandbox.write("one.features", "_ahead = my_points - opponent_points\n");
    sandbox.write("two.features", "mine = _ahead + points(hand) / 2\n");
    let train =
        "train --feature-file one.features --feature-file two.features --name m --games 300";
    let trained = sandbox.json(&format!(
        "{train} --sweep features=phase,phase+mine --repeats 4 --against rand,bully --test-games \
         200"
    ));
    assert_eq!(trained["features"], json!(["phase", "mine"]));
    let tuning = &trained["tuning"];
    assert_eq!(tuning["variants"][0]["verdict"], "weaker");
    assert_eq!(
        [&tuning["effects"][0]["option"], &tuning["effects"][0]["verdict"]],
        ["features", "it matters"]
    );
    let against: Vec<_> =
        trained["strength"].as_array().unwrap().iter().map(|one| &one["against"]).collect();
    assert_eq!(against, ["rand", "bully", "rand and bully"]);
    sandbox.fails(2, &format!("{train} --sweep features=phase,control"), "control+own");
}

#[test]
fn a_sweep_over_games_has_a_line_for_each_learner_and_opponent() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json(
        "train --features leader,p1_points --sweep games=20,80 --sweep learner=mlp,c45 --against \
         rand,bully --test-games 20 --name m",
    );
    assert!(trained["tuning"]["effects"].is_null(), "one training of each gives no verdict");
    sandbox.ok("report m");
    let plots = sandbox.files("results/local/plots");
    let (_, plot) = plots.iter().find(|(name, _)| name.contains("training-size")).unwrap();
    assert_eq!(String::from_utf8_lossy(plot).matches(" against ").count(), 4);
}
