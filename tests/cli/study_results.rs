//! A study never gives a wrong result without a word.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

fn run(sandbox: &Sandbox, study: &str) -> Run {
    sandbox.write("s.toml", study);
    sandbox.ok("run s.toml")
}

fn figures(sandbox: &Sandbox) -> Value {
    sandbox.read_json("results/local/studies/s/summary.json")["figures"].take()
}

/// The texts in one of the study's plots.
fn labels(sandbox: &Sandbox, plot: &str) -> Vec<String> {
    let svg = sandbox.read(&format!("results/local/studies/s/plots/{plot}.svg"));
    let before_ends = svg.split("</text>");
    before_ends.map(|text| text.rsplit('>').next().unwrap().trim().to_owned()).collect()
}

#[test]
fn a_model_is_trained_before_any_bot_that_names_it_plays() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        "[tournament.bare]\nbots = 'net:sp'\nagainst = 'rand'\ngames = 100
         [tournament.keyed]\nbots = 'net:model=sp'\nagainst = 'rand'\ngames = 100
         [selfplay.sp]\ngames = 1000\ntest_games = 2",
    );
    let figures = figures(&sandbox);
    assert!(figures["bare/net:sp/win_rate"].is_object());
    assert_eq!(figures["bare/net:sp/win_rate"], figures["keyed/net:model=sp/win_rate"]);
}

#[test]
fn a_models_name_keeps_its_letter_case() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --features control --games 30 --learner c45 --name Best");
    let second = sandbox.run("train --features turn --games 30 --learner c45 --name best");
    assert!(second.stderr.contains("`Best`"), "{}", second.stderr);

    let command = sandbox.json("tournament --bots ml:Best --against rand");
    run(&sandbox, "[tournament.t]\nbots = 'ml:Best'\nagainst = 'rand'");
    let in_study = &figures(&sandbox)["t/ml:Best/win_rate"]["value"];
    assert_eq!(*in_study, command["pairings"][0]["win_rate"]);
}

#[test]
fn equal_repeats_do_not_make_a_difference_certain() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        "seed = 3
         [model.m]\nfeatures = 'turn'\ngames = 10\nepochs = 1\nrepeats = 2
         [tournament.t]\nbots = ['ml:m', 'rand']\nagainst = 'rand:name=r2'\ngames = 20",
    );
    let figures = figures(&sandbox);
    let interval = &figures["t/rand/win_rate"]["ci95"];
    assert!(interval[0].as_f64() < Some(0.55) && interval[1].as_f64() > Some(0.72), "{interval}");
    assert_eq!(figures["t/significant_wins"]["value"], 0.0);
}

#[test]
fn require_claims_fails_unless_there_is_evidence_for_each() {
    let sandbox = Sandbox::new();
    let tournament = "[tournament.t]\nbots = 'rand'\nagainst = 'rand:name=r'\nquick.games = 2";
    sandbox.write("s.toml", tournament);
    sandbox.fails(2, "run s.toml --require-claims", "no claim");

    let claim = "[[claim]]\ntext = 'even'\nours = 't/rand/win_rate'\nnear = 0.5\nwithin = 0.03";
    sandbox.write("s.toml", format!("{tournament}\n{claim}"));
    sandbox.fails(1, "run s.toml --quick --require-claims", "undecided: even");
    let shown = sandbox.ok("run s.toml --require-claims").stdout;
    assert!(shown.contains("95% interval") && shown.contains("holds"), "{shown}");
}

#[test]
fn a_curve_takes_its_x_from_the_varied_value() {
    let sandbox = Sandbox::new();
    let tiny = "features = 'turn'\ngames = 10\nepochs = 1";
    let test = "against = 'rand'\ngames = 4\ncurve = 'x'";
    run(
        &sandbox,
        &format!(
            "[model.rate]\n{tiny}\nvary.learning_rate = [0.0001, 0.1]
             [model.shape]\n{tiny}\nvary.hidden = [[8], [64, 32]]
             [tournament.swept]\nbots = 'nontrump'\nsweep = 'p=0,0.25,1'\n{test}
             [tournament.listed]\nbots = ['nontrump:p=0.25:name=a', 'nontrump:p=0.75']\n{test}
             [tournament.rates]\nbots = 'ml:rate'\n{test}
             [tournament.shapes]\nbots = 'ml:shape'\n{test}"
        ),
    );
    for plot in ["swept", "listed", "rates"] {
        let labels = labels(&sandbox, &format!("{plot}-curve"));
        let xs: Vec<f64> = labels.iter().filter_map(|label| label.parse().ok()).collect();
        assert!(xs.len() >= 2 && xs.iter().all(|x| (0.0..=1.0).contains(x)), "{plot}: {labels:?}");
    }
    assert!(labels(&sandbox, "shapes-curve").contains(&"64,32".into()));
}

#[test]
fn a_key_without_effect_is_named_in_the_terminal_and_in_the_report() {
    let sandbox = Sandbox::new();
    let stderr = run(
        &sandbox,
        "[ranking.r]\nfeatures = 'turn,leader,phase'\ngames = 20\nrepeats = 2\nkeep = 1
         paper = { turn = 1, leader = 2, phaze = 3 }
         [model.m]\nfeatures = 'turn'\ngames = 10\nepochs = 1\nrepeats = 2\ntrees = 3
        rules = 'vu2019'
         [tournament.t]\nbots = ['ml:m', 'bully']\nagainst = 'rand'\ngames = 4
         baseline = 'bully'\nladder = true",
    )
    .stderr;
    let report = sandbox.read("results/local/studies/s/report.html");
    for expected in [
        "`trees` (s.toml, line 12) has no effect",
        "`ladder`",
        "did you mean `phase`?",
        "trained under vu2019 rules",
    ] {
        assert!(stderr.contains(expected) && report.contains(expected), "{expected}: {stderr}");
    }
    for (name, figure) in figures(&sandbox).as_object().unwrap() {
        assert!(!name.ends_with("/rank") || figure["ci95"][0].as_f64() >= Some(1.0), "{name}");
    }
}

#[test]
fn models_are_never_named_after_a_value_that_they_were_not_trained_with() {
    let sandbox = Sandbox::new();
    for (keys, expected) in [
        ("data = 'd'\nvary.features = ['control', 'turn']", "`features` cannot"),
        ("data = 'd'\nvary.teacher = ['rand', 'bully']", "`teacher` cannot"),
        ("vary.trees = [3, 5]", "named after `trees`"),
        ("data = 'd'\nfeatures = 'control'", "`features` cannot"),
        ("repeats = 1000\nvary.batch = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]", "repeats × varied"),
    ] {
        sandbox.write("s.toml", format!("[dataset.d]\n[model.m]\n{keys}"));
        sandbox.fails(2, "run s.toml", expected);
    }
}

#[test]
fn a_study_says_what_it_reused_and_leaves_no_plot_of_a_removed_stage() {
    let sandbox = Sandbox::new();
    let kept = "[tournament.kept]\nbots = 'rand,rule'\ngames = 4\n";
    let first = run(&sandbox, &format!("{kept}[tournament.gone]\nbots = 'rand,bully'\ngames = 4"));
    let plot = sandbox.path("results/local/studies/s/plots/gone-win-rates.svg");
    assert!(plot.exists() && !first.stderr.contains("reused"));

    let second = run(&sandbox, kept);
    assert!(second.stderr.contains("tournament kept: reused 1 tournament"), "{}", second.stderr);
    assert!(!plot.exists());
}

#[test]
fn a_missed_win_rate_fails_the_study_after_its_report_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "[tournament.t]\nbots = 'rand,rdeep'\ngames = 40\nmin_win_rate = 0.9");
    sandbox.fails(1, "run s.toml", "tournament t: rand won");
    assert!(sandbox.path("results/local/studies/s/report.html").exists());
}

#[test]
fn a_file_that_a_stage_writes_is_read_only_after_it_and_written_by_no_other() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --features turn --games 10 --out x.csv");
    let dataset = "[dataset.d]\nfeatures = 'control'\ngames = 10\nout = 'x.csv'";
    run(&sandbox, &format!("[model.m]\ndata = './x.csv'\nepochs = 1\n{dataset}"));
    let model = sandbox.read_json("results/local/studies/s/models/m.json");
    assert_eq!(model["model"]["columns"].as_array().unwrap().len(), 156);

    sandbox.write("s.toml", format!("{dataset}\n[dataset.e]\nout = './x.csv'"));
    sandbox.fails(2, "run s.toml", "another stage writes the file");
    let tournament = "bots = 'rand,rule'\nname = 'u'";
    sandbox.write("s.toml", format!("[tournament.a]\n{tournament}\n[tournament.b]\n{tournament}"));
    sandbox.fails(2, "run s.toml", "another stage writes the tournament u");
}

#[test]
fn a_rating_from_a_few_games_decides_no_claim() {
    let sandbox = Sandbox::new();
    // The same bot without dice splits every deal, so the ratings show no spread at all.
    let claim = "[[claim]]\ntext = 'weak'\nours = 't/rule/elo'\nbelow = 50";
    let shown = run(&sandbox, &format!("[tournament.t]\nbots = 'rule,rule'\ngames = 4\n{claim}"));
    assert!(shown.stdout.contains("undecided"), "{}", shown.stdout);
}
