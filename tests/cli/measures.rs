//! `--measure`, the best setting of a sweep, and `--race`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn card_points_and_kinds_of_wins_are_those_of_the_games() {
    let sandbox = Sandbox::new();
    let pairing = &sandbox.json("tournament --bots bully,rand --games 400 --name t")["pairings"][0];
    let mut margins = Vec::new();
    let mut wins = [[0; 3]; 2];
    for row in sandbox.read("results/local/tournaments/t/games.csv").lines().skip(1) {
        let cells: Vec<i32> =
            row.split(',').skip(6).take(4).map(|cell| cell.parse().unwrap()).collect();
        margins.push(f64::from(cells[2] - cells[3]));
        wins[usize::from(cells[1] > 0)][(cells[0] + cells[1] - 1) as usize] += 1;
    }
    assert_eq!(pairing["wins_by_game_points"], json!(wins));

    let deals: Vec<f64> = margins.chunks(2).map(|both| (both[0] + both[1]) / 2.0).collect();
    let mean = deals.iter().sum::<f64>() / 200.0;
    let squares: f64 = deals.iter().map(|score| (score - mean).powi(2)).sum();
    // Student's t with 199 degrees of freedom.
    let high = mean + 1.971957 * ((squares + 0.5) / 199.0 / 200.0).sqrt();
    assert!((number(&pairing["card_point_margin"]["mean"]) - mean).abs() < 1e-9);
    assert!((number(&pairing["card_point_margin"]["ci95"][1]) - high).abs() < 1e-5);

    let matches = "tournament --bots bully,rand --games 10 --matches";
    assert!(sandbox.json(matches)["pairings"][0]["card_point_margin"].is_null());
    sandbox.fails(2, &format!("{matches} --measure card_points"), "a match has no card points");
}

#[test]
fn the_measure_decides_verdicts_differences_and_plots() {
    let sandbox = Sandbox::new();
    // Bully wins fewer games than rand, but wins them by more.
    let verdict = |measure: &str| {
        let command = format!("tournament --bots bully,rand --games 20000 --measure {measure}");
        sandbox.json(&command)["pairings"][0]["verdict"].clone()
    };
    assert_eq!(verdict("wins"), "rand is stronger");
    assert_eq!(verdict("game-points"), "bully scores more game points");

    let summary = sandbox.json(
        "tournament --bots rand,rdeep --against bully,rule --baseline rand --games 200 --measure \
         card_points --name t",
    );
    let difference = &summary["differences"][0];
    assert_eq!(difference["difference"], difference["card_point_margin"]["mean"]);
    assert_eq!(difference["verdict"], "rdeep scores more card points");

    sandbox.ok("report t");
    let plot = sandbox.read("results/local/plots/t-card-point-margins.svg");
    let rows = ["rdeep vs bully", "rand vs bully", "rdeep vs rule", "rand vs rule"];
    assert!(rows.map(|row| plot.find(row).unwrap()).is_sorted());
    assert!(sandbox.read("results/local/plots/t-ladder.svg").contains("CPU time"));
}

#[test]
fn a_study_pools_and_claims_in_its_measure() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "version = 1\n[model.m]\nfeatures = 'control'\ngames = 150\nrepeats = 3\ntest_games = \
         0\nteacher = ['rdeep', 'rand']\nwatch = 'teacher'\ntarget = \
         'game_points'\n[tournament.t]\nbots = ['ml:m', 'rand']\nagainst = 'bully'\nbaseline = \
         'rand'\ngames = 200\nmeasure = 'card_points'\ndeal_if = 'hand & trumps'\n[[claim]]\ntext \
         = 'more'\nours = 't/ml:m/card_margin'\nabove = 't/rand/card_margin'\n",
    );
    let shown = sandbox.ok("run s.toml").stdout;
    assert!(
        shown.contains("ml:m scores more card points") && shown.contains("hand & trumps"),
        "{shown}"
    );
}

const GRID: &str = "tournament --bots rdeep --against bully --sweep samples=1,2,3,8 --sweep \
 depth=1..4 --sweep heuristic=ratio,hand --games 1600 --name t";

#[test]
fn a_sweep_of_many_options_fits_a_terminal_and_tests_its_best_on_other_deals() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(GRID);
    assert_eq!(summary["effects"].as_array().unwrap().len(), 3);
    let pairings = summary["pairings"].as_array().unwrap();
    let top = pairings.iter().max_by_key(|pairing| pairing["wins"][0].as_u64()).unwrap();
    let best = &summary["best"];
    assert_eq!([&best["bot"], &best["games"]], [&top["a"], &top["games"]]);
    assert_eq!(best["settings"].as_object().unwrap().len(), 3);

    // The fresh deals are those that a tournament of twice the games has in its second half.
    let twice = sandbox.json(&format!("tournament --bots {},bully --games 3200", best["bot"]));
    let rate = 2.0 * number(&twice["pairings"][0]["win_rate"]) - number(&top["win_rate"]);
    assert!((number(&best["win_rate"]) - rate).abs() < 1e-9);

    let shown = sandbox.ok(GRID).stdout;
    assert!(shown.contains("\nsamples=8, depth=4, heuristic=hand "));
    assert!(
        shown.lines().filter(|line| line.contains("  ")).all(|line| line.chars().count() <= 120)
    );
}

#[test]
fn a_race_finds_a_setting_as_good_with_a_quarter_of_the_games() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(GRID);
    let race = sandbox.json(&format!("{GRID} --race --threads 1"));
    let games = race["pairings"].as_array().unwrap().iter().map(|one| number(&one["games"]));
    assert!(games.sum::<f64>() + number(&race["best"]["games"]) <= 32.0 * 1600.0 / 4.0);
    assert!(number(&race["best"]["win_rate"]) > number(&whole["best"]["ci95"][0]));
    assert!(race["pairings"][0]["verdict"].as_str().unwrap().starts_with("no verdict"));
    assert!(race["differences"].is_null() && race["effects"].is_null());
    assert_eq!(sandbox.json(&format!("{GRID} --race --threads 3")), race);
    sandbox.ok("report t --paper lncs");
    sandbox.fails(2, "tournament --bots rdeep,rand --race", "it needs a --sweep");
}
