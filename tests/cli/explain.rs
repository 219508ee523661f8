//! `schnap explain`: on every kind of tournament, and only on the games that were played.

use serde_json::{Value, json};

use crate::docs::{files_in, root};
use crate::sandbox::Sandbox;

/// A quick judge. What it finds is tested in `analysis/decisions`.
const QUICK: &str = "--judge net --worlds 2 --worst 1";
const FOLDER: &str = "results/local/tournaments";

fn explain(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("explain {arguments} {QUICK}"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn lost(entry: &Value) -> f64 {
    entry["lost_per_deal"].as_f64().unwrap()
}

/// The groups of the win rates that are split by `name`.
fn groups<'a>(result: &'a Value, name: &str) -> &'a [Value] {
    list(&list(&result["win_rates"]).iter().find(|rates| rates["by"] == name).unwrap()["groups"])
}

/// An explanation without what names its tournament.
fn findings(mut result: Value) -> Value {
    result["tournament"].take();
    result["page"].take();
    result["decisions"].take();
    result
}

#[test]
fn the_parts_add_up_and_agree_with_the_tournament() {
    let sandbox = Sandbox::new();
    let played =
        sandbox.json("tournament --bots rand:close=yes,net --games 60 --rules standard --name t");
    let result = explain(&sandbox, "t");
    assert_eq!(result["bot"], "rand:close=yes");
    assert_eq!(result["win_rate"], played["pairings"][0]["win_rate"]);
    assert_eq!(result["ci95"], played["pairings"][0]["ci95"]);
    assert_eq!(result["by_phase"][0]["phase"], "one");
    assert_eq!(result["by_phase"][1]["phase"], "two");
    assert_eq!(result["judge"]["bot"], "net");

    let total = lost(&result["overall"]);
    assert!(total > 0.5 && lost(&result["after_closing"]) > 0.0, "{result}");
    for split in ["by_phase", "by_role", "by_kind"] {
        assert!((list(&result[split]).iter().map(lost).sum::<f64>() - total).abs() < 1e-9);
    }
    let difference = total - lost(&result["beside"]["overall"]);
    assert!((lost(&result["differences"]["overall"]) - difference).abs() < 1e-9);
    assert_eq!(lost(&result["beside"]["by_phase"][0]), 0.0, "net plays the judge's moves");

    for split in ["trumps", "points", "marriages", "leader"] {
        let deals = groups(&result, split).iter().map(|group| group["deals"].as_u64().unwrap());
        assert_eq!(deals.sum::<u64>(), 60);
    }
    let rows = sandbox.read(&format!("{FOLDER}/t/games.csv"));
    let won_leading = rows.lines().filter(|row| row.contains(",1,rand:close=yes,")).count();
    assert_eq!(groups(&result, "leader")[0]["win_rate"], won_leading as f64 / 30.0);
}

#[test]
fn its_worst_decisions_are_moves_of_the_games_that_replay_shows() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots bully,rule,rand --games 30 --name t");
    let result = explain(&sandbox, "t --bot RAND");
    assert_eq!(result["opponents"], json!(["bully", "rule"]));
    assert_eq!(list(&result["worst"]).len(), 2);
    for worst in list(&result["worst"]) {
        let record = sandbox.json(&format!("replay t --game {}", worst["game"]));
        let step = &record["steps"][worst["step"].as_u64().unwrap() as usize - 1];
        assert_eq!(step["move"], worst["move"]);
        assert_eq!(record["bots"][step["seat"].as_u64().unwrap() as usize], "rand");
        assert!(list(&step["legal"]).contains(&worst["better"]));
    }
}

#[test]
fn threads_records_and_shards_change_nothing() {
    let sandbox = Sandbox::new();
    let games = "tournament --bots bully,rand --games 8 --matches --rules standard";
    sandbox.ok(&format!("{games} --name plain"));
    sandbox.ok(&format!("{games} --name recorded --record"));
    sandbox.ok(&format!("{games} --name halves --shard 1/2"));
    sandbox.ok(&format!("{games} --name halves --shard 2/2"));
    sandbox.fails(2, "explain halves", "schnap merge halves");
    sandbox.ok("merge halves");

    let plain = findings(explain(&sandbox, "plain --threads 1 --out one.html"));
    assert!(plain["games"] == 8 && plain["deals"].as_u64() > Some(24));
    for other in ["plain --threads 3 --out three.html", "recorded", "halves"] {
        assert_eq!(findings(explain(&sandbox, other)), plain, "{other}");
    }
    for ending in ["html", "decisions.csv"] {
        assert_eq!(
            sandbox.read(&format!("one.{ending}")),
            sandbox.read(&format!("three.{ending}"))
        );
    }
}

#[test]
fn a_start_in_phase_two_charges_no_move_of_the_dealer() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,alphabeta --games 40 --phase-two --name t");
    let result = explain(&sandbox, "t");
    assert_eq!(result["by_phase"][0]["cases"], 0);
    assert!(lost(&result["by_phase"][1]) > 0.1);
    assert_eq!(lost(&result["beside"]["overall"]), 0.0);
    assert!(sandbox.ok("explain t --worlds 3").stderr.contains("--worlds has no effect"));
}

#[test]
fn two_variants_stand_side_by_side_on_the_same_deals() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots net+rand,net+alphabeta --against rule --games 200 --name t");
    let result = explain(&sandbox, "t --bot net+rand --beside net+alphabeta");
    assert_eq!(result["beside"]["opponents"], json!(["rule"]));
    assert_eq!(lost(&result["differences"]["by_phase"][0]), 0.0);
    assert!(result["differences"]["by_phase"][1]["ci95"][0].as_f64().unwrap() > 0.0);
    assert_eq!(result["costliest"][0]["phase"], "two");

    let arguments = format!("explain t --bot rule --against net+rand --games 10 {QUICK}");
    let text = sandbox.ok(&arguments).stdout.replace('\n', " ");
    assert!(text.contains("of 10 deals against net+rand. These are the first 10 of its 200"));
}

#[test]
fn the_same_move_costs_two_variants_the_same() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rule+rand,rule+alphabeta --against net --games 10 --name t");
    let result = explain(&sandbox, "t --beside rule+alphabeta");
    assert!(lost(&result["by_phase"][0]) > 0.0);
    assert_eq!(result["by_phase"][0], result["beside"]["by_phase"][0]);
}

#[test]
fn win_rates_are_split_by_the_users_expressions() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rule,rand --games 40 --name t");
    sandbox.write("mine.features", "top = hand & trumps\nheld = count(top)\n");
    let result = explain(&sandbox, "t --feature-file mine.features");
    assert_eq!(groups(&result, "held")[..3], groups(&result, "trumps")[..3]);

    let result =
        explain(&sandbox, "t --feature-file mine.features --by 'held == 0' --by 'first = leading'");
    assert_eq!(groups(&result, "held == 0")[1]["ci95"], groups(&result, "trumps")[0]["ci95"]);
    assert_eq!(groups(&result, "first")[1]["ci95"], groups(&result, "leader")[0]["ci95"]);

    let at_start = sandbox.ok(&format!("explain t --by my_points {QUICK}"));
    assert!(at_start.stderr.contains("all deals in one group"));
    let later = explain(&sandbox, "t --by stock --by my_points --trick 3");
    assert_eq!(groups(&later, "stock")[0]["group"], "6");
    assert!(groups(&later, "my_points").len() > 2);
}

#[test]
fn an_outside_bot_is_explained_from_its_kept_moves_with_its_forfeits() {
    let sandbox = Sandbox::with_python().with_mock();
    let played = sandbox
        .json("tournament --bots 'exec:python3 mock.py illegal AH TH,rand' --games 20 --name t");
    sandbox.fails(2, "explain t --judge 'exec:python3 mock.py'", "cannot be the judge");
    std::fs::remove_file(sandbox.path("mock.py")).unwrap();

    let result = explain(&sandbox, "t");
    assert!(result["forfeits"].as_u64() > Some(0));
    assert_eq!(result["forfeits"], played["pairings"][0]["forfeits"][0]);
    assert_eq!(result["win_rate"], played["pairings"][0]["win_rate"]);
    assert!(sandbox.ok(&format!("explain t {QUICK}")).stdout.contains("forfeited"));

    let moves = format!("{FOLDER}/t/moves.txt");
    let lines: Vec<String> = sandbox.read(&moves).lines().map(String::from).collect();
    sandbox.write(&moves, lines[..7].join("\n"));
    sandbox.fails(2, "explain t", "moves.txt is cut short");
    std::fs::remove_file(sandbox.path(&moves)).unwrap();
    sandbox.fails(2, "explain t", "were not kept");
}

#[test]
fn games_that_would_differ_from_the_stored_ones_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.kb", "ace(X) -> play(X)\n");
    sandbox.ok("tournament --bots kb:mine.kb,rand --games 4 --name plain");
    sandbox.ok("tournament --bots kb:mine.kb,rand --games 4 --name recorded --record");
    let before = findings(explain(&sandbox, "plain"));

    for name in ["plain", "recorded"] {
        let path = format!("{FOLDER}/{name}/games.csv");
        let rows = sandbox.read(&path);
        sandbox.write(&path, rows.replacen("reached_66", "last_trick", 1));
        sandbox.fails(2, &format!("explain {name}"), "its row in games.csv");
        sandbox.write(&path, rows.lines().take(4).collect::<Vec<_>>().join("\n"));
        sandbox.fails(2, &format!("explain {name}"), "games.csv is cut short");
        sandbox.write(&path, rows);
    }

    sandbox.write("mine.kb", "jack(X) -> play(X)\n");
    sandbox.fails(2, "explain plain", "the file mine.kb has changed");
    assert_eq!(findings(explain(&sandbox, "recorded")), before);
}

#[test]
fn a_tournament_of_the_first_release_is_explained_by_its_folder() {
    let sandbox = Sandbox::new();
    let samples = root().join("tests/fixtures/stored/v1");
    for file in files_in(&samples) {
        let name = file.strip_prefix(&samples).unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(&file).unwrap());
    }
    let stored = sandbox.read_json("store/tournaments/models/summary.json");
    let result = explain(&sandbox, "store/tournaments/models --bot ml:mlp --beside kb:mine.kb");
    assert_eq!(result["win_rate"], stored["pairings"][0]["win_rate"]);
    assert_eq!(result["beside"]["win_rate"], stored["pairings"][8]["win_rate"]);
}

#[test]
fn a_name_stays_text_in_the_page() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots 'rand:name=<b>&<!--<script>,rule' --games 6 --name 'a&b'");
    let result = explain(&sandbox, "'a&b' --by 'count(hand & aces)<2'");
    let page = sandbox.read(result["page"].as_str().unwrap());
    assert!(page.contains("&lt;b&gt;&amp;&lt;!--") && page.contains("&amp; aces)&lt;2"));
    assert!(!page.contains("<!--") && !page.contains("a&b"));
    assert_eq!(page.matches("<script").count(), 2);
}

#[test]
fn bad_settings_are_refused_with_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand,bully --against rule --games 2 --name duel");
    for (arguments, expected) in [
        ("dual", "did you mean `duel`"),
        ("../duel", "unknown tournament"),
        ("duel --bot buly", "did you mean `bully`"),
        ("duel --beside rand", "cannot be compared with itself"),
        ("duel --against bully", "did not play against `bully`"),
        ("duel --bot rule --games 2", "needs --games 4 or more"),
        ("duel --by hand", "is a set of cards"),
        ("duel --by 'count(hnad)'", "hand"),
        ("duel --by ''", "--by"),
        ("duel --by stock --trick 11", "--trick"),
        ("duel --judge exprt", "did you mean `expert`"),
        ("duel --worlds 0", "--worlds"),
        ("duel --out results", "not a regular file"),
    ] {
        sandbox.fails(2, &format!("explain {arguments}"), expected);
    }

    let warnings = sandbox.ok(&format!("explain duel --trick 2 --rules standard --fresh {QUICK}"));
    for flag in ["--trick", "--rules", "--fresh"] {
        assert!(warnings.stderr.contains(&format!("{flag} has no effect")), "{flag}");
    }
}
