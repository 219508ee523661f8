//! What a verdict may rest on.

use crate::sandbox::Sandbox;

#[test]
fn a_pairings_interval_holds_half_just_if_its_verdict_is_open() {
    let sandbox = Sandbox::new();
    for seed in 0..40 {
        let result =
            sandbox.json(&format!("tournament --bots rdeep,bully --games 10 --seed {seed}"));
        let pairing = &result["pairings"][0];
        let holds_half = pairing["ci95"][0].as_f64().unwrap() <= 0.5;
        assert_eq!(holds_half, pairing["verdict"] == "no clear difference", "{pairing}");
    }
}

#[test]
fn a_row_says_if_only_the_correction_leaves_it_open() {
    let result =
        Sandbox::new().json("tournament --bots rand,bully,rule,nontrump,kb,minimax --games 200");
    let mut corrected = 0;
    for pairing in result["pairings"].as_array().unwrap() {
        let is_by_correction =
            pairing["p_value"].as_f64() < Some(0.05) && pairing["p_holm"].as_f64() >= Some(0.05);
        let says_so = pairing["verdict"] == "no clear difference after Holm's correction";
        assert_eq!(says_so, is_by_correction, "{pairing}");
        corrected += usize::from(says_so);
    }
    assert!(corrected > 0);
}

#[test]
fn one_deal_shows_nobody_to_be_stronger() {
    let deal = "AH TH KH QH AS / JC QC JD QD JS / AC TC KC AD TD KD TS KS QS JH";
    let result =
        Sandbox::new().json(&format!("tournament --bots net,rand --games 400 --deal '{deal}'"));
    assert_eq!(result["is_one_deal"], true);
    assert!(!result["pairings"][0]["verdict"].as_str().unwrap().contains("stronger"));
}

#[test]
fn a_bot_that_forfeits_most_games_gets_no_verdict_and_fails_the_run() {
    let sandbox = Sandbox::with_python();
    sandbox
        .write("b.py", "import sys\nfor line in sys.stdin: print('{\"protocol\": 1}', flush=True)");
    let bot = "'exec:python3 b.py:name=broken'";
    let run = sandbox.run(&format!("tournament --bots rand,{bot} --games 20"));
    assert_eq!(run.code, Some(1), "{}", run.stderr);
    assert!(run.stdout.contains("no verdict: broken forfeited most games"), "{}", run.stdout);
    let train = "train --features control --games 5 --epochs 1 --test-games 10";
    sandbox.fails(1, &format!("{train} --against {bot}"), "forfeited 10 of 10");
}

#[test]
fn a_claim_compares_two_figures_of_a_tournament_deal_by_deal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "version = 1\n[tournament.t]\nbots = ['rule', 'rule+alphabeta']\nagainst = 'rdeep'\n\
         games = 200\n[[claim]]\ntext = 'It helps'\nours = 't/rule+alphabeta/win_rate'\n\
         above = 't/rule/win_rate'\n",
    );
    let claim = &sandbox.json("run s.toml")["claims"][0];
    assert_eq!(claim["verdict"], "holds");
    assert!(claim["ours"].as_str().unwrap().ends_with("7.5 points (3.7 to 11.3)"), "{claim}");
}

#[test]
fn a_verdict_on_a_setting_needs_trainings_on_fresh_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --features control --games 30 --out t.csv");
    let sweep = "train --sweep epochs=1,30 --against rand --test-games 400";
    for flags in ["--features control --games 30", "--data t.csv --repeats 3"] {
        let models = sandbox.json(&format!("{sweep} {flags}"))["tuning"]["variants"].clone();
        let mut verdicts =
            [0, 1].map(|index| models[index]["verdict"].as_str().unwrap().to_owned());
        verdicts.sort();
        assert_eq!(verdicts, ["no verdict from one dataset", "the best here"], "{flags}");
    }

    let model = "features = 'control'\ngames = 10\nepochs = 1\ntest_games = 0";
    sandbox.write(
        "s.toml",
        format!(
            "version = 1\n[model.once]\n{model}\n[model.often]\n{model}\nrepeats = 3\n\
             [tournament.t]\nbots = ['ml:once', 'ml:often']\nagainst = 'rand'\n"
        ),
    );
    sandbox.fails(2, "run s.toml", "Give the models the same `repeats`");
}

#[test]
fn only_a_position_without_hidden_cards_is_valued_exactly() {
    let result = Sandbox::new().json("analyze --hand 'AH TH KC QC JD' --trump-card JH --worlds 2");
    assert_eq!(result["exact"], false);
    assert_eq!(result["all_worlds"], false);
}
