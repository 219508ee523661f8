//! `train --sweep`, and the ranking by play.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Two plain features, one that tells what they miss, and one that tells nothing.
const PLANTED: &str = "ahead = my_points - opponent_points
late = stock
useful = points(hand) + 10 * count(hand & trumps)
noise = count(trumps & clubs)
";

const TINY: &str = "--side mover --features p1_points,trump_count --teacher rand --games 40";

fn feature<'a>(ranking: &'a Value, name: &str) -> &'a Value {
    let features = ranking["features"].as_array().unwrap();
    features.iter().find(|feature| feature["name"] == name).unwrap()
}

#[test]
fn a_planted_useful_feature_ranks_high_and_raises_play_and_planted_noise_does_neither() {
    let sandbox = Sandbox::new();
    sandbox.write("f", PLANTED);
    let recipe = "--rules vu2019 --feature-file f --features ahead,late,useful,noise --games 1000";

    let by_fit = sandbox.json(&format!("rank --grouped {recipe} --repeats 2"));
    assert!(feature(&by_fit, "useful")["rank"].as_f64() <= Some(2.0), "{by_fit}");
    assert!(feature(&by_fit, "noise")["rank"].as_f64() >= Some(3.0), "{by_fit}");

    let play = format!("rank --play {recipe} --repeats 5 --against rand --test-games 2000");
    let by_play = sandbox.json(&play);
    let useful = feature(&by_play, "useful");
    let noise = feature(&by_play, "noise");
    assert!(useful["rank"].as_f64() <= Some(2.0) && noise["rank"].as_f64() >= Some(3.0));
    assert!(useful["importance"]["ci95"][0].as_f64() > Some(0.0), "{useful}");
    assert!(noise["importance"]["ci95"][0].as_f64() <= Some(0.0), "{noise}");
    assert!(!useful["near_ties"].as_array().unwrap().contains(&json!("noise")));

    let again = sandbox.ok(&play);
    assert!(again.stderr.contains("reused") && again.stdout.contains("helps"), "{}", again.stdout);
    sandbox.ok("report");
}

#[test]
fn a_ranking_by_play_refuses_what_it_cannot_play() {
    let sandbox = Sandbox::new();
    sandbox.write("f", PLANTED);
    sandbox.fails(2, "rank --play --features turn", "two or more");
    sandbox.fails(2, "rank --play --features turn --feature-file f --side paper", "--side mover");
    sandbox.fails(2, "rank --play --test-games 3", "must be even");
    sandbox.fails(2, "rank --play --against rdep", "did you mean `rdeep`?");
    sandbox.write("t.csv", "a,b,won\n1,2,0\n2,1,1\n3,3,1\n");
    sandbox.fails(2, "rank --play --data t.csv", "use --ablation");

    sandbox.ok(&format!("dataset {TINY} --rules vu2023 --out t.csv"));
    let of_table = sandbox.json("rank --play --data t.csv --against rand --test-games 10");
    assert_eq!(of_table["settings"]["play"]["rules"], "vu2023");
    assert_eq!(of_table["with_all"]["games"], 10);
}

#[test]
fn a_ranking_says_what_its_numbers_mean_and_marks_near_ties() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f",
        "ahead = my_points - opponent_points\nc = AC & trumps or 0\nd = AD & trumps or 0",
    );
    let rank =
        "rank --grouped --features own --feature-file f --teacher rand --games 100 --repeats 10";
    let ranking = sandbox.json(rank);
    assert_eq!(feature(&ranking, "ahead")["near_ties"], json!([]));
    assert_eq!(feature(&ranking, "c")["near_ties"], json!(["d"]));
    let shown = sandbox.ok(rank).stdout;
    assert!(shown.contains("rank: 1 for what was kept") && shown.contains("near tie with:"));
}

#[test]
fn a_sweep_finds_the_better_value_keeps_it_and_tests_it_on_fresh_deals() {
    let sandbox = Sandbox::new();
    sandbox.write("f", PLANTED);
    let trained = sandbox.json(
        "train --side mover --feature-file f --games 300 --against rand --test-games 400 \
         --sweep features=noise,ahead+useful --sweep hidden=8,8+4 --learning-rate 0.01 --repeats 4",
    );
    let tuning = &trained["tuning"];
    let variants = tuning["variants"].as_array().unwrap();
    assert_eq!(variants.len(), 4);
    assert_eq!(variants[1]["values"], json!({ "features": "noise", "hidden": [8, 4] }));
    assert_eq!(variants[0]["verdict"], "weaker", "{tuning}");
    assert_eq!(variants[0]["strength"]["games"], 1600);

    let best = tuning["best"].as_str().unwrap();
    assert!(best.starts_with("tuned-ahead-useful-"), "{best}");
    let stored = |name: &str| sandbox.read(&format!("results/local/models/{name}.json"));
    assert_eq!(stored("tuned"), stored(best));
    assert_eq!(trained["strength"][0], tuning["retest"]);
    assert!(tuning["retest"]["ci95"][0].as_f64() > Some(0.5), "{tuning}");
}

#[test]
fn a_sweep_gives_the_models_of_single_trainings_and_of_a_study_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let shared = format!("{TINY} --epochs 2 --name m --against rand --test-games 200");
    let sweep = format!("train {shared} --sweep l2=0,0.5 --sweep batch=10..20:10");
    let tuning = sandbox.json(&format!("{sweep} --threads 1"))["tuning"].take();
    assert_eq!(sandbox.json(&format!("{sweep} --threads 3 --dir three"))["tuning"], tuning);

    let alone = sandbox.json(&format!("train {shared} --l2 0.5 --batch 10 --dir alone"));
    let swept = sandbox.read("results/local/models/m-0-5-10.json");
    assert_eq!(sandbox.read("alone/models/m.json"), swept);
    assert_eq!(alone["strength"][0], tuning["variants"][2]["strength"]);
    let variants = tuning["variants"].as_array().unwrap();
    let best = variants.iter().find(|variant| variant["name"] == tuning["best"]).unwrap();
    assert_ne!(best["strength"], tuning["retest"]);

    sandbox.write(
        "s.toml",
        "[model.m]\nside = 'mover'\nfeatures = 'p1_points,trump_count'\nteacher = 'rand'
         games = 40\nepochs = 2\nagainst = 'rand'\ntest_games = 200
         vary = { l2 = [0, 0.5], batch = [10, 20] }",
    );
    let figures = sandbox.json("run s.toml")["figures"].take();
    assert_eq!(sandbox.read("results/local/studies/s/models/m-0-5-10.json"), swept);
    assert_eq!(figures["m/m-0-5-10/win_rate"]["value"], alone["strength"][0]["win_rate"]);
    assert_eq!(figures["m/best_win_rate"]["value"], tuning["retest"]["win_rate"]);
}

#[test]
fn a_table_that_cannot_play_is_tuned_by_its_validation_figure() {
    let sandbox = Sandbox::new();
    let rows = (0..200).map(|row| format!("{},{},{}\n", row % 2, row / 2 % 2, row % 4 % 3 == 0));
    sandbox.write("t.csv", format!("a,b,same\n{}", String::from_iter(rows)));
    let sweep = "train --data t.csv --sweep learner=logistic,mlp --learning-rate 0.05 --batch 10";
    let shown = sandbox.ok(&format!("{sweep} --validation 0.4")).stdout;
    assert!(shown.contains("t-mlp is picked for its validation accuracy"), "{shown}");
    sandbox.fails(2, &format!("{sweep} --against rand"), "it cannot play");
}

#[test]
fn a_faulty_sweep_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("--sweep batch=1..501", "values of `batch` is 501; choose a value from 1 to 500"),
        ("--sweep batch=1..30 --sweep patience=1..30", "combinations of the varied values is 900"),
        ("--sweep batch=1..20 --repeats 1000", "repeats × varied values is 20000"),
        ("--sweep batch=1..200 --repeats 50 --test-games 100000", "the games of all trainings"),
        ("--sweep learning_rate=0.1,99", "all-99: the learning rate is 99"),
        ("--sweep hiden=4,8", "did you mean `hidden`?"),
        ("--sweep hidden=64x32", "write two layers as 64+32"),
        ("--sweep hidden", "write KEY=VALUES"),
        ("--sweep l2=0,1 --sweep l2=2", "varied twice"),
        ("--sweep trees=3,5", "named after `trees`"),
        ("--sweep against=rand,rdeep", "cannot be varied"),
        ("--sweep teacher=rand,rdep", "did you mean `rdeep`?"),
        ("--sweep l2=0,1 --against rdep", "did you mean `rdeep`?"),
        ("--against ml:all", "about to be replaced"),
        ("--repeats 0", "repeats is 0"),
    ] {
        sandbox.fails(2, &format!("train {flags}"), expected);
    }
    assert!(!sandbox.path("results/local/datasets").exists());
    assert!(!sandbox.path("results/local/models/all-rand.json").exists());
}

#[test]
fn a_feature_file_beside_a_ranking_without_its_features_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("f", PLANTED);
    sandbox.ok(&format!("rank --grouped {TINY} --repeats 2"));
    let ranking = sandbox.files("results/local/rankings").into_iter().map(|(name, _)| name);
    let ranking = ranking.filter(|name| name.ends_with(".json")).min_by_key(String::len).unwrap();
    let run = sandbox.ok(&format!(
        "dataset --side mover --features top1 --games 2 --feature-file f \
         --ranking results/local/rankings/{ranking}"
    ));
    assert!(run.stderr.contains("the ranking has none of the features"), "{}", run.stderr);
}
