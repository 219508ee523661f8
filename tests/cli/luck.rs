//! `--luck`, and the critic behind it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::differences::{number, width};
use crate::sandbox::Sandbox;

const FOLDER: &str = "results/local/tournaments/t";
const KINDS: [&str; 3] = ["cards", "a_dice", "b_dice"];

/// One kind of luck in each deal: the sum over its two games.
fn luck_by_deal(sandbox: &Sandbox, kind: &str) -> Vec<f64> {
    let mut reader = csv::Reader::from_path(sandbox.path(&format!("{FOLDER}/luck.csv"))).unwrap();
    let rows = reader.deserialize::<HashMap<String, String>>();
    let games: Vec<f64> = rows.map(|row| row.unwrap()[kind].parse().unwrap()).collect();
    games.chunks(2).map(|deal| deal[0] + deal[1]).collect()
}

/// Checks that each kind of luck has a mean within three standard errors of 0, and returns the
/// kinds that occur.
#[track_caller]
fn unbiased_kinds(sandbox: &Sandbox) -> Vec<&'static str> {
    let mut found = Vec::new();
    for kind in KINDS {
        let luck = luck_by_deal(sandbox, kind);
        let sum: f64 = luck.iter().sum();
        let error = luck.iter().map(|amount| amount * amount).sum::<f64>().sqrt();
        assert!(sum.abs() <= 3.0 * error, "{kind}: {sum} is far from 0 ± {error}");
        if error > 0.0 {
            found.push(kind);
        }
    }
    found
}

#[test]
fn luck_changes_no_game_and_narrows_the_interval_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots net,rdeep --rules vu2023 --games 300 --name t";
    let plain = sandbox.json(command);
    let games = sandbox.read(&format!("{FOLDER}/games.csv"));
    assert_eq!(plain["pairings"][0]["adjusted"], Value::Null);

    let summary = sandbox.json(&format!("{command} --luck --threads 3"));
    assert_eq!(sandbox.read(&format!("{FOLDER}/games.csv")), games);
    assert!(!sandbox.path(&format!("{FOLDER}/records.jsonl")).exists());
    let pairing = &summary["pairings"][0];
    assert_eq!(pairing["ci95"], plain["pairings"][0]["ci95"]);
    assert!(width(&pairing["adjusted"]) < 0.8 * width(pairing), "{pairing}");
    // The network rolls no dice.
    assert_eq!(unbiased_kinds(&sandbox), ["cards", "b_dice"]);

    let small = "tournament --bots rand,bully --games 20 --luck";
    let one_thread = sandbox.json(&format!("{small} --threads 1"));
    assert_eq!(one_thread, sandbox.json(&format!("{small} --threads 3")));
}

#[test]
fn luck_has_a_mean_of_zero_in_every_kind_of_game() {
    let sandbox = Sandbox::new();
    let dice = &KINDS[1..];
    let deal = "QD JS KD QC QS / TH TD AC AS KS / KC QH JH JC AH KH AD JD TS TC";
    for (flags, kinds) in [
        ("--games 300 --rules standard", &KINDS[..]),
        ("--games 60 --matches", &KINDS),
        ("--games 400 --phase-two", dice),
        (&format!("--games 400 --deal '{deal}'"), dice),
        ("--games 100 --rolls 0", &KINDS[..1]),
    ] {
        let command = format!("tournament --bots nontrump,rand --luck --name t {flags}");
        let summary = sandbox.json(&command);
        assert_eq!(unbiased_kinds(&sandbox), kinds, "{flags}");
        assert_eq!(summary["luck"]["cards"], kinds.contains(&"cards"));
    }
}

#[test]
fn outside_bots_are_not_asked_again_and_forfeits_do_no_harm() {
    let sandbox = Sandbox::with_python().with_mock();
    for bot in ["exec:python3 mock.py", "rand+exec:python3 mock.py illegal"] {
        let command = format!("tournament --bots '{bot},rand' --games 40 --luck --name t");
        assert_eq!(sandbox.json(&command)["luck"]["dice_of"], json!(["rand"]));
        assert_eq!(unbiased_kinds(&sandbox), ["cards", "b_dice"]);
    }
    let text = sandbox.ok("tournament --bots 'exec:python3 mock.py,rand' --games 2 --luck").stdout;
    assert!(text.contains("the dice of rand") && text.contains("cannot be rolled again"), "{text}");
}

#[test]
fn every_comparison_is_adjusted_and_shards_give_the_same_files() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots nontrump --against rand,rule --sweep p=0,1 --games 40 --luck \
                   --name t";
    let summary = sandbox.json(command);
    let difference = &summary["differences"][0];
    for result in [difference, &difference["by_opponent"][0], &summary["together"][0]] {
        assert!(width(&result["adjusted"]) > 0.0, "{result}");
    }
    assert!(number(&summary["effects"][0]["adjusted"]["overall"]["p_value"]) <= 1.0);

    let whole = sandbox.files(FOLDER);
    for shard in ["2/2", "1/2"] {
        sandbox.ok(&format!("{command} --shard {shard}"));
    }
    sandbox.ok("merge t");
    assert!(sandbox.files(FOLDER) == whole);
    sandbox.ok("report t");
}

#[test]
fn a_sequential_test_stops_where_it_would_without_luck() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots rule,rand --sprt 0.5,0.7 --name t";
    let plain = sandbox.json(command);
    let pairing = &sandbox.json(&format!("{command} --luck"))["pairings"][0];
    assert_eq!(pairing["sprt"], plain["pairings"][0]["sprt"]);
    assert_eq!(pairing["games"], 2 * luck_by_deal(&sandbox, "cards").len());
    assert!(pairing["adjusted"]["verdict"].as_str().unwrap().starts_with("no verdict"));
}

#[test]
fn a_study_can_make_claims_about_adjusted_results() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "[tournament.t]\nbots = ['rand', 'net']\nagainst = 'bully'\nbaseline = 'rand'\ngames = 60\n\
         luck = true\nrolls = 4\n[[claim]]\ntext = 'It wins more'\nabove = 0\n\
         ours = ['t/net/adjusted_difference', 't/net/adjusted_win_rate']",
    );
    assert_eq!(sandbox.json("run s.toml")["claims"][0]["verdict"], "holds");
}

#[test]
fn a_critic_of_ones_own_learns_the_same_at_any_thread_count_and_can_be_used() {
    let sandbox = Sandbox::new();
    let command = "critic --teachers rule --games 600 --hidden 8 --learning-rate 0.02 --out";
    let curve = &sandbox.json(&format!("{command} one/c.net --threads 1"))["curve"];
    assert!(number(&curve[9]["mean_squared_error"]) < number(&curve[0]["mean_squared_error"]));
    sandbox.ok(&format!("{command} two/c.net --threads 2"));
    assert!(sandbox.files("one") == sandbox.files("two"));

    let tournament = "tournament --bots rule,rand --games 4";
    let summary = sandbox.json(&format!("{tournament} --luck --critic one/c.net"));
    assert!(summary["inputs"]["critic"].is_string());
    sandbox.write("cut.net", &std::fs::read(sandbox.path("one/c.net")).unwrap()[..500]);
    sandbox.fails(2, &format!("{tournament} --luck --critic cut.net"), "is not a critic");
    assert!(sandbox.ok(&format!("{tournament} --rolls 3")).stderr.contains("has no effect"));
}

#[cfg(unix)]
#[test]
fn a_run_that_a_full_disk_cut_off_resumes_to_the_same_luck() {
    let sandbox = Sandbox::with_python().with_mock();
    // The slow bot makes the run last until it has noted its progress.
    sandbox.write("slow", "0.002");
    let command = "tournament --bots 'exec:python3 mock.py,rand' --games 300 --luck --rolls 2 \
                   --threads 1 --name t";
    let limited =
        format!("trap '' XFSZ; ulimit -f 16; exec '{}' {command}", env!("CARGO_BIN_EXE_schnap"));
    let output = sandbox.program("sh").args(["-c", &limited]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));

    std::fs::remove_file(sandbox.path("slow")).unwrap();
    assert!(sandbox.ok(&format!("{command} --resume")).stderr.contains("resuming after"));
    sandbox.ok(&format!("{command} --dir unbroken"));
    assert!(sandbox.files(FOLDER) == sandbox.files("unbroken/tournaments/t"));
}
