//! The baselines against figures measured on the course frameworks themselves.

use crate::sandbox::Sandbox;

/// Rules, bots, the framework's games, its win rate and its game points per game.
const MEASURED: &[(&str, &str, f64, f64, [f64; 2])] = &[
    ("vu2019", "rand,rand", 10_000.0, 0.503, [0.86, 0.86]),
    ("vu2019", "bully,rand", 20_000.0, 0.555, [1.28, 0.58]),
    ("vu2019", "rdeep,rand", 3_000.0, 0.821, [1.71, 0.23]),
    ("vu2019", "rdeep,bully", 3_000.0, 0.856, [1.35, 0.26]),
    ("vu2023", "rand,rand", 10_000.0, 0.505, [0.85, 0.83]),
    ("vu2023", "bully,rand", 20_000.0, 0.483, [1.13, 0.67]),
    ("vu2023", "rdeep:samples=1:depth=1,rand", 4_000.0, 0.694, [1.47, 0.35]),
    ("vu2023", "rdeep,rand", 3_000.0, 0.830, [1.68, 0.22]),
    ("vu2023", "rdeep,bully", 2_000.0, 0.890, [1.37, 0.21]),
];

const GAMES: f64 = 20_000.0;

#[test]
fn win_rates_and_game_points_are_within_sampling_error() {
    let sandbox = Sandbox::new();
    for &(rules, bots, their_games, rate, points) in MEASURED {
        let command = format!("tournament --rules {rules} --bots {bots} --games {GAMES}");
        let pairing = &sandbox.json(&command)["pairings"][0];
        let three_errors =
            |deviation: f64| 3.0 * deviation * (1.0 / their_games + 1.0 / GAMES).sqrt();
        let found = pairing["win_rate"].as_f64().unwrap();
        assert!(
            (found - rate).abs() < three_errors((rate * (1.0 - rate)).sqrt()),
            "{rules} {bots}: {found}"
        );
        for (side, expected) in points.into_iter().enumerate() {
            let found = pairing["game_points"][side].as_f64().unwrap() / GAMES;
            // A game gives 0 to 3 points, with a deviation near 1; the published figure is rounded.
            assert!(
                (found - expected).abs() < three_errors(1.0) + 0.005,
                "{rules} {bots}: {found} game points"
            );
        }
    }
}
