//! Every way to a verdict, where there is nothing to find.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Runs a command with so many seeds.
fn results(sandbox: &Sandbox, command: &str, runs: u64) -> Vec<Value> {
    (0..runs).map(|seed| sandbox.json(&format!("{command} --seed {seed} --threads 1"))).collect()
}

/// Allows 5% of the runs, and two standard errors of that share.
#[track_caller]
fn assert_rare(what: &str, results: &[Value], is_finding: impl Fn(&Value) -> bool) {
    let runs = results.len() as f64;
    let found = results.iter().filter(|result| is_finding(result)).count();
    let most = 0.05 * runs + 2.0 * (0.05 * 0.95 * runs).sqrt();
    assert!(found as f64 <= most, "{what}: a finding in {found} of {runs} runs");
}

/// Whether any row's verdict is not one that starts with `open`.
fn any_verdict_but(open: &[&str], rows: &Value) -> bool {
    let rows = rows.as_array().unwrap();
    assert!(!rows.is_empty());
    rows.iter().any(|row| {
        let verdict = row["verdict"].as_str().unwrap();
        !open.iter().any(|start| verdict.starts_with(start))
    })
}

/// The bots `kb:1` to `kb:4` each like one suit. No suit is better than another, so they are exactly
/// as strong, and yet they play different games.
fn with_equal_bots() -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, suit) in ["clubs", "diamonds", "hearts", "spades"].iter().enumerate() {
        sandbox.write(&(number + 1).to_string(), format!("{suit}(X) -> play(X)\n"));
    }
    sandbox
}

#[test]
fn a_round_robin_of_equal_bots() {
    let all = results(&with_equal_bots(), "tournament --bots kb:1,kb:2,kb:3 --games 100", 200);
    assert_rare("pairings", &all, |one| any_verdict_but(&["no clear"], &one["pairings"]));
}

#[test]
fn the_differences_and_the_effects_of_a_sweep_over_equal_bots() {
    let command = "tournament --bots kb --against kb --sweep file=1,2 --sweep against.file=3,4";
    let all = results(&with_equal_bots(), &format!("{command} --games 100"), 200);
    assert_rare("effects", &all, |one| any_verdict_but(&["no clear", "only a"], &one["effects"]));

    let command = "tournament --bots kb --against rand --sweep file=1..4 --games 100";
    let all = results(&with_equal_bots(), command, 200);
    assert!(all.iter().filter(|one| one["differences"][0]["difference"] != 0.0).count() > 150);
    assert_rare("differences", &all, |one| any_verdict_but(&["no clear"], &one["differences"]));
    assert_rare("trend", &all, |one| any_verdict_but(&["no clear", "only a"], &one["effects"]));
}

#[test]
fn card_points_on_chosen_deals_and_the_best_of_equal_bots() {
    let command = "tournament --bots kb --against kb:4 --sweep file=1..3 --games 100 \
     --measure card_points --deal-if 'hand & trumps'";
    let all = results(&with_equal_bots(), command, 200);
    for rows in ["pairings", "differences"] {
        assert_rare(rows, &all, |one| any_verdict_but(&["no clear"], &one[rows]));
    }
    assert_rare("best", &all, |one| one["best"]["verdict"] != "no clear difference");

    // Each bot's hand holds a trump, so both win as often with it.
    let sides: Vec<&Value> = all
        .iter()
        .flat_map(|one| one["pairings"].as_array().unwrap())
        .map(|pairing| &pairing["by_side"][0]["with_hand"])
        .collect();
    let truth = sides.iter().map(|side| side["win_rate"].as_f64().unwrap()).sum::<f64>() / 600.0;
    let covered = sides.iter().filter(|side| {
        side["ci95"][0].as_f64() <= Some(truth) && Some(truth) <= side["ci95"][1].as_f64()
    });
    assert!((558..=582).contains(&covered.count()));
}

#[test]
fn claims_about_equal_bots() {
    let sandbox = with_equal_bots();
    let mut study = "version = 1\n[tournament.t]\ngames = 100\n\
                     bots = ['kb:1:name=a', 'kb:2:name=b', 'rand']\n"
        .to_owned();
    let claims = [
        ["a vs b/win_rate", "0.5"],
        ["a vs b/game_points", "'t/a vs b/opponent_points'"],
        ["a vs rand/win_rate", "'t/b vs rand/win_rate'"],
        ["a vs rand/margin", "'t/b vs rand/margin'"],
        ["a/elo", "'t/b/elo'"],
        ["a/marriages", "'t/b/marriages'"],
    ];
    for [ours, above] in claims {
        study += &format!("[[claim]]\ntext = '{ours}'\nours = 't/{ours}'\nabove = {above}\n");
    }
    sandbox.write("s.toml", study);
    let all = results(&sandbox, "run s.toml", 200);
    for (index, [ours, _]) in claims.iter().enumerate() {
        assert_rare(ours, &all, |one| one["claims"][index]["verdict"] != "undecided");
    }
}

/// Games of ten equal rows, each won by the toss of a coin.
fn coin_tosses(seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut table = "game,x,y,won\n".to_owned();
    for game in 0..200 {
        let [x, y]: [f64; 2] = rng.random();
        table += &format!("{game},{x:.4},{y:.4},{}\n", rng.random_range(0..2)).repeat(10);
    }
    table
}

#[test]
fn accuracies_on_coin_tosses() {
    let sandbox = Sandbox::new();
    let on_each_table = |command: &str| -> Vec<Value> {
        let run = |seed| {
            sandbox.write("t.csv", coin_tosses(seed));
            sandbox.json(&format!("{command} --data t.csv --threads 1"))
        };
        (0..100).map(run).collect()
    };
    let misses_half =
        |ends: &Value| ends[0].as_f64().unwrap() > 0.5 || ends[1].as_f64().unwrap() < 0.5;

    let all = on_each_table("train --learner id3");
    assert_rare("validation", &all, |one| misses_half(&one["validation_ci95"]));
    let all = on_each_table("train --sweep hidden=2..9 --epochs 2");
    assert_rare("the best of a sweep", &all, |one| misses_half(&one["test_ci95"]));
}

#[test]
fn a_tuning_over_equal_settings() {
    let command = "train --features control --teacher rand --games 20 --epochs 2 \
                   --sweep hidden=30..32 --repeats 3 --against rand --test-games 200";
    let all = results(&Sandbox::new(), command, 60);
    assert_rare("tuning", &all, |one| {
        any_verdict_but(&["no clear", "the best here"], &one["tuning"]["variants"])
    });
}

#[test]
fn a_ranking_by_play_of_features_that_tell_nothing() {
    let sandbox = Sandbox::new();
    let noise = ["clubs", "diamonds", "hearts"]
        .map(|suit| format!("in_{suit} = count(hand & {suit}) - count(hand & spades)\n"));
    sandbox.write("noise.features", noise.concat());
    let command = "rank --play --features own --feature-file noise.features --teacher rand \
                   --learner logistic --games 20 --against rand --test-games 200";
    assert_rare("by play", &results(&sandbox, command, 60), |one| {
        let mut features = one["features"].as_array().unwrap().iter();
        features.any(|feature| feature["p_holm"].as_f64().unwrap() < 0.05)
    });
}

#[test]
fn exploiting_the_network_that_the_response_starts_from() {
    let all = results(&Sandbox::new(), "exploit net --games 200 --test-games 400", 60);
    assert_rare("exploit", &all, |one| {
        !one["verdict"].as_str().unwrap().contains("cannot be told")
    });
    assert_rare("bound", &all, |one| {
        one["bound"].as_object().unwrap().values().any(Value::is_number)
    });
}

#[test]
fn advice_for_a_bot_that_no_simple_rule_improves() {
    let all = results(&Sandbox::new(), "advise net --against rand --games 3000", 60);
    assert_rare("advice", &all, |one| !one["rules"].as_array().unwrap().is_empty());
}
