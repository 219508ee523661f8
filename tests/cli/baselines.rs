//! The baselines against figures measured on the course frameworks themselves.

use crate::sandbox::Sandbox;

/// What a pairing gave on the course framework.
struct Measured {
    rules: &'static str,
    bots: &'static str,
    games: f64,
    win_rate: f64,
    /// Each bot's mean for a game.
    game_points: [f64; 2],
}

const fn measured(
    rules: &'static str,
    bots: &'static str,
    games: f64,
    win_rate: f64,
    game_points: [f64; 2],
) -> Measured {
    Measured { rules, bots, games, win_rate, game_points }
}

const MEASURED: &[Measured] = &[
    measured("vu2019", "rand,rand", 10_000.0, 0.503, [0.86, 0.86]),
    measured("vu2019", "bully,rand", 20_000.0, 0.555, [1.28, 0.58]),
    measured("vu2019", "rdeep,rand", 3_000.0, 0.821, [1.71, 0.23]),
    measured("vu2019", "rdeep,bully", 3_000.0, 0.856, [1.35, 0.26]),
    measured("vu2023", "rand,rand", 10_000.0, 0.505, [0.85, 0.83]),
    measured("vu2023", "bully,rand", 20_000.0, 0.483, [1.13, 0.67]),
    measured("vu2023", "rdeep:samples=1:depth=1,rand", 4_000.0, 0.694, [1.47, 0.35]),
    measured("vu2023", "rdeep,rand", 3_000.0, 0.830, [1.68, 0.22]),
    measured("vu2023", "rdeep,bully", 2_000.0, 0.890, [1.37, 0.21]),
];

const GAMES: f64 = 20_000.0;

#[test]
fn win_rates_and_game_points_are_within_sampling_error() {
    let sandbox = Sandbox::new();
    for &Measured { rules, bots, games, win_rate, game_points } in MEASURED {
        let command = format!("tournament --rules {rules} --bots {bots} --games {GAMES}");
        let pairing = &sandbox.json(&command)["pairings"][0];
        let three_errors = |deviation: f64| 3.0 * deviation * (1.0 / games + 1.0 / GAMES).sqrt();
        let found = pairing["win_rate"].as_f64().unwrap();
        assert!(
            (found - win_rate).abs() < three_errors((win_rate * (1.0 - win_rate)).sqrt()),
            "{rules} {bots}: {found}"
        );
        for (side, expected) in game_points.into_iter().enumerate() {
            let found = pairing["game_points"][side].as_f64().unwrap() / GAMES;
            // A game gives 0 to 3 points, with a deviation near 1; the published figure is rounded.
            assert!(
                (found - expected).abs() < three_errors(1.0) + 0.005,
                "{rules} {bots}: {found} game points"
            );
        }
    }
}
