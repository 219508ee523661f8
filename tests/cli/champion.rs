//! The bot `champion`, and the command that trains its networks.

use crate::sandbox::Sandbox;

#[test]
fn training_teaches_the_same_networks_at_any_thread_count() {
    let sandbox = Sandbox::new();
    let command =
        "champion --games 5000 --actor 32 --critic 16 --learning-rate 0.02 --test-games 2";
    sandbox.ok(&format!("{command} --threads 1 --out one/c.net"));
    sandbox.ok(&format!("{command} --threads 3 --out three/c.net"));
    assert!(sandbox.files("one") == sandbox.files("three"));

    let command = "tournament --bots champion:0:networks=one/c.net,rand+alphabeta --games 1000";
    let summary = sandbox.json(command);
    assert!(summary["pairings"][0]["ci95"][0].as_f64() > Some(0.6), "{summary}");
    assert!(summary["inputs"]["file one/c.net"].is_string());
}

#[test]
fn its_actor_alone_beats_rdeep_under_every_rule_set() {
    for rules in ["vu2019", "vu2023", "vu2023-queen", "standard"] {
        let command = format!("tournament --bots champion:0,rdeep --games 2000 --rules {rules}");
        let pairing = &Sandbox::new().json(&command)["pairings"][0];
        assert!(pairing["ci95"][0].as_f64() > Some(0.7), "{rules}: {pairing}");
    }
}

#[test]
fn it_repeats_at_any_thread_count_and_can_be_explained_and_judge() {
    let sandbox = Sandbox::new();
    let command = "tournament --bots champion:20:name=c,rdeep --rules standard --games 2 --matches \
                   --name t";
    let summary = sandbox.json(&format!("{command} --threads 1"));
    assert_eq!(summary, sandbox.json(&format!("{command} --threads 3 --fresh")));
    assert!(summary["bots"][0]["closings"].as_u64() > Some(0));

    // A judge that is the bot itself never finds a better move, so it was asked as in the match.
    let text = sandbox.ok("explain t --bot c --judge champion:20 --worlds 2").stdout;
    assert!(text.contains("The decisions of c cost it 0.00 game points"), "{text}");
}

#[test]
fn faulty_and_idle_options_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("text.net", "no networks");
    let against_rand = |bot: &str| format!("tournament --games 2 --bots {bot},rand");
    sandbox.fails(2, &against_rand("champion:networks=text.net"), "`schnap champion` makes");
    sandbox.fails(2, &against_rand("champion:networks=absent.net"), "cannot read");
    sandbox.fails(2, &against_rand("champion:goal=pionts"), "did you mean `points`");
    let warned = sandbox.ok(&against_rand("champion:worlds=0:goal=points")).stderr;
    assert!(warned.contains("`goal` has no effect"), "{warned}");
}
