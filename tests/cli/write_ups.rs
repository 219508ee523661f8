//! What a page or a paper says is what happened.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::paper::{assert_has, paper};
use crate::sandbox::Sandbox;

const SMALL: &str = "--features control --teacher rand --games 20 --test-games 0";

#[test]
fn a_paper_describes_the_model_that_played_and_not_its_successor() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("train --name m --epochs 1 {SMALL}"));
    sandbox.ok("tournament --bots ml:m,rand --games 10 --name t");
    sandbox.ok(&format!("train --name m --learner c45 {SMALL}"));

    let text = paper(&sandbox, "");
    assert_has(&text, &["The learner was a neural network"]);
    assert!(!text.contains("C4.5"), "{text}");
    sandbox.fails(2, "report t m --paper lncs", "is not the one that played");
}

#[test]
fn a_paper_names_the_split_that_was_made() {
    let sandbox = Sandbox::new();
    let rows = |game: &dyn Fn(usize) -> String| -> String {
        (0..200).map(|row| format!("{}{},{}\n", game(row), row * 7 % 11, row % 2)).collect()
    };
    sandbox.write("plain.csv", format!("x,won\n{}", rows(&|_| String::new())));
    sandbox.write("teams.csv", format!("team,x,won\n{}", rows(&|row| format!("{},", row / 5))));
    for (settings, words) in [
        (SMALL.to_owned(), "keeping the rows of a game together"),
        (format!("{SMALL} --split row"), "rows, each by itself"),
        ("--data plain.csv".into(), "in runs of neighbouring rows"),
        ("--data teams.csv --group team".into(), "the same value in its group column"),
    ] {
        sandbox.ok(&format!("train --name m --epochs 1 {settings}"));
        assert_has(&paper(&sandbox, "m"), &[words]);
    }
}

#[test]
fn the_methods_let_a_reader_compute_a_difference_again() {
    let sandbox = Sandbox::new();
    let played = sandbox
        .json("tournament --bots rule,bully --against rand --baseline rule --games 60 --name t");
    assert_has(&paper(&sandbox, ""), &["(S + P)/(n − 1)", "0.5 against one opponent"]);

    let mut scores = [0.0; 30];
    for line in sandbox.read("results/local/tournaments/t/games.csv").lines().skip(1) {
        let [bot, _, deal, _, _, winner, ..] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let sign = if bot == "rule" { -1.0 } else { 1.0 };
        scores[deal.parse::<usize>().unwrap()] += sign * f64::from(winner == bot) / 2.0;
    }
    let mean = scores.iter().sum::<f64>() / 30.0;
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let t = mean / ((squares + 0.5) / 29.0 / 30.0).sqrt();
    let p_value = 2.0 * StudentsT::new(0.0, 1.0, 29.0).unwrap().sf(t.abs());
    assert!((played["differences"][0]["p_value"].as_f64().unwrap() - p_value).abs() < 1e-7);
}

#[test]
fn a_p_value_is_never_the_corrected_one() {
    let sandbox = Sandbox::new();
    let played =
        sandbox.json("tournament --bots nontrump --against rand --sweep p=0,0.5,1 --games 40");
    for kind in ["pairings", "differences"] {
        let tests = played[kind].as_array().unwrap();
        let least = |field: &str| {
            tests.iter().map(|test| test[field].as_f64().unwrap()).fold(1.0, f64::min)
        };
        assert_eq!(least("p_holm"), (tests.len() as f64 * least("p_value")).min(1.0), "{kind}");
    }
}

#[test]
fn forfeits_in_test_games_reach_the_paper() {
    let sandbox = Sandbox::with_python().with_mock();
    let games = "--teacher rand --games 20 --test-games 20 \
                 --against 'exec:python3 mock.py illegal AH TH:name=sloppy'";
    sandbox.ok(&format!("train --name m --features control --epochs 1 {games}"));
    assert_has(&paper(&sandbox, "m"), &["sloppy forfeited"]);

    let ranking = sandbox.json(&format!(
        "rank --play --features p1_near66,p2_near66 --repeats 1 --dir other {games}"
    ));
    let words = format!("sloppy forfeited {} games", ranking["forfeits"]);
    assert_has(&paper(&sandbox, "--dir other"), &[&words]);
}

#[test]
fn a_claim_shows_its_threshold_and_links_to_its_figure() {
    let sandbox = Sandbox::new();
    let claim = |above| {
        format!("[[claim]]\ntext = 'It wins'\nours = 'duel/rdeep/win_rate'\nabove = {above}\n")
    };
    let duel = "[tournament.duel]\nbots = ['rdeep']\nagainst = 'rand'\ngames = 200\n";
    sandbox.write("s.toml", format!("{duel}{}{}", claim(0.6), claim(0.99)));
    let expected = ["above 60.0%", "above 99.0%", "Of 2 claims, 1 holds, 1 does not hold"];
    assert_has(&sandbox.ok("run s.toml").stdout, &expected);

    let page = sandbox.read("results/local/studies/s/report.html");
    assert_has(&page, &expected);
    assert_has(&page, &[r##"<a href="#s-duel">duel/rdeep/win_rate</a>"##, r#"id="s-duel""#]);
    assert_has(&paper(&sandbox, "s"), &expected);
}

#[test]
fn bots_whose_names_differ_get_pages_of_their_own() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament --bots rand:name=a.b,rule:name=a-b --games 2 --name t");
    let page = |bot| sandbox.json(&format!("explain t --judge net --bot {bot}"))["page"].clone();
    assert_ne!(page("a.b"), page("a-b"));
    sandbox.fails(2, r#"tournament --bots 'rand:name=a"b"c,rule'"#, "quote");
}

#[test]
fn a_claim_says_what_is_unusual_about_its_games() {
    let sandbox = Sandbox::with_python().with_mock();
    for (keys, words) in [
        ("against = 'rand'\nphase_two = true", ", from phase two"),
        ("against = 'rand'\nmatches = true", ", in matches"),
        ("against = 'rand'\nsprt = '0.1,0.4'", "%, by a sequential test (accepted"),
        ("against = 'exec:python3 mock.py illegal AH TH'", " deals forfeited in t"),
    ] {
        let claim = "[[claim]]\ntext = 'It wins'\nours = 't/rdeep/win_rate'\nabove = 0.1";
        let study = format!("[tournament.t]\nbots = ['rdeep']\ngames = 40\n{keys}\n{claim}");
        sandbox.write("s.toml", study);
        assert_has(&sandbox.ok("run s.toml").stdout, &[words]);
        assert_has(&paper(&sandbox, "s"), &[words]);
    }
}

#[test]
fn a_report_says_once_what_its_models_have_in_common() {
    let sandbox = Sandbox::new();
    for (name, hidden) in [("a", 2), ("b", 3)] {
        sandbox.ok(&format!("train --name {name} --hidden {hidden} {SMALL}"));
        sandbox.ok(&format!("tournament --name t{name} --bots ml:{name},rand --games 2"));
    }
    for names in ["", "ta tb"] {
        sandbox.ok(&format!("report {names}"));
        let page = sandbox.read("results/local/report.html");
        assert_eq!(page.matches("keeping the rows of a game together").count(), 1, "{names}");
    }
}

#[test]
fn an_older_study_keeps_its_forfeits() {
    let sandbox = Sandbox::new();
    let summary = serde_json::json!({
        "format": "schnap-study", "version": 2, "build": "0.1.0", "seed": 1, "settings": {},
        "inputs": {}, "name": "old", "claims": [], "figures": { "t/forfeits": { "value": 25.0 } },
    });
    sandbox.write("results/local/studies/old/summary.json", summary.to_string());
    sandbox.ok("report old");
    assert_has(&sandbox.read("results/local/report.html"), &["t include 25 forfeited deals"]);
}
