//! Features from the side of the player who has just moved.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SMALL: &str = "--side mover --games 60 --teacher rand";

fn model(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.read_json(&format!("results/local/models/{name}.json"))
}

fn pairing(sandbox: &Sandbox, bot: &str, opponent: &str, games: u64) -> Value {
    let command = format!("tournament --bots '{bot}:name=bot,{opponent}' --games {games}");
    sandbox.json(&command)["pairings"][0].take()
}

/// The path of the only ranking.
fn stored_ranking(sandbox: &Sandbox) -> String {
    let mut files = sandbox.files("results/local/rankings");
    files.retain(|(name, _)| name.ends_with(".json") && !name.ends_with(".meta.json"));
    assert_eq!(files.len(), 1);
    format!("results/local/rankings/{}", files[0].0)
}

/// The `features` study makes the same claim at full size, for five trainings.
#[test]
fn the_best_eleven_beat_rdeep_even_from_a_quarter_of_the_games() {
    let sandbox = Sandbox::new();
    let ranking = sandbox.json("rank --repeats 2 --games 1000 --rules vu2019");
    assert_eq!(ranking["side"], "mover");
    assert_eq!(ranking["features"].as_array().unwrap().len(), 20);

    let top11 = format!("--features top11 --ranking {}", stored_ranking(&sandbox));
    let trained = sandbox.json(&format!("train {top11} --games 8000 --rules vu2019"));
    assert_eq!(trained["features"].as_array().unwrap().len(), 11);
    assert_eq!(trained["strength"][1]["against"], "rdeep");
    assert!(trained["strength"][1]["ci95"][0].as_f64() > Some(0.5), "{trained}");

    let searching = pairing(&sandbox, "rdeep:samples=2:depth=1:heuristic=top11", "rand", 100);
    assert!(searching["ci95"][0].as_f64() > Some(0.5), "{searching}");
    let warnings = sandbox.ok(&format!("dataset {top11} --side paper --games 1 -q")).stderr;
    assert!(warnings.contains("use --side mover"), "{warnings}");
}

#[test]
fn a_model_that_cannot_see_marriages_declares_them_and_one_that_cannot_see_closing_never_closes() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("train --features phase {SMALL} --rules standard --test-games 0"));
    let analyze = "analyze --rules standard --trump-card JH --worlds 2 --bot ml:phase --hand";
    assert_eq!(sandbox.json(&format!("{analyze} 'AC TC KD QD JS'"))["choice"], "marry:KD");
    assert_eq!(sandbox.json(&format!("{analyze} 'AC TC KD QS JS'"))["choice"], "AC");
}

#[test]
fn a_table_keeps_its_side_with_its_meta_file_and_without() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("dataset {SMALL} --out t.csv"));
    assert!(sandbox.read("t.csv").starts_with("game,trump_count.mover,"));
    sandbox.write("bare.csv", sandbox.read("t.csv"));

    let quick = "--epochs 2 --test-games 0";
    let direct = format!("train {SMALL} {quick} --name direct");
    sandbox.ok(&direct);
    assert!(sandbox.ok(&direct).stderr.contains("reused"));
    let expected = pairing(&sandbox, "ml:direct", "rand", 60);
    for name in ["t", "bare"] {
        assert_eq!(sandbox.json(&format!("train --data {name}.csv {quick}"))["side"], "mover");
        let stored = model(&sandbox, name);
        assert_eq!(stored["model"]["side"], "mover");
        assert_eq!(stored["model"]["predictor"], model(&sandbox, "direct")["model"]["predictor"]);
        assert_eq!(pairing(&sandbox, &format!("ml:{name}"), "rand", 60), expected);
    }
    assert_eq!(sandbox.json("rank --data bare.csv --grouped --keep 19")["side"], "mover");
    sandbox.fails(2, "train --data t.csv --side paper", "--side cannot be used");
}

#[test]
fn the_side_changes_only_the_defaults_that_the_user_leaves_alone() {
    let sandbox = Sandbox::new();
    let train = "train --features turn --teacher rand --test-games 0 --name m";
    for (flags, games, rate) in [
        ("--hidden 1 --epochs 1", 35_000, 0.001),
        ("--hidden 1 --epochs 1 --side paper", 2_000, 0.0001),
        ("--epochs 1 --games 20 --learning-rate 0.0001", 20, 0.0001),
        ("--learner c45", 5_000, 0.001),
    ] {
        sandbox.ok(&format!("{train} {flags}"));
        let settings = &model(&sandbox, "m")["settings"];
        assert_eq!(settings["dataset"]["games"], games, "{settings}");
        assert_eq!(settings["learner"]["learning_rate"], rate, "{flags}");
    }
}

#[test]
fn a_misspelt_word_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "x = count(opponent_lack)");
    for command in ["dataset", "rank", "rank --play", "train --features top11"] {
        let command = format!("{command} --side mover --feature-file f");
        sandbox.fails(2, &command, "line 1, column 11: unknown name `opponent_lack`; did you mean");
    }
    sandbox.fails(2, "train --side movre", "did you mean `mover`?");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_history_feature_needs_a_position_with_its_history() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "last = points(last_trick)\nrisk = chance(trumps)");
    for name in ["last", "risk"] {
        sandbox.ok(&format!("train --features {name} --feature-file f {SMALL} --test-games 0"));
    }
    let mut position = json!({
        "hand": ["AH", "TH", "KC", "QC", "JD"],
        "trump_card": "JH",
        "points": [14, 0],
        "won": [["AS", "QS"], []],
    });
    sandbox.write("p.json", position.to_string());
    let analyze = "analyze p.json --worlds 2 --bot";
    for bot in ["ml:last", "rdeep:heuristic=last"] {
        sandbox.fails(2, &format!("{analyze} {bot}"), "`last` needs the moves so far");
    }
    sandbox.ok(&format!("{analyze} ml:risk"));

    position["history"] = json!({ "leader": "me", "trump_card": "JH", "moves": ["AS", "QS"] });
    sandbox.write("p.json", position.to_string());
    assert!(sandbox.json(&format!("{analyze} ml:last"))["choice"].is_string());
}

/// Plays its first legal move, and notes that move's row.
const NOTING_BOT: &str = r#"
import json, sys
input()
print(json.dumps({"protocol": 1, "feature_rows": json.loads(sys.argv[1])}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        with open("rows.jsonl", "a") as file:
            print(json.dumps([message["won_by"], message["rows"][0]]), file=file)
    print(json.dumps({"move": message["legal"][0]} if "rows" in message else {}), flush=True)
"#;

#[test]
fn an_outside_bot_is_handed_the_rows_that_a_table_holds() {
    let sandbox = Sandbox::with_python();
    for request in [
        json!({ "features": "opponent_card,p1_near66", "side": "mover" }),
        json!(["opponent_card.A0.mover", "opponent_card.none.mover", "p1_near66.mover"]),
    ] {
        sandbox.write("bot.py", NOTING_BOT.replace("sys.argv[1]", &format!("'{request}'")));
        sandbox.write("rows.jsonl", "");
        let list = "--features opponent_card,p1_near66 --side mover";
        sandbox.ok(&format!(
            "dataset {list} --teacher 'exec:python3 bot.py' --games 4 --threads 1 --out t.csv"
        ));

        let table = sandbox.read("t.csv");
        let handed = sandbox.read("rows.jsonl");
        assert_eq!(table.lines().count(), 1 + handed.lines().count());
        for (line, noted) in table.lines().skip(1).zip(handed.lines()) {
            let (won_by, row): (String, Vec<f64>) = serde_json::from_str(noted).unwrap();
            let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            let features = &cells[1..cells.len() - 1];
            assert_eq!(won_by, "me");
            assert!(features.starts_with(&row[..1]) && features.ends_with(&row[row.len() - 2..]));
        }
    }
}

#[test]
fn train_tells_its_features_the_score_of_guessing_and_how_the_model_plays() {
    let sandbox = Sandbox::new();
    let train = format!("train --features turn,p1_points {SMALL} --epochs 1 --test-games 20");
    for _first_and_reused in 0..2 {
        let shown = sandbox.ok(&train).stdout;
        for expected in ["mover's side: turn, p1_points", "Always guessing won", "rand ", "rdeep "]
        {
            assert!(shown.contains(expected), "{expected}: {shown}");
        }
    }

    let rows: String =
        (0..200).map(|row| format!("{},{}\n", row % 7, u8::from(row % 10 > 0))).collect();
    sandbox.write("t.csv", format!("size,good\n{rows}"));
    let trained = sandbox.json("train --data t.csv --epochs 1 --validation 0.5");
    assert_eq!((&trained["guessing"]["class"], &trained["strength"]), (&json!("1"), &json!([])));
    assert!((trained["guessing"]["accuracy"].as_f64().unwrap() - 0.9).abs() < 0.06);
    let warnings = sandbox.ok("train --data t.csv --epochs 1 --against rand -q").stderr;
    assert!(warnings.contains("it cannot play"), "{warnings}");
}
