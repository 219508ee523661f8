//! `--deal` with `?`, `--deal-if` and `--deals`, and the results by side.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SURE_WIN: &str = "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH";

fn records(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    let text = sandbox.read(&format!("results/local/tournaments/{name}/records.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_hand_that_always_wins_shows_by_side_and_in_every_write_up() {
    let sandbox = Sandbox::new();
    let command = format!(
        "tournament --bots rdeep:name=x,rdeep:name=y --deal '{SURE_WIN}' --games 100 --name t"
    );
    let pairing = &sandbox.json(&command)["pairings"][0];
    assert_eq!(pairing["wins"], json!([50, 50]));
    for side in pairing["by_side"].as_array().unwrap() {
        assert_eq!([&side["with_hand"]["wins"], &side["against_hand"]["wins"]], [50, 0]);
    }

    let shown = sandbox.ok(&command).stdout;
    assert!(shown.contains("100.0%") && shown.contains(SURE_WIN));
    sandbox.ok("report t");
    assert!(sandbox.read("results/local/report.html").contains(SURE_WIN));
    sandbox.ok("report t --paper lncs");
    assert!(sandbox.read("results/local/paper/word.html").contains(SURE_WIN));
}

#[test]
fn named_cards_stay_and_the_chosen_hand_may_be_the_followers() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(
        "tournament --bots rdeep,rand --deal '? / AH TH KH QH ? / ? JH' --games 200 --record \
         --name t",
    );
    let all = records(&sandbox, "t");
    assert!(
        all.iter()
            .all(|one| one["hands"][1][3] == "QH" && one["stock"][9] == "JH" && one["leader"] == 0)
    );
    assert_ne!(all[0]["stock"], all[2]["stock"]);
    let rdeep = &summary["pairings"][0]["by_side"][0];
    assert!(
        rdeep["with_hand"]["wins"].as_u64() > Some(95)
            && rdeep["against_hand"]["wins"].as_u64() < Some(60)
    );
}

#[test]
fn a_condition_holds_in_every_game_whatever_the_threads_and_shards() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots bully,rand --deal-if 'count(hand & aces) >= 3' \
     --games 200 --record --name t";
    let whole = sandbox.json(&format!("{command} --threads 1"));
    for record in records(&sandbox, "t") {
        let hand = record["hands"][0].as_array().unwrap().iter();
        assert!(hand.filter(|card| card.as_str().unwrap().starts_with('A')).count() >= 3);
    }
    for shard in ["1/2", "2/2"] {
        sandbox.ok(&format!("{command} --shard {shard} --threads 3"));
    }
    assert_eq!(sandbox.json("merge t"), whole);

    let plain = "tournament --bots bully,rand";
    sandbox.fails(
        2,
        &format!("{plain} --deal-if 'count(hand & trumps) == 5'"),
        "hardly ever holds",
    );
    sandbox.fails(2, &format!("{plain} --deal-if hnd"), "did you mean `hand`");
    sandbox.fails(2, &format!("{plain} --deal-if hand --phase-two"), "needs fresh deals");
}

#[test]
fn saved_deals_are_each_played_once_and_outlive_their_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots bully,rand,rule --games 30 --record --name first");
    let file = "results/local/tournaments/first/records.jsonl";
    let from_records =
        sandbox.json(&format!("tournament --bots rule,bully --deals {file} --name t"));
    assert_eq!(from_records["pairings"][0]["games"], 30);

    let lines = sandbox.read("results/local/tournaments/t/deals.txt").replace('\n', "\r\n");
    sandbox.write("mine.txt", format!("\u{feff}# My deals\r\n{lines}{lines}"));
    let command = "tournament --bots rule,bully --deals mine.txt --name t";
    assert_eq!(sandbox.json(command)["pairings"], from_records["pairings"]);
    sandbox.fails(2, &format!("{command} --games 32"), "15 different deals");
    assert_eq!(
        sandbox.json("dataset --deals mine.txt --features control --out d.csv")["path"],
        "d.csv"
    );
    assert!(sandbox.read("d.csv").lines().last().unwrap().starts_with("14,"));

    for shard in ["1/2", "2/2"] {
        sandbox.ok(&format!("{command} --shard {shard}"));
    }
    sandbox.write("mine.txt", format!("{SURE_WIN}\nAH / TH / KH\n"));
    sandbox.fails(2, command, "mine.txt, line 2");
    assert_eq!(sandbox.json("merge t")["pairings"], from_records["pairings"]);
    assert!(sandbox.ok("explain t --judge net --worlds 1 --worst 0").stdout.contains("mine.txt"));
}

#[test]
fn a_model_of_a_table_tells_its_deals_and_a_start_in_phase_two_is_no_deal() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --teacher rand --games 30 --features control --deal-if 'count(hand) == 5' --out t.csv");
    sandbox.ok("train --data t.csv --test-games 0");
    sandbox.ok("report t --paper lncs");
    assert!(sandbox.read("results/local/paper/word.html").contains("count(hand) == 5"));

    sandbox.ok("tournament --bots rand,rule --games 2 --phase-two --record --name late");
    sandbox.fails(
        2,
        "dataset --deals results/local/tournaments/late/records.jsonl",
        "began in phase two",
    );
}
