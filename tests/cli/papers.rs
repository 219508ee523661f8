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
