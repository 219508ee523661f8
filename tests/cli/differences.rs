//! Variants compared deal by deal: baselines, sweeps and several opponents.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FOLDER: &str = "results/local/tournaments/t";

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

pub fn width(result: &Value) -> f64 {
    number(&result["ci95"][1]) - number(&result["ci95"][0])
}

/// The mean of a score over the two games of each deal of one pairing.
fn by_deal(sandbox: &Sandbox, [a, b]: [&str; 2], score: fn(f64) -> f64) -> Vec<f64> {
    let mut reader = csv::Reader::from_path(sandbox.path(&format!("{FOLDER}/games.csv"))).unwrap();
    let mut games = Vec::new();
    for row in reader.deserialize::<HashMap<String, String>>().map(Result::unwrap) {
        let points = |column: &str| row[column].parse::<f64>().unwrap();
        if row["a"] == a && row["b"] == b {
            games.push(score(points("a_game_points") - points("b_game_points")));
        }
    }
    games.chunks(2).map(|deal| (deal[0] + deal[1]) / 2.0).collect()
}

fn won(margin: f64) -> f64 {
    f64::from(margin > 0.0)
}

/// Checks a result against the textbook's t-interval, for some hundred deals.
#[track_caller]
fn assert_is_mean_of(result: &Value, field: &str, scores: &[f64]) {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let expected_width = 2.0 * 1.966 * (squares / (count - 1.0) / count).sqrt();
    assert!((number(&result[field]) - mean).abs() < 1e-12, "{result} is not {mean}");
    assert!((width(result) / expected_width - 1.0).abs() < 0.02, "{result}: {expected_width}");
}

fn combined(first: &[f64], second: &[f64], combine: fn(f64, f64) -> f64) -> Vec<f64> {
    first.iter().zip(second).map(|(&first, &second)| combine(first, second)).collect()
}

#[test]
fn a_baseline_is_compared_deal_by_deal_and_the_verdict_goes_by_that() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rule,rule+alphabeta,rule:name=twin --against bully \
                   --baseline rule --games 800 --name t";
    let summary = sandbox.json(command);
    let [better, twin] = [0, 1].map(|index| &summary["differences"][index]);
    let own = by_deal(&sandbox, ["rule+alphabeta", "bully"], won);
    let base = by_deal(&sandbox, ["rule", "bully"], won);
    assert_is_mean_of(better, "difference", &combined(&own, &base, |own, base| own - base));
    assert_eq!(better["baseline"], "rule");
    assert_eq!(better["verdict"], "rule+alphabeta is stronger");
    assert_eq!(number(&better["p_holm"]), 2.0 * number(&better["p_value"]));
    assert!(number(&better["p_holm"]) < number(&summary["baseline"]["z_tests"][0]["p_holm"]));

    // Only on the very same deals can a copy differ in none.
    assert_eq!([&twin["difference"], &twin["p_value"]], [0.0, 1.0]);
    assert!(width(twin) < 0.01);

    let margins = by_deal(&sandbox, ["rule", "bully"], |margin| margin);
    assert_is_mean_of(&summary["pairings"][0]["game_point_margin"], "mean", &margins);
    let text = sandbox.ok(command).stdout;
    assert!(text.contains("deal by deal") && !text.contains("ANOVA"), "{text}");
}

#[test]
fn variants_share_their_deals_in_matches_and_in_phase_two() {
    let sandbox = Sandbox::new();
    for (flag, unit) in [("--matches", "match"), ("--phase-two", "deal")] {
        let summary = sandbox.json(&format!(
            "tournament --bots rand,rand:name=twin --against bully --baseline rand --games 40 \
             {flag}"
        ));
        let margin = &summary["differences"][0]["game_point_margin"];
        assert_eq!([&margin["mean"], &margin["per"]], [&json!(0.0), &json!(unit)]);
    }
}

#[test]
fn several_opponents_are_reported_each_and_together() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rand,rule --baseline rand --games 800 --name t --against";
    let summary = sandbox.json(&format!("{command} bully,nontrump"));
    assert_eq!(summary, sandbox.json(&format!("{command} bully --against nontrump")));
    assert_eq!(summary["pairings"].as_array().unwrap().len(), 4);
    assert_eq!(summary["baseline"], Value::Null);

    let [own, base] = ["rule", "rand"].map(|bot| {
        let [first, second] = ["bully", "nontrump"].map(|b| by_deal(&sandbox, [bot, b], won));
        combined(&first, &second, |first, second| (first + second) / 2.0)
    });
    assert_is_mean_of(&summary["together"][1], "win_rate", &own);
    let difference = &summary["differences"][0];
    assert_is_mean_of(difference, "difference", &combined(&own, &base, |own, base| own - base));
    assert_eq!(difference["by_opponent"][1]["against"], json!(["nontrump"]));
    sandbox.ok("report t");
    sandbox.fails(2, &format!("{command} bully,bully"), "given twice");
}

#[test]
fn a_sweep_says_whether_its_option_matters_and_which_way() {
    let sandbox = Sandbox::new();
    let sweep = |rest: &str| {
        sandbox.json(&format!("tournament --games 600 --rules vu2023 --name t {rest}"))
    };
    let summary = sweep("--bots rdeep --against rand --sweep samples=4,1,2");
    assert_eq!(summary["differences"][0]["baseline"], "rdeep:samples=4");
    assert_eq!(summary["effects"][0]["verdict"], "it matters: the win rate rises with it");
    assert!(number(&summary["effects"][0]["overall"]["p_value"]) < 0.05);
    let [most, fewest] =
        [4, 1].map(|samples| by_deal(&sandbox, [&format!("rdeep:samples={samples}"), "rand"], won));
    let slopes = combined(&most, &fewest, |most, fewest| (most - fewest) / 2.0);
    assert_is_mean_of(&summary["effects"][0]["trend"], "slope", &slopes);

    // With the sides swapped, the difference is still that of the bot that it names.
    let turned = sweep("--bots rand --against rdeep --sweep against.samples=1,4");
    assert_eq!(turned["differences"][0]["verdict"], "rdeep:samples=4 is stronger");
    assert_eq!(turned["effects"][0]["verdict"], "it matters: the win rate falls with it");

    let idle = sweep("--bots rand --against bully,rule --sweep close=yes,no");
    assert_eq!(idle["effects"][0]["verdict"], "no clear effect");
    assert_eq!(idle["effects"][0]["trend"], Value::Null);
    assert_eq!(idle["together"].as_array().unwrap().len(), 2);
    sandbox.ok("report t");
    let too_many = "tournament --bots rand --against rule,rdeep --sweep against.depth=1,2";
    sandbox.fails(2, too_many, "can vary only the bot");
}

#[test]
fn an_undecided_difference_says_how_many_more_games_it_needs() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rule,rule+alphabeta --against bully --baseline rule --games";
    let few = sandbox.json(&format!("{command} 40"));
    assert_eq!(few["differences"][0]["verdict"], "no clear difference");
    let more = few["differences"][0]["more_games"].as_u64().unwrap();
    assert!(more >= 2 && more.is_multiple_of(2));
    assert!(sandbox.ok(&format!("{command} 40")).stdout.contains("more games"));
    let enough = sandbox.json(&format!("{command} 800"));
    assert_eq!(enough["differences"][0]["more_games"], Value::Null);
    sandbox.ok(&format!("{command} 2"));
}

#[test]
fn a_sequential_test_compares_only_shared_deals_and_gives_no_verdict() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rand,rdeep --against bully --baseline rand --sprt";
    let summary = sandbox.json(command);
    let fewest = [0, 1].map(|index| summary["pairings"][index]["games"].as_u64().unwrap());
    assert_eq!(summary["differences"][0]["deals"], fewest[0].min(fewest[1]) / 2);
    assert!(sandbox.ok(command).stdout.contains("no verdict"));
}

#[test]
fn shards_and_older_summaries_give_the_same_comparisons() {
    let sandbox = Sandbox::new();
    let command =
        "tournament --bots nontrump --against bully --sweep p=0,0.5,1 --games 60 --name t";
    let whole = sandbox.json(command);
    for shard in ["1/2", "2/2"] {
        sandbox.ok(&format!("{command} --shard {shard}"));
    }
    assert_eq!(sandbox.json("merge t"), whole);

    // An earlier release kept no totals in its shards, and no comparisons in its summaries.
    let path = "results/local/shards/t/1-of-2/progress.json";
    sandbox.write(path, sandbox.read(path).replace("totals", "unknown"));
    assert_eq!(sandbox.json("merge t"), whole);

    sandbox.ok("report t");
    let table = sandbox.read("results/local/tables/t-differences.csv");
    let mut older = whole.clone();
    older["version"] = json!(1);
    older
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["differences", "effects", "best"].contains(&key.as_str()));
    let path = format!("{FOLDER}/summary.json");
    sandbox.write(&path, older.to_string().replace("game_point_margin", "unknown"));
    sandbox.ok("report t");
    assert_eq!(sandbox.read("results/local/tables/t-differences.csv"), table);

    let mut edited = whole;
    edited["differences"][0]["difference"] = json!(0.9);
    sandbox.write(&path, edited.to_string());
    sandbox.fails(2, "report t", "its comparisons do not fit");
}

#[test]
fn a_study_has_figures_of_the_comparisons() {
    let sandbox = Sandbox::new();
    let step = "[tournament.t]\nbots = 'rdeep'\nagainst = 'rand'\ngames = 600\nrules = 'vu2023'\n\
                sweep = 'samples=1,4'\n";
    let claim = "[[claim]]\ntext = 'More samples help'\nabove = 0\n\
                 ours = ['t/rdeep:samples=4/difference', 't/samples/trend']";
    // Studies of the second release had to ask for these figures.
    for key in ["", "comparisons = true\n"] {
        sandbox.write("s.toml", format!("{step}{key}{claim}"));
        assert_eq!(sandbox.json("run s.toml")["claims"][0]["verdict"], "holds");
    }

    sandbox.write(
        "s.toml",
        "[model.m]\nfeatures = 'turn'\ngames = 10\nepochs = 1\nrepeats = 2\ntest_games = 0\n\
         [tournament.t]\nbots = ['ml:m', 'rule']\nagainst = ['rand', 'bully']\ngames = 20\n\
         baseline = 'rule'",
    );
    let figures = &sandbox.json("run s.toml")["figures"];
    for name in ["ml:m/difference", "ml:m/win_rate", "rule vs bully/margin"] {
        assert!(width(&figures[format!("t/{name}")]) > 0.0, "{name}");
    }
}
