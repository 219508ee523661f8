//! `schnap advise`, and bots that play by advice.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_promised_gain_is_the_one_that_another_tournament_measures() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("advise bully --games 40000 --max-rules 2 --out b.advice");
    assert_eq!(found["rules"].as_array().unwrap().len(), 2);
    assert!(number(&found["search_games"]) + 5.0 * number(&found["test_games"]) <= 40_000.0);
    let example = &found["rules"][0]["example"];
    assert_ne!(example["played"], example["advised"]);

    let summary = sandbox.json(
        "tournament --bots bully,bully:advice=b.advice --against rdeep --baseline bully --games \
         2000 --seed 2",
    );
    let [promised, measured] =
        [&found["gain"], &summary["differences"][0]].map(|gap| number(&gap["difference"]));
    assert!(measured > 0.25 && (promised - measured).abs() < 0.05, "{promised} {measured}");
}

#[test]
fn threads_and_studies_give_the_same_advice() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| {
        sandbox.ok(&format!("advise rule --against bully,rand --games 8000 {flags}")).stdout
    };
    assert_eq!(run("--threads 1"), run("--threads 3 --quiet"));

    sandbox.write("s.toml", "[advise.a]\nbot = 'rule'\nagainst = ['bully', 'rand']\ngames = 8000");
    let study = sandbox.json("run s.toml");
    assert!(study.to_string().contains("a/gain"));
    let advice = sandbox.read("results/local/advice/rule.advice");
    assert!(advice.contains("\nwhen "));
    assert_eq!(sandbox.read("results/local/studies/s/advice/a.advice"), advice);
    assert!(sandbox.read("results/local/studies/s/report.html").contains("When you"));
}

#[test]
fn a_file_of_advice_is_read_as_people_save_it_and_a_fault_names_its_line() {
    let sandbox = Sandbox::new();
    let marriages = |advice: &[u8]| {
        sandbox.write("mine.advice", advice);
        sandbox.json("tournament --bots bully:advice=mine.advice,rand --games 200")["bots"][0]["marriages"].clone()
    };
    assert_eq!(marriages(b"# nothing yet\n"), 0);
    let declared = marriages(b"when leading: marry\n");
    assert!(number(&declared) > 20.0);
    assert_eq!(marriages(b"\xEF\xBB\xBF\r\nWhen leading: Marry  # always\r\n"), declared);

    sandbox.write("mine.advice", "when leading: marry\nwhen leeding: exchange\n");
    sandbox.fails(2, "tournament --bots bully:advice=mine.advice,rand", "mine.advice, line 2");
    sandbox.fails(2, "advise bully:advice=mine.advice", "has advice already");
}

#[test]
fn a_planted_fault_comes_out_as_its_line_and_as_the_first_rule() {
    let sandbox = Sandbox::with_python();
    let code = include_str!("../fixtures/bots/planted_fault.py");
    sandbox.write("mine.py", code);
    let fault = 1 + code.lines().position(|line| line.contains("# the fault")).unwrap();

    let found = sandbox.json("advise py:mine.py --games 12000 --max-rules 1 --out mine.advice");
    let rule = found["rules"][0]["rule"].as_str().unwrap();
    assert!(rule.starts_with("when not leading") && rule.contains("beats_led"), "{rule}");
    assert_eq!(found["lines"][0]["why"], format!("mine.py:{fault}"));
    assert!(number(&found["lines"][0]["overruled_by"][0]["share"]) > 0.5);

    sandbox.ok("tournament --bots py:mine.py,rdeep --games 100 --record --name t");
    let explained = sandbox.json("explain t --judge net --worst 0 --advice mine.advice");
    assert_eq!(explained["lines"][0]["why"], format!("mine.py:{fault}"));
    assert_eq!(explained["lines"][0]["overruled_by"][0]["rule"], 1);

    let table = sandbox.read(explained["decisions"].as_str().unwrap());
    let costs =
        table.lines().skip(1).map(|row| row.split(',').nth(15).unwrap().parse::<f64>().unwrap());
    assert!(
        (costs.sum::<f64>() / 100.0 - number(&explained["overall"]["lost_per_deal"])).abs() < 1e-6
    );
}

#[test]
fn a_program_may_say_why_and_only_a_record_keeps_it() {
    let sandbox = Sandbox::with_python();
    sandbox.write(
        "mine.py",
        "import json, sys\nfor line in sys.stdin:\n    legal = json.loads(line).get('legal', \
         [0])\n    print(json.dumps({'protocol': 1, 'move': legal[0], 'why': '=first'}), \
         flush=True)\n",
    );
    let lines = |flags: &str| {
        sandbox.ok(&format!(
            "tournament --bots 'exec:python3 mine.py',rand --games 10 --name t {flags}"
        ));
        sandbox.json("explain t --judge net --worst 0")
    };
    assert_eq!(lines("")["lines"], json!([]));
    let explained = lines("--record");
    assert_eq!(
        [&explained["lines"][0]["why"], &explained["lines"][0]["share"]],
        [&json!("=first"), &json!(1.0)]
    );
    assert!(sandbox.read(explained["decisions"].as_str().unwrap()).contains(",'=first\n"));
}

#[test]
fn two_versions_are_first_compared_by_their_games() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.advice",
        "when leading: exchange else marry else play lowest(playable - trumps)",
    );
    let summary = sandbox.json(
        "tournament --bots bully:name=old,bully:advice=mine.advice:name=new --against rdeep \
         --baseline old --games 200 --name t",
    );
    let command = "explain t --bot new --beside old --judge net --worlds 2 --worst 0";
    assert!(sandbox.ok(command).stdout.starts_with("On the same cards, the win rate of new"));
    let differences = &sandbox.json(command)["differences"];
    let by_games = number(&summary["differences"][0]["difference"]);
    assert!((number(&differences["win_rate"]["difference"]) - by_games).abs() < 1e-9);
    assert!(number(&differences["opponents_lose"]["lost_per_deal"]).abs() > 0.01);
}

#[test]
fn advice_on_the_first_of_two_bots_ends_with_phase_one_and_no_source_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("late.advice", "when phase_two: play lowest(playable)");
    let bots = "rule+alphabeta,rule:advice=late.advice+alphabeta,rule+alphabeta:advice=late.advice";
    let pairings =
        &sandbox.json(&format!("tournament --bots {bots} --against rand --games 400"))["pairings"];
    assert_eq!(pairings[0]["wins"], pairings[1]["wins"]);
    assert!(number(&pairings[2]["win_rate"]) < number(&pairings[0]["win_rate"]));
    sandbox.fails(2, "advise rule --out mine.py", "a program's source");
}
