//! The papers' own stages and their files.

use crate::sandbox::Sandbox;

#[test]
fn bridge_counts_a_repeated_board_once_and_warns_of_what_it_cannot_use() {
    let sandbox = Sandbox::new();
    // Each player holds one whole suit, which is quick to solve.
    let hands = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432";
    let mut file = String::from("% PBN 2.1\n[Deal \"\"]\n");
    for seat in ["N", "E", "S", "W"] {
        let tag = format!("[Deal \"{seat}:{hands}\"]");
        file += &format!("\n[Room \"Open\"] {tag} ; first\n\n[Deal \"#\"]\n\n{{ again }}{tag}\n");
    }
    sandbox.write("deals.pbn", file);
    sandbox.write(
        "s.toml",
        "[bridge.b]\nfile = \"deals.pbn\"\nrules = \"standard\"\n\
         training = 2\nvalidation = 1\ntest = 5\nmax_epochs = 2\n",
    );

    let stderr = sandbox.ok("run s.toml").stderr;
    assert!(stderr.contains("`test` is 5, but deals.pbn leaves only 1"), "{stderr}");
    assert!(stderr.contains("the rules `standard` are not used"), "{stderr}");
}

/// Deals with made-up tricks, so that none has to be solved.
fn bridge_deals(count: usize) -> String {
    let mut rng = schnap::GameRng::new(1);
    let mut file = String::from("deal,tricks\n");
    for _ in 0..count {
        let mut seats: Vec<usize> = (0..52).map(|card| card % 4).collect();
        for card in 1..52 {
            seats.swap(card, rng.below(card as u32 + 1) as usize);
        }

        let mut hands: [[String; 4]; 4] = Default::default();
        let mut tricks = 0;
        for (card, rank) in "AKQJT98765432".repeat(4).chars().enumerate() {
            hands[seats[card]][card / 13].push(rank);
            // North and South get a trick for each ace, king and queen.
            if seats[card].is_multiple_of(2) && "AKQ".contains(rank) {
                tricks += 1;
            }
        }
        file += &format!("N:{},{tricks}\n", hands.map(|hand| hand.join(".")).join(" "));
    }
    file
}

/// The figures of a bridge step with 30 deals to learn from and 200 to test on.
fn bridge_figures(keys: &str) -> serde_json::Value {
    let sandbox = Sandbox::new();
    sandbox.write("deals.csv", bridge_deals(235));
    let step = "[bridge.b]\nfile = \"deals.csv\"\ntraining = 30\nvalidation = 5\ntest = 200\n";
    sandbox.write("s.toml", format!("{step}{keys}"));
    sandbox.ok("run s.toml --dir out");
    sandbox.read_json("out/studies/s/summary.json")["figures"].take()
}

#[test]
fn a_bridge_study_without_the_newer_keys_gives_the_figures_of_the_first_release() {
    let figures = bridge_figures("max_epochs = 20\n");
    for (network, exact) in [("52-25-1", 0.19), ("(26x4)-(13x4)-1", 0.205), ("4-3-2-1", 0.565)] {
        assert_eq!(figures[format!("b/{network}/exact")]["value"], exact, "{network}");
    }
}

#[test]
fn permuted_suits_teach_a_bridge_network_what_its_few_deals_cannot() {
    let figures = bridge_figures(
        "max_epochs = 15\npermute_suits = true\noptimizer = \"adam\"\ncontrols = true\n",
    );
    let within_one = |network| figures[format!("b/{network}/within1")]["value"].as_f64().unwrap();
    assert!(within_one("52-25-1") > within_one("52-25-1-unpermuted") + 0.15, "{figures}");
    assert!(figures["b/52-25-1/suit_units"]["value"].is_number());
}

#[test]
fn the_trees_tables_are_stored_for_weka_without_a_game_number() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "[counts.c]\nteacher = \"rand\"\ngames = 40\n");
    sandbox.ok("run s.toml");

    let files = sandbox.files("results");
    let (_, arff) = files.iter().find(|(name, _)| name.ends_with("c-final.arff")).unwrap();
    assert!(!String::from_utf8_lossy(arff).contains("@attribute game"));
    sandbox.write("t.arff", arff);
    let model = sandbox.json("train --data t.arff --learner c45");
    assert_eq!(model["rows"], 40);
    assert_eq!(model["columns"], 6);
}
